//! Helpers for the tree of a parsed expression.

use crate::mistake::Passage;
use cel::IdedExpr;
use cel::common::ast::{EntryExpr, Expr, LiteralValue, SourceInfo};

/// Tells on which line a node is written.
pub struct Lines {
    pub passage: Passage,
    pub offsets: SourceInfo,
}

impl Lines {
    pub fn of(&self, node: u64) -> u32 {
        let (start, _) = self.offsets.offset_for(node).unwrap_or_default();
        self.passage.line_at(start as usize)
    }
}

/// A node comes after all that is in it.
pub fn for_each_node(node: &mut IdedExpr, visit: &mut impl FnMut(&mut IdedExpr)) {
    for child in children(node) {
        for_each_node(child, visit);
    }
    visit(node);
}

fn children(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut node.expr {
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Call(call) => call
            .target
            .as_deref_mut()
            .into_iter()
            .chain(&mut call.args)
            .collect(),
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Comprehension(each) => vec![
            &mut each.iter_range,
            &mut each.accu_init,
            &mut each.loop_step,
            &mut each.result,
        ],
        Expr::Map(map) => {
            let mut children = Vec::new();
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    children.extend([&mut entry.key, &mut entry.value]);
                }
            }
            children
        }
        _ => Vec::new(),
    }
}

pub fn string_in(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

//! Why an expression gave no answer for an object.

use super::line_of_node;
use crate::mistake::Passage;
use cel::common::ast::{EntryExpr, Expr, LiteralValue, operators};
use cel::{ExecutionError, IdedExpr, Program};
use noderoles_sdk::{Object, text};
use std::fmt;

#[derive(Clone, PartialEq)]
pub struct Failure {
    line: u32,
    cause: String,
}

impl Failure {
    pub fn new(line: u32, cause: String) -> Self {
        Self { line, cause }
    }

    pub(super) fn of(error: &ExecutionError, program: &Program, passage: Passage) -> Self {
        let cause = match error {
            ExecutionError::NoSuchKey(key) => match test_for(key, program.expression()) {
                Some((id, test)) => {
                    let cause = format!("there is no `{key}`. Test for it first, with {test}");
                    return Self::new(line_of_node(program, passage, id), cause);
                }
                None => format!(
                    "there is no `{key}`. Test for it first: a field with has(), and a key with `in`"
                ),
            },
            ExecutionError::UnsupportedBinaryOperator(operator, left, right) => {
                format!(
                    "`{operator}` does not take the types {} and {}",
                    left.type_of(),
                    right.type_of()
                )
            }
            ExecutionError::NoSuchOverload(call) => {
                let function = call.function().trim_matches(['_', '@']);
                format!(
                    "`{function}` does not take the types {}",
                    text::list(call.argument_types())
                )
            }
            ExecutionError::IndexOutOfBounds(_) => {
                "a list is too short. Test for that first, with size()".into()
            }
            other => other.to_string(),
        };
        Self::new(passage.line_at(0), text::shortened(&cause).into())
    }

    /// `others` is how many more objects have failed.
    pub fn on(&self, object: Object, others: usize) -> String {
        let kind = object.kind().to_lowercase();
        let path = [Some(&*kind), object.namespace(), Some(object.name())];
        let mut objects = path.into_iter().flatten().collect::<Vec<_>>().join("/");
        if others > 0 {
            objects += &format!(" and {others} more");
        }
        format!("on {objects}, {self}")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "in line {} of the policy: {}", self.line, self.cause)
    }
}

/// The first node that takes this key, and how to test that it is there.
fn test_for(key: &str, node: &IdedExpr) -> Option<(u64, String)> {
    if let Some(found) = children(node)
        .into_iter()
        .find_map(|child| test_for(key, child))
    {
        return Some(found);
    }
    let test = match &node.expr {
        Expr::Select(select) if select.field == key && !select.test => {
            format!("has({})", spell(node)?)
        }
        _ => match literal_index(node)? {
            (map, index) if index == key => {
                format!("'{key}' in {}, as has() takes only a field", spell(map)?)
            }
            _ => return None,
        },
    };
    Some((node.id, test))
}

fn spell(node: &IdedExpr) -> Option<String> {
    match &node.expr {
        Expr::Ident(name) => Some(name.clone()),
        Expr::Select(select) => Some(format!("{}.{}", spell(&select.operand)?, select.field)),
        _ => {
            let (map, key) = literal_index(node)?;
            Some(format!("{}['{key}']", spell(map)?))
        }
    }
}

/// The two sides of `map['key']`.
fn literal_index(node: &IdedExpr) -> Option<(&IdedExpr, &str)> {
    if let Expr::Call(call) = &node.expr
        && call.func_name == operators::INDEX
        && let [map, index] = &call.args[..]
        && let Expr::Literal(LiteralValue::String(key)) = &index.expr
    {
        return Some((map, key.inner()));
    }
    None
}

fn children(node: &IdedExpr) -> Vec<&IdedExpr> {
    match &node.expr {
        Expr::Select(select) => vec![&select.operand],
        Expr::Call(call) => call
            .target
            .as_deref()
            .into_iter()
            .chain(&call.args)
            .collect(),
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Comprehension(each) => vec![
            &each.iter_range,
            &each.accu_init,
            &each.loop_step,
            &each.result,
        ],
        Expr::Map(map) => {
            let mut children = Vec::new();
            for entry in &map.entries {
                if let EntryExpr::MapEntry(entry) = &entry.expr {
                    children.extend([&entry.key, &entry.value]);
                }
            }
            children
        }
        _ => Vec::new(),
    }
}

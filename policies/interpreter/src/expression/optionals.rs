//! Refuses to compare an optional with a plain value. The two are never equal, so
//! `object.spec.?paused != true` would hold whatever the object says.

use cel::IdedExpr;
use cel::common::ast::{Expr, operators};

pub fn require_comparable(function: &str, operands: &[&IdedExpr]) -> Result<(), String> {
    let is_mixed = match (function, operands) {
        (operators::EQUALS | operators::NOT_EQUALS, [left, right]) => {
            let sides = is_optional(left).zip(is_optional(right));
            sides.is_some_and(|(left, right)| left != right)
        }
        (operators::IN, [item, _]) => is_optional(item) == Some(true),
        _ => false,
    };
    if is_mixed {
        return Err("what follows a `?` is an optional, and never equals a plain value. Add `.orValue(DEFAULT)` to it".into());
    }
    Ok(())
}

/// None for a variable, which may hold either.
fn is_optional(node: &IdedExpr) -> Option<bool> {
    let is_part_of_optional = |whole| Some(is_optional(whole) == Some(true));
    match &node.expr {
        Expr::Ident(_) => None,
        Expr::Select(select) if !select.test => is_part_of_optional(&select.operand),
        Expr::Comprehension(each) => is_optional(&each.result),
        Expr::Call(call) => match (call.func_name.as_str(), &call.args[..]) {
            (
                operators::OPT_SELECT
                | operators::OPT_INDEX
                | "or"
                | "of"
                | "ofNonZeroValue"
                | "none",
                _,
            ) => Some(true),
            (operators::INDEX, [whole, _]) => is_part_of_optional(whole),
            (operators::CONDITIONAL, [_, one, other]) => is_optional(one).or(is_optional(other)),
            _ => Some(false),
        },
        _ => Some(false),
    }
}

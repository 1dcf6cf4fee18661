//! Why an expression gave no answer for an object.

use super::tree::{Lines, string_in};
use cel::common::ast::{Expr, operators};
use cel::{ExecutionError, IdedExpr};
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

    pub(super) fn of(error: &ExecutionError, line: u32, key_tests: &[KeyTest]) -> Self {
        let cause = match error {
            ExecutionError::NoSuchKey(key) => match key_tests.iter().find(|test| test.key == **key)
            {
                Some(test) => {
                    let cause = format!(
                        "there is no `{key}`. Test for it first, with {}",
                        test.spelled
                    );
                    return Self::new(test.line, cause);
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
        Self::new(line, text::shortened(&cause).into())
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

/// How to test for a key that an expression takes.
pub struct KeyTest {
    key: String,
    spelled: String,
    line: u32,
}

impl KeyTest {
    pub(super) fn of(node: &IdedExpr, lines: &Lines) -> Option<Self> {
        let (key, spelled) = match &node.expr {
            Expr::Select(select) if !select.test => {
                (select.field.as_str(), format!("has({})", spell(node)?))
            }
            _ => {
                let (map, key) = literal_index(node)?;
                (
                    key,
                    format!("'{key}' in {}, as has() takes only a field", spell(map)?),
                )
            }
        };
        Some(Self {
            key: key.into(),
            spelled,
            line: lines.of(node.id),
        })
    }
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
    {
        return Some((map, string_in(index)?));
    }
    None
}

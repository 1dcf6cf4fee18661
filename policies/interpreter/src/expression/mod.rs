//! Expressions in CEL: compiling and evaluating one.

mod display;
mod failure;
mod functions;
mod optionals;
mod order;
mod origin;
mod reads;
mod syntax;
mod tree;
mod values;

pub use failure::Failure;
pub use origin::{Extent, Read, Root, Shape, Variable};
pub use values::{Bindings, Given, is_derived, values_at};

use crate::mistake::{Mistake, Passage};
use cel::common::ast::Expr;
use cel::{IdedExpr, Program, Value};
use failure::KeyTest;

pub struct Expression {
    tree: IdedExpr,
    line: u32,
    reads: Vec<(Root, Read)>,
    key_tests: Vec<KeyTest>,
}

impl Expression {
    pub fn compile(passage: Passage, variables: &[Variable]) -> Result<Self, Mistake> {
        let (mut tree, lines) = syntax::parse(passage)?;
        let reads = reads::find(&tree, &lines, variables)?;
        let mut key_tests = Vec::new();
        tree::for_each_node(&mut tree, &mut |node| {
            key_tests.extend(KeyTest::of(node, &lines));
            order::impose(node);
        });
        Ok(Self {
            tree,
            line: passage.line_at(0),
            reads,
            key_tests,
        })
    }

    pub fn is_well_formed(text: &str) -> bool {
        functions::environment().compile(text).is_ok()
    }

    pub fn reads(&self) -> &[(Root, Read)] {
        &self.reads
    }

    pub fn holds(&self, given: &Given) -> Result<bool, Failure> {
        match self.evaluate(given)? {
            Value::Bool(holds) => Ok(holds),
            other => {
                let cause = format!(
                    "it gives a value of the type {}, not true or false",
                    other.type_of()
                );
                Err(self.failure(cause))
            }
        }
    }

    pub fn failure(&self, cause: String) -> Failure {
        Failure::new(self.line, cause)
    }

    /// For a sentence. None if the value is null, an empty optional or an empty list.
    pub fn text(&self, given: &Given) -> Result<Option<String>, Failure> {
        Ok(display::text(&self.evaluate(given)?))
    }

    /// For a cell of a table.
    pub fn items(&self, given: &Given) -> Result<Vec<String>, Failure> {
        Ok(display::items(&self.evaluate(given)?))
    }

    fn evaluate(&self, given: &Given) -> Result<Value, Failure> {
        let outcome = given.0.resolve(&self.tree);
        outcome.map_err(|error| Failure::of(&error, self.line, &self.key_tests))
    }
}

/// Whether a variable of this name could be used, and would hide nothing of the language.
pub fn is_free_name(name: &str) -> bool {
    let is_identifier = |program: Program| program.expression().expr == Expr::Ident(name.into());
    functions::environment()
        .compile(name)
        .is_ok_and(is_identifier)
        && !functions::is_reserved(name)
}

//! Expressions in CEL: compiling and evaluating one.

mod display;
mod failure;
mod functions;
mod reads;
mod syntax;
mod values;

pub use failure::Failure;
pub use reads::{Extent, Read, Root, Shape, Variable};
pub use values::{Bindings, Given, is_derived, values_at};

use crate::mistake::{Mistake, Passage};
use cel::common::ast::Expr;
use cel::{Program, Value};

pub struct Expression {
    program: Program,
    passage: Passage,
    reads: Vec<(Root, Read)>,
}

impl Expression {
    pub fn compile(passage: Passage, variables: &[Variable]) -> Result<Self, Mistake> {
        let program = syntax::parse(passage)?;
        let reads = reads::find(&program, passage, variables)?;
        Ok(Self {
            program,
            passage,
            reads,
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
                Err(Failure::new(self.passage.line_at(0), cause))
            }
        }
    }

    /// For a sentence.
    pub fn text(&self, given: &Given) -> Result<String, Failure> {
        Ok(display::text(&self.evaluate(given)?))
    }

    /// For a cell of a table.
    pub fn items(&self, given: &Given) -> Result<Vec<String>, Failure> {
        Ok(display::items(&self.evaluate(given)?))
    }

    fn evaluate(&self, given: &Given) -> Result<Value, Failure> {
        let outcome = self.program.execute(&given.0);
        outcome.map_err(|error| Failure::of(&error, &self.program, self.passage))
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

/// The line on which a node of a program is written.
fn line_of_node(program: &Program, passage: Passage, id: u64) -> u32 {
    let (start, _) = program.source_info().offset_for(id).unwrap_or_default();
    passage.line_at(start as usize)
}

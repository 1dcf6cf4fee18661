//! Text with expressions in it, each between `{{` and `}}`.

use crate::expression::{Expression, Failure, Given, Variable};
use crate::mistake::{Mistake, Passage};
use noderoles_sdk::text;

const COMMAND_MARK: &str = "$ ";

pub struct Template(Vec<Piece>);

enum Piece {
    Literal(&'static str),
    Value(Box<Expression>),
}

/// A line of a template, filled in.
#[derive(Default)]
struct Line {
    text: String,
    /// Whether its author wrote it as a command.
    is_command: bool,
    /// About the first value that is not one word which means nothing to a shell or to `oc`.
    odd_value: Option<Failure>,
}

impl Template {
    pub fn compile(passage: Passage, variables: &[Variable]) -> Result<Self, Mistake> {
        let mut pieces = Vec::new();
        let mut rest = passage;
        while let Some(opening) = rest.text.find("{{") {
            pieces.push(Piece::Literal(&rest.text[..opening]));
            let inside = rest.piece(opening + 2, rest.text.len());
            let (expression, length) = compile_until_closed(inside, variables)?;
            pieces.push(Piece::Value(expression.into()));
            rest = inside.piece(length + 2, inside.text.len());
        }
        pieces.push(Piece::Literal(rest.text));
        Ok(Self(pieces))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Value(expression) => Some(expression.as_ref()),
            Piece::Literal(_) => None,
        })
    }

    /// The text, if it has no expression.
    pub fn as_literal(&self) -> Option<&'static str> {
        match self.0[..] {
            [Piece::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// With `...` for each value.
    pub fn outline(&self) -> String {
        let pieces = self.0.iter().map(|piece| match piece {
            Piece::Literal(text) => text,
            Piece::Value(_) => "...",
        });
        pieces.collect()
    }

    /// A value never becomes a command or changes what one does. No quoting is right for every place
    /// in a command, so one with an odd value is left out.
    pub fn prose(&self, given: &Given) -> Result<String, Failure> {
        let mut kept = Vec::new();
        for line in self.lines(given)? {
            if !line.is_command && line.text.trim_start().starts_with(COMMAND_MARK) {
                kept.push(format!("\"{}\"", line.text));
            } else if !line.is_command || line.odd_value.is_none() {
                kept.push(line.text);
            }
        }
        Ok(kept.join("\n").trim().into())
    }

    /// The arguments of a command. No value can add one.
    pub fn words(&self, given: &Given) -> Result<String, Failure> {
        let mut words = Vec::new();
        for line in self.lines(given)? {
            match line.odd_value {
                Some(failure) => return Err(failure),
                None => words.push(line.text),
            }
        }
        Ok(words.join(" "))
    }

    fn lines(&self, given: &Given) -> Result<Vec<Line>, Failure> {
        let mut lines = Vec::new();
        let mut line = Line::default();
        for piece in &self.0 {
            match piece {
                Piece::Literal(literal) => {
                    for (position, part) in literal.split('\n').enumerate() {
                        if position > 0 {
                            lines.push(std::mem::take(&mut line));
                        }
                        line.add_literal(part);
                    }
                }
                Piece::Value(expression) => line.add_value(expression, given)?,
            }
        }
        lines.push(line);
        Ok(lines)
    }
}

impl Line {
    fn add_literal(&mut self, literal: &str) {
        self.is_command |= self.text.is_empty() && literal.trim_start().starts_with(COMMAND_MARK);
        self.text += literal;
    }

    fn add_value(&mut self, expression: &Expression, given: &Given) -> Result<(), Failure> {
        let value = expression.text(given)?;
        let oddness = match &value {
            None => Some("it gives no value".into()),
            Some(value) if is_plain_word(value) => None,
            Some(value) => Some(format!("{} is not one plain word", text::excerpt(value))),
        };
        if let Some(cause) = oddness {
            self.odd_value.get_or_insert(expression.failure(cause));
        }
        self.text += &value
            .as_deref()
            .unwrap_or("none")
            .replace(char::is_control, " ");
        Ok(())
    }
}

/// To `oc`, a dash at the start makes a flag, and one at the end a removal.
fn is_plain_word(value: &str) -> bool {
    text::quote(value) == value && !value.starts_with('-') && !value.ends_with('-')
}

/// Returns the expression's length too. A map or a string in it may hold `}}`, so each is tried as its end.
fn compile_until_closed(
    inside: Passage,
    variables: &[Variable],
) -> Result<(Expression, usize), Mistake> {
    let is_end = |&offset: &usize| inside.text.as_bytes()[offset..].starts_with(b"}}");
    let mut ends = (0..inside.text.len()).filter(is_end);
    let Some(first_end) = ends.clone().next() else {
        return Err(Mistake::on_line(inside.line_at(0), "a `{{` has no `}}`"));
    };
    let end = ends.find(|&end| Expression::is_well_formed(&inside.text[..end]));
    let end = end.unwrap_or(first_end);
    Ok((Expression::compile(inside.piece(0, end), variables)?, end))
}

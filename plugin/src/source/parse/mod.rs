//! Turns YAML and JSON text into cut-down objects. Files and the live cluster both come through here.

mod chunks;
mod collector;
mod document;
mod fields;
mod json;
mod recognise;
mod yaml;
mod yaml_split;

pub use chunks::lossy_text;
pub use collector::{Collector, Found};
pub use json::parse as json;
pub use yaml::to_value as yaml_value;
pub use yaml_split::parse as yaml;

use std::{fmt, io};

/// It never quotes the text, which may hold a secret.
#[derive(Debug)]
pub struct SyntaxError {
    line: Option<usize>,
    column: Option<usize>,
    message: String,
}

impl SyntaxError {
    fn at(line: usize, message: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            column: None,
            message: message.into(),
        }
    }

    fn too_deep(line: usize) -> Self {
        let limit = noderoles_engine::snapshot::MAX_DEPTH;
        Self::at(line, format!("nested more than {limit} levels deep"))
    }

    pub fn in_file(&self, file: &str) -> String {
        let mut position = String::new();
        if let Some(line) = self.line {
            position += &format!(":{line}");
        }
        if let Some(column) = self.column {
            position += &format!(":{column}");
        }
        format!("{file}{position}: {}", self.message)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

impl From<io::Error> for SyntaxError {
    fn from(error: io::Error) -> Self {
        Self {
            line: None,
            column: None,
            message: error.to_string(),
        }
    }
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// serde_json's message without the position that it appends, which counts from the start of a fragment.
fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, _)) => cause.to_owned(),
        None => message,
    }
}

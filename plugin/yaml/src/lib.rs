//! Rewrites YAML as the JSON that Kubernetes makes of it, keeping each field on its line.
//!
//! The plugin, the SDK's fixtures and the policies that find YAML inside an object all read it
//! through this crate, so a text has one meaning everywhere.
#![forbid(unsafe_code)]

mod mapping;
mod printed;
mod reader;
mod scalar;

pub use mapping::{JOINED_OBJECTS, joins_two_objects};
pub use reader::{Document, LABEL_MAPS, Reader, RepeatedKey};
pub use scalar::push_string;

use std::fmt;

/// The deepest nesting that is read. JSON parsers in policies commonly stop at 128.
pub const MAX_DEPTH: usize = 100;

/// The first document of a text, as JSON. A text without one is `null`.
pub fn to_json(text: &str) -> Result<String, SyntaxError> {
    let document = Reader::new(text, 1).next_document(None)?;
    Ok(document.map_or_else(|| "null".into(), |document| document.json))
}

/// It never quotes the text, which may hold a secret.
#[derive(Debug)]
pub struct SyntaxError {
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
}

impl SyntaxError {
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            column: None,
            message: message.into(),
        }
    }

    pub fn too_deep(line: usize) -> Self {
        Self::at(line, format!("nested more than {MAX_DEPTH} levels deep"))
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

impl From<std::io::Error> for SyntaxError {
    fn from(error: std::io::Error) -> Self {
        Self {
            line: None,
            column: None,
            message: error.to_string(),
        }
    }
}

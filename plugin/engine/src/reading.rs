//! What a source yielded.

use crate::problem::Problem;
use crate::snapshot::{ObjectRef, Snapshot};
use jiff::Timestamp;
use serde::Serialize;
use std::fmt;

#[derive(Clone)]
pub struct Reading {
    pub snapshot: Snapshot,
    pub source: SourceInfo,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// What is in the input, and in the snapshot only in part or not at all.
    pub unexamined: Vec<Unexamined>,
}

impl Reading {
    /// Takes in the answers to further queries.
    pub fn extend(&mut self, further: Self) {
        self.snapshot.extend(further.snapshot);
        self.problems.extend(further.problems);
        self.unexamined.extend(further.unexamined);
    }
}

/// Something in the input, or in a change, that no policy looked at.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unexamined {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<ObjectRef>,
    pub reason: String,
}

impl Unexamined {
    pub fn in_file(file: &str, object: Option<ObjectRef>, reason: impl Into<String>) -> Self {
        Self {
            file: Some(file.into()),
            object,
            reason: reason.into(),
        }
    }

    pub fn object(object: ObjectRef, reason: String) -> Self {
        Self {
            file: None,
            object: Some(object),
            reason,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    pub files: Vec<String>,
    pub with: Vec<String>,
    pub demo: bool,
    /// Files in folders and archives that held nothing needed.
    pub passed_over: usize,
    pub time: Timestamp,
}

impl SourceInfo {
    pub fn at(time: Timestamp) -> Self {
        Self {
            time: Timestamp::from_second(time.as_second()).unwrap_or(time),
            ..Self::default()
        }
    }
}

impl fmt::Display for SourceInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.context, &self.server) {
            (Some(context), Some(server)) => write!(f, "{context} ({server})")?,
            (Some(name), None) | (None, Some(name)) => f.write_str(name)?,
            (None, None) if self.demo => f.write_str("the demo cluster")?,
            (None, None) => f.write_str(&self.files.join(", "))?,
        }
        if self.with.is_empty() {
            Ok(())
        } else {
            write!(f, " with {}", self.with.join(", "))
        }
    }
}

impl fmt::Display for Unexamined {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.object, &self.file) {
            (Some(object), Some(file)) => write!(f, "{object} in {file}: {}", self.reason),
            (Some(object), None) => write!(f, "{object}: {}", self.reason),
            (None, Some(file)) => write!(f, "{file}: {}", self.reason),
            (None, None) => f.write_str(&self.reason),
        }
    }
}

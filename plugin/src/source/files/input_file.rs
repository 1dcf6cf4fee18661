//! What came of reading one file.

use crate::source::parse::Found;
use jiff::Timestamp;

pub struct InputFile {
    pub name: String,
    pub outcome: FileOutcome,
}

pub enum FileOutcome {
    Read(Box<Found>),
    /// Its name or place shows that it does not matter.
    NotOpened(&'static str),
    /// Its content shows that it does not matter.
    PassedOver(String),
    /// It is named like YAML or JSON and is neither. It shows no sign of a needed kind.
    Unparsable(String),
    /// It cannot be read, and should hold these needed kinds. The error names the file.
    Broken {
        error: String,
        kinds: Vec<String>,
    },
    /// It may hold a needed kind, and this is why that is unknown.
    Unexamined {
        reason: String,
        line: Option<usize>,
    },
    /// A table of this needed kind, which matters unless the objects themselves are there too.
    Summary(String),
    /// It is packed inside a folder or another archive.
    Archive,
    /// It says when a dump was taken.
    Time(Timestamp),
}

impl FileOutcome {
    pub fn unexamined(reason: String) -> Self {
        Self::Unexamined { reason, line: None }
    }
}

impl InputFile {
    pub fn new(name: &str, outcome: FileOutcome) -> Self {
        Self {
            name: name.into(),
            outcome,
        }
    }

    pub fn not_opened(name: &str, reason: &'static str) -> Self {
        Self::new(name, FileOutcome::NotOpened(reason))
    }

    pub fn broken(name: &str, error: String) -> Self {
        let kinds = Vec::new();
        Self::new(name, FileOutcome::Broken { error, kinds })
    }

    pub fn found(&self) -> Option<&Found> {
        match &self.outcome {
            FileOutcome::Read(found) => Some(found),
            _ => None,
        }
    }

    pub fn found_mut(&mut self) -> Option<&mut Found> {
        match &mut self.outcome {
            FileOutcome::Read(found) => Some(found),
            _ => None,
        }
    }
}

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

    pub fn has_objects(&self) -> bool {
        self.found()
            .is_some_and(|found| !found.documents.is_empty() || !found.entries.is_empty())
    }

    pub fn found_mut(&mut self) -> Option<&mut Found> {
        match &mut self.outcome {
            FileOutcome::Read(found) => Some(found),
            _ => None,
        }
    }
}

/// The files behind some `-f` and `-k`, in their order.
#[derive(Default)]
pub struct Files {
    pub all: Vec<InputFile>,
    /// How many of them each `-f` or `-k` gave.
    counts: Vec<usize>,
}

impl Files {
    pub fn add(&mut self, of_one_input: Vec<InputFile>) {
        self.counts.push(of_one_input.len());
        // A dump has very many files, and is mostly the only input.
        if self.all.is_empty() {
            self.all = of_one_input;
        } else {
            self.all.extend(of_one_input);
        }
    }

    /// The files of each `-f` or `-k`.
    pub fn by_input(mut self) -> Vec<Vec<InputFile>> {
        let mut inputs = Vec::new();
        for count in self.counts.into_iter().skip(1).rev() {
            inputs.push(self.all.split_off(self.all.len() - count));
        }
        inputs.push(self.all);
        inputs.reverse();
        inputs
    }
}

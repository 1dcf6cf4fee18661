//! Reads the files of a change. As for `oc apply`, every file that is named like a manifest has to be one.

use super::assemble::report_details;
use super::copies::Copies;
use super::dumps::Dumps;
use super::input_file::{FileOutcome, InputFile};
use super::kustomize::Kustomizations;
use super::layout::NO_NEEDED_KIND;
use super::{Digests, Inputs};
use crate::source::entry::{Delivery, Entry};
use crate::source::parse::Found;
use crate::source::paths;
use crate::terminal;
use anyhow::{Result, bail};
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::Demand;
use std::collections::BTreeMap;
use std::path::Path;

/// Which files of a folder are a part of the change.
#[derive(Clone, Copy, PartialEq)]
pub enum Folders {
    /// Those that `oc` takes: it goes by their extensions.
    Flat,
    /// Those that it takes with `-R`.
    Deep,
    /// The same, although nobody said `-R`.
    DeepWithWarning,
    /// Whatever holds objects, as for a source.
    Whole,
}

impl Folders {
    pub fn without_warning(self) -> Self {
        match self {
            Self::DeepWithWarning => Self::Deep,
            other => other,
        }
    }

    /// Drops the others from the files of one folder.
    fn choose(self, folder: &str, files: &mut Vec<InputFile>) {
        let is_nested = |file: &InputFile| {
            let inside = Path::new(&file.name).strip_prefix(folder);
            inside.is_ok_and(|inside| inside.components().count() > 1)
        };
        let has_objects = |file: &InputFile| {
            file.found()
                .is_some_and(|found| !found.documents.is_empty() || !found.entries.is_empty())
        };
        files.retain(|file| {
            let is_named_so = [".json", ".yaml", ".yml"]
                .iter()
                .any(|end| file.name.ends_with(end));
            // What could not be opened may be a folder.
            let may_be_folder = Path::new(&file.name).extension().is_none()
                && matches!(file.outcome, FileOutcome::Broken { .. });
            if !is_named_so && has_objects(file) {
                terminal::warn(format_args!(
                    "{} is left out: from a folder, `oc` takes only .json, .yaml and .yml",
                    file.name
                ));
            }
            (is_named_so || may_be_folder) && !(self == Self::Flat && is_nested(file))
        });
        if self == Self::DeepWithWarning
            && files
                .iter()
                .any(|file| is_nested(file) && has_objects(file))
        {
            terminal::warn(format_args!(
                "the subfolders of {folder} are forecast too. `oc` reads them only with -R"
            ));
        }
    }
}

#[derive(Default)]
pub struct ChangeFiles {
    /// In the order in which they are applied.
    pub entries: Vec<Entry>,
    /// The objects whose kinds no policy reads, and packaging that was not opened.
    pub unread: Vec<Unexamined>,
    /// Of those objects.
    pub digests: Digests,
    /// That packaging again, and files that disagree.
    pub problems: Vec<Problem>,
}

impl ChangeFiles {
    pub fn read(inputs: &Inputs, folders: Folders, demand: &Demand) -> Result<Self> {
        let mut demand = demand.uncut();
        demand.is_as_sent = folders != Folders::Whole;
        let mut files = inputs.read(&demand)?;
        let kustomizations = Kustomizations::resolve(&mut files.all);
        let mut copies = Copies {
            dumps: &Dumps::default(),
            kustomizations: &kustomizations,
            conflicts: Vec::new(),
        };
        let mut change = Self::default();
        let mut names = inputs.paths.iter().zip(inputs.names());
        for mut of_one_input in files.by_input() {
            if let Some((path, name)) = names.next()
                && path.is_dir()
                && folders != Folders::Whole
            {
                folders.choose(&name, &mut of_one_input);
            }
            let first = change.entries.len();
            for file in of_one_input {
                change.add_file(file)?;
            }
            copies.reconcile(last_of_each_file(&change.entries[first..]));
        }
        change.problems.extend(copies.conflicts);
        Ok(change)
    }

    fn add_file(&mut self, file: InputFile) -> Result<()> {
        let InputFile { name, outcome } = file;
        let reason = match outcome {
            FileOutcome::Read(found) => return self.add_found(&name, *found),
            FileOutcome::Broken { error, .. } | FileOutcome::Unparsable(error) => bail!("{error}"),
            FileOutcome::Unexamined { reason, line } => {
                bail!("{}: {reason}", paths::place(&name, line))
            }
            FileOutcome::NotOpened(NO_NEEDED_KIND) => {
                let entry = Unexamined::in_file(&name, None, format!("it {NO_NEEDED_KIND}"));
                self.unread.push(entry);
                return Ok(());
            }
            FileOutcome::NotOpened(reason) => reason.into(),
            FileOutcome::PassedOver(reason) => reason,
            FileOutcome::Summary(_) | FileOutcome::Archive | FileOutcome::Time(_) => {
                "`oc` would not apply it".into()
            }
        };
        terminal::trace(format_args!("passed over {name}: {reason}"));
        Ok(())
    }

    fn add_found(&mut self, file: &str, found: Found) -> Result<()> {
        if let Some((line, gap)) = found.gaps.first() {
            bail!("{file}:{line}: {gap}");
        }
        report_details(file, &found);
        self.entries.extend(found.entries);
        self.digests.extend(found.digests);
        for entry in found.unexamined {
            let problem = Problem::new(ProblemCode::Unexamined, entry.to_string());
            self.problems.push(problem);
            self.unread.push(entry);
        }
        for id in found.unwanted {
            let reason = format!("no policy reads the kind {} of {}", id.kind, id.api_version);
            self.unread
                .push(Unexamined::in_file(file, Some(id), reason));
        }
        Ok(())
    }
}

/// Within one file the order is its author's, and between files it is that of their names.
fn last_of_each_file(entries: &[Entry]) -> Vec<Entry> {
    let mut last = BTreeMap::new();
    for entry in entries
        .iter()
        .filter(|entry| entry.delivery != Delivery::Never)
    {
        let file = entry.object.origin.as_ref().map(|origin| &origin.file);
        last.insert((file, &entry.object.id), entry);
    }
    last.into_values().cloned().collect()
}

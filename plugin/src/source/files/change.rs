//! Reads the files of a change. As for `oc apply`, every file that is named like a manifest has to be one.

use super::assemble::report_details;
use super::copies::Copies;
use super::dumps::Dumps;
use super::input_file::{FileOutcome, InputFile};
use super::kustomize::Kustomizations;
use super::layout::NO_NEEDED_KIND;
use super::{Digests, Folders, Inputs};
use crate::source::entry::{Delivery, Entry};
use crate::source::parse::Found;
use crate::source::paths;
use crate::terminal;
use anyhow::{Result, bail};
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::Demand;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct ChangeFiles {
    /// In the order in which they are applied.
    pub entries: Vec<Entry>,
    /// The objects whose kinds no policy reads, and packaging that was not opened.
    pub unread: Vec<Unexamined>,
    /// Of those objects, if the demand is to compare them.
    pub digests: Digests,
    /// That packaging again, and files that disagree.
    pub problems: Vec<Problem>,
}

impl ChangeFiles {
    pub fn read(inputs: &Inputs, demand: &Demand) -> Result<Self> {
        let mut demand = demand.uncut();
        demand.is_as_sent = inputs.folders != Folders::Whole;
        let mut files = inputs.read(&demand)?;
        let kustomizations = Kustomizations::resolve(&mut files.all);
        let mut copies = Copies {
            demand: &demand,
            dumps: &Dumps::default(),
            kustomizations: &kustomizations,
            conflicts: Vec::new(),
        };
        let mut change = Self::default();
        for of_one_input in files.by_input() {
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

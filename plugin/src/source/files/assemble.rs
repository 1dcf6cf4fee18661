//! Makes a reading of files. Each ends up checked, passed over for a stated reason, or unexamined.

use super::copies::Copies;
use super::dumps::Dumps;
use super::input_file::{FileOutcome, Files, InputFile};
use super::kustomize::Kustomizations;
use super::layout::NO_NEEDED_KIND;
use crate::source::entry::{Entry, Form};
use crate::source::parse::client_output::SUMMARY;
use crate::source::parse::{CHART_FILE, Found};
use crate::source::paths;
use crate::terminal;
use crate::terminal::quote;
use jiff::Timestamp;
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::{Reading, SourceInfo, Unexamined};
use noderoles_engine::snapshot::{Coverage, Demand, Snapshot, supplied};
use std::collections::BTreeSet;

/// `named` are the paths that the user gave.
pub fn assemble(mut files: Files, named: Vec<String>, demand: &Demand) -> Reading {
    let kustomizations = Kustomizations::resolve(&mut files.all);
    let dumps = Dumps::among(&files.all);
    let time = dumps.latest_time().unwrap_or_else(Timestamp::now);
    let mut assembly = Assembly {
        demand,
        dumps: &dumps,
        charts: chart_folders(&files.all),
        seen_kinds: kinds_in(&files.all),
        broken_kinds: BTreeSet::new(),
        reading: Reading {
            snapshot: Snapshot::new(time),
            source: SourceInfo {
                files: named,
                ..SourceInfo::at(time)
            },
            problems: Vec::new(),
            unexamined: Vec::new(),
        },
    };
    let mut copies = Copies {
        demand,
        dumps: &dumps,
        kustomizations: &kustomizations,
        conflicts: Vec::new(),
    };
    for of_one_input in files.by_input() {
        let mut entries = Vec::new();
        for file in of_one_input {
            assembly.add_file(file, &mut entries);
        }
        for entry in copies.reconcile(entries) {
            assembly.insert(entry, &mut copies);
        }
    }
    assembly.reading.problems.extend(copies.conflicts);
    assembly.finish()
}

fn chart_folders(files: &[InputFile]) -> Vec<String> {
    let is_chart = |file: &&InputFile| {
        let is_unexamined = file
            .found()
            .is_some_and(|found| !found.unexamined.is_empty());
        is_unexamined && paths::file_name(&file.name) == CHART_FILE
    };
    let folder = |file: &InputFile| paths::parent(&file.name).to_owned();
    files.iter().filter(is_chart).map(folder).collect()
}

fn kinds_in(files: &[InputFile]) -> BTreeSet<String> {
    let found = files.iter().filter_map(InputFile::found);
    found.flat_map(|found| &found.kinds).cloned().collect()
}

struct Assembly<'a> {
    demand: &'a Demand,
    dumps: &'a Dumps,
    charts: Vec<String>,
    seen_kinds: BTreeSet<String>,
    broken_kinds: BTreeSet<String>,
    reading: Reading,
}

impl Assembly<'_> {
    fn add_file(&mut self, file: InputFile, entries: &mut Vec<Entry>) {
        let InputFile { name, outcome } = file;
        let unexamined = |reason| Unexamined::in_file(&name, None, reason);
        match outcome {
            FileOutcome::Read(found) => self.add_found(&name, *found, entries),
            FileOutcome::NotOpened(reason) => self.pass_over(&name, reason),
            FileOutcome::PassedOver(reason) | FileOutcome::Unparsable(reason) => {
                self.pass_over(&name, &reason)
            }
            FileOutcome::Broken { error, kinds } => {
                if kinds
                    .iter()
                    .any(|kind| self.demand.essential_kind(kind).is_some())
                {
                    self.add_unreadable(&name, error);
                } else {
                    self.pass_over(&name, &error);
                }
                self.broken_kinds.extend(kinds);
            }
            FileOutcome::Unexamined { reason, line } => {
                let message = format!("{}: {reason}", paths::place(&name, line));
                self.add_unexamined_as(unexamined(reason), message)
            }
            FileOutcome::Summary(kind) if self.seen_kinds.contains(&kind) => {
                self.pass_over(&name, "a table of objects that another file holds")
            }
            FileOutcome::Summary(_) => self.add_unexamined(unexamined(SUMMARY.into())),
            FileOutcome::Archive if self.was_named(&name) => {}
            FileOutcome::Archive => self.add_unexamined(unexamined(format!(
                "an archive is opened only if it is named itself. Give it as `-f {}`, or unpack it",
                quote(&name)
            ))),
            FileOutcome::Time(_) => {}
        }
    }

    fn add_found(&mut self, file: &str, found: Found, entries: &mut Vec<Entry>) {
        report_details(file, &found);
        if found.kinds.is_empty() && found.unexamined.is_empty() && found.gaps.is_empty() {
            match found.kustomization {
                Some(_) => {
                    self.pass_over(file, "a kustomization, whose files are read as they lie")
                }
                None => self.pass_over(file, NO_NEEDED_KIND),
            }
        }
        for (line, gap) in found.gaps {
            self.add_unreadable(file, format!("{file}:{line}: {gap}"));
        }
        for entry in found.unexamined {
            self.add_unexamined(entry);
        }
        if supplied::wants_source_files(self.demand) {
            let source_file = supplied::source_file(file, &found.documents);
            self.reading.snapshot.insert(source_file);
        }
        // The first file is often the only one, and may be large.
        if entries.is_empty() {
            *entries = found.entries;
        } else {
            entries.extend(found.entries);
        }
    }

    fn add_unreadable(&mut self, file: &str, error: String) {
        let entry = Unexamined::in_file(file, None, error.clone());
        self.reading.unexamined.push(entry);
        let problem = Problem::new(ProblemCode::Unreadable, error);
        self.reading.problems.push(problem);
    }

    fn add_unexamined(&mut self, entry: Unexamined) {
        let message = entry.to_string();
        self.add_unexamined_as(entry, message);
    }

    /// `message` is that of the problem, if the entry turns out to be one.
    fn add_unexamined_as(&mut self, entry: Unexamined, message: String) {
        let file = entry.file.as_deref().unwrap_or_default();
        let is_inside = |chart: &String| {
            let inner_path = file.strip_prefix(chart).unwrap_or_default();
            inner_path.starts_with("templates/") || inner_path.starts_with("charts/")
        };
        if self.dumps.hold(file) {
            self.pass_over(file, "its dump keeps the cluster's objects elsewhere");
        } else if self.charts.iter().any(is_inside) {
            self.pass_over(
                file,
                "it belongs to a Helm chart that is listed as unexamined",
            );
        } else {
            let problem = Problem::new(ProblemCode::Unexamined, message);
            self.reading.problems.push(problem);
            self.reading.unexamined.push(entry);
        }
    }

    fn pass_over(&mut self, file: &str, reason: &str) {
        terminal::trace(format_args!("passed over {file}: {reason}"));
        self.reading.source.passed_over += 1;
    }

    fn was_named(&self, file: &str) -> bool {
        let file = paths::normalised(file);
        let mut named = self.reading.source.files.iter();
        named.any(|path| paths::normalised(path) == file)
    }

    fn insert(&mut self, entry: Entry, copies: &mut Copies) {
        let snapshot = &mut self.reading.snapshot;
        let id = entry.object.id.clone();
        let object = match snapshot.get(&id) {
            Some(earlier) => copies.override_with(earlier, entry),
            None if entry.form() == Form::Deletion => None,
            None => Some(entry.into_object()),
        };
        match object {
            Some(object) => snapshot.insert(object),
            None => {
                terminal::trace(format_args!("left out {id}: it is to be deleted"));
                snapshot.remove(&id);
            }
        }
    }

    fn finish(mut self) -> Reading {
        let snapshot = &mut self.reading.snapshot;
        for query in self.demand.queries() {
            let kind = &query.resource.kind;
            let coverage = match snapshot.coverage_in_files(query, self.seen_kinds.contains(kind)) {
                Coverage::NotCollected if self.broken_kinds.contains(kind) => Coverage::Refused,
                coverage => coverage,
            };
            snapshot.set_coverage(query.clone(), coverage);
        }
        self.reading
    }
}

/// Tells of what is odd in a file, and does not make the run incomplete.
pub fn report_details(file: &str, found: &Found) {
    for (line, reason) in &found.passed_over {
        terminal::trace(format_args!("passed over {file}:{line}: {reason}"));
    }
    if found.entries.is_empty() {
        return;
    }
    for repeated in &found.repeated_keys {
        terminal::warn(repeated.in_file(file));
    }
}

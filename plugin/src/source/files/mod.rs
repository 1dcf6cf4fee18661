//! Reads files, folders and archives.

mod archive;
mod decode;
mod input_file;
mod layout;
mod walk;

use crate::terminal::{self, Progress};
use anyhow::{Context, Result};
use input_file::{FileOutcome, InputFile};
use jiff::Timestamp;
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::{Reading, SourceInfo, Unexamined};
use noderoles_engine::snapshot::{Coverage, Demand, Object, ObjectRef, Snapshot, supplied};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_TEXT_BYTES: u64 = 1 << 30;

pub fn read(paths: &[PathBuf], demand: &Demand) -> Result<Reading> {
    let files = read_paths(paths, demand)?;
    let mut reading = assemble(files, demand);
    reading.source.files = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Ok(reading)
}

/// Reads files that are embedded in the binary.
pub fn read_embedded(files: &[(&str, &str)], demand: &Demand) -> Result<Reading> {
    let files = files
        .iter()
        .map(|(name, text)| input_file::read_member(name, name, &mut text.as_bytes(), demand))
        .collect();
    Ok(assemble(files, demand))
}

/// The objects of a change, in their order, and those in it that no policy reads. As for `oc apply`,
/// every file that is named like a manifest has to be one.
pub fn read_manifests(
    paths: &[PathBuf],
    demand: &Demand,
) -> Result<(Vec<Object>, Vec<Unexamined>)> {
    let mut objects = Vec::new();
    let mut unread = Vec::new();
    for file in read_paths(paths, &demand.uncut())? {
        match file.outcome {
            FileOutcome::Read(found) => {
                objects.extend(found.objects);
                unread.extend(
                    found
                        .unwanted
                        .into_iter()
                        .map(|id| of_unread_kind(id, &file.name)),
                );
            }
            FileOutcome::Broken { error, .. } | FileOutcome::Unparsable(error) => {
                anyhow::bail!("{error}")
            }
            FileOutcome::PassedOver(_) | FileOutcome::Time(_) => {}
        }
    }
    Ok((objects, unread))
}

fn of_unread_kind(id: ObjectRef, file: &str) -> Unexamined {
    let reason = format!("no policy reads the kind {} of {}", id.kind, id.api_version);
    Unexamined {
        file: Some(file.into()),
        object: Some(id),
        reason,
    }
}

fn read_paths(paths: &[PathBuf], demand: &Demand) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for path in paths {
        let progress = Progress::start(format!("Reading {}", path.display()), "files");
        files.extend(walk::read(path, demand, &progress)?);
    }
    Ok(files)
}

fn assemble(files: Vec<InputFile>, demand: &Demand) -> Reading {
    let time = dump_time(&files).unwrap_or_else(Timestamp::now);
    let mut snapshot = Snapshot::new(time);
    let mut problems = Vec::new();
    let mut passed_over = 0;
    let mut seen_kinds = BTreeSet::new();
    let mut broken_kinds = BTreeSet::new();
    for InputFile { name, outcome } in files {
        match outcome {
            FileOutcome::Read(found) => {
                if found.kinds.is_empty() {
                    passed_over += 1;
                }
                seen_kinds.extend(found.kinds);
                for object in found.objects {
                    insert_once(&mut snapshot, object);
                }
                if supplied::wants_source_files(demand) {
                    insert_once(
                        &mut snapshot,
                        supplied::source_file(&name, &found.documents),
                    );
                }
            }
            FileOutcome::PassedOver(reason) | FileOutcome::Unparsable(reason) => {
                terminal::trace(format_args!("passed over {name}: {reason}"));
                passed_over += 1;
            }
            FileOutcome::Broken { error, kinds } => {
                problems.push(Problem::new(ProblemCode::Unreadable, error));
                broken_kinds.extend(kinds);
            }
            FileOutcome::Time(_) => {}
        }
    }
    for query in demand.queries() {
        let kind = &query.resource.kind;
        let coverage = match snapshot.coverage_in_files(query, seen_kinds.contains(kind)) {
            Coverage::NotCollected if broken_kinds.contains(kind) => Coverage::Refused,
            coverage => coverage,
        };
        snapshot.set_coverage(query.clone(), coverage);
    }
    let source = SourceInfo {
        passed_over,
        ..SourceInfo::at(snapshot.time)
    };
    Reading {
        snapshot,
        source,
        problems,
        unexamined: Vec::new(),
    }
}

/// When the latest of the dumps among these files was taken.
fn dump_time(files: &[InputFile]) -> Option<Timestamp> {
    let times = files.iter().filter_map(|file| match file.outcome {
        FileOutcome::Time(time) => Some(time),
        _ => None,
    });
    times.max()
}

/// Of two objects with one name the later is kept, as `oc apply` would keep it.
fn insert_once(snapshot: &mut Snapshot, object: Object) {
    if let Some(earlier) = snapshot.get(&object.id) {
        let same = earlier.json == object.json || earlier.value() == object.value();
        if same || supplied::is_outranked(&object, earlier) {
            return;
        }
        if !supplied::is_outranked(earlier, &object) {
            terminal::warn(format_args!(
                "{} differs between {} and {}; the second is used",
                object.id,
                place_of(earlier),
                place_of(&object)
            ));
        }
    }
    snapshot.insert(object);
}

fn place_of(object: &Object) -> String {
    match &object.origin {
        Some(origin) => format!("{}:{}", origin.file, origin.line),
        None => String::new(),
    }
}

/// A small text file of the user's, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    let text = decode::to_utf8(file).with_context(unreadable)?;
    let mut bytes = Vec::new();
    decode::Limited::new(text, MAX_TEXT_BYTES)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

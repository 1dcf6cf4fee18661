//! Reads files, folders and archives.

mod archive;
mod decode;
mod harvest;
mod layout;
mod walk;

use super::{Reading, SourceInfo, supplied};
use crate::problem::{Problem, ProblemCode};
use crate::snapshot::{Coverage, Demand, Object, ObjectRef, Snapshot};
use crate::terminal::{self, Progress};
use anyhow::{Context, Result};
use harvest::{Fate, Harvest};
use jiff::Timestamp;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub fn read(paths: &[PathBuf], demand: &Demand) -> Result<Reading> {
    let mut reading = assemble(harvest_paths(paths, demand)?, demand);
    reading.source.files = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Ok(reading)
}

/// Reads files that are embedded in the binary.
pub fn read_embedded(files: &[(&str, &str)], demand: &Demand) -> Result<Reading> {
    let harvest =
        |(name, text): &(&str, &str)| harvest::member(name, name, &mut text.as_bytes(), demand);
    Ok(assemble(files.iter().map(harvest).collect(), demand))
}

/// The objects of a change, in their order, and one of each kind in it that no policy reads. As for `oc apply`, every
/// file that is named like a manifest has to be one.
pub fn read_change(paths: &[PathBuf], demand: &Demand) -> Result<(Vec<Object>, Vec<ObjectRef>)> {
    let (mut objects, mut unread) = (Vec::new(), Vec::new());
    for harvest in harvest_paths(paths, &demand.uncut())? {
        match harvest.fate {
            Fate::Read(found) => {
                objects.extend(found.objects);
                unread.extend(found.unwanted);
            }
            Fate::Broken { error, .. } | Fate::Unparsable(error) => anyhow::bail!("{error}"),
            Fate::PassedOver(_) | Fate::Time(_) => {}
        }
    }
    Ok((objects, unread))
}

fn harvest_paths(paths: &[PathBuf], demand: &Demand) -> Result<Vec<Harvest>> {
    let mut harvests = Vec::new();
    for path in paths {
        let progress = Progress::start(format!("Reading {}", path.display()), "files");
        harvests.extend(walk::harvest(path, demand, &progress)?);
    }
    Ok(harvests)
}

fn assemble(harvests: Vec<Harvest>, demand: &Demand) -> Reading {
    let taken = harvests.iter().filter_map(|harvest| {
        if let Fate::Time(time) = harvest.fate {
            Some(time)
        } else {
            None
        }
    });
    let mut snapshot = Snapshot::new(taken.max().unwrap_or_else(Timestamp::now));
    let (mut problems, mut passed_over) = (Vec::new(), 0);
    let (mut seen_kinds, mut broken_kinds) = (BTreeSet::new(), BTreeSet::new());
    for Harvest { file, fate } in harvests {
        match fate {
            Fate::Read(found) => {
                if found.kinds.is_empty() {
                    passed_over += 1;
                }
                let listing = supplied::source_file(&file, &found.documents, demand);
                seen_kinds.extend(found.kinds);
                found
                    .objects
                    .into_iter()
                    .chain(listing)
                    .for_each(|object| insert_once(&mut snapshot, object));
            }
            Fate::PassedOver(reason) | Fate::Unparsable(reason) => {
                terminal::trace(format_args!("passed over {file}: {reason}"));
                passed_over += 1;
            }
            Fate::Broken { error, kinds } => {
                problems.push(Problem::new(ProblemCode::Unreadable, error));
                broken_kinds.extend(kinds);
            }
            Fate::Time(_) => {}
        }
    }
    for query in demand.queries() {
        // Other objects of its kind say nothing about one that is asked for by name.
        let listed = query.name.is_none() && seen_kinds.contains(&query.resource.kind);
        let coverage = if listed || snapshot.answer(query).next().is_some() {
            Coverage::Partial
        } else if broken_kinds.contains(&query.resource.kind) {
            Coverage::Refused
        } else {
            Coverage::NotCollected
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
    }
}

/// Of two objects with one name the later is kept, as `oc apply` would keep it.
fn insert_once(snapshot: &mut Snapshot, object: Object) {
    if let Some(earlier) = snapshot.get(&object.id) {
        let same = earlier.json == object.json || earlier.value() == object.value();
        if same || supplied::is_outranked(&object, earlier) {
            return;
        }
        if !supplied::is_outranked(earlier, &object) {
            let place = |object: &Object| {
                object
                    .origin
                    .as_ref()
                    .map(|at| format!("{}:{}", at.file, at.line))
                    .unwrap_or_default()
            };
            let (first, second) = (place(earlier), place(&object));
            terminal::warn(format_args!(
                "{} differs between {first} and {second}; the second is used",
                object.id
            ));
        }
    }
    snapshot.insert(object);
}

/// A small text file of the user's, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(decode::to_utf8)
        .and_then(|text| decode::Limited::new(text, 1 << 30).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

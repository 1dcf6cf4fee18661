//! Reads files, folders, archives and kustomizations.

mod archive;
mod assemble;
mod client_output;
mod copies;
mod decode;
mod dumps;
mod input_file;
mod kustomize;
mod layout;
mod one_file;
mod text;
mod timestamp;
mod walk;

use super::entry::Entry;
use super::paths;
use crate::terminal::{self, Progress};
use anyhow::{Context, Result, anyhow, bail};
use assemble::{Files, assemble};
use input_file::{FileOutcome, InputFile};
use kustomize::Kustomizations;
use noderoles_engine::reading::{Reading, Unexamined};
use noderoles_engine::snapshot::{Demand, ObjectRef};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_STORED_BYTES: u64 = 1 << 30;

/// What `-f` and `-k` name. They are read in this order.
#[derive(Clone, Default)]
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    pub kustomization: Option<PathBuf>,
}

impl Inputs {
    pub fn of_paths(paths: &[PathBuf]) -> Self {
        Self {
            paths: paths.into(),
            kustomization: None,
        }
    }

    pub fn names(&self) -> Vec<String> {
        let all = self.paths.iter().chain(&self.kustomization);
        all.map(|path| paths::display(path)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.kustomization.is_none()
    }

    fn read(&self, demand: &Demand) -> Result<Files> {
        let mut files = Files::default();
        for path in &self.paths {
            let progress = Progress::start(format!("Reading {}", path.display()), "files");
            files.add(walk::read(path, demand, &progress)?);
        }
        if let Some(folder) = &self.kustomization {
            files.add(vec![kustomize::render(folder, demand)?]);
        }
        Ok(files)
    }
}

pub fn read(inputs: &Inputs, demand: &Demand) -> Result<Reading> {
    Ok(assemble(inputs.read(demand)?, inputs.names(), demand))
}

/// Reads a policy's test case. Its objects are written short on purpose, so none is taken for a stub.
pub fn read_test_case(folder: &Path, demand: &Demand) -> Result<Reading> {
    let inputs = Inputs::of_paths(&[folder.into()]);
    let mut files = inputs.read(demand)?;
    for found in files.all.iter_mut().filter_map(InputFile::found_mut) {
        for entry in &mut found.entries {
            entry.is_stub = false;
        }
    }
    Ok(assemble(files, inputs.names(), demand))
}

/// Reads files that are embedded in the binary.
pub fn read_embedded(embedded: &[(&str, &str)], demand: &Demand) -> Result<Reading> {
    let read = |(name, text): &(&str, &str)| {
        one_file::read_member(name, name, &mut text.as_bytes(), demand)
    };
    let mut files = Files::default();
    files.add(embedded.iter().map(read).collect());
    Ok(assemble(files, Vec::new(), demand))
}

/// The objects of a change, in their order, and what in it no policy reads. As for `oc apply`,
/// every file that is named like a manifest has to be one.
pub fn read_manifests(inputs: &Inputs, demand: &Demand) -> Result<(Vec<Entry>, Vec<Unexamined>)> {
    let mut files = inputs.read(&demand.uncut())?.all;
    Kustomizations::resolve(&mut files);
    let mut entries = Vec::new();
    let mut unread = Vec::new();
    for InputFile { name, outcome } in files {
        let pass_over =
            |reason: &str| terminal::trace(format_args!("passed over {name}: {reason}"));
        match outcome {
            FileOutcome::Read(found) => {
                if let Some((line, gap)) = found.gaps.first() {
                    bail!("{name}:{line}: {gap}");
                }
                assemble::report_details(&name, &found);
                entries.extend(found.entries);
                unread.extend(found.unexamined);
                let unwanted = found.unwanted.into_iter();
                unread.extend(unwanted.map(|id| of_unread_kind(id, &name)));
            }
            FileOutcome::Broken { error, .. } | FileOutcome::Unparsable(error) => bail!("{error}"),
            FileOutcome::Unexamined { reason, line } => {
                bail!("{}: {reason}", paths::place(&name, line))
            }
            FileOutcome::NotOpened(reason) => pass_over(reason),
            FileOutcome::PassedOver(reason) => pass_over(&reason),
            FileOutcome::Summary(_) | FileOutcome::Archive | FileOutcome::Time(_) => {
                pass_over("`oc` would not apply it")
            }
        }
    }
    Ok((entries, unread))
}

fn of_unread_kind(id: ObjectRef, file: &str) -> Unexamined {
    let reason = format!("no policy reads the kind {} of {}", id.kind, id.api_version);
    Unexamined::in_file(file, Some(id), reason)
}

/// A small text file of the user's.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = text::read_whole(decode::to_utf8(file), 1);
    text.map_err(|error| anyhow!("{}", error.in_file(&paths::display(path))))
}

/// The same for a file in one of the plugin's own formats. Bytes that are not UTF-8 are replaced,
/// as such a file has to open in every release once it has in one.
pub fn read_stored_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    let mut bytes = Vec::new();
    decode::Limited::new(decode::to_utf8(file), MAX_STORED_BYTES)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

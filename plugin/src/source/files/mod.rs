//! Reads files, folders, archives and kustomizations.

mod archive;
mod assemble;
mod change;
mod copies;
mod decode;
mod digests;
mod dumps;
mod folders;
mod git;
mod input_file;
mod kustomize;
mod layout;
mod member;
mod one_file;
mod render;
mod revision;
mod text;
mod timestamp;
mod walk;

pub use change::ChangeFiles;
pub use digests::{Digests, unread_changes};
pub use folders::Folders;
pub use layout::shortened;
pub use revision::Versions;

use super::paths;
use crate::terminal::Progress;
use anyhow::{Context, Result, anyhow};
use assemble::assemble;
use input_file::{Files, InputFile};
use noderoles_engine::reading::Reading;
use noderoles_engine::snapshot::Demand;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

/// What `-f` and `-k` name. They are read in this order.
#[derive(Clone, Default)]
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    pub kustomization: Option<PathBuf>,
    pub folders: Folders,
    /// Those of the paths that are no files, with their content.
    pub texts: BTreeMap<PathBuf, StandIn>,
    /// A folder that means nothing to the user, and the name that it goes by.
    pub alias: Option<(PathBuf, PathBuf)>,
}

/// Text that stands in for a file.
#[derive(Clone)]
pub struct StandIn {
    pub name: String,
    pub content: String,
}

impl Inputs {
    pub fn of_paths(paths: &[PathBuf]) -> Self {
        Self {
            paths: paths.into(),
            ..Self::default()
        }
    }

    pub fn of_kustomization(folder: PathBuf) -> Self {
        Self {
            kustomization: Some(folder),
            ..Self::default()
        }
    }

    pub fn add_text(&mut self, path: PathBuf, text: StandIn) {
        self.paths.push(path.clone());
        self.texts.insert(path, text);
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().chain(&self.kustomization)
    }

    pub fn names(&self) -> Vec<String> {
        self.all()
            .map(|path| paths::display(&self.shown(path)))
            .collect()
    }

    fn shown(&self, path: &Path) -> PathBuf {
        if let Some(text) = self.texts.get(path) {
            return text.name.clone().into();
        }
        if let Some((folder, alias)) = &self.alias
            && let Ok(inside) = path.strip_prefix(folder)
        {
            return alias.join(inside);
        }
        path.into()
    }

    fn read(&self, demand: &Demand) -> Result<Files> {
        let mut files = Files::default();
        for path in &self.paths {
            let shown = self.shown(path);
            if let Some(StandIn { name, content }) = self.texts.get(path) {
                files.add(vec![one_file::read_named(
                    name,
                    content.as_bytes(),
                    demand,
                )?]);
                continue;
            }
            let progress = Progress::start(format!("Reading {}", shown.display()), "files");
            let root = walk::Root {
                path,
                shown: &shown,
            };
            let mut found = walk::read(root, demand, &progress)?;
            if path.is_dir() {
                self.folders.choose(&paths::display(&shown), &mut found);
            }
            files.add(found);
        }
        if let Some(folder) = &self.kustomization {
            files.add(vec![render::kustomization(
                folder,
                &self.shown(folder),
                demand,
            )?]);
        }
        Ok(files)
    }
}

pub fn read(inputs: &Inputs, demand: &Demand) -> Result<Reading> {
    Ok(assemble(inputs.read(demand)?, inputs.names(), demand))
}

/// Also gives the digests of the manifests that are not in demand.
pub fn read_to_compare(inputs: &Inputs, demand: &Demand) -> Result<(Reading, Digests)> {
    let mut demand = demand.clone();
    demand.is_compared = true;
    let files = inputs.read(&demand)?;
    let found = files.all.iter().filter_map(InputFile::found);
    let digests = found.flat_map(|found| found.digests.clone()).collect();
    Ok((assemble(files, inputs.names(), &demand), digests))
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

/// A small text file of the user's.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = text::read_whole(decode::to_utf8(file), 1);
    text.map_err(|error| anyhow!("{}", error.in_file(&paths::display(path))))
}

pub fn read_stdin() -> Result<String> {
    let text = text::read_whole(decode::to_utf8(std::io::stdin()), 1);
    text.map_err(|error| anyhow!("{}", error.in_file("<stdin>")))
}

/// A small text file in one of the plugin's own formats. Bytes that are not UTF-8 are replaced,
/// as such a file has to open in every release once it has in one.
pub fn read_stored_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(unreadable)?;
    stored_text(file).with_context(unreadable)
}

/// The same for the content of such a file.
pub fn stored_text(content: impl std::io::Read) -> std::io::Result<String> {
    let bytes = text::read_bytes(decode::to_utf8(content))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

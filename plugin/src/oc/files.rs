//! The `-f` and `-k` of a command, and what they lead to.

use super::Manifests;
use crate::source::files::{self, Folders, Inputs, StandIn};
use crate::source::paths;
use anyhow::{Context, Result, ensure};
use clap::Args;
use noderoles_engine::snapshot::Demand;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Args, Clone, Default)]
pub struct FileFlags {
    /// Files or folders with the objects; - is stdin
    #[arg(short, long, value_name = "PATH")]
    filename: Vec<PathBuf>,
    /// The objects that `oc kustomize` renders of this folder
    #[arg(short, long, value_name = "DIR", conflicts_with = "filename")]
    kustomize: Option<PathBuf>,
    /// Whether a folder is read with its subfolders [default: true]
    #[arg(short = 'R', long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    recursive: Option<bool>,
}

/// The files as a command finds them. Only a script makes them differ from those on disk.
#[derive(Clone, Default)]
pub struct Workspace {
    pub directory: PathBuf,
    /// What earlier lines have written, by normalised path. None where that cannot be known.
    written: BTreeMap<String, Option<StandIn>>,
    /// None for the plugin's own stdin.
    pub stdin: Option<Result<StandIn, &'static str>>,
}

impl Workspace {
    pub fn write(&mut self, path: &Path, text: Option<StandIn>) {
        self.written.insert(self.key(path), text);
    }

    pub fn read(&self, path: &Path) -> Result<StandIn> {
        if let Some(text) = self.stand_in(path)? {
            return Ok(text);
        }
        let path = self.directory.join(path);
        Ok(StandIn {
            content: files::read_text(&path)?,
            name: paths::display(&path),
        })
    }

    fn key(&self, path: &Path) -> String {
        paths::normalised(&paths::display(&self.directory.join(path)))
    }

    fn stand_in(&self, path: &Path) -> Result<Option<StandIn>> {
        let shown = path.display();
        if path == Path::new("-") || path == Path::new("/dev/stdin") {
            return self.stdin.clone().transpose().map_err(anyhow::Error::msg);
        }
        let key = self.key(path);
        if let Some(text) = self.written.get(&key) {
            let unknown =
                || format!("an earlier line writes {shown}, and what it writes cannot be known");
            return text.clone().with_context(unknown).map(Some);
        }
        ensure!(
            !self
                .written
                .keys()
                .any(|file| paths::is_at_or_below(file, &key)),
            "an earlier line writes into the folder {shown}; name its files one by one"
        );
        Ok(None)
    }
}

impl FileFlags {
    pub fn are_given(&self) -> bool {
        !self.filename.is_empty() || self.kustomize.is_some()
    }

    pub fn inputs(&self, workspace: &Workspace) -> Result<Inputs> {
        let mut inputs = Inputs {
            folders: self.folders(),
            ..Inputs::default()
        };
        // As in `oc`, one -f may list several files.
        let listed = |path: &PathBuf| match path.to_str() {
            Some(list) if !workspace.directory.join(path).exists() => {
                list.split(',').map(PathBuf::from).collect()
            }
            _ => vec![path.clone()],
        };
        for path in self.filename.iter().flat_map(listed) {
            ensure!(
                !path.to_string_lossy().contains("://"),
                "nothing is fetched from an address. Download the file, and name that"
            );
            match workspace.stand_in(&path)? {
                Some(text) => inputs.add_text(path, text),
                None => inputs.paths.push(workspace.directory.join(path)),
            }
        }
        if let Some(folder) = &self.kustomize {
            workspace.stand_in(folder)?;
            inputs.kustomization = Some(workspace.directory.join(folder));
        }
        Ok(inputs)
    }

    fn folders(&self) -> Folders {
        match self.recursive {
            Some(true) => Folders::Deep,
            Some(false) => Folders::Flat,
            None => Folders::DeepWithWarning,
        }
    }

    pub fn read(&self, workspace: &Workspace, demand: &Demand) -> Result<Manifests> {
        Manifests::read(&self.inputs(workspace)?, demand)
    }
}

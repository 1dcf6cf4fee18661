//! Finds the files behind a path that the user named.

use super::input_file::{self, InputFile};
use super::{archive, layout};
use crate::terminal::Progress;
use anyhow::{Context, Result};
use noderoles_engine::snapshot::Demand;
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

pub fn read(path: &Path, demand: &Demand, progress: &Progress) -> Result<Vec<InputFile>> {
    if path == Path::new("-") {
        let input = archive::Input::Stream(&mut io::stdin().lock());
        return archive::read("<stdin>", input, demand, progress);
    }
    let name = display(path);
    if path.is_dir() {
        // The folder that the user named has to be readable, unlike those inside it.
        path.read_dir()
            .with_context(|| format!("cannot read {name}"))?;
        return Ok(read_folder(path, demand, progress));
    }
    let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let input = if path.is_file() {
        archive::Input::File(file)
    } else {
        archive::Input::Stream(&mut file)
    };
    archive::read(&name, input, demand, progress)
}

fn read_folder(root: &Path, demand: &Demand, progress: &Progress) -> Vec<InputFile> {
    list_entries(root)
        .into_par_iter()
        .filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => {
                progress.advance(1);
                Some(read_entry(root, &entry, demand))
            }
            Err(error) => Some(failed_entry(root, &error, demand)),
        })
        .collect()
}

fn list_entries(root: &Path) -> Vec<walkdir::Result<DirEntry>> {
    // Links may lead to one folder by many ways, or in a circle.
    let mut link_targets = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        if !entry.file_type().is_dir() {
            return true;
        }
        if layout::is_never_entered(&path_inside(root, entry.path())) {
            return false;
        }
        if !entry.path_is_symlink() {
            return true;
        }
        let target = entry.path().canonicalize().ok();
        link_targets.insert(target)
    };
    WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
        .collect()
}

fn read_entry(root: &Path, entry: &DirEntry, demand: &Demand) -> InputFile {
    if entry.file_type().is_file() {
        read_file(root, entry.path(), demand)
    } else {
        InputFile::passed_over(&display(entry.path()), "not a regular file")
    }
}

fn failed_entry(root: &Path, error: &walkdir::Error, demand: &Demand) -> InputFile {
    let path = error.path().unwrap_or(root);
    let name = display(path);
    match error.io_error() {
        Some(cause) if !path.is_symlink() => {
            InputFile::broken(&name, format!("cannot read {name}: {cause}"))
        }
        // Whether a dangling link matters depends on its name, as for any file that cannot be opened.
        Some(cause) if cause.kind() == io::ErrorKind::NotFound => read_file(root, path, demand),
        _ => InputFile::passed_over(&name, "a link that leads in a circle"),
    }
}

fn read_file(root: &Path, path: &Path, demand: &Demand) -> InputFile {
    let mut content = LazyFile { path, file: None };
    input_file::read_member(
        &display(path),
        &path_inside(root, path),
        &mut content,
        demand,
    )
}

fn path_inside(root: &Path, path: &Path) -> String {
    display(path.strip_prefix(root).unwrap_or(path))
}

/// Paths are given to policies and reports with forward slashes on every system.
fn display(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Opens a file only if it is read, which most files of a must-gather are not.
struct LazyFile<'a> {
    path: &'a Path,
    file: Option<File>,
}

impl io::Read for LazyFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(File::open(self.path)?),
        };
        file.read(buffer)
    }
}

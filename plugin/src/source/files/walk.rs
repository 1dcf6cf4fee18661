//! Finds the files behind a path that the user named.

use super::harvest::{self, Harvest};
use super::{archive, layout};
use crate::snapshot::Demand;
use crate::terminal::Progress;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

pub fn harvest(path: &Path, demand: &Demand, progress: &Progress) -> Result<Vec<Harvest>> {
    if path == Path::new("-") {
        return archive::harvest(
            "<stdin>",
            archive::Input::Stream(&mut io::stdin().lock()),
            demand,
            progress,
        );
    }
    let name = display(path);
    if path.is_dir() {
        path.read_dir()
            .with_context(|| format!("cannot read {name}"))?;
        return Ok(harvest_folder(path, demand, progress));
    }
    let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let input = if path.is_file() {
        archive::Input::File(file)
    } else {
        archive::Input::Stream(&mut file)
    };
    archive::harvest(&name, input, demand, progress)
}

fn harvest_folder(root: &Path, demand: &Demand, progress: &Progress) -> Vec<Harvest> {
    let inside = |path: &Path| display(path.strip_prefix(root).unwrap_or(path));
    // Links may lead to one folder by many ways, or in a circle.
    let mut visited = HashSet::new();
    let enter = |entry: &DirEntry| {
        !entry.file_type().is_dir()
            || (!layout::is_never_entered(&inside(entry.path()))
                && (!entry.path_is_symlink() || visited.insert(entry.path().canonicalize().ok())))
    };
    let entries: Vec<_> = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(enter)
        .collect();
    let harvest = |entry: walkdir::Result<DirEntry>| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => {
            let (path, name) = (entry.path(), display(entry.path()));
            progress.advance(1);
            Some(if entry.file_type().is_file() {
                harvest::member(
                    &name,
                    &inside(path),
                    &mut LazyFile { path, file: None },
                    demand,
                )
            } else {
                Harvest::passed_over(&name, "not a regular file")
            })
        }
        Err(error) => {
            let path = error.path().unwrap_or(root);
            Some(match error.io_error() {
                Some(cause) if !path.is_symlink() => Harvest::broken(
                    &display(path),
                    format!("cannot read {}: {cause}", display(path)),
                ),
                Some(cause) if cause.kind() == io::ErrorKind::NotFound => harvest::member(
                    &display(path),
                    &inside(path),
                    &mut LazyFile { path, file: None },
                    demand,
                ),
                _ => Harvest::passed_over(&display(path), "a link that leads in a circle"),
            })
        }
    };
    entries.into_par_iter().filter_map(harvest).collect()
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
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => self.file.insert(File::open(self.path)?).read(buffer),
        }
    }
}

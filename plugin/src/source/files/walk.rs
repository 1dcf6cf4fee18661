//! Finds the files behind a path that the user named.

use super::input_file::InputFile;
use super::{archive, layout, one_file};
use crate::source::paths::display;
use crate::terminal::Progress;
use anyhow::{Context, Result};
use noderoles_engine::snapshot::Demand;
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

const LINK_CIRCLE: &str = "a link that leads in a circle";

/// A path that the user named.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub path: &'a Path,
    pub shown: &'a Path,
}

impl Root<'_> {
    fn inside(self, path: &Path) -> &Path {
        path.strip_prefix(self.path).unwrap_or(path)
    }

    fn name_of(self, path: &Path) -> String {
        display(&self.shown.join(self.inside(path)))
    }
}

pub fn read(root: Root, demand: &Demand, progress: &Progress) -> Result<Vec<InputFile>> {
    let path = root.path;
    if path == Path::new("-") {
        let input = archive::Input::Stream(&mut io::stdin().lock());
        return archive::read("<stdin>", input, demand, progress);
    }
    let name = display(root.shown);
    if path.is_dir() {
        // The folder that the user named has to be readable, unlike those inside it.
        path.read_dir()
            .with_context(|| format!("cannot read {name}"))?;
        return Ok(read_folder(root, demand, progress));
    }
    let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let input = if path.is_file() {
        archive::Input::File(file)
    } else {
        archive::Input::Stream(&mut file)
    };
    archive::read(&name, input, demand, progress)
}

fn read_folder(root: Root, demand: &Demand, progress: &Progress) -> Vec<InputFile> {
    let (entries, not_entered) = list_entries(root);
    let mut files: Vec<_> = entries
        .into_par_iter()
        .filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => {
                progress.advance(1);
                Some(read_entry(root, &entry, demand))
            }
            Err(error) => Some(failed_entry(root, &error, demand)),
        })
        .collect();
    files.extend(not_entered);
    files
}

/// What lies below a folder, and the folders that were not entered.
fn list_entries(root: Root) -> (Vec<walkdir::Result<DirEntry>>, Vec<InputFile>) {
    let mut not_entered = Vec::new();
    // Links may lead to one folder by many ways, or in a circle.
    let mut link_targets = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        if !entry.file_type().is_dir() {
            return true;
        }
        let reason = if layout::is_never_entered(&path_inside(root, entry.path())) {
            layout::KEPT_BY_A_TOOL
        } else if entry.depth() > 0 && is_case_of_a_policy(entry.path()) {
            "a policy's test case"
        } else if entry.path_is_symlink() && !link_targets.insert(entry.path().canonicalize().ok())
        {
            "a second link to one folder"
        } else {
            return true;
        };
        not_entered.push(InputFile::not_opened(&root.name_of(entry.path()), reason));
        false
    };
    let walk = WalkDir::new(root.path)
        .follow_links(true)
        .sort_by_file_name();
    let entries = walk.into_iter().filter_entry(is_wanted).collect();
    (entries, not_entered)
}

/// A repository may keep its policies beside its manifests, and their cases are no part of any cluster.
fn is_case_of_a_policy(folder: &Path) -> bool {
    let is_in_tests = folder
        .parent()
        .is_some_and(|parent| parent.ends_with("tests"));
    let expectation = || super::read_stored_text(&folder.join("expected.yaml"));
    is_in_tests && expectation().is_ok_and(|text| text.contains(crate::API_VERSION))
}

fn read_entry(root: Root, entry: &DirEntry, demand: &Demand) -> InputFile {
    if entry.file_type().is_file() {
        read_file(root, entry.path(), demand)
    } else {
        InputFile::not_opened(&root.name_of(entry.path()), "not a regular file")
    }
}

fn failed_entry(root: Root, error: &walkdir::Error, demand: &Demand) -> InputFile {
    let path = error.path().unwrap_or(root.path);
    let name = root.name_of(path);
    let Some(cause) = error.io_error() else {
        return InputFile::not_opened(&name, LINK_CIRCLE);
    };
    if !path.is_symlink() || cause.kind() == io::ErrorKind::PermissionDenied {
        InputFile::broken(&name, format!("cannot read {name}: {cause}"))
    } else if cause.kind() == io::ErrorKind::NotFound {
        one_file::dead_link(&name, &path_inside(root, path), demand)
    } else {
        InputFile::not_opened(&name, LINK_CIRCLE)
    }
}

fn read_file(root: Root, path: &Path, demand: &Demand) -> InputFile {
    let mut content = LazyFile { path, file: None };
    one_file::read_member(
        &root.name_of(path),
        &path_inside(root, path),
        &mut content,
        demand,
    )
}

fn path_inside(root: Root, path: &Path) -> String {
    display(root.inside(path))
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

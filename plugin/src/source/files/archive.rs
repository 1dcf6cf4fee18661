//! Streams the members of tar and zip archives. Nothing is unpacked to disk.

use super::decode::{self, Limited, is_tar, is_zip};
use super::input_file::{FileOutcome, InputFile};
use super::one_file;
use crate::source::paths;
use crate::terminal::Progress;
use anyhow::{Context, Result, ensure};
use noderoles_engine::snapshot::Demand;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

const MAX_MEMBERS: usize = 1_000_000;
const MAX_LINK_BYTES: u64 = 4096;
const MAX_EXPANDED_BYTES: u64 = 64 << 30;
/// A zip's index is at its end, so one that comes through a pipe has to be held in memory.
const MAX_PIPED_ZIP_BYTES: u64 = 1 << 30;

pub enum Input<'a> {
    File(File),
    Stream(&'a mut dyn Read),
}

/// Reads what the user named: an archive, or else a single file. Its content tells which.
pub fn read(
    name: &str,
    input: Input,
    demand: &Demand,
    progress: &Progress,
) -> Result<Vec<InputFile>> {
    let unreadable = || format!("cannot read {name}");
    let mut members = Members {
        archive: name,
        demand,
        progress,
        files: Vec::new(),
        links: Vec::new(),
        expanded_bytes: 0,
    };
    let (seekable_file, stream): (_, Box<dyn Read>) = match input {
        Input::File(file) => (Some(file.try_clone()?), Box::new(file)),
        Input::Stream(stream) => (None, Box::new(stream)),
    };
    let (was_compressed, stream) = decode::decompress(stream).with_context(unreadable)?;
    let (head, stream) = decode::peek(stream, 512).with_context(unreadable)?;
    if is_zip(&head) {
        let outcome = match seekable_file {
            Some(file) if !was_compressed => members.read_zip(io::BufReader::new(file)),
            _ => members.read_piped_zip(stream),
        };
        outcome.with_context(unreadable)?;
    } else if is_tar(&head) {
        members.read_tar(stream).with_context(unreadable)?;
    } else {
        return Ok(vec![one_file::read_named(name, stream, demand)?]);
    }
    // Members come in any order, and the result must be that of the same files in a folder.
    let mut files = members.finish();
    files.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    Ok(files)
}

struct Members<'a> {
    archive: &'a str,
    demand: &'a Demand,
    progress: &'a Progress,
    files: Vec<InputFile>,
    links: Vec<Link>,
    expanded_bytes: u64,
}

/// Both paths start at the archive's root. The target is normalised.
struct Link {
    path: String,
    target: String,
}

impl Members<'_> {
    fn read_tar(&mut self, stream: impl Read) -> Result<()> {
        let buffered = io::BufReader::with_capacity(1 << 16, stream);
        let mut archive = tar::Archive::new(Limited::new(buffered, MAX_EXPANDED_BYTES));
        for entry in archive.entries()? {
            let mut entry = entry.context("the archive is damaged or cut short")?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let entry_type = entry.header().entry_type();
            if let Some(target) = entry.link_name_bytes() {
                let target = String::from_utf8_lossy(&target);
                self.add_link(&path, &target, entry_type.is_symlink())?;
            } else if entry_type.is_file() || entry_type.is_gnu_sparse() {
                self.read_member(&path, entry.size(), &mut entry)?;
            }
        }
        // A tar ends with two empty blocks, of which the first has been read. A checksum of the compression follows.
        let trailer = io::copy(&mut archive.into_inner(), &mut io::sink())
            .context("the archive is damaged or cut short")?;
        ensure!(trailer > 0, "the archive is cut short");
        Ok(())
    }

    fn read_piped_zip(&mut self, stream: impl Read) -> Result<()> {
        let mut bytes = Vec::new();
        Limited::new(stream, MAX_PIPED_ZIP_BYTES).read_to_end(&mut bytes)?;
        self.read_zip(Cursor::new(bytes))
    }

    fn read_zip(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut archive =
            zip::ZipArchive::new(file).context("the archive is damaged or cut short")?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            if entry.is_symlink() {
                let target = io::read_to_string(entry.take(MAX_LINK_BYTES))?;
                self.add_link(&path, &target, true)?;
            } else if entry.is_file() {
                self.read_member(&path, entry.size(), &mut entry)?;
            }
        }
        Ok(())
    }

    fn read_member(&mut self, path: &str, size: u64, content: &mut dyn Read) -> Result<()> {
        self.expanded_bytes = self.expanded_bytes.saturating_add(size);
        ensure!(
            self.expanded_bytes <= MAX_EXPANDED_BYTES,
            "it expands past the limit of {} GiB",
            MAX_EXPANDED_BYTES >> 30
        );
        self.require_room()?;
        let path = inner_path(path);
        let name = format!("{}/{path}", self.archive);
        let file = one_file::read_member(&name, path, content, self.demand);
        self.files.push(file);
        self.progress.advance(1);
        Ok(())
    }

    /// The target of a symbolic link starts at the link's folder, and that of a hard one at the root.
    fn add_link(&mut self, path: &str, target: &str, is_symbolic: bool) -> Result<()> {
        self.require_room()?;
        let path = inner_path(path);
        let target = match is_symbolic {
            true if target.starts_with('/') => target.to_owned(),
            true => format!("{}{target}", paths::parent(path)),
            false => inner_path(target).to_owned(),
        };
        self.links.push(Link {
            path: path.into(),
            target: paths::normalised(&target),
        });
        Ok(())
    }

    fn require_room(&self) -> Result<()> {
        ensure!(
            self.files.len() + self.links.len() < MAX_MEMBERS,
            "it holds more than the limit of {MAX_MEMBERS} files"
        );
        Ok(())
    }

    /// A stream cannot go back, so a link counts only if its target was read under its own name.
    fn finish(mut self) -> Vec<InputFile> {
        if self.links.is_empty() {
            return self.files;
        }
        // A link that leads to another leaves it to that one to be reported.
        let mut reached: BTreeSet<_> = self.links.iter().map(|link| link.path.as_str()).collect();
        for file in &self.files {
            let path = &file.name[self.archive.len() + 1..];
            if !matches!(file.outcome, FileOutcome::NotOpened(_)) {
                reached.insert(path);
            }
            let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            reached.extend(folders);
        }
        let mut links = Vec::new();
        for Link { path, target } in &self.links {
            let name = format!("{}/{path}", self.archive);
            links.push(if target.is_empty() || reached.contains(target.as_str()) {
                InputFile::not_opened(&name, "a link to something that is read under its own name")
            } else {
                one_file::dead_link(&name, path, self.demand)
            });
        }
        self.files.extend(links);
        self.files
    }
}

fn inner_path(path: &str) -> &str {
    path.trim_start_matches("./").trim_start_matches('/')
}

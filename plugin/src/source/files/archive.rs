//! Streams the members of tar and zip archives. Nothing is unpacked to disk.

use super::decode::{self, Limited};
use super::harvest::{self, Harvest};
use crate::snapshot::Demand;
use crate::terminal::Progress;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

const MAX_MEMBERS: usize = 1_000_000;
const MAX_EXPANDED_BYTES: u64 = 64 << 30;
/// A zip's index is at its end, so one that comes through a pipe has to be held in memory.
const MAX_PIPED_ZIP_BYTES: u64 = 1 << 30;

pub enum Input<'a> {
    File(File),
    Stream(&'a mut dyn Read),
}

/// Reads what the user named: an archive, or else a single file. Its content tells which.
pub fn harvest(
    name: &str,
    input: Input,
    demand: &Demand,
    progress: &Progress,
) -> Result<Vec<Harvest>> {
    let unreadable = || format!("cannot read {name}");
    let mut members = Members {
        archive: name,
        demand,
        progress,
        harvests: Vec::new(),
        expanded: 0,
    };
    let (file, stream): (_, Box<dyn Read>) = match input {
        Input::File(file) => (Some(file.try_clone()?), Box::new(file)),
        Input::Stream(stream) => (None, Box::new(stream)),
    };
    let (compressed, stream) = decode::decompress(stream).with_context(unreadable)?;
    let (head, stream) = decode::peek(stream, 512).with_context(unreadable)?;
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        match file.filter(|_| !compressed) {
            Some(file) => members.read_zip(io::BufReader::new(file)),
            None => {
                let mut bytes = Vec::new();
                Limited::new(stream, MAX_PIPED_ZIP_BYTES)
                    .read_to_end(&mut bytes)
                    .with_context(unreadable)?;
                members.read_zip(Cursor::new(bytes))
            }
        }
        .with_context(unreadable)?;
    } else if head.get(257..262) == Some(b"ustar") {
        members.read_tar(stream).with_context(unreadable)?;
    } else {
        return Ok(vec![harvest::named(name, stream, demand)?]);
    }
    // Members come in any order, and the outcome must be that of the same files in a folder.
    members
        .harvests
        .sort_by(|a, b| a.file.split('/').cmp(b.file.split('/')));
    Ok(members.harvests)
}

struct Members<'a> {
    archive: &'a str,
    demand: &'a Demand,
    progress: &'a Progress,
    harvests: Vec<Harvest>,
    expanded: u64,
}

impl Members<'_> {
    fn read_tar(&mut self, stream: impl Read) -> Result<()> {
        let mut archive = tar::Archive::new(Limited::new(
            io::BufReader::with_capacity(1 << 16, stream),
            MAX_EXPANDED_BYTES,
        ));
        for entry in archive.entries()? {
            let mut entry = entry.context("the archive is damaged or cut short")?;
            if entry.header().entry_type().is_file() {
                let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                self.read_member(&path, entry.size(), &mut entry)?;
            }
        }
        // A tar ends with two empty blocks, of which the first has been read. A checksum of the compression follows.
        let trailer = io::copy(&mut archive.into_inner(), &mut io::sink())
            .context("the archive is damaged or cut short")?;
        ensure!(trailer > 0, "the archive is cut short");
        Ok(())
    }

    fn read_zip(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut archive =
            zip::ZipArchive::new(file).context("the archive is damaged or cut short")?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            if entry.is_file() {
                let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
                self.read_member(&path, entry.size(), &mut entry)?;
            }
        }
        Ok(())
    }

    fn read_member(&mut self, path: &str, size: u64, content: &mut dyn Read) -> Result<()> {
        self.expanded = self.expanded.saturating_add(size);
        ensure!(
            self.expanded <= MAX_EXPANDED_BYTES,
            "it expands past the limit of {} GiB",
            MAX_EXPANDED_BYTES >> 30
        );
        ensure!(
            self.harvests.len() < MAX_MEMBERS,
            "it holds more than the limit of {MAX_MEMBERS} files"
        );
        let path = path.trim_start_matches("./").trim_start_matches('/');
        self.harvests.push(harvest::member(
            &format!("{}/{path}", self.archive),
            path,
            content,
            self.demand,
        ));
        self.progress.advance(1);
        Ok(())
    }
}

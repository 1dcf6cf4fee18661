//! Streams the members of tar and zip archives. Nothing is unpacked to disk.

use super::decode::{self, Limited};
use super::input_file::{self, InputFile};
use crate::terminal::Progress;
use anyhow::{Context, Result, ensure};
use noderoles_engine::snapshot::Demand;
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
        return Ok(vec![input_file::read_named(name, stream, demand)?]);
    }
    // Members come in any order, and the result must be that of the same files in a folder.
    let mut files = members.files;
    files.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    Ok(files)
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}

struct Members<'a> {
    archive: &'a str,
    demand: &'a Demand,
    progress: &'a Progress,
    files: Vec<InputFile>,
    expanded_bytes: u64,
}

impl Members<'_> {
    fn read_tar(&mut self, stream: impl Read) -> Result<()> {
        let buffered = io::BufReader::with_capacity(1 << 16, stream);
        let mut archive = tar::Archive::new(Limited::new(buffered, MAX_EXPANDED_BYTES));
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
            if entry.is_file() {
                let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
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
        ensure!(
            self.files.len() < MAX_MEMBERS,
            "it holds more than the limit of {MAX_MEMBERS} files"
        );
        let path = path.trim_start_matches("./").trim_start_matches('/');
        let name = format!("{}/{path}", self.archive);
        let file = input_file::read_member(&name, path, content, self.demand);
        self.files.push(file);
        self.progress.advance(1);
        Ok(())
    }
}

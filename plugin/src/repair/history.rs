//! Journals, read back.

use super::journal::{self, EXTENSION, Entry, Event, Header};
use crate::{config, home};
use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::Value;
use std::fs::{self, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub struct History {
    pub header: Header,
    pub entries: Vec<Entry>,
    pub is_undone: bool,
    pub left_alone: usize,
    /// Whether zeros stand where its last lines were, which may have told of further writes.
    pub has_lost_its_end: bool,
    pub path: PathBuf,
    /// Up to the end of the last whole event, without the line break.
    intact_bytes: usize,
}

impl History {
    /// Every journal with its id, the oldest first.
    pub fn all() -> Result<Vec<(String, Result<Self>)>> {
        let mut all = Vec::new();
        for path in home::files_in(&journal::folder()?, EXTENSION)? {
            let history = Self::read(&path)
                .with_context(|| format!("cannot read the journal {}", path.display()));
            let id = path.file_stem().unwrap_or_default().to_string_lossy();
            all.push((id.into_owned(), history));
        }
        // An id starts with its time to the second. The header's time orders the plans of one second,
        // and one that cannot be read may be the last of them.
        all.sort_by_key(|(id, history)| {
            let second = id.rsplit_once('-').map(|(second, _)| second.to_owned());
            let exact_time = history.as_ref().map(|history| history.header.time);
            (second, exact_time.unwrap_or(Timestamp::MAX))
        });
        Ok(all)
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        // A last line with no end was cut off, so the write that it announces was never sent.
        let last_line = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        let (intact, cut_off) = match serde_json::from_slice::<Value>(&bytes[last_line..]) {
            Ok(_) => bytes.split_at(bytes.len()),
            Err(_) => bytes.split_at(last_line),
        };
        let text = str::from_utf8(intact)?.trim_start_matches('\u{feff}');
        let mut lines = text
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty());
        let (header, _) = lines.next().context("it has lost its content")?;
        let header: Value = serde_json::from_str(header).context("line 1")?;
        config::require_version(header["apiVersion"].as_str().unwrap_or_default())?;
        let mut history = Self {
            header: serde_json::from_value(header)?,
            entries: Vec::new(),
            is_undone: false,
            left_alone: 0,
            has_lost_its_end: cut_off.contains(&0),
            path: path.into(),
            intact_bytes: intact.trim_ascii_end().len(),
        };
        for (line, number) in lines {
            match serde_json::from_str(line).with_context(|| format!("line {number}"))? {
                Event::Intent(entry) => history.entries.push(*entry),
                Event::Refused => {
                    history.entries.pop();
                }
                Event::Written => {}
                Event::Undone { left_alone } => {
                    history.is_undone = true;
                    history.left_alone = left_alone;
                }
            }
        }
        Ok(history)
    }

    /// An address can be reused and a cluster can move, so its uid decides wherever both are known.
    pub fn is_of(&self, server: &str, identity: Option<&str>) -> bool {
        match (self.header.cluster.as_deref(), identity) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.header.server == server,
        }
    }

    pub fn mark_undone(&self, left_alone: usize) -> Result<()> {
        self.append(&Event::Undone { left_alone })
            .with_context(|| format!("cannot write the undo journal {}", self.path.display()))
    }

    /// The event takes the place of a last line that was cut off.
    fn append(&self, event: &Event) -> Result<()> {
        let mut file = OpenOptions::new().write(true).open(&self.path)?;
        file.set_len(self.intact_bytes as u64)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(b"\n")?;
        journal::append(&file, event)
    }
}

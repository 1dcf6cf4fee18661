//! The record of an applied plan: JSON Lines, a header and then events, each on disk before the write that it announces.

use crate::config;
use crate::home;
use crate::source::live::Connection;
use crate::{API_VERSION, digest};
use anyhow::{Context, Result};
use jiff::Timestamp;
use noderoles_engine::snapshot::{FieldPath, ObjectRef, Patch, Resource};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

const EXTENSION: &str = "jsonl";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    api_version: String,
    kind: String,
    pub id: String,
    pub time: Timestamp,
    pub server: String,
    pub context: Option<String>,
    /// The uid of the namespace kube-system, if it could be read.
    pub cluster: Option<String>,
    pub allow_disruptive: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// A write is about to be sent. If neither `written` nor `refused` follows, it may or may not have landed.
    Intent(Box<Entry>),
    Written,
    Refused,
    Undone {
        /// How many values were not put back.
        #[serde(rename = "leftAlone")]
        left_alone: usize,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FieldChange {
    pub field: FieldPath,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The outermost parent that the write had to create.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<FieldPath>,
}

impl FieldChange {
    pub fn between(patch: &Patch, current: &Value, wanted: &Value) -> Vec<Self> {
        let change = |field: &FieldPath| {
            let depth = field.depth_in(current) + 1;
            let created = (depth < field.keys().len()).then(|| field.prefix(depth));
            Self {
                field: field.clone(),
                before: field.find(current).cloned(),
                after: field.find(wanted).cloned(),
                created,
            }
        };
        super::commands::changed_fields(patch, current, wanted)
            .map(change)
            .collect()
    }
}

pub struct Journal {
    pub header: Header,
    path: PathBuf,
    file: File,
}

fn folder() -> Result<PathBuf> {
    Ok(home::state()?.join("journal"))
}

impl Journal {
    pub fn start(cluster: &Connection, allow_disruptive: bool) -> Result<Self> {
        let time = Timestamp::now();
        let info = cluster.info();
        let folder = folder()?;
        let suffix = digest::sha256(format!("{time} {}", std::process::id()).as_bytes());
        let header = Header {
            api_version: API_VERSION.into(),
            kind: "Journal".into(),
            id: format!("{}-{}", time.strftime("%Y%m%d-%H%M%S"), &suffix[..4]),
            time,
            server: info.server.unwrap_or_default(),
            context: info.context,
            cluster: cluster.identity(),
            allow_disruptive,
        };
        home::create_private(&folder)?;
        let path = folder.join(&header.id).with_extension(EXTENSION);
        let file = OpenOptions::new()
            .append(true)
            .create_new(true)
            .open(&path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        let mut journal = Self {
            header: header.clone(),
            path,
            file,
        };
        journal.append(&header)?;
        // The file's name has to survive a power cut as well. Windows cannot open a folder, and needs no such step.
        if cfg!(unix) {
            File::open(&folder)?.sync_all()?;
        }
        Ok(journal)
    }

    pub fn record(&mut self, event: &Event) -> Result<()> {
        self.append(event)
    }

    fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let unwritable = || format!("cannot write the undo journal {}", self.path.display());
        self.file
            .write_all(line.as_bytes())
            .with_context(unwritable)?;
        self.file.sync_data().with_context(unwritable)
    }
}

/// A write that was made, or may have been.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub object: ObjectRef,
    pub resource: Resource,
    pub uid: String,
    pub changes: Vec<FieldChange>,
}

/// A journal, read back.
pub struct History {
    pub header: Header,
    pub entries: Vec<Entry>,
    pub is_undone: bool,
    pub left_alone: usize,
    path: PathBuf,
    intact_bytes: usize,
}

impl History {
    /// Every journal with its id, the oldest first.
    pub fn all() -> Result<Vec<(String, Result<Self>)>> {
        let mut all = Vec::new();
        for path in home::files_in(&folder()?, EXTENSION)? {
            let history = Self::read(&path)
                .with_context(|| format!("cannot read the journal {}", path.display()));
            if let Some(history) = history.transpose() {
                let id = path.file_stem().unwrap_or_default().to_string_lossy();
                all.push((id.into_owned(), history));
            }
        }
        // An id starts with its time to the second. The header's time orders the plans of one second.
        all.sort_by_key(|(id, history)| {
            let second = id.rsplit_once('-').map(|(second, _)| second.to_owned());
            let exact_time = history.as_ref().ok().map(|history| history.header.time);
            (second, exact_time)
        });
        Ok(all)
    }

    /// None if the plugin was stopped before it had written the header.
    fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = fs::read(path)?;
        // A last line with no end was cut off, so the write that it announces was never sent.
        let last_line = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        let intact_bytes = if serde_json::from_slice::<Value>(&bytes[last_line..]).is_ok() {
            bytes.len()
        } else {
            last_line
        };
        let text = str::from_utf8(&bytes[..intact_bytes])?.trim_start_matches('\u{feff}');
        let mut lines = text
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty());
        let Some((header, _)) = lines.next() else {
            return Ok(None);
        };
        let header: Value = serde_json::from_str(header).context("line 1")?;
        config::require_version(header["apiVersion"].as_str().unwrap_or_default())?;
        let mut history = Self {
            header: serde_json::from_value(header)?,
            entries: Vec::new(),
            is_undone: false,
            left_alone: 0,
            path: path.into(),
            intact_bytes,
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
        Ok(Some(history))
    }

    /// An address can be reused and a cluster can move, so its uid decides wherever both are known.
    pub fn is_of(&self, server: &str, identity: Option<&str>) -> bool {
        match (self.header.cluster.as_deref(), identity) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.header.server == server,
        }
    }

    pub fn mark_undone(&self, left_alone: usize) -> Result<()> {
        let mut bytes = fs::read(&self.path)?;
        bytes.truncate(self.intact_bytes);
        let event = serde_json::to_vec(&Event::Undone { left_alone })?;
        let content = [bytes.trim_ascii_end(), b"\n", &event, b"\n"].concat();
        home::write_atomically(&self.path, &content)
    }
}

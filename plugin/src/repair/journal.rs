//! The record of an applied plan: JSON Lines, a header and then events, each on disk before the write that it announces.

use crate::home;
use crate::source::live::Connection;
use crate::{API_VERSION, digest};
use anyhow::{Context, Result};
use jiff::Timestamp;
use noderoles_engine::repair::Write;
use noderoles_engine::snapshot::{FieldPath, ObjectRef, Patch, Resource};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::File;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub(super) const EXTENSION: &str = "jsonl";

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
    fn between(patch: &Patch, current: &Value, wanted: &Value) -> Vec<Self> {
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
        super::json_patch::changed_fields(patch, current, wanted)
            .map(change)
            .collect()
    }
}

pub struct Journal {
    pub header: Header,
    path: PathBuf,
    file: File,
    /// How many writes were made, or may have been.
    entries: usize,
}

pub(super) fn folder() -> Result<PathBuf> {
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
        let file = create(&path, &header);
        let file = file.with_context(|| format!("cannot create {}", path.display()))?;
        // The file's name has to survive a power cut as well. Windows cannot open a folder, and needs no such step.
        if cfg!(unix) {
            File::open(&folder)?.sync_all()?;
        }
        Ok(Self {
            header,
            path,
            file,
            entries: 0,
        })
    }

    pub fn record(&mut self, event: &Event) -> Result<()> {
        append(&self.file, event)
            .with_context(|| format!("cannot write the undo journal {}", self.path.display()))?;
        match event {
            Event::Intent(_) => self.entries += 1,
            Event::Refused => self.entries -= 1,
            Event::Written | Event::Undone { .. } => {}
        }
        Ok(())
    }

    /// Whether the plan has certainly changed nothing.
    pub fn is_empty(&self) -> bool {
        self.entries == 0
    }
}

/// A journal gets its name only once it has its header, so one without a header is damaged.
fn create(path: &Path, header: &Header) -> Result<File> {
    let file = NamedTempFile::new_in(folder()?)?;
    append(file.as_file(), header)?;
    Ok(file.persist_noclobber(path)?)
}

pub(super) fn append(mut file: &File, entry: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(entry)? + "\n";
    file.write_all(line.as_bytes())?;
    Ok(file.sync_data()?)
}

/// A write that was made, or may have been.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub object: ObjectRef,
    pub resource: Resource,
    pub uid: String,
    pub changes: Vec<FieldChange>,
}

impl Entry {
    pub fn of(write: &Write, before: &Value, after: &Value) -> Self {
        Self {
            object: write.patch.object.clone(),
            resource: write.resource.clone(),
            uid: before["metadata"]["uid"]
                .as_str()
                .unwrap_or_default()
                .into(),
            changes: FieldChange::between(&write.patch, before, after),
        }
    }
}

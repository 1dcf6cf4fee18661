//! Stage 1: where objects come from. The readers know file formats, and nothing about what the objects mean.

pub mod files;
pub mod live;
pub mod overlay;
mod parse;
pub mod supplied;

pub use parse::yaml_value;

use crate::embedded;
use crate::problem::Problem;
use crate::snapshot::{Demand, Snapshot};
use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

pub enum Source {
    Live(live::Connection),
    Files(Vec<PathBuf>),
    Demo,
}

impl Source {
    pub fn read(&self, demand: &Demand) -> Result<Reading> {
        match self {
            Self::Live(cluster) => cluster.read(demand),
            Self::Files(paths) => files::read(paths, demand),
            Self::Demo => {
                let mut reading = files::read_embedded(embedded::DEMO, demand)?;
                reading.source.demo = true;
                Ok(reading)
            }
        }
    }
}

pub struct Reading {
    pub snapshot: Snapshot,
    pub source: SourceInfo,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    pub files: Vec<String>,
    pub with: Vec<String>,
    pub demo: bool,
    /// Files in folders and archives that held nothing needed.
    pub passed_over: usize,
    pub time: Timestamp,
}

impl SourceInfo {
    pub fn at(time: Timestamp) -> Self {
        Self {
            time: Timestamp::from_second(time.as_second()).unwrap_or(time),
            ..Self::default()
        }
    }
}

impl fmt::Display for SourceInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.context, &self.server) {
            (Some(context), Some(server)) => write!(f, "{context} ({server})")?,
            (Some(name), None) | (None, Some(name)) => f.write_str(name)?,
            (None, None) if self.demo => f.write_str("the demo cluster")?,
            (None, None) => f.write_str(&self.files.join(", "))?,
        }
        if self.with.is_empty() {
            Ok(())
        } else {
            write!(f, " with {}", self.with.join(", "))
        }
    }
}

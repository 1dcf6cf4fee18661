//! Where objects come from. The readers know file formats and the shapes of objects, and no rule.

pub mod entry;
pub mod files;
pub mod live;
mod parse;
pub mod paths;

pub use parse::{yaml_as_sent, yaml_value};

use crate::embedded;
use anyhow::{Result, bail};
use noderoles_engine::reading::Reading;
use noderoles_engine::snapshot::{Demand, Query};
use std::collections::BTreeSet;

pub enum Source {
    Live(live::Connection),
    Files(files::Inputs),
    Demo,
}

impl Source {
    /// A cluster is not yet asked what may be put off. Files are, as stdin can be read only once.
    pub fn read(&self, demand: &Demand) -> Result<Reading> {
        match self {
            Self::Live(cluster) => {
                cluster.read(&demand.narrowed(|query| !demand.is_on_demand(query)))
            }
            Self::Files(inputs) => files::read(inputs, demand),
            Self::Demo => {
                let mut reading = files::read_embedded(embedded::DEMO, demand)?;
                reading.source.demo = true;
                Ok(reading)
            }
        }
    }

    /// Reads some of the queries that `read` has put off.
    pub fn read_put_off(&self, demand: &Demand, queries: &BTreeSet<Query>) -> Result<Reading> {
        let Self::Live(cluster) = self else {
            bail!("files are read only once");
        };
        cluster.read(&demand.narrowed(|query| queries.contains(query)))
    }
}

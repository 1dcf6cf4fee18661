//! Which policies run, and with what rights and settings.

mod catalog;
mod code;
pub mod grants;
pub mod installed;
pub mod load;
pub mod manifest;
pub mod registry;
mod settings;

pub use catalog::{Catalog, PolicyFlags, Purpose, names};
pub use code::Code;
pub use grants::Grant;

use crate::sandbox::{Manifest, Module};
use serde::Serialize;
use serde_json::{Map, Value};
use std::fmt;

pub struct Policy {
    pub manifest: Manifest,
    pub module: Module,
    pub digest: String,
    pub provenance: Provenance,
    pub replaces_builtin: bool,
    /// A built-in policy that was turned off or replaced. It reports nothing, but still has a say in the proof of a fix.
    pub is_witness: bool,
    pub settings: Map<String, Value>,
    /// The ids of the rules that are on.
    pub selected: Vec<String>,
}

pub enum Provenance {
    Builtin,
    Installed(String),
    Given(String),
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin => f.write_str("built-in"),
            Self::Installed(source) | Self::Given(source) => f.write_str(source),
        }
    }
}

/// How reports name a policy.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PolicyInfo {
    pub name: String,
    pub version: String,
    pub digest: String,
    pub builtin: bool,
    pub replaces_builtin: bool,
    pub source: String,
}

impl Policy {
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.provenance, Provenance::Builtin)
    }

    /// `map` leaves out the columns of a policy that is wholly deselected. A forecast leaves out nothing.
    pub fn states_facts(&self, purpose: Purpose) -> bool {
        let is_deselected = self.selected.is_empty() && !self.manifest.rules.is_empty();
        let is_wanted =
            purpose >= Purpose::Forecast || (purpose == Purpose::Facts && !is_deselected);
        is_wanted && !self.is_witness && !self.manifest.fact_keys.is_empty()
    }

    pub fn foresees_effects(&self, purpose: Purpose) -> bool {
        self.manifest.has_effects
            && (purpose == Purpose::Proof || (purpose == Purpose::Forecast && !self.is_witness))
    }

    pub fn info(&self) -> PolicyInfo {
        PolicyInfo {
            name: self.name().into(),
            version: self.manifest.version.clone(),
            digest: self.digest.clone(),
            builtin: self.is_builtin(),
            replaces_builtin: self.replaces_builtin,
            source: self.provenance.to_string(),
        }
    }
}

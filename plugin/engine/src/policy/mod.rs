//! Which policies run, and with what rights and settings.

pub mod grants;

mod catalog;
mod settings;
mod validate;

pub use catalog::{Catalog, Selection, names};
pub use grants::Grant;
pub use validate::is_name;

use crate::model::{
    Consequences, Explanation, Fact, Input, Manifest, Outcome, Setting, State, StepView,
};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Value};
use std::fmt;

/// A running policy that has been given one cluster. This is the only way in which the engine
/// calls a policy, whether it runs in the sandbox or natively.
pub trait Instance: Send {
    fn check(&mut self, manifest: &Manifest, state: &State) -> Result<Outcome>;

    fn facts(&mut self, manifest: &Manifest, state: &State) -> Result<Vec<Fact>>;

    /// `subjects` is an array of objects. A policy of an interface that lacks this is never asked.
    fn explain(&mut self, _: &Manifest, _: &State, _subjects: &str) -> Result<Explanation> {
        Ok(Explanation::default())
    }

    fn effects(&mut self, manifest: &Manifest, step: &StepView) -> Result<Consequences>;

    /// Whether earlier calls have left it so little memory that the next should get a new instance.
    fn is_worn_out(&self) -> bool {
        false
    }
}

/// A policy's code, ready to run.
pub struct Program {
    /// The version of the interface that it was built for.
    pub interface: &'static str,
    /// Tells it from other policies of the same name.
    pub digest: String,
    pub start: Box<StartInstance>,
    /// None in an interface whose needs cannot depend on settings.
    pub describe_with: Option<Box<DescribeWithSettings>>,
}

pub type DescribeWithSettings = dyn Fn(&str) -> Result<Manifest> + Send + Sync;

pub type StartInstance = dyn Fn(&Manifest, Input) -> Result<Box<dyn Instance>> + Send + Sync;

/// What the objects are read for. Each purpose needs all that those before it need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Check,
    Facts,
    Forecast,
    /// Every rule of every policy, selected or not.
    Proof,
}

pub struct Policy {
    pub manifest: Manifest,
    pub program: Program,
    pub provenance: Provenance,
    pub replaces_builtin: bool,
    /// A built-in policy that was turned off or replaced. It reports nothing, but can still object
    /// to a fix.
    pub is_proof_only: bool,
    pub settings: Map<String, Value>,
    /// The ids of the rules that are on.
    pub selected: Vec<String>,
    /// What the user has allowed it beyond the default grants.
    pub granted: Vec<Grant>,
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
    /// With every rule on, and its default settings. Fails if the manifest is not valid.
    pub fn new(manifest: Manifest, program: Program, provenance: Provenance) -> Result<Self> {
        validate::validate(&manifest)
            .with_context(|| format!("the manifest of {:.63} is refused", manifest.name))?;
        Ok(Self {
            settings: settings::defaults(&manifest),
            selected: manifest.rule_ids(),
            manifest,
            program,
            provenance,
            replaces_builtin: false,
            is_proof_only: false,
            granted: Vec::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    pub fn digest(&self) -> &str {
        &self.program.digest
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.provenance, Provenance::Builtin)
    }

    /// Whether it has rules, and all of them are off.
    pub fn is_deselected(&self) -> bool {
        self.selected.is_empty() && !self.manifest.rules.is_empty()
    }

    /// `value` is told the declared setting, so that text can be read as its type.
    pub fn set(&mut self, key: &str, value: impl FnOnce(&Setting) -> Value) -> Result<()> {
        let setting = settings::find(&self.manifest, key)?;
        let value = value(setting);
        settings::require_type(setting, &value)?;
        self.settings.insert(key.into(), value);
        Ok(())
    }

    /// Asks again what it reads, once all its settings are given. Returns whether that may have
    /// changed, in which case the caller checks the grants again.
    pub fn follow_settings(&mut self) -> Result<bool> {
        let are_changed = self.settings != settings::defaults(&self.manifest);
        let Some(describe_with) = self.program.describe_with.as_ref().filter(|_| are_changed)
        else {
            return Ok(false);
        };
        self.manifest.needs = describe_with(&serde_json::to_string(&self.settings)?)?.needs;
        validate::validate(&self.manifest)?;
        Ok(true)
    }

    pub fn rules_for(&self, purpose: Purpose) -> Vec<String> {
        match purpose {
            Purpose::Proof => self.manifest.rule_ids(),
            _ => self.selected.clone(),
        }
    }

    /// `map` leaves out the columns of a policy that is deselected. A forecast leaves out nothing.
    pub fn states_facts(&self, purpose: Purpose) -> bool {
        let is_wanted = match purpose {
            Purpose::Check => false,
            Purpose::Facts => !self.is_deselected(),
            Purpose::Forecast | Purpose::Proof => true,
        };
        is_wanted && !self.is_proof_only && !self.manifest.fact_keys.is_empty()
    }

    /// Whether it is asked about the objects that a user wants explained.
    pub fn explains(&self) -> bool {
        !self.is_deselected() && !self.is_proof_only && !self.manifest.explained_keys.is_empty()
    }

    /// Whether it is asked what follows from a step.
    pub fn foresees_effects(&self, purpose: Purpose) -> bool {
        self.manifest.has_effects && (purpose == Purpose::Proof || !self.is_proof_only)
    }

    pub fn info(&self) -> PolicyInfo {
        PolicyInfo {
            name: self.name().into(),
            version: self.manifest.version.clone(),
            digest: self.digest().into(),
            builtin: self.is_builtin(),
            replaces_builtin: self.replaces_builtin,
            source: self.provenance.to_string(),
        }
    }
}

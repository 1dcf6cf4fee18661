//! The records of interface 1.0, which tests of policies look into.
//!
//! They stay as they were released. Most are the same in the newest interface.

use crate::interface;

pub use crate::interface::{
    Collection, Coverage, Disruption, Edit, EditAction as Operation, Fact, FactKey, FieldPath,
    Finding, Fix, Grade, Input, Json, NotRun, ObjectRef, Outcome, Patch, Premise, Rule, Setting,
    SettingType, Severity,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub field_selector: Option<String>,
    pub fields: Vec<FieldPath>,
    pub patches: Vec<FieldPath>,
    pub for_rules: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub summary: String,
    pub rules: Vec<Rule>,
    pub settings: Vec<Setting>,
    pub needs: Vec<Need>,
    pub fact_keys: Vec<FactKey>,
    pub has_effects: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reaction {
    Patch(Patch),
    Delete(ObjectRef),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub object: ObjectRef,
    pub disruptive: Disruption,
    pub message: String,
    /// Other changed objects that bring it about.
    pub causes: Vec<ObjectRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Consequences {
    pub reactions: Vec<Reaction>,
    pub effects: Vec<Effect>,
}

impl From<interface::Manifest> for Manifest {
    fn from(manifest: interface::Manifest) -> Self {
        Self {
            name: manifest.name,
            version: manifest.version,
            summary: manifest.summary,
            rules: manifest.rules,
            settings: manifest.settings,
            needs: manifest.needs.into_iter().map(need).collect(),
            fact_keys: manifest.fact_keys,
            has_effects: manifest.has_effects,
        }
    }
}

fn need(need: interface::Need) -> Need {
    Need {
        group: need.group,
        version: need.version,
        kind: need.kind,
        plural: need.plural,
        namespaced: need.namespaced,
        namespace: need.namespace,
        name: need.name,
        field_selector: need.field_selector,
        fields: need.fields,
        patches: need.patches,
        for_rules: need.for_rules,
    }
}

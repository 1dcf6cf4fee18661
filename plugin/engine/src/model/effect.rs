//! What a policy says about a step.

use super::Finding;
use crate::snapshot::{FieldPath, Object, ObjectRef, Patch};
use serde::Serialize;
use std::collections::BTreeSet;

word_enum! {
    /// From the mildest to the gravest.
    Disruption { No = "no", Unknown = "unknown", Yes = "yes" }
}

#[derive(Clone)]
pub enum Reaction {
    Patch(Patch),
    Delete(ObjectRef),
    Create(Object),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// The object's creation or deletion.
    Existence,
    /// Edits at or below this field.
    Field(FieldPath),
    /// Its creation or deletion, and edits to any field that the policy reads.
    Visible,
}

/// Some of what changes in one object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub object: ObjectRef,
    pub aspect: Aspect,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Effect {
    pub object: ObjectRef,
    pub disruptive: Disruption,
    pub message: String,
    /// The objects among `causes`, other than `object`.
    #[serde(rename = "causes")]
    pub caused_by: Vec<ObjectRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wave: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    #[serde(skip)]
    pub causes: Vec<Cause>,
}

impl Effect {
    /// The code of the effects that the engine itself adds.
    pub const UNEXAMINED: &str = "unexamined";

    pub fn new(
        object: ObjectRef,
        disruptive: Disruption,
        message: String,
        causes: Vec<Cause>,
    ) -> Self {
        let mut caused_by = Vec::new();
        let mut named = BTreeSet::from([&object]);
        for cause in &causes {
            if named.insert(&cause.object) {
                caused_by.push(cause.object.clone());
            }
        }
        Self {
            object,
            disruptive,
            message,
            caused_by,
            code: None,
            wave: None,
            series: None,
            causes,
        }
    }

    /// The objects that it befalls or comes from.
    pub fn objects(&self) -> impl Iterator<Item = &ObjectRef> {
        self.caused_by.iter().chain([&self.object])
    }
}

/// The gravest of some effects; `No` if there are none.
pub fn gravest(effects: &[Effect]) -> Disruption {
    let disruptions = effects.iter().map(|effect| effect.disruptive);
    disruptions.max().unwrap_or(Disruption::No)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Harmless {
    pub change: Cause,
    pub reason: String,
}

/// What a step comes to, for a person.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub answer: String,
    /// The first has the titles.
    pub rows: Vec<Vec<String>>,
}

#[derive(Default)]
pub struct Consequences {
    pub reactions: Vec<Reaction>,
    pub effects: Vec<Effect>,
    pub harmless: Vec<Harmless>,
    pub findings: Vec<Finding>,
    pub examines_operation: bool,
    pub summary: Option<Summary>,
    /// Positions among the manifest's needs.
    pub wants: Vec<usize>,
}

//! Facts about objects, and the consequences of a change.

use crate::{Disruption, ObjectRef, Patch, wire};

/// Something known about an object. State none where the answer is unknown.
#[derive(Clone, Debug)]
pub struct Fact(pub(crate) wire::Fact);

impl Fact {
    pub fn new(
        object: impl Into<ObjectRef>,
        key: &str,
        value: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self(wire::Fact {
            value: Some(value.into()),
            ..Self::none(object, key, reason).0
        })
    }

    /// It is known that there is none, as for a node in no pool.
    pub fn none(object: impl Into<ObjectRef>, key: &str, reason: impl Into<String>) -> Self {
        Self(wire::Fact {
            object: object.into(),
            key: key.into(),
            value: None,
            reason: reason.into(),
        })
    }
}

/// What controllers would do after a change, and what it costs.
///
/// The plugin applies the reactions and asks again until nothing changes, so react only to what differs between the
/// two clusters.
#[derive(Clone, Debug)]
pub struct Consequences(pub(crate) wire::Consequences);

impl Default for Consequences {
    fn default() -> Self {
        Self(wire::Consequences {
            reactions: Vec::new(),
            effects: Vec::new(),
        })
    }
}

impl Consequences {
    /// A controller would make this patch.
    pub fn then_patch(&mut self, patch: Patch) {
        if !patch.is_empty() {
            self.0.reactions.push(wire::Reaction::Patch(patch.0));
        }
    }

    /// A controller would delete this object.
    pub fn then_delete(&mut self, object: impl Into<ObjectRef>) {
        self.0.reactions.push(wire::Reaction::Delete(object.into()));
    }

    /// What the change to an object costs it. Leave the object's own name out of the message.
    pub fn effect(
        &mut self,
        object: impl Into<ObjectRef>,
        disruptive: Disruption,
        message: impl Into<String>,
    ) {
        self.effect_of(Vec::new(), object, disruptive, message);
    }

    /// What changes to other objects, the causes, cost this one.
    pub fn effect_of(
        &mut self,
        causes: Vec<ObjectRef>,
        object: impl Into<ObjectRef>,
        disruptive: Disruption,
        message: impl Into<String>,
    ) {
        self.0.effects.push(wire::Effect {
            object: object.into(),
            disruptive,
            message: message.into(),
            causes,
        });
    }
}

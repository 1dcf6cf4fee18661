//! What follows from a step.

use crate::change::key_in;
use crate::finding::to_json;
use crate::interface::{self, Extent, Reaction};
use crate::{Cause, Cluster, Disruption, Finding, ObjectRef, Patch, Rule, keys};
use serde::Serialize;

/// The platform's own annotations that only describe.
const DESCRIPTIVE_ANNOTATIONS: [&str; 5] = [
    "kubernetes.io/change-cause",
    "kubernetes.io/description",
    "openshift.io/description",
    "openshift.io/display-name",
    "openshift.io/requester",
];

/// Domains of the platform's controllers that do not look like the platform's.
const OTHER_CONTROLLER_DOMAINS: [&str; 2] = ["metal3.io", "ovn.org"];

/// What a step costs one object.
#[derive(Clone, Debug)]
pub struct Effect(interface::Effect);

impl Effect {
    /// Leave the object's own name out of the message.
    pub fn new(
        object: impl Into<ObjectRef>,
        disruptive: Disruption,
        message: impl Into<String>,
    ) -> Self {
        Self(interface::Effect {
            object: object.into(),
            disruptive,
            message: message.into(),
            causes: Vec::new(),
            code: None,
            wave: None,
            series: None,
        })
    }

    /// The changes that bring it about, those to its own object included. They count as examined.
    pub fn caused_by(mut self, causes: impl IntoIterator<Item = Cause>) -> Self {
        self.0
            .causes
            .extend(causes.into_iter().map(|cause| cause.0));
        self
    }

    /// For programs and other policies, such as one of [`codes`](crate::codes).
    pub fn code(mut self, code: &str) -> Self {
        self.0.code = Some(code.into());
        self
    }

    /// When it happens in a rollout, counting from 1.
    pub fn wave(mut self, wave: u32) -> Self {
        self.0.wave = Some(wave);
        self
    }

    /// The series of waves that it counts in, such as a pool's. Different series run side by side.
    pub fn series(mut self, name: &str) -> Self {
        self.0.series = Some(name.into());
        self
    }
}

/// What controllers would do after a step, and what it costs.
///
/// The plugin applies the reactions and asks again until nothing changes, so react only to what
/// differs between the two clusters. A change that no policy names as the cause of an effect, or
/// declares harmless, makes the forecast `unknown`.
#[derive(Clone, Debug)]
pub struct Consequences(pub(crate) interface::Consequences);

impl Default for Consequences {
    fn default() -> Self {
        Self(interface::Consequences {
            reactions: Vec::new(),
            effects: Vec::new(),
            harmless: Vec::new(),
            findings: Vec::new(),
            examines_operation: false,
            summary: None,
            wants: Vec::new(),
        })
    }
}

impl Consequences {
    /// A controller would make this patch.
    pub fn then_patch(&mut self, patch: Patch) {
        if !patch.is_empty() {
            self.0.reactions.push(Reaction::Patch(patch.0));
        }
    }

    /// A controller would delete this object.
    pub fn then_delete(&mut self, object: impl Into<ObjectRef>) {
        self.0.reactions.push(Reaction::Delete(object.into()));
    }

    /// A controller would make this object, unless it is there. It may have only fields that the
    /// policy reads.
    pub fn then_create(&mut self, object: impl Serialize) {
        self.0.reactions.push(Reaction::Create(to_json(object)));
    }

    pub fn add(&mut self, effect: Effect) {
        self.0.effects.push(effect.0);
    }

    /// An effect on an object of all that the policy can see to have changed in it.
    /// [`Consequences::add`] can name the causes exactly.
    pub fn effect(
        &mut self,
        object: impl Into<ObjectRef>,
        disruptive: Disruption,
        message: impl Into<String>,
    ) {
        self.effect_of(Vec::new(), object, disruptive, message);
    }

    /// The same, with what it can see to have changed in other objects as further causes.
    pub fn effect_of(
        &mut self,
        causes: Vec<ObjectRef>,
        object: impl Into<ObjectRef>,
        disruptive: Disruption,
        message: impl Into<String>,
    ) {
        let object = object.into();
        let causes = causes
            .into_iter()
            .chain([object.clone()])
            .map(Cause::visible);
        self.add(Effect::new(object, disruptive, message).caused_by(causes));
    }

    /// The policy has examined these changes, and they cost nothing beyond the effects that it or
    /// another policy states.
    pub fn harmless(&mut self, changes: impl IntoIterator<Item = Cause>, reason: &str) {
        for change in changes {
            self.0.harmless.push(interface::Harmless {
                change: change.0,
                reason: reason.into(),
            });
        }
    }

    /// Declares harmless the edits to annotations that none of the platform's controllers acts on,
    /// in every object that the policy is given.
    pub fn harmless_annotations(&mut self, after: &Cluster) {
        for change in &after.step.changes {
            let Extent::Edited(fields) = &change.extent else {
                continue;
            };
            let is_inert = |field: &&String| {
                key_in(field, "metadata.annotations").is_some_and(is_inert_annotation)
            };
            let inert = fields.iter().filter(is_inert);
            let causes = inert.map(|field| Cause::field(change.object.clone(), field));
            self.harmless(
                causes,
                "No controller of the platform acts on this annotation.",
            );
        }
    }

    /// Harm that lies in the step itself, such as a drain that cannot finish. The rule has to be
    /// one of the policy's.
    pub fn finding(&mut self, rule: &Rule, finding: Finding) {
        self.0.findings.push(finding.of_rule(rule.id));
    }

    /// The effects cover the step's [operation](Cluster::operation).
    pub fn examined_operation(&mut self) {
        self.0.examines_operation = true;
    }

    /// Opens the forecast with a sentence or two to act on, and a table whose first row has the
    /// titles. For an operation this stands for the effects, which the text then only counts.
    pub fn summary(&mut self, answer: impl Into<String>, rows: Vec<Vec<String>>) {
        let answer = answer.into();
        self.0.summary = Some(interface::Summary { answer, rows });
    }
}

fn is_inert_annotation(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let is_a_controllers = OTHER_CONTROLLER_DOMAINS
        .iter()
        .any(|other| domain.ends_with(other));
    DESCRIPTIVE_ANNOTATIONS.contains(&key) || (keys::is_administrators(key) && !is_a_controllers)
}

//! What a policy says about a cluster: findings, their fixes, and facts.

use crate::snapshot::{FieldPath, ObjectRef, Patch};
use serde::Serialize;
use sha2::{Digest, Sha256};

word_enum! {
    /// From the mildest to the gravest.
    Severity { Note = "note", Warning = "warning", Error = "error" }
}

word_enum! {
    /// From the mildest to the gravest.
    Grade { Safe = "safe", Disruptive = "disruptive", Manual = "manual" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    /// The severity that the policy gave this finding in place of its rule's.
    #[serde(skip)]
    pub own_severity: Option<Severity>,
    pub object: ObjectRef,
    #[serde(skip)]
    pub discriminator: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldPath>,
    pub message: String,
    pub help: String,
    pub related: Vec<ObjectRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Finding {
    /// Those of its fix, if it has one.
    pub fn patches(&self) -> &[Patch] {
        self.fix.as_ref().map_or(&[], |fix| &fix.patches)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    pub grade: Grade,
    pub summary: String,
    pub patches: Vec<Patch>,
    /// The same patches as `oc` commands; filled in for reports.
    pub commands: Vec<String>,
    #[serde(skip)]
    pub premises: Vec<(ObjectRef, FieldPath)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NotRun {
    pub rule: String,
    pub code: String,
    pub reason: String,
}

impl NotRun {
    const FAILED: &str = "policy-failed";

    pub fn failed(rule: &str, reason: &str) -> Self {
        Self {
            rule: rule.into(),
            code: Self::FAILED.into(),
            reason: reason.into(),
        }
    }

    /// Whether the fault lies with the policy, and not with the input.
    pub fn is_failure(&self) -> bool {
        self.code == Self::FAILED
    }

    /// False if the rule means nothing for such a cluster or such files.
    pub fn could_apply(&self) -> bool {
        !matches!(self.code.as_str(), "not-applicable" | "not-served")
    }
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub not_run: Vec<NotRun>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub object: ObjectRef,
    pub key: String,
    pub value: Option<String>,
    pub reason: String,
}

/// What a policy says of the objects that a user asks about.
#[derive(Default)]
pub struct Explanation {
    pub facts: Vec<Fact>,
    /// The positions of the on-demand needs that it has missed.
    pub wants: Vec<usize>,
}

/// Stable from run to run and release to release: baselines store it.
pub fn fingerprint(rule: &str, object: &ObjectRef, discriminator: &str) -> String {
    let namespace = object.namespace.as_deref().unwrap_or_default();
    let identity = [
        rule,
        object.group(),
        &object.kind,
        namespace,
        &object.name,
        discriminator,
    ]
    .join("\0");
    short_hex(&Sha256::digest(identity))
}

/// The first 128 bits of a hash.
pub(crate) fn short_hex(hash: &[u8]) -> String {
    let head = hash.first_chunk().expect("a hash has at least 128 bits");
    format!("{:032x}", u128::from_be_bytes(*head))
}

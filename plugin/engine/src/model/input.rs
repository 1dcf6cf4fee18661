//! What a policy is given: a cluster once, and then only what differs from it.

use super::Disruption;
use crate::snapshot::{Change, Coverage, ObjectRef};
use serde_json::{Map, Value};
use std::ops::Range;

pub struct Input {
    /// One for each need of the manifest.
    pub collections: Vec<Collection>,
    pub settings: String,
    pub time: i64,
    /// The short ids of the rules to run.
    pub rules: Vec<String>,
}

pub struct Collection {
    pub coverage: Coverage,
    /// An array of objects.
    pub json: String,
    /// Where in `json` each object lies.
    pub spans: Vec<Range<usize>>,
}

impl Collection {
    /// The whole array after a delta, for an interface that knows no deltas.
    pub fn json_after(&self, delta: &Delta) -> String {
        if !delta.coverage.was_read() {
            return "[]".into();
        }
        let loaded = |span: &Range<usize>| &self.json[span.clone()];
        let mut objects = Vec::new();
        let mut next = 0;
        for splice in &delta.splices {
            objects.extend(self.spans[next..splice.position].iter().map(loaded));
            objects.extend(splice.inserts.as_deref());
            next = splice.position + usize::from(splice.removes);
        }
        objects.extend(self.spans[next..].iter().map(loaded));
        format!("[{}]", objects.join(","))
    }
}

/// An insertion, a removal, or both, which is a replacement.
#[derive(Clone, PartialEq)]
pub struct Splice {
    /// In the collection that was loaded.
    pub position: usize,
    pub removes: bool,
    pub inserts: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Delta {
    pub coverage: Coverage,
    pub splices: Vec<Splice>,
}

/// A cluster, as a delta for each need of the manifest.
pub type State = Vec<Delta>;

/// Something that happens to a cluster and is no edit of an object. Only policies know what it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub name: String,
    pub targets: Vec<ObjectRef>,
    pub options: Map<String, Value>,
}

/// An effect of another policy. It has no message, which may tell of fields that this one may not read.
#[derive(Clone, PartialEq)]
pub struct Foreseen {
    pub object: ObjectRef,
    pub disruptive: Disruption,
    pub code: String,
    pub wave: Option<u32>,
    pub series: Option<String>,
}

/// A step, as far as one policy may see it.
#[derive(Clone, PartialEq)]
pub struct StepView {
    pub before: State,
    pub after: State,
    pub changes: Vec<Change>,
    pub operation: Option<Operation>,
    pub foreseen: Vec<Foreseen>,
}

impl StepView {
    pub fn is_empty(&self) -> bool {
        self.before == self.after
            && self.changes.is_empty()
            && self.operation.is_none()
            && self.foreseen.is_empty()
    }
}

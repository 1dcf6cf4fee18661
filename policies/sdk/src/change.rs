//! What differs between the two clusters that `effects` is given.

use crate::interface::{self, Aspect, Extent};
use crate::json::segments;
use crate::{Cluster, Kind, Object, ObjectRef};

/// One object that a step made, edited or deleted, as far as the policy's needs show.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Created(Object),
    Edited { before: Object, after: Object },
    Deleted(Object),
}

impl Change {
    /// The changes to the objects of one kind. For edits to fields that the policy does not read,
    /// see [`Edit::all`].
    pub fn all(before: &Cluster, after: &Cluster, kind: Kind) -> Vec<Self> {
        let mut changes = Vec::new();
        let mut deletions = Vec::new();
        for change in told_of(after, kind) {
            match (
                before.find(kind, &change.object),
                after.find(kind, &change.object),
            ) {
                (None, Some(created)) => changes.push(Self::Created(created)),
                (Some(deleted), None) => deletions.push(Self::Deleted(deleted)),
                (Some(before), Some(after)) if !before.is_same(after) => {
                    changes.push(Self::Edited { before, after })
                }
                _ => {}
            }
        }
        changes.append(&mut deletions);
        changes
    }

    /// The objects of one kind that the step deleted.
    pub fn deleted(before: &Cluster, after: &Cluster, kind: Kind) -> Vec<Object> {
        let changes = Self::all(before, after, kind).into_iter();
        let deletions = changes.filter(|change| matches!(change, Self::Deleted(_)));
        deletions.map(Self::object).collect()
    }

    /// The object as it was last seen.
    pub fn object(self) -> Object {
        match self {
            Self::Created(object) | Self::Edited { after: object, .. } | Self::Deleted(object) => {
                object
            }
        }
    }

    /// As a cause: its creation or deletion, or else its edits at or below this field.
    pub fn cause(self, field: &str) -> Cause {
        match self {
            Self::Edited { after, .. } => Cause::field(after, field),
            _ => Cause::existence(self.object()),
        }
    }
}

/// The plugin's list of changes comes with the cluster after the step.
fn told_of(after: &Cluster, kind: Kind) -> impl Iterator<Item = &interface::Change> {
    after
        .step
        .changes
        .iter()
        .filter(move |change| kind.holds(&change.object))
}

/// An object that a step edited, with the names of the edited fields, read or not.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Edit<'a> {
    pub before: Object,
    pub after: Object,
    /// An array counts as one field.
    pub fields: &'a [String],
}

impl<'a> Edit<'a> {
    pub fn all(before: &Cluster, after: &'a Cluster, kind: Kind) -> Vec<Self> {
        let edit = |change: &'a interface::Change| {
            let Extent::Edited(fields) = &change.extent else {
                return None;
            };
            Some(Self {
                before: before.find(kind, &change.object)?,
                after: after.find(kind, &change.object)?,
                fields,
            })
        };
        told_of(after, kind).filter_map(edit).collect()
    }

    /// Whether anything at or below this field was edited.
    pub fn touches(self, field: &str) -> bool {
        self.fields.iter().any(|edited| is_within(edited, field))
    }
}

fn is_within(field: &str, outer: &str) -> bool {
    let mut keys = segments(field);
    segments(outer).all(|key| keys.next() == Some(key))
}

/// The key of the entry of `map` that a field is, or lies in.
pub(crate) fn key_in<'a>(field: &'a str, map: &str) -> Option<&'a str> {
    if !is_within(field, map) {
        return None;
    }
    segments(field).nth(segments(map).count())
}

/// Names some of what changes in one object, as the cause of an [`Effect`](crate::Effect) or as
/// [harmless](crate::Consequences::harmless). Whatever no policy names makes a forecast `unknown`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause(pub(crate) interface::Cause);

impl Cause {
    /// The object's creation or deletion.
    pub fn existence(object: impl Into<ObjectRef>) -> Self {
        Self::new(object, Aspect::Existence)
    }

    /// Edits at or below a field, whether or not the policy reads it.
    pub fn field(object: impl Into<ObjectRef>, path: impl Into<String>) -> Self {
        Self::new(object, Aspect::Field(path.into()))
    }

    /// The same for several fields.
    pub fn fields(object: impl Into<ObjectRef>, paths: &[&str]) -> Vec<Self> {
        let object = object.into();
        paths
            .iter()
            .map(|&path| Self::field(object.clone(), path))
            .collect()
    }

    /// The object's creation or deletion, and edits to any field that the policy reads.
    pub(crate) fn visible(object: impl Into<ObjectRef>) -> Self {
        Self::new(object, Aspect::Visible)
    }

    fn new(object: impl Into<ObjectRef>, aspect: Aspect) -> Self {
        Self(interface::Cause {
            object: object.into(),
            aspect,
        })
    }
}

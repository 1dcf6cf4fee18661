//! What differs between the two clusters that `effects` is given.

use crate::{Cluster, Kind, Object};
use std::collections::HashMap;

/// One object that a change made, edited or deleted, as far as the policy's needs show.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Created(Object),
    Edited { before: Object, after: Object },
    Deleted(Object),
}

impl Change {
    /// The changes to the objects of one kind.
    pub fn all(before: &Cluster, after: &Cluster, kind: Kind) -> Vec<Self> {
        let identity = |object: &Object| (object.namespace(), object.name());
        let mut unseen: HashMap<_, _> = before
            .seen(kind)
            .iter()
            .map(|object| (identity(object), *object))
            .collect();
        let mut changes = Vec::new();
        for &after in after.seen(kind) {
            match unseen.remove(&identity(&after)) {
                None => changes.push(Self::Created(after)),
                Some(before) if !before.is_same(after) => {
                    changes.push(Self::Edited { before, after })
                }
                Some(_) => {}
            }
        }
        let deleted = before
            .seen(kind)
            .iter()
            .filter(|object| unseen.contains_key(&identity(object)));
        changes.extend(deleted.copied().map(Self::Deleted));
        changes
    }

    /// The object as it was last seen.
    pub fn object(self) -> Object {
        match self {
            Self::Created(object) | Self::Edited { after: object, .. } | Self::Deleted(object) => {
                object
            }
        }
    }
}

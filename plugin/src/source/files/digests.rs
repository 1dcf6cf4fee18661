//! Compares the manifests that no policy reads, so that only those which change are unexamined.

use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::ObjectRef;
use std::collections::{BTreeMap, BTreeSet};

pub type Digests = BTreeMap<ObjectRef, String>;

pub fn unread_changes(earlier: &Digests, later: &Digests) -> Vec<Unexamined> {
    let ids: BTreeSet<_> = earlier.keys().chain(later.keys()).collect();
    let mut changes = Vec::new();
    for id in ids {
        let change = match (earlier.get(id), later.get(id)) {
            (was, is) if was == is => continue,
            (None, _) => "new",
            (_, None) => "deleted",
            _ => "changed",
        };
        let reason = format!("it is {change}, and no policy reads this {}", id.kind);
        changes.push(Unexamined::object(id.clone(), reason));
    }
    changes
}

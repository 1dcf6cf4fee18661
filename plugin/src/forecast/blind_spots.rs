//! The parts of a change that no policy reads, and whose cost therefore nobody can foresee.

use crate::sandbox::{Disruption, Effect};
use crate::snapshot::{Demand, FieldPath, ObjectRef, Snapshot};
use serde_json::Value;
use std::collections::BTreeSet;

/// `unread` are the objects of the change whose kinds no policy reads.
pub fn effects(
    before: &Snapshot,
    after: &Snapshot,
    unread: &[ObjectRef],
    demand: &Demand,
) -> Vec<Effect> {
    let unknown = |object: &ObjectRef, what: String| Effect {
        object: object.clone(),
        disruptive: Disruption::Unknown,
        message: format!("No policy reads {what}, so what this does cannot be foreseen."),
        causes: Vec::new(),
    };
    let of_kinds = unread
        .iter()
        .map(|id| unknown(id, format!("the kind {} of {}", id.kind, id.api_version)));
    let changed = before.differences(after);
    of_kinds
        .chain(
            changed
                .iter()
                .filter_map(|id| Some(unknown(id, unread_part(id, before, after, demand)?))),
        )
        .collect()
}

fn unread_part(
    id: &ObjectRef,
    before: &Snapshot,
    after: &Snapshot,
    demand: &Demand,
) -> Option<String> {
    let kind = demand.kind_of(id)?;
    if !kind.queries.iter().any(|query| query.admits(id)) {
        return Some(format!("this {}", id.kind));
    }
    // By the generation a policy sees that some part of the spec has changed, and can speak for all of it.
    if kind.reads(&FieldPath::of(["metadata", "generation"])) {
        return None;
    }
    let (old, new) = (before.get(id)?.value(), after.get(id)?.value());
    let mut fields = Vec::new();
    differing(
        FieldPath::of(["spec"]),
        &old["spec"],
        &new["spec"],
        &mut fields,
    );
    fields
        .into_iter()
        .find(|field| !kind.reads(field))
        .map(|field| field.to_string())
}

fn differing(field: FieldPath, old: &Value, new: &Value, found: &mut Vec<FieldPath>) {
    let keys: BTreeSet<&String> = [old, new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|map| map.keys())
        .collect();
    match (old == new, keys.is_empty()) {
        (true, _) => {}
        (false, true) => found.push(field),
        (false, false) => keys
            .into_iter()
            .for_each(|key| differing(field.child(key.clone()), &old[key], &new[key], found)),
    }
}

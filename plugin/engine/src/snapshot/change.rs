//! What differs between two snapshots, field by field.

use super::{FieldPath, ObjectRef, Snapshot};
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// Well within the longest path that a policy can name.
const DEEPEST_FIELD: usize = 16;

/// No controller acts on these, so a change to them needs no examining. A status is a report.
const BOOKKEEPING: [&[&str]; 10] = [
    &["apiVersion"],
    &["status"],
    &[
        "metadata",
        "annotations",
        "kubectl.kubernetes.io/last-applied-configuration",
    ],
    &["metadata", "creationTimestamp"],
    &["metadata", "generation"],
    &["metadata", "managedFields"],
    &["metadata", "namespace"],
    &["metadata", "resourceVersion"],
    &["metadata", "selfLink"],
    &["metadata", "uid"],
];

/// Maps that mean the same whether they are empty or absent. Elsewhere `{}` can be a setting.
const CONTAINERS: [&[&str]; 3] = [
    &["spec"],
    &["metadata", "labels"],
    &["metadata", "annotations"],
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub object: ObjectRef,
    #[serde(flatten)]
    pub extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", content = "fields", rename_all = "lowercase")]
pub enum Extent {
    Created,
    Deleted,
    /// An array counts as one field. Bookkeeping is left out, so there may be none.
    Edited(Vec<FieldPath>),
}

impl Change {
    pub fn between(before: &Snapshot, after: &Snapshot) -> Vec<Self> {
        let change = |object: ObjectRef| {
            let extent = match (before.get(&object), after.get(&object)) {
                (Some(old), Some(new)) => {
                    let mut fields = Vec::new();
                    find_edits(
                        FieldPath::default(),
                        &old.value(),
                        &new.value(),
                        &mut fields,
                    );
                    Extent::Edited(fields)
                }
                (None, _) => Extent::Created,
                (_, None) => Extent::Deleted,
            };
            Self { object, extent }
        };
        before.differences(after).into_iter().map(change).collect()
    }

    /// Whether nothing but bookkeeping differs.
    pub fn is_empty(&self) -> bool {
        self.extent == Extent::Edited(Vec::new())
    }
}

fn find_edits(field: FieldPath, old: &Value, new: &Value, edited: &mut Vec<FieldPath>) {
    let is_among = |paths: &[&[&str]]| paths.iter().any(|path| *path == field.keys());
    if old == new || is_among(&BOOKKEEPING) {
        return;
    }
    let is_map = |value: &Value| value.is_object() || value.is_null();
    let maps = [old, new].into_iter().filter_map(Value::as_object);
    let keys: BTreeSet<&String> = maps.flat_map(Map::keys).collect();
    let has_fields = is_map(old) && is_map(new) && (!keys.is_empty() || is_among(&CONTAINERS));
    let can_name_them =
        field.keys().len() < DEEPEST_FIELD && keys.iter().all(|key| fits_in_a_path(key));
    if !has_fields || !can_name_them {
        edited.push(field);
        return;
    }
    for key in keys {
        find_edits(field.child(key), &old[key], &new[key], edited);
    }
}

fn fits_in_a_path(key: &str) -> bool {
    !key.is_empty() && key != "*" && !key.contains(']')
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn edits(old: Value, new: Value) -> Vec<String> {
        let mut fields = Vec::new();
        find_edits(FieldPath::default(), &old, &new, &mut fields);
        fields.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn each_leaf_is_named_and_an_array_is_one() {
        let old = json!({"spec": {"a": {"b": 1, "c": 2}, "list": [1], "was": "text"}});
        let new =
            json!({"spec": {"a": {"b": 1}, "list": [2], "was": {"now": 1}}, "data": {"x.y": ""}});
        assert_eq!(
            edits(old, new),
            ["data[x.y]", "spec.a.c", "spec.list", "spec.was"]
        );
    }

    #[test]
    fn bookkeeping_and_empty_containers_are_no_edits() {
        let old = json!({"metadata": {"generation": 1}, "status": {"ready": 1}});
        let new = json!({"metadata": {"generation": 2, "labels": {}}, "spec": {}});
        assert_eq!(edits(old, new), [""; 0]);
        assert_eq!(
            edits(json!({}), json!({"spec": {"selector": {}}})),
            ["spec.selector"]
        );
    }

    #[test]
    fn a_key_that_no_path_can_spell_is_laid_to_its_parent() {
        for key in ["", "*", "a]b"] {
            assert_eq!(edits(json!({}), json!({"spec": {key: 1}})), ["spec"]);
        }
    }
}

//! The three-way merge of `oc apply`: the manifest, the object, and what was last applied to it.

use serde_json::{Value, json};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SET_BY_THE_SERVER: [&str; 4] = ["uid", "creationTimestamp", "resourceVersion", "generation"];

pub(super) fn apply(current: &mut Value, mut manifest: Value) {
    if let Some(metadata) = manifest["metadata"].as_object_mut() {
        metadata.retain(|key, _| !SET_BY_THE_SERVER.contains(&key.as_str()));
    }
    let last_applied = last_applied(current);
    mark_removed(&mut manifest, &last_applied);
    keep_defaulted_lists(&mut manifest, &last_applied, current);
    if let Some(fields) = manifest.as_object_mut() {
        fields.remove("status");
    }
    json_patch::merge(current, &manifest);
}

/// What ACM does for `mustonlyhave`: each field that the manifest has becomes exactly that.
pub(super) fn replace(current: &mut Value, manifest: Value) {
    for (key, value) in manifest.as_object().into_iter().flatten() {
        if !matches!(key.as_str(), "metadata" | "status") {
            current[key] = value.clone();
        }
    }
    for key in ["labels", "annotations"] {
        if let Some(map) = manifest["metadata"].get(key) {
            current["metadata"][key] = map.clone();
        }
    }
}

fn last_applied(current: &Value) -> Value {
    if let Some(json) = current["metadata"]["annotations"][LAST_APPLIED].as_str() {
        return serde_json::from_str(json).unwrap_or_default();
    }
    // What was never in a cluster is itself a manifest.
    let is_manifest = current["metadata"]["uid"].is_null() && current["status"].is_null();
    if is_manifest {
        current.clone()
    } else {
        Value::Null
    }
}

/// A field that was applied before and is no longer in the manifest is removed.
fn mark_removed(manifest: &mut Value, last_applied: &Value) {
    let (Some(fields), Some(earlier)) = (manifest.as_object_mut(), last_applied.as_object()) else {
        return;
    };
    for (key, value) in earlier {
        match fields.get_mut(key) {
            Some(field) => mark_removed(field, value),
            // These hold what others wrote as well, so only the applied keys go.
            None if matches!(key.as_str(), "labels" | "annotations") => {
                let map = fields.entry(key).or_insert(json!({}));
                mark_removed(map, value);
            }
            None if matches!(key.as_str(), "uid" | "creationTimestamp" | "generation") => {}
            None => {
                fields.insert(key.clone(), Value::Null);
            }
        }
    }
}

/// The server fills in defaults inside lists, and a list that is applied again as it was leaves
/// those alone.
fn keep_defaulted_lists(manifest: &mut Value, last_applied: &Value, current: &Value) {
    match manifest {
        Value::Object(fields) => {
            for (key, field) in fields {
                keep_defaulted_lists(field, &last_applied[key], &current[key]);
            }
        }
        Value::Array(_) if manifest == last_applied && is_within(manifest, current) => {
            *manifest = current.clone();
        }
        _ => {}
    }
}

fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .all(|(key, field)| is_within(field, &whole[key])),
        (Value::Array(ours), Value::Array(theirs)) => {
            let mut pairs = ours.iter().zip(theirs);
            ours.len() == theirs.len() && pairs.all(|(our, their)| is_within(our, their))
        }
        _ => part == whole,
    }
}

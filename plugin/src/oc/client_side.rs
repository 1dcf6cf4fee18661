//! The three-way merge of `oc apply`: the manifest, the object, and what was last applied to it.

use super::server::{Api, Shape, strategic};
use anyhow::Result;
use serde_json::{Value, json};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const SET_BY_THE_SERVER: [&str; 5] = [
    "creationTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "uid",
];

/// Without what an exported object carries along, and no write can set.
pub fn as_written(mut manifest: Value) -> Value {
    if let Some(fields) = manifest.as_object_mut() {
        fields.remove("status");
    }
    if let Some(metadata) = manifest["metadata"].as_object_mut() {
        metadata.retain(|key, _| !SET_BY_THE_SERVER.contains(&key.as_str()));
    }
    manifest
}

pub fn apply(current: &mut Value, manifest: &Value, api: &Api) -> Result<()> {
    let last_applied = last_applied(current);
    let mut patch = manifest.clone();
    // `oc` always sends annotations, as it keeps the manifest in one.
    add_empty_map(&mut patch["metadata"], "annotations");
    remove_dropped(current, &last_applied, &patch, api.patch_shape());
    if api.is_built_in {
        clear_alternatives(&mut patch, api.shape);
    } else {
        leave_out_repeated(&mut patch, &last_applied, current);
    }
    strategic::merge(current, &patch, api.patch_shape())
}

/// As `oc apply` does when it creates an object. A label that is null is then no label, and not an empty one.
pub fn leave_out_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(leave_out_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(leave_out_nulls);
        }
        _ => {}
    }
}

pub fn note_as_applied(object: &mut Value, manifest: &Value) {
    let mut noted = manifest.clone();
    if let Some(annotations) = noted["metadata"]["annotations"].as_object_mut() {
        annotations.remove(LAST_APPLIED);
    }
    add_empty_map(&mut object["metadata"], "annotations");
    object["metadata"]["annotations"][LAST_APPLIED] = noted.to_string().into();
}

/// `oc apply` removes a map that the manifest no longer has, with all that others put into it. A tool
/// that syncs removes only its own keys, which is what an empty map in the manifest comes to.
pub fn sparing_others(mut manifest: Value, current: &Value) -> Value {
    for key in ["labels", "annotations"] {
        add_empty_map(&mut manifest["metadata"], key);
    }
    if current["spec"].is_object() {
        add_empty_map(&mut manifest, "spec");
    }
    manifest
}

fn add_empty_map(parent: &mut Value, key: &str) {
    if !parent[key].is_object() {
        parent[key] = json!({});
    }
}

/// What ACM does for `mustonlyhave`: each field that the manifest has becomes exactly that.
pub fn replace_stated(current: &mut Value, manifest: &Value) {
    for (key, value) in manifest.as_object().into_iter().flatten() {
        if key != "metadata" {
            current[key] = value.clone();
        }
    }
    for key in ["labels", "annotations"] {
        if let Some(map) = manifest["metadata"].get(key) {
            current["metadata"][key] = map.clone();
        }
    }
}

/// Whether an object of a source never was in a cluster.
pub fn is_manifest(object: &Value) -> bool {
    let marks = ["creationTimestamp", "managedFields", "uid"];
    let lacks = |key: &&str| object["metadata"][key].is_null();
    object["status"].is_null() && marks.iter().all(lacks)
}

fn last_applied(current: &Value) -> Value {
    match current["metadata"]["annotations"][LAST_APPLIED].as_str() {
        Some(json) => match serde_json::from_str(json) {
            Ok(manifest @ Value::Object(_)) => as_written(manifest),
            _ => Value::Null,
        },
        None if is_manifest(current) => as_written(current.clone()),
        None => Value::Null,
    }
}

/// Removes what an earlier manifest had and the later one lacks.
pub fn remove_dropped(current: &mut Value, earlier: &Value, later: &Value, shape: &Shape) {
    match (current, earlier, later) {
        (Value::Object(fields), Value::Object(earlier), Value::Object(later)) => {
            for (key, was) in earlier {
                match (fields.get_mut(key), later.get(key)) {
                    (Some(field), Some(stated)) => {
                        remove_dropped(field, was, stated, shape.of(key))
                    }
                    _ => drop(fields.remove(key)),
                }
            }
        }
        (Value::Array(items), Value::Array(earlier), Value::Array(later)) => {
            items.retain_mut(|item| {
                let Some(was) = strategic::position(earlier, item, shape) else {
                    return true;
                };
                let Some(stated) = strategic::position(later, item, shape) else {
                    return false;
                };
                remove_dropped(item, &earlier[was], &later[stated], shape);
                true
            });
        }
        _ => {}
    }
}

fn clear_alternatives(patch: &mut Value, shape: &Shape) {
    match patch {
        Value::Array(items) => {
            for item in items {
                clear_alternatives(item, shape);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields.iter_mut() {
                clear_alternatives(field, shape.of(key));
            }
            if shape.is_union && !fields.is_empty() {
                let stated = fields.keys().cloned().collect();
                fields.insert(strategic::RETAIN_KEYS.into(), stated);
            }
        }
        _ => {}
    }
}

/// For a custom resource. `oc` does not send a null a second time. And the server has filled in
/// defaults inside lists, which it does again for a list that is applied as it was.
fn leave_out_repeated(patch: &mut Value, last_applied: &Value, current: &Value) {
    let Some(fields) = patch.as_object_mut() else {
        return;
    };
    fields.retain(|key, field| {
        let is_repeated = last_applied.get(key) == Some(field);
        let is_settled = field.is_null() || (field.is_array() && is_within(field, &current[key]));
        leave_out_repeated(field, &last_applied[key], &current[key]);
        !(is_repeated && is_settled)
    });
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

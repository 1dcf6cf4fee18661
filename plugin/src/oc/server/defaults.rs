//! An object as the server stores it: with its defaults, and without its nulls.

use super::validate::require_unchanged;
use super::{Api, Shape, quantity};
use anyhow::Result;
use noderoles_engine::snapshot::FieldPath;
use serde_json::{Map, Value};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A source may be written by hand, or come from a release with other defaults. So whatever means
/// the same before and after the write stays exactly as it was. Fails if an immutable field changes.
pub fn as_updated(before: &Value, after: Value, api: &Api) -> Result<Value> {
    let stored = as_stored(after, api);
    let stored_before = as_stored(before.clone(), api);
    require_unchanged(&stored_before, &stored, api.shape, &FieldPath::default())?;
    Ok(with_changes(before, &stored_before, stored))
}

pub fn as_stored(mut object: Value, api: &Api) -> Value {
    let status = object.as_object_mut().and_then(|map| map.remove("status"));
    normalise(&mut object, api.shape, api.is_built_in);
    if let Some(status) = status {
        object["status"] = status;
    }
    let is_namespace = api.is_built_in && object["kind"] == "Namespace";
    let labels = &object["metadata"]["labels"];
    if is_namespace && (labels.is_object() || labels.is_null()) {
        object["metadata"]["labels"][NAME_LABEL] = object["metadata"]["name"].clone();
    }
    object
}

/// Gives `original` the differences between `from` and `to`.
fn with_changes(original: &Value, from: &Value, to: Value) -> Value {
    if *from == to {
        return original.clone();
    }
    let (Some(original), Some(from), Value::Object(to)) =
        (original.as_object(), from.as_object(), &to)
    else {
        return to;
    };
    let mut changed = original.clone();
    changed.retain(|key, _| to.contains_key(key) || !from.contains_key(key));
    for (key, value) in to {
        let earlier = from.get(key).unwrap_or(&Value::Null);
        if earlier != value {
            let was = original.get(key).unwrap_or(&Value::Null);
            changed.insert(key.clone(), with_changes(was, earlier, value.clone()));
        }
    }
    changed.into()
}

fn normalise(value: &mut Value, shape: &Shape, is_built_in: bool) {
    match value {
        Value::Array(items) => {
            for item in items {
                normalise(item, shape, is_built_in);
            }
        }
        Value::Object(fields) => {
            settle_values(fields, shape);
            fill_in_defaults(fields, shape);
            fields.retain(|key, field| {
                normalise(field, shape.of(key), is_built_in);
                let is_empty_list = field.as_array().is_some_and(Vec::is_empty);
                let is_omitted = shape.of(key).omitted.as_ref() == Some(field);
                !(is_omitted || (is_built_in && is_empty_list))
            });
        }
        _ => {}
    }
}

fn settle_values(fields: &mut Map<String, Value>, shape: &Shape) {
    for value in fields.values_mut() {
        if shape.holds_strings && value.is_null() {
            *value = "".into();
        }
        if shape.holds_quantities
            && let Some(canonical) = quantity::canonical(value)
        {
            *value = canonical.into();
        }
    }
    let is_known = |key: &String| shape.only_keys.is_empty() || shape.only_keys.contains(key);
    fields.retain(|key, value| is_known(key) && !value.is_null());
}

fn fill_in_defaults(fields: &mut Map<String, Value>, shape: &Shape) {
    // Other defaults depend on the type.
    if let Some(default) = &shape.of("type").default {
        fields.entry("type").or_insert(default.clone());
    }
    for (key, field) in &shape.fields {
        if let Some(default) = default_of(field, fields) {
            fields.entry(key).or_insert(default);
        }
        if let Some(newer) = &field.mirrors
            && let Some(value) = fields.get(newer).or(fields.get(key)).cloned()
        {
            fields.insert(newer.clone(), value.clone());
            fields.insert(key.clone(), value);
        }
    }
}

fn default_of(field: &Shape, beside: &Map<String, Value>) -> Option<Value> {
    let text = |key: &str| beside.get(key).and_then(Value::as_str);
    if field.follows_image {
        return text("image").map(|image| pull_policy(image).into());
    }
    let holds = field.for_type.is_none() || field.for_type.as_deref() == text("type");
    field.default.clone().filter(|_| holds)
}

fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let last_part = name.rsplit('/').next().unwrap_or_default();
    let is_latest = match last_part.split_once(':') {
        Some((_, tag)) => tag == "latest",
        None => digest.is_empty(),
    };
    if is_latest { "Always" } else { "IfNotPresent" }
}

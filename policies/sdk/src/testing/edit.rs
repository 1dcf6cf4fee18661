//! Changes to JSON objects.

use crate::json::segments;
use crate::wire::{Edit, Operation};
use serde_json::Value;

pub fn get<'a>(object: &'a Value, path: &str) -> &'a Value {
    segments(path).fold(object, |value, segment| match segment.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[segment],
    })
}

/// Whether a path is the other one or lies below it.
pub fn is_within(path: &str, outer: &str) -> bool {
    let mut path = segments(path);
    segments(outer).all(|segment| path.next() == Some(segment))
}

/// RFC 7386.
pub fn merge(target: &mut Value, patch: &Value) {
    let Some(entries) = patch.as_object() else {
        return *target = patch.clone();
    };
    let target = as_object(target);
    for (key, value) in entries {
        match value {
            Value::Null => remove_key(target, key),
            _ => merge(&mut target[key], value),
        }
    }
}

pub fn apply(object: &mut Value, edit: &Edit) {
    let keys: Vec<_> = segments(&edit.field).collect();
    let parse = |json: &str| serde_json::from_str::<Value>(json).expect("an edit holds JSON");
    let mut items = get(object, &edit.field)
        .as_array()
        .cloned()
        .unwrap_or_default();
    let value = match &edit.operation {
        Operation::Remove | Operation::RemoveItem(_) if get(object, &edit.field).is_null() => {
            return;
        }
        Operation::Remove => {
            let (last, parents) = keys.split_last().expect("an edit names a field");
            return remove_key(
                parents.iter().fold(object, |value, key| &mut value[*key]),
                last,
            );
        }
        Operation::Set(json) => parse(json),
        Operation::AddItem(json) => {
            items.extend(Some(parse(json)).filter(|item| !items.contains(item)));
            items.into()
        }
        Operation::RemoveItem(json) => items
            .into_iter()
            .filter(|item| *item != parse(json))
            .collect(),
    };
    *keys
        .iter()
        .fold(object, |parent, key| &mut as_object(parent)[*key]) = value;
}

/// Makes a change and, as the API server does, counts a new generation if it touched the spec.
pub fn bumping_generation(object: &mut Value, change: impl FnOnce(&mut Value)) {
    let spec = object["spec"].clone();
    change(object);
    if object["spec"] != spec {
        object["metadata"]["generation"] =
            (object["metadata"]["generation"].as_i64().unwrap_or(1) + 1).into();
    }
}

fn as_object(value: &mut Value) -> &mut Value {
    if !value.is_object() {
        *value = Value::Object(Default::default());
    }
    value
}

fn remove_key(object: &mut Value, key: &str) {
    object.as_object_mut().map(|entries| entries.remove(key));
}

//! A patch as the operations of a JSON Patch, for the writes that are sent and the commands that are printed.

use noderoles_engine::snapshot::{FieldPath, Patch};
use serde_json::{Value, json};

pub fn changed_fields<'a>(
    patch: &'a Patch,
    current: &'a Value,
    wanted: &'a Value,
) -> impl Iterator<Item = &'a FieldPath> {
    let mut fields: Vec<_> = patch.edits.iter().map(|edit| &edit.field).collect();
    fields.sort();
    fields.dedup_by(|inner, outer| outer.contains(inner));
    fields
        .into_iter()
        .filter(|field| field.find(current) != field.find(wanted))
}

/// The JSON Patch operations that turn `current` into `wanted`.
pub fn operations(patch: &Patch, current: &Value, wanted: &Value) -> Vec<Value> {
    let mut fields = Vec::new();
    for field in changed_fields(patch, current, wanted) {
        // A missing parent is added whole, once.
        let length = (field.depth_in(current) + 1).min(field.keys().len());
        fields.push(field.prefix(length));
    }
    fields.dedup();
    let mut operations = Vec::new();
    for field in &fields {
        let path = field.pointer();
        match (field.find(current), field.find(wanted)) {
            (Some(Value::Array(old)), Some(Value::Array(new))) if new.starts_with(old) => {
                for item in &new[old.len()..] {
                    operations
                        .push(json!({"op": "add", "path": format!("{path}/-"), "value": item}));
                }
            }
            (_, Some(value)) => operations.push(json!({"op": "add", "path": path, "value": value})),
            (_, None) => operations.push(json!({"op": "remove", "path": path})),
        }
    }
    operations
}

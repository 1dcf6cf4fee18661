//! Writes what a mask keeps of an object, and finds the lines of those fields.

use super::fields::{Fields, Located};
use noderoles_engine::snapshot::{FieldPath, Mask, ObjectRef};
use noderoles_yaml::push_string;

/// No rule points deeper into an object.
const DEEPEST_LINE: usize = 12;

/// Writes an object's identity, and then what the mask keeps of the rest. None if it is nested too deeply.
pub fn push_object(
    json: &mut String,
    id: &ObjectRef,
    fields: &Fields,
    metadata: &Fields,
    mask: &Mask,
) -> Option<()> {
    json.push_str("{\"apiVersion\":");
    push_string(json, &id.api_version);
    json.push_str(",\"kind\":");
    push_string(json, &id.kind);
    json.push_str(",\"metadata\":{\"name\":");
    push_string(json, &id.name);
    if let Some(namespace) = &id.namespace {
        json.push_str(",\"namespace\":");
        push_string(json, namespace);
    }
    if let Some(metadata_mask) = mask.child("metadata") {
        push_fields(json, metadata, metadata_mask, &["name", "namespace"])?;
    }
    json.push('}');
    push_fields(json, fields, mask, &["apiVersion", "kind", "metadata"])?;
    json.push('}');
    Some(())
}

fn push_fields(json: &mut String, fields: &Fields, mask: &Mask, written: &[&str]) -> Option<()> {
    for field in &fields.0 {
        if written.contains(&field.key.as_ref()) {
            continue;
        }
        if let Some(mask) = mask.child(&field.key) {
            json.push(',');
            push_string(json, &field.key);
            json.push(':');
            mask.cut(&field.json, json)?;
        }
    }
    Some(())
}

/// The line of each kept field.
pub fn field_lines(fields: &Fields, mask: &Mask) -> Vec<(FieldPath, usize)> {
    let mut lines = Vec::new();
    for field in &fields.0 {
        if let (Some(value), Some(mask)) = (field.located(), mask.child(&field.key)) {
            let path = FieldPath::of([field.key.as_ref()]);
            push_field_lines(&mut lines, path, value, mask);
        }
    }
    lines
}

/// Adds the line of a value, and those of the kept values inside it.
fn push_field_lines(
    lines: &mut Vec<(FieldPath, usize)>,
    path: FieldPath,
    value: Located,
    mask: &Mask,
) {
    lines.push((path.clone(), value.line));
    if path.keys().len() == DEEPEST_LINE {
        return;
    }
    for field in &value.fields().0 {
        if let (Some(child), Some(mask)) = (field.located(), mask.child(&field.key)) {
            push_field_lines(lines, path.child(field.key.to_string()), child, mask);
        }
    }
    for (index, item) in value.items().into_iter().enumerate() {
        push_field_lines(lines, path.child(index.to_string()), item, mask);
    }
}

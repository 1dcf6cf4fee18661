//! The strategic merge patch: a merge patch in which some lists are merged item by item.

use super::Shape;
use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

const DIRECTIVE: &str = "$patch";
pub const RETAIN_KEYS: &str = "$retainKeys";
const ORDER: &str = "$setElementOrder/";
const DELETE_VALUES: &str = "$deleteFromPrimitiveList/";

fn is_directive(key: &str) -> bool {
    matches!(key, DIRECTIVE | RETAIN_KEYS)
        || key.starts_with(ORDER)
        || key.starts_with(DELETE_VALUES)
}

pub fn has_directives(patch: &Value) -> bool {
    match patch {
        Value::Object(fields) => fields
            .iter()
            .any(|(key, field)| is_directive(key) || has_directives(field)),
        Value::Array(items) => items.iter().any(has_directives),
        _ => false,
    }
}

pub fn merge(target: &mut Value, patch: &Value, shape: &Shape) -> Result<()> {
    *target = match (target.take(), patch) {
        (Value::Object(fields), Value::Object(patch)) if !shape.is_replaced => {
            merge_maps(fields, patch, shape)?.into()
        }
        (_, Value::Object(patch)) => merge_maps(Map::new(), patch, shape)?.into(),
        (present, Value::Array(patch)) if shape.merges_items() => {
            let items = present.as_array().map_or(&[][..], Vec::as_slice);
            merge_lists(items, patch, shape)?.into()
        }
        _ => patch.clone(),
    };
    Ok(())
}

fn merge_maps(
    mut fields: Map<String, Value>,
    patch: &Map<String, Value>,
    shape: &Shape,
) -> Result<Map<String, Value>> {
    match patch.get(DIRECTIVE) {
        None => {}
        Some(directive) if directive == "delete" => return Ok(Map::new()),
        Some(directive) if directive == "replace" => fields.clear(),
        Some(_) => bail!("`{DIRECTIVE}` takes `replace` or `delete`"),
    }
    if let Some(Value::Array(retained)) = patch.get(RETAIN_KEYS) {
        fields.retain(|key, _| retained.iter().any(|kept| kept == key));
    }
    for (key, value) in patch.iter().filter(|(key, _)| !is_directive(key)) {
        if value.is_null() {
            fields.remove(key);
        } else {
            let field = fields.entry(key).or_insert(Value::Null);
            merge(field, value, shape.of(key))?;
        }
    }
    for (directive, listed) in patch {
        follow_list_directive(&mut fields, directive, listed, shape);
    }
    Ok(fields)
}

fn follow_list_directive(
    fields: &mut Map<String, Value>,
    directive: &str,
    listed: &Value,
    shape: &Shape,
) {
    let Some(listed) = listed.as_array() else {
        return;
    };
    if let Some(key) = directive.strip_prefix(DELETE_VALUES)
        && let Some(Value::Array(items)) = fields.get_mut(key)
    {
        items.retain(|item| !listed.contains(item));
    }
    if let Some(key) = directive.strip_prefix(ORDER)
        && let Some(Value::Array(items)) = fields.get_mut(key)
    {
        *items = in_order(items.clone(), listed, items, shape.of(key));
    }
}

fn merge_lists(present: &[Value], patch: &[Value], shape: &Shape) -> Result<Vec<Value>> {
    let (directives, patch): (Vec<_>, Vec<_>) = patch
        .iter()
        .cloned()
        .partition(|item| item.get(DIRECTIVE).is_some());
    let mut items = present.to_vec();
    for directive in &directives {
        match directive[DIRECTIVE].as_str() {
            Some("replace") => return Ok(patch),
            Some("delete") => {
                items.retain(|item| shape.merge_key(item) != shape.merge_key(directive))
            }
            _ => bail!("`{DIRECTIVE}` takes `replace` or `delete`"),
        }
    }
    for item in &patch {
        ensure!(
            !shape.merge_key(item).is_null(),
            "an item of a list lacks its `{}`",
            shape.keys.first().map_or("value", String::as_str)
        );
        let known = position(&items, item, shape);
        if known.is_none() {
            items.push(Value::Null);
        }
        let place = known.unwrap_or(items.len() - 1);
        merge(&mut items[place], item, shape)?;
    }
    Ok(in_order(items, &patch, present, shape))
}

pub fn position(items: &[Value], item: &Value, shape: &Shape) -> Option<usize> {
    let key = shape.merge_key(item);
    items.iter().position(|other| shape.merge_key(other) == key)
}

/// The items that the patch names take its order. Each of the others stays ahead of those that it
/// was ahead of, so new items come first.
fn in_order(items: Vec<Value>, patch: &[Value], earlier: &[Value], shape: &Shape) -> Vec<Value> {
    let (mut named, others): (Vec<_>, Vec<_>) = items
        .into_iter()
        .partition(|item| position(patch, item, shape).is_some());
    named.sort_by_key(|item| position(patch, item, shape));
    let mut others = others.into_iter().peekable();
    let mut ordered = Vec::new();
    for item in named {
        let place = position(earlier, &item, shape);
        while let Some(other) = others.next_if(|other| position(earlier, other, shape) < place) {
            ordered.push(other);
        }
        ordered.push(item);
    }
    ordered.extend(others);
    ordered
}

//! Values as text for people.

use cel::Value;
use cel::objects::OptionalValue;
use noderoles_sdk::text;

pub fn text(value: &Value) -> Option<String> {
    if let Value::String(text) = value {
        return Some(text.to_string());
    }
    let items = items(value);
    (!items.is_empty()).then(|| text::list(items))
}

/// A list gives its items, a map its entries as `key=value`, and nothing gives none.
pub fn items(value: &Value) -> Vec<String> {
    match value {
        Value::List(list) => list.iter().flat_map(items).collect(),
        Value::Map(map) => {
            let entry = |(key, value)| format!("{key}={}", text(value).unwrap_or_default());
            let mut entries: Vec<_> = map.map.iter().map(entry).collect();
            entries.sort();
            entries
        }
        Value::Opaque(opaque) => {
            let inner = opaque.downcast_ref().and_then(OptionalValue::value);
            inner.map(items).unwrap_or_default()
        }
        Value::String(text) if !text.is_empty() => vec![text.to_string()],
        Value::Bytes(bytes) => vec![String::from_utf8_lossy(bytes).into()],
        Value::Bool(value) => vec![value.to_string()],
        Value::Int(number) => vec![number.to_string()],
        Value::UInt(number) => vec![number.to_string()],
        Value::Float(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

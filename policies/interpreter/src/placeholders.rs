//! Tells where a manifest still waits for a template engine.

use noderoles_sdk::{Json, Object, text};

/// Only an object that was never in a cluster can.
pub fn may_be_in(object: Object) -> bool {
    object.get("metadata.uid").is_null() && object.file().is_some()
}

pub fn are_in(value: Json) -> bool {
    match value {
        Json::Text(text) => is_one(text),
        Json::List(items) => items.iter().copied().any(are_in),
        Json::Map(entries) => entries
            .iter()
            .any(|&(key, value)| is_one(key) || are_in(value)),
        _ => false,
    }
}

/// A text that is a document of its own has braces for other reasons.
pub fn is_one(text: &str) -> bool {
    text::is_placeholder(text) && !text.contains(['\n', '"'])
}

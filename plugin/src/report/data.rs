//! JSON and YAML.

use crate::{API_VERSION, terminal};
use anyhow::Result;
use serde::Serialize;
use std::fmt::Write;

/// Puts `apiVersion` and `kind` in front of a body.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<Body> {
    api_version: &'static str,
    kind: &'static str,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
pub struct Items<Item> {
    pub items: Vec<Item>,
}

pub fn document<Body>(kind: &'static str, body: Body) -> Document<Body> {
    Document {
        api_version: API_VERSION,
        kind,
        body,
    }
}

/// JSON allows some characters raw that a terminal would obey, so those are escaped too.
pub fn json(value: &impl Serialize) -> Result<String> {
    let mut escaped = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c != '\n' && terminal::is_unsafe(c) {
            write!(escaped, "\\u{:04x}", u32::from(c))?
        } else {
            escaped.push(c)
        }
    }
    Ok(escaped + "\n")
}

pub fn yaml(value: &impl Serialize) -> Result<String> {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    let text = serde_saphyr::to_string_with_options(value, options)?;
    // JSON is YAML too, and can escape anything.
    if text.contains(|c| c != '\n' && terminal::is_unsafe(c)) {
        json(value)
    } else {
        Ok(text)
    }
}

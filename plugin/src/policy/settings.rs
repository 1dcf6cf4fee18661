//! Holds the user's settings against what a policy declares.

use crate::sandbox::{Manifest, Setting, SettingType};
use crate::source::yaml_value;
use crate::terminal;
use anyhow::{Context, Result};
use serde_json::{Map, Value};

pub fn defaults(manifest: &Manifest) -> Map<String, Value> {
    manifest
        .settings
        .iter()
        .filter_map(|setting| Some((setting.key.clone(), setting.default.clone()?)))
        .collect()
}

pub fn find<'a>(manifest: &'a Manifest, key: &str) -> Result<&'a Setting> {
    manifest
        .settings
        .iter()
        .find(|setting| setting.key == key)
        .with_context(|| {
            let keys: Vec<&str> = manifest
                .settings
                .iter()
                .map(|setting| setting.key.as_str())
                .collect();
            let hint = match terminal::suggest(key, &keys) {
                none if none.is_empty() && !keys.is_empty() => {
                    format!("; it has {}", keys.join(", "))
                }
                suggestion => suggestion,
            };
            format!("{} has no setting `{key}`{hint}", manifest.name)
        })
}

/// The value of a `--set`.
pub fn from_text(setting: &Setting, text: &str) -> Result<Value> {
    let value = match setting.value_type {
        SettingType::Text => text.into(),
        SettingType::TextList if !text.starts_with('[') => text
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect(),
        _ => yaml_value(text).unwrap_or_default(),
    };
    checked(setting, value)
}

pub fn checked(setting: &Setting, value: Value) -> Result<Value> {
    let (fits, wanted) = match setting.value_type {
        SettingType::Boolean => (value.is_boolean(), "true or false"),
        SettingType::Integer => (value.is_i64(), "an integer"),
        SettingType::Text => (value.is_string(), "text"),
        SettingType::TextList => (
            value
                .as_array()
                .is_some_and(|items| items.iter().all(Value::is_string)),
            "a list of texts",
        ),
        SettingType::Object => (value.is_object(), "an object"),
    };
    fits.then_some(value)
        .with_context(|| format!("the setting `{}` must be {wanted}", setting.key))
}

//! Checks the user's settings against what a policy declares.

use crate::model::{Manifest, Setting, SettingType};
use crate::suggest;
use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

pub(super) fn defaults(manifest: &Manifest) -> Map<String, Value> {
    let default = |setting: &Setting| Some((setting.key.clone(), setting.default.clone()?));
    manifest.settings.iter().filter_map(default).collect()
}

pub(super) fn find<'a>(manifest: &'a Manifest, key: &str) -> Result<&'a Setting> {
    if let Some(setting) = manifest.settings.iter().find(|setting| setting.key == key) {
        return Ok(setting);
    }
    let keys: Vec<&str> = manifest
        .settings
        .iter()
        .map(|setting| setting.key.as_str())
        .collect();
    let mut hint = suggest(key, &keys);
    if hint.is_empty() && !keys.is_empty() {
        hint = format!("; it has {}", keys.join(", "));
    }
    bail!("{} has no setting `{key}`{hint}", manifest.name)
}

pub(super) fn require_type(setting: &Setting, value: &Value) -> Result<()> {
    let is_text_list = value
        .as_array()
        .is_some_and(|items| items.iter().all(Value::is_string));
    let (fits, wanted) = match setting.value_type {
        SettingType::Boolean => (value.is_boolean(), "true or false"),
        SettingType::Integer => (value.is_i64(), "an integer"),
        SettingType::Text => (value.is_string(), "text"),
        SettingType::TextList => (is_text_list, "a list of texts"),
        SettingType::Object => (value.is_object(), "an object"),
    };
    ensure!(fits, "the setting `{}` must be {wanted}", setting.key);
    Ok(())
}

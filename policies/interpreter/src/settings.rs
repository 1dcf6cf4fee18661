//! The settings that a definition declares.

use crate::definition::{self, SettingType, Settings, require_name};
use crate::mistake::Mistake;
use noderoles_sdk::Setting;
use serde_json::Value;

pub fn declare(settings: &Settings) -> Result<Vec<Setting>, Mistake> {
    settings
        .iter()
        .map(|(key, written)| declare_one(key, written))
        .collect()
}

fn declare_one(key: &str, written: &definition::Setting) -> Result<Setting, Mistake> {
    require_name("setting", key).map_err(|message| Mistake::at(&written.value_type, message))?;
    let summary = &written.summary;
    let (setting, fits, wanted): (_, fn(&Value) -> bool, _) = match written.value_type.value {
        SettingType::Boolean => (
            Setting::boolean(key, summary),
            Value::is_boolean,
            "true or false",
        ),
        SettingType::Integer => (Setting::integer(key, summary), Value::is_i64, "an integer"),
        SettingType::Text => (
            Setting::text(key, summary),
            Value::is_string,
            "text; put a number in quotes",
        ),
        SettingType::TextList => (
            Setting::text_list(key, summary),
            is_text_list,
            "a list of texts",
        ),
        SettingType::Object => (Setting::object(key, summary), Value::is_object, "an object"),
    };
    match &written.default {
        None => Ok(setting),
        Some(default) if fits(&default.value) => Ok(setting.default_value(&default.value)),
        Some(default) => Err(Mistake::at(
            default,
            format!("the default of `{key}` must be {wanted}"),
        )),
    }
}

fn is_text_list(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().all(Value::is_string))
}

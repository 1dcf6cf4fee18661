//! What only an Insights archive does: it has no timestamp, and stores a ConfigMap's value as a file.

use super::fields::Fields;
use jiff::Timestamp;
use noderoles_engine::snapshot::Scanner;
use serde_json::{Value, json};

/// Keys whose time is never later than the moment at which the object was read.
const PAST_TIMES: [&str; 3] = [
    "\"creationTimestamp\"",
    "\"lastHeartbeatTime\"",
    "\"lastTransitionTime\"",
];

/// The archive's root with a closing slash, if this file shows that there is one.
pub fn insights_root(file: &str) -> Option<&str> {
    let marks = ["config/id", "insights-operator/gathers.json"];
    let root = marks.iter().find_map(|mark| file.strip_suffix(mark))?;
    (root.is_empty() || root.ends_with('/')).then_some(root)
}

pub fn holds_times(file: &str) -> bool {
    file.ends_with(".json") && file.contains("config/")
}

/// A node reports every five minutes, so the archive's latest time is close to when it was made.
pub fn latest_time(fields: &Fields) -> Option<Timestamp> {
    let mut latest = None;
    for json in ["metadata", "status"].map(|key| fields.json(key).unwrap_or_default()) {
        for key in PAST_TIMES {
            for after_key in json.split(key).skip(1) {
                let value = after_key.trim_start().trim_start_matches(':');
                let time = Scanner::new(value).string();
                latest = latest.max(time.and_then(|time| time.parse().ok()));
            }
        }
    }
    latest
}

/// The namespace and name of the ConfigMap whose `config.yaml` is stored in this file.
pub fn config_map_of(file: &str) -> Option<(&str, &str)> {
    let from_the_end: Vec<&str> = file.rsplit('/').take(5).collect();
    match from_the_end[..] {
        [
            "config.json" | "config.yaml" | "config",
            name,
            namespace,
            "configmaps",
            "config",
        ] => Some((namespace, name)),
        _ => None,
    }
}

/// The ConfigMap of which this document is the value.
pub fn config_map(fields: &Fields, file: &str) -> Option<Value> {
    if fields.json("kind").is_some() {
        return None;
    }
    let (namespace, name) = config_map_of(file)?;
    let mut entries = Vec::new();
    for field in &fields.0 {
        let key = Value::from(field.key.as_ref());
        entries.push(format!("{key}: {}", field.json));
    }
    Some(json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": name, "namespace": namespace },
        "data": { "config.yaml": format!("{{{}}}", entries.join(", ")) },
    }))
}

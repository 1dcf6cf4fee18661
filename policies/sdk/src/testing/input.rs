//! Gives a policy what its needs ask for, and nothing else.

use super::{Fixture, edit};
use crate::json::segments;
use crate::{Coverage, kinds, wire};
use serde_json::{Map, Value};
use std::time::{SystemTime, UNIX_EPOCH};

pub const ALWAYS_KEPT: [&str; 6] = [
    "apiVersion",
    "kind",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
];

impl Fixture {
    /// A plain check skips the needs of rules that are off. Facts and effects are given everything.
    pub(super) fn input(&self, manifest: &wire::Manifest, is_plain_check: bool) -> wire::Input {
        let rules = self
            .rules
            .clone()
            .unwrap_or_else(|| manifest.rules.iter().map(|rule| rule.id.clone()).collect());
        let is_wanted = |need: &wire::Need| {
            !is_plain_check
                || need
                    .for_rules
                    .as_ref()
                    .is_none_or(|ids| ids.iter().any(|id| rules.contains(id)))
        };
        let collection = |need| {
            self.collection(
                need,
                if is_wanted(need) {
                    self.covers(need)
                } else {
                    Coverage::NotCollected
                },
            )
        };
        let now = || {
            SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .map_or(0, |since| since.as_secs() as i64)
        };
        wire::Input {
            collections: manifest.needs.iter().map(collection).collect(),
            settings: Value::from(self.settings_for(manifest)).to_string(),
            time: self.time.unwrap_or_else(now),
            rules,
        }
    }

    fn settings_for(&self, manifest: &wire::Manifest) -> Map<String, Value> {
        let value = |setting: &wire::Setting| {
            let default = || serde_json::from_str(setting.default.as_ref()?).ok();
            Some((
                setting.key.clone(),
                self.settings.get(&setting.key).cloned().or_else(default)?,
            ))
        };
        manifest.settings.iter().filter_map(value).collect()
    }

    fn covers(&self, need: &wire::Need) -> Coverage {
        let is_needed = |kind: crate::Kind| kind.name == need.kind && kind.group == need.group;
        if let Some((_, coverage)) = self.coverage.iter().find(|(kind, _)| is_needed(*kind)) {
            return *coverage;
        }
        if !self.is_live {
            let is_held = self.objects.iter().any(|object| is_of(object, need));
            return if is_held {
                Coverage::Partial
            } else {
                Coverage::NotCollected
            };
        }
        let is_built_in = matches!(need.group.as_str(), "" | "apps" | "noderoles");
        let is_served = is_built_in
            || self
                .objects
                .iter()
                .any(|object| group(object) == need.group);
        let is_only_in_files = is_needed(kinds::MASTER_CONFIG) || is_needed(kinds::SOURCE_FILE);
        if is_served && !is_only_in_files {
            Coverage::Whole
        } else {
            Coverage::NotServed
        }
    }

    fn collection(&self, need: &wire::Need, coverage: Coverage) -> wire::Collection {
        let was_read = matches!(coverage, Coverage::Whole | Coverage::Partial);
        let mut objects: Vec<_> = self
            .objects
            .iter()
            .filter(|object| was_read && is_asked_for(object, need))
            .collect();
        objects.sort_by_key(|object| {
            (
                object["metadata"]["namespace"].as_str(),
                object["metadata"]["name"].as_str(),
            )
        });
        let origin = (!self.is_live).then_some("_origin");
        let paths = ALWAYS_KEPT
            .into_iter()
            .chain(origin)
            .chain(need.fields.iter().map(String::as_str));
        let paths: Vec<Vec<_>> = paths.map(|path| segments(path).collect()).collect();
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        let objects: Value = objects
            .into_iter()
            .map(|object| cut(object, &paths))
            .collect();
        wire::Collection {
            coverage,
            objects: objects.to_string(),
        }
    }
}

fn group(object: &Value) -> &str {
    object["apiVersion"]
        .as_str()
        .and_then(|version| version.split_once('/'))
        .map_or("", |(group, _)| group)
}

fn is_of(object: &Value, need: &wire::Need) -> bool {
    object["kind"] == need.kind.as_str() && group(object) == need.group
}

fn is_asked_for(object: &Value, need: &wire::Need) -> bool {
    let fits = |wanted: &Option<String>, key| match (wanted, object["metadata"][key].as_str()) {
        (Some(wanted), Some(actual)) => wanted == actual,
        _ => true,
    };
    let holds = |term: &str| {
        let (path, value) = term
            .split_once('=')
            .expect("a field selector's term is path=value");
        let actual = edit::get(object, path.trim_end_matches('!'))
            .as_str()
            .unwrap_or_default();
        (actual == value) != path.ends_with('!')
    };
    is_of(object, need)
        && fits(&need.namespace, "namespace")
        && fits(&need.name, "name")
        && need
            .field_selector
            .iter()
            .flat_map(|terms| terms.split(','))
            .all(holds)
}

fn cut(value: &Value, paths: &[&[&str]]) -> Value {
    let below = |key: &str| {
        paths
            .iter()
            .filter(|path| path[0] == key)
            .map(|path| &path[1..])
            .collect::<Vec<_>>()
    };
    match value {
        _ if paths.iter().any(|path| path.is_empty()) => value.clone(),
        Value::Array(items) => items.iter().map(|item| cut(item, &below("*"))).collect(),
        Value::Object(entries) => {
            let wanted = entries.iter().map(|(key, value)| (key, value, below(key)));
            wanted
                .filter(|(.., paths)| !paths.is_empty())
                .map(|(key, value, paths)| (key, cut(value, &paths)))
                .collect()
        }
        _ => Value::Null,
    }
}

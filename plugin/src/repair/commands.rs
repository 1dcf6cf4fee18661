//! A patch as the `oc` commands that would do the same.

use super::json_patch::{self, changed_fields};
use crate::source::live::ConnectionFlags;
use crate::terminal::quote;
use noderoles_engine::snapshot::{
    Demand, FieldPath, LabelSelector, ObjectRef, Patch, Resource, Snapshot,
};
use serde_json::{Value, json};

/// How commands start, and the flags that aim them at the cluster that was read. Credentials are never repeated.
#[derive(Clone)]
pub struct Shell {
    client: &'static str,
    connection_flags: Vec<String>,
}

impl Shell {
    pub fn new(client: &'static str, flags: &ConnectionFlags, context: Option<&str>) -> Self {
        Self {
            client,
            connection_flags: flags.words(context),
        }
    }

    /// A command of this plugin.
    pub fn plugin(&self, words: &[&str]) -> String {
        let mut arguments = vec!["noderoles".to_owned()];
        arguments.extend(words.iter().map(|word| word.to_string()));
        self.command_line(self.client, &arguments)
    }

    /// Adds the flags to the commands in a policy's help. They go first, as such a command may have a pipe in it.
    pub fn aim(&self, help: &mut String) {
        let starts = [
            (
                "$ oc noderoles ",
                self.command_line("oc", &["noderoles".into()]),
            ),
            ("$ oc ", self.command_line("oc", &[])),
        ];
        let aimed = |line: &str| {
            let mut starts = starts.iter();
            let aimed = starts.find_map(|(plain, with_flags)| {
                let rest = line.strip_prefix(plain)?;
                Some(format!("$ {with_flags} {rest}"))
            });
            aimed.unwrap_or_else(|| line.into())
        };
        let lines: Vec<String> = help.split('\n').map(aimed).collect();
        *help = lines.join("\n");
    }

    fn command_line(&self, client: &str, arguments: &[String]) -> String {
        let mut line = client.to_owned();
        for word in arguments.iter().chain(&self.connection_flags) {
            line.push(' ');
            line.push_str(&quote(word));
        }
        line
    }

    pub fn commands(&self, patch: &Patch, snapshot: &Snapshot, demand: &Demand) -> Vec<String> {
        let id = &patch.object;
        let (Some(object), Some(kind)) = (snapshot.get(id), demand.kind_of(id)) else {
            return Vec::new();
        };
        let current = object.value();
        let mut wanted = current.clone();
        if patch.apply_to(&mut wanted).is_err() {
            return Vec::new();
        }
        let Some((verb, verb_arguments)) = simplest_verb(patch, &current, &wanted) else {
            return Vec::new();
        };
        let mut arguments = vec![verb.to_owned()];
        arguments.extend(object_arguments(id, &kind.resource));
        arguments.extend(verb_arguments);
        vec![self.command_line(self.client, &arguments)]
    }
}

fn object_arguments(id: &ObjectRef, resource: &Resource) -> Vec<String> {
    let resource = if id.group().is_empty() {
        id.kind.to_lowercase()
    } else {
        resource.to_string()
    };
    // A name that starts with a dash must not be taken for a flag.
    let mut arguments = if id.name.starts_with('-') {
        vec![format!("{resource}/{}", id.name)]
    } else {
        vec![resource, id.name.clone()]
    };
    if let Some(namespace) = &id.namespace {
        arguments.push(format!("--namespace={namespace}"));
    }
    arguments
}

/// The simplest `oc` verb that turns `current` into `wanted`, with its arguments. None if nothing changes.
fn simplest_verb(
    patch: &Patch,
    current: &Value,
    wanted: &Value,
) -> Option<(&'static str, Vec<String>)> {
    let changed: Vec<&FieldPath> = changed_fields(patch, current, wanted).collect();
    if changed.is_empty() {
        return None;
    }
    let overwrites = changed
        .iter()
        .any(|field| field.find(current).is_some() && field.find(wanted).is_some());
    for (verb, map) in [("label", "labels"), ("annotate", "annotations")] {
        let pairs: Option<Vec<String>> = changed
            .iter()
            .map(|field| pair(field, map, wanted))
            .collect();
        if let Some(mut arguments) = pairs {
            if overwrites {
                arguments.push("--overwrite".into());
            }
            return Some((verb, arguments));
        }
    }
    let sets_map_or_list = changed
        .iter()
        .any(|field| matches!(field.find(wanted), Some(Value::Object(_) | Value::Array(_))));
    let arguments = if sets_map_or_list {
        patch_flags(
            "json",
            &json_patch::operations(patch, current, wanted).into(),
        )
    } else {
        patch_flags("merge", &merge_patch(&changed, wanted))
    };
    Some(("patch", arguments))
}

/// `key=value` or `key-`, if the field is an entry of `metadata.MAP`.
fn pair(field: &FieldPath, map: &str, wanted: &Value) -> Option<String> {
    let [top, below, key] = field.keys() else {
        return None;
    };
    if top != "metadata" || below != map || LabelSelector::validate_label(key, "").is_err() {
        return None;
    }
    match field.find(wanted) {
        Some(value) => Some(format!("{key}={}", value.as_str()?)),
        None => Some(format!("{key}-")),
    }
}

fn merge_patch(fields: &[&FieldPath], wanted: &Value) -> Value {
    let mut patch = json!({});
    for field in fields {
        let mut place = &mut patch;
        for key in field.keys() {
            place = &mut place[key];
        }
        // In a merge patch, null removes a field.
        *place = field.find(wanted).cloned().unwrap_or(Value::Null);
    }
    patch
}

fn patch_flags(kind: &str, patch: &Value) -> Vec<String> {
    vec![format!("--type={kind}"), "-p".into(), patch.to_string()]
}

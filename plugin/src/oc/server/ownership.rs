//! `metadata.managedFields`: which manager owns which fields of an object.

use super::Shape;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Each step is spelt as the server spells it: `f:FIELD`, `k:KEYS` or `v:VALUE`.
pub type Path = Vec<String>;

/// Nobody owns these.
const UNOWNED: [&[&str]; 11] = [
    &["f:apiVersion"],
    &["f:kind"],
    &["f:status"],
    &["f:metadata", "f:creationTimestamp"],
    &["f:metadata", "f:generation"],
    &["f:metadata", "f:managedFields"],
    &["f:metadata", "f:name"],
    &["f:metadata", "f:namespace"],
    &["f:metadata", "f:resourceVersion"],
    &["f:metadata", "f:selfLink"],
    &["f:metadata", "f:uid"],
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Manager {
    pub name: String,
    /// Whether it wrote by server-side apply. One name is two managers if it wrote in both ways.
    pub applies: bool,
}

#[derive(Default)]
pub struct Owners(pub BTreeMap<Manager, BTreeSet<Path>>);

impl Owners {
    /// None if the object does not say.
    pub fn of(object: &Value) -> Option<Self> {
        let mut owners = Self::default();
        for entry in object["metadata"]["managedFields"].as_array()? {
            let manager = Manager {
                name: entry["manager"].as_str().unwrap_or_default().into(),
                applies: entry["operation"] == "Apply",
            };
            let paths = owners.0.entry(manager).or_default();
            read_paths(&entry["fieldsV1"], Path::new(), paths);
        }
        Some(owners)
    }

    pub fn write_into(&self, object: &mut Value) {
        let entry = |(manager, paths): (&Manager, _)| {
            let operation = if manager.applies { "Apply" } else { "Update" };
            json!({"manager": manager.name, "operation": operation, "fieldsV1": tree(paths)})
        };
        object["metadata"]["managedFields"] = self.0.iter().map(entry).collect();
    }

    pub fn all_paths(&self) -> impl Iterator<Item = &Path> {
        self.0.values().flatten()
    }

    /// Any write but an apply takes the fields that it changes from their owners.
    pub fn note_update(&mut self, name: &str, before: &Value, after: &Value, shape: &Shape) {
        let changed = changed_paths(before, after, shape);
        let present = values_by_path(after, shape);
        let was_present = values_by_path(before, shape);
        let is_gone = |path: &Path| was_present.contains_key(path) && !present.contains_key(path);
        for paths in self.0.values_mut() {
            paths.retain(|path| !changed.contains(path) && !is_gone(path));
        }
        let manager = Manager {
            name: name.into(),
            applies: false,
        };
        self.0.entry(manager).or_default().extend(changed);
    }

    /// Adds what the paths show of the object's schema, which for a custom resource is all that is known.
    pub fn refine(&self, shape: &Shape, object: &Value) -> Shape {
        let mut refined = shape.clone();
        let present = values_by_path(object, shape);
        let paths: BTreeSet<&Path> = self.all_paths().collect();
        for path in &paths {
            let mut field = &mut refined;
            for step in path.iter() {
                match step.split_once(':') {
                    Some(("f", key)) => field = field.fields.entry(key.into()).or_default(),
                    Some(("k", keys)) if field.keys.is_empty() => {
                        let keys: Map<_, _> = serde_json::from_str(keys).unwrap_or_default();
                        field.keys = keys.keys().cloned().collect();
                    }
                    Some(("v", _)) => field.is_set = true,
                    _ => {}
                }
            }
            let is_below = |other: &Path| other.len() > path.len() && other.starts_with(path);
            let is_field = path.last().is_some_and(|step| step.starts_with("f:"));
            let is_owned_whole = is_field && !paths.iter().any(|other| is_below(other));
            let has_plain_fields = !field.merges_items() && !field.holds_strings;
            field.is_atomic |= is_owned_whole && has_plain_fields && present.keys().any(is_below);
        }
        refined
    }
}

fn read_paths(tree: &Value, path: Path, paths: &mut BTreeSet<Path>) {
    let Some(steps) = tree.as_object() else {
        return;
    };
    if !path.is_empty() && (steps.is_empty() || steps.contains_key(".")) {
        paths.insert(path.clone());
    }
    for (step, below) in steps.iter().filter(|(step, _)| *step != ".") {
        read_paths(below, with_step(&path, step.clone()), paths);
    }
}

fn tree(paths: &BTreeSet<Path>) -> Value {
    let mut root = json!({});
    for path in paths {
        let end = path.iter().fold(&mut root, |node, step| &mut node[step]);
        end["."] = json!({});
    }
    root
}

pub fn with_step(path: &Path, step: String) -> Path {
    [path.as_slice(), &[step]].concat()
}

pub fn item_step(item: &Value, shape: &Shape) -> String {
    let prefix = if shape.keys.is_empty() { "v" } else { "k" };
    format!("{prefix}:{}", shape.identity(item))
}

/// All that can be owned in an object. An item of a list is there by itself too, as null.
pub fn values_by_path<'a>(object: &'a Value, shape: &Shape) -> BTreeMap<Path, &'a Value> {
    let mut values = BTreeMap::new();
    if let Some(fields) = object.as_object() {
        add_fields(fields, shape, &Path::new(), &mut values);
    }
    values
}

fn add_fields<'a>(
    fields: &'a Map<String, Value>,
    shape: &Shape,
    parent: &Path,
    values: &mut BTreeMap<Path, &'a Value>,
) {
    for (key, value) in fields {
        let path = with_step(parent, format!("f:{key}"));
        let shape = shape.of(key);
        match value {
            _ if UNOWNED.iter().any(|unowned| *unowned == path) => {}
            Value::Object(inner) if !inner.is_empty() && !shape.is_atomic => {
                add_fields(inner, shape, &path, values);
            }
            Value::Array(items) if shape.merges_items() => {
                for item in items {
                    let path = with_step(&path, item_step(item, shape));
                    if let Some(inner) = item.as_object() {
                        add_fields(inner, shape, &path, values);
                    }
                    values.insert(path, &Value::Null);
                }
            }
            _ => {
                values.insert(path, value);
            }
        }
    }
}

/// What was added or given another value. Removals are not among them.
pub fn changed_paths(before: &Value, after: &Value, shape: &Shape) -> BTreeSet<Path> {
    let earlier = values_by_path(before, shape);
    let mut later = values_by_path(after, shape);
    later.retain(|path, value| earlier.get(path) != Some(value));
    later.into_keys().collect()
}

/// As in `spec.containers[{"name":"web"}].image`.
pub fn shown(path: &Path) -> String {
    let spell = |step: &String| match step.split_once(':') {
        Some(("f", key)) => format!(".{key}"),
        Some((_, identity)) => format!("[{identity}]"),
        None => step.clone(),
    };
    let text: String = path.iter().map(spell).collect();
    text.trim_start_matches('.').into()
}

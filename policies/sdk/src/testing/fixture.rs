//! A cluster under test, and ways to vary it.

use super::read::{self, Files};
use crate::{Coverage, Kind};
use noderoles_engine::model::Operation;
use noderoles_engine::snapshot::{FieldPath, Object, Snapshot};
use serde_json::{Map, Value, json};
use std::path::Path;

/// Objects, settings and a time. It stands for files unless made [`live`](Self::live).
///
/// Methods return a changed copy, and panic on a mistake in the test. Objects are named as
/// `Kind/name`.
#[derive(Clone, Debug)]
pub struct Fixture {
    pub(super) objects: Snapshot,
    pub(super) is_live: bool,
    /// The latest choice for a kind comes first.
    pub(super) coverage: Vec<(Kind, Coverage)>,
    pub(super) settings: Map<String, Value>,
    pub(super) time: Option<i64>,
    pub(super) selected_rule: Option<String>,
    pub(super) operation: Option<Operation>,
}

impl Default for Fixture {
    fn default() -> Self {
        Self {
            objects: Snapshot::new(Default::default()),
            is_live: false,
            coverage: Vec::new(),
            settings: Map::new(),
            time: None,
            selected_rule: None,
            operation: None,
        }
    }
}

impl Fixture {
    /// From YAML documents: objects, lists of them, an install-config or a master-config.
    pub fn yaml(text: &str) -> Self {
        Self::default().with(text)
    }

    /// From a file, or from every file under a folder. A file named `timestamp` gives the time.
    pub fn load(path: impl AsRef<Path>) -> Self {
        let mut files = Files::default();
        files.add(path.as_ref());
        let empty = Self {
            time: files.time,
            ..Self::default()
        };
        empty.with_objects(files.objects)
    }

    /// As if listed from a cluster, which serves Kubernetes's own kinds and every API group that has
    /// an object here.
    pub fn live(&self) -> Self {
        Self {
            is_live: true,
            ..self.clone()
        }
    }

    /// Adds objects. Each replaces any earlier one of its name.
    pub fn with(&self, yaml: &str) -> Self {
        self.with_objects(read::objects(yaml, "fixture.yaml"))
    }

    /// Removes an object, or with a bare `Kind` all of that kind. Removing a `SourceFile` removes
    /// its objects too.
    pub fn without(&self, name: &str) -> Self {
        let file = name.strip_prefix("SourceFile/");
        let is_in_file = |object: &Object| {
            object
                .origin
                .as_ref()
                .is_some_and(|origin| file == Some(&origin.file))
        };
        let mut rest = self.clone();
        let mut has_removed = false;
        for object in self.objects.objects() {
            if is_named(object, name) || is_in_file(object) {
                has_removed |= rest.objects.remove(&object.id);
            }
        }
        assert!(has_removed, "the fixture has no {name}");
        rest
    }

    /// Applies a merge patch, written in YAML, in which null removes a key. With a bare `Kind` it
    /// goes to all of them.
    pub fn patch(&self, name: &str, yaml: &str) -> Self {
        self.merge(name, &read::value(yaml))
    }

    /// Makes an object [a part](crate::Object::is_part), as a patch is. With a bare `Kind` it does
    /// so for all of them.
    pub fn part(&self, name: &str) -> Self {
        assert!(self.has(name), "the fixture has no {name}");
        let mut parts: Vec<_> = self.all_named(name).cloned().collect();
        for object in &mut parts {
            object.set_part(true);
        }
        self.with_objects(parts)
    }

    /// Sets `key=value` on a node, or removes `key-`.
    pub fn label(&self, node: &str, label: &str) -> Self {
        let labels = match label.split_once('=') {
            Some((key, value)) => json!({ key: value }),
            None => json!({ label.strip_suffix('-').expect("a label is key=value or key-"): null }),
        };
        self.merge(
            &format!("Node/{node}"),
            &json!({ "metadata": { "labels": labels } }),
        )
    }

    /// A policy that does not declare the setting is not given it.
    pub fn setting(&self, key: &str, value: impl Into<Value>) -> Self {
        let mut copy = self.clone();
        copy.settings.insert(key.into(), value.into());
        copy
    }

    /// Sets the time, written like `2026-01-05T10:00:00Z`. Otherwise it is now.
    pub fn at(&self, time: &str) -> Self {
        Self {
            time: Some(crate::time::parse(time).expect("a valid time")),
            ..self.clone()
        }
    }

    pub fn coverage(&self, kind: Kind, coverage: Coverage) -> Self {
        let mut copy = self.clone();
        copy.coverage.insert(0, (kind, coverage));
        copy
    }

    /// Runs only this rule, as `--select` does.
    pub fn select(&self, rule: &str) -> Self {
        Self {
            selected_rule: Some(rule.into()),
            ..self.clone()
        }
    }

    /// As the cluster after a step, it has an [operation](crate::Cluster::operation) such as `drain`
    /// befall these nodes. The options are a map, written in YAML.
    pub fn operation(&self, name: &str, nodes: &[&str], options: &str) -> Self {
        let target = |node: &&str| {
            let object = self
                .objects
                .objects()
                .find(|object| is_named(object, &format!("Node/{node}")));
            let object = object.unwrap_or_else(|| panic!("the fixture has no Node/{node}"));
            object.id.as_ref().clone()
        };
        let operation = Operation {
            name: name.into(),
            targets: nodes.iter().map(target).collect(),
            options: serde_json::from_value(read::value(options)).expect("the options are a map"),
        };
        Self {
            operation: Some(operation),
            ..self.clone()
        }
    }

    /// The value at a path of an object, or null. The empty path gives the whole object.
    pub fn get(&self, name: &str, path: &str) -> Value {
        let object = self.all_named(name).next();
        let object = object.unwrap_or_else(|| panic!("the fixture has no {name}"));
        let field = FieldPath::of(crate::json::segments(path));
        field.find(&object.value()).cloned().unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.all_named(name).next().is_some()
    }

    /// Every object, as `Kind/name`.
    pub fn names(&self) -> Vec<String> {
        let ids = self.objects.objects().map(|object| &object.id);
        ids.map(|id| format!("{}/{}", id.kind, id.name)).collect()
    }

    pub(super) fn all_named(&self, name: &str) -> impl Iterator<Item = &Object> {
        self.objects
            .objects()
            .filter(move |object| is_named(object, name))
    }

    fn with_objects(&self, objects: Vec<Object>) -> Self {
        let mut copy = self.clone();
        for object in objects {
            copy.objects.insert(object);
        }
        copy
    }

    fn merge(&self, name: &str, patch: &Value) -> Self {
        assert!(self.has(name), "the fixture has no {name}");
        let mut copy = self.clone();
        for object in self.all_named(name) {
            let merge = |value: &mut Value| {
                json_patch::merge(value, patch);
                Ok(())
            };
            copy.objects
                .update(&object.id, merge)
                .expect("the object is there");
            // The patch may have renamed the object, or added what a source would drop.
            let patched = copy
                .objects
                .get(&object.id)
                .expect("the object is there")
                .value();
            copy.objects.remove(&object.id);
            copy.objects
                .insert(read::object(&patched, object.origin.clone()));
        }
        copy
    }
}

fn is_named(object: &Object, name: &str) -> bool {
    match name.split_once('/') {
        Some((kind, name)) => object.id.kind == kind && object.id.name == name,
        None => object.id.kind == name,
    }
}

//! A cluster under test, and ways to vary it.

use super::{edit, read};
use crate::{Coverage, Kind};
use serde_json::{Map, Value, json};
use std::path::Path;

/// Objects, settings and a time. It stands for files unless made [`live`](Self::live).
///
/// Methods return a changed copy, and panic on a mistake in the test. Objects are named as `Kind/name`.
#[derive(Clone, Debug, Default)]
pub struct Fixture {
    pub(super) objects: Vec<Value>,
    pub(super) is_live: bool,
    pub(super) coverage: Vec<(Kind, Coverage)>,
    pub(super) settings: Map<String, Value>,
    pub(super) time: Option<i64>,
    pub(super) rules: Option<Vec<String>>,
}

impl Fixture {
    /// From YAML documents: objects, lists of them, an install-config or a master-config.
    pub fn yaml(text: &str) -> Self {
        Self::default().with(text)
    }

    /// From a file, or from every YAML file under a folder. A file named `timestamp` gives the time.
    pub fn load(path: impl AsRef<Path>) -> Self {
        let mut fixture = Self::default();
        read::path(path.as_ref(), &mut fixture);
        fixture
    }

    /// As if listed from a cluster, which serves Kubernetes's own kinds and every API group that has an object here.
    pub fn live(&self) -> Self {
        self.changed(|fixture| fixture.is_live = true)
    }

    /// Adds objects.
    pub fn with(&self, yaml: &str) -> Self {
        self.changed(|fixture| {
            fixture
                .objects
                .extend(read::documents(yaml, "fixture.yaml"))
        })
    }

    /// Removes an object, or with a bare `Kind` all of that kind. Removing a `SourceFile` removes its objects too.
    pub fn without(&self, name: &str) -> Self {
        let file = name.strip_prefix("SourceFile/");
        let is_in_file =
            |object: &Value| file.is_some() && object["_origin"]["file"].as_str() == file;
        let rest = self.changed(|fixture| {
            fixture
                .objects
                .retain(|it| !is_named(it, name) && !is_in_file(it))
        });
        assert!(
            rest.objects.len() < self.objects.len(),
            "the fixture has no {name}"
        );
        rest
    }

    /// Applies a merge patch, written in YAML, in which null removes a key. With a bare `Kind` it goes to all of them.
    pub fn patch(&self, name: &str, yaml: &str) -> Self {
        self.merge(name, &read::value(yaml))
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

    pub fn setting(&self, key: &str, value: impl Into<Value>) -> Self {
        self.changed(|fixture| drop(fixture.settings.insert(key.into(), value.into())))
    }

    /// Sets the time, written like `2026-01-05T10:00:00Z`. Otherwise it is now.
    pub fn at(&self, time: &str) -> Self {
        self.changed(|fixture| fixture.time = Some(crate::time::parse(time).expect("a valid time")))
    }

    pub fn coverage(&self, kind: Kind, coverage: Coverage) -> Self {
        self.changed(|fixture| fixture.coverage.insert(0, (kind, coverage)))
    }

    /// Runs only this rule, as `--select` does.
    pub fn select(&self, rule: &str) -> Self {
        self.changed(|fixture| fixture.rules = Some(vec![rule.into()]))
    }

    /// The value at a path of an object, or null.
    pub fn get(&self, name: &str, path: &str) -> Value {
        let object = self.objects.iter().find(|object| is_named(object, name));
        edit::get(
            object.unwrap_or_else(|| panic!("the fixture has no {name}")),
            path,
        )
        .clone()
    }

    pub fn has(&self, name: &str) -> bool {
        self.objects.iter().any(|object| is_named(object, name))
    }

    fn merge(&self, name: &str, patch: &Value) -> Self {
        assert!(self.has(name), "the fixture has no {name}");
        self.changed(|fixture| {
            for object in fixture
                .objects
                .iter_mut()
                .filter(|object| is_named(object, name))
            {
                edit::bumping_generation(object, |object| edit::merge(object, patch));
            }
        })
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }
}

fn is_named(object: &Value, name: &str) -> bool {
    match name.split_once('/') {
        Some((kind, name)) => object["kind"] == kind && object["metadata"]["name"] == name,
        None => object["kind"] == name,
    }
}

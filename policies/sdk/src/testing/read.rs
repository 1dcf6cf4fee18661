//! Reads a fixture's YAML into whole objects.

use noderoles_engine::snapshot::{Object, ObjectRef, Origin, supplied};
use serde_json::Value;
use std::fs;
use std::path::Path;

/// What the files under a path hold.
#[derive(Default)]
pub struct Files {
    pub objects: Vec<Object>,
    pub time: Option<i64>,
}

impl Files {
    pub fn add(&mut self, path: &Path) {
        if let Ok(entries) = fs::read_dir(path) {
            let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            paths.sort();
            for path in paths {
                self.add(&path);
            }
            return;
        }
        let file = path.to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{file}: {error}"));
        if path.ends_with("timestamp") {
            self.time = crate::time::parse(&text);
            return;
        }
        let objects = objects(&text, &file);
        let ids: Vec<ObjectRef> = objects.iter().map(|object| (*object.id).clone()).collect();
        self.objects.extend(objects);
        self.objects.push(supplied::source_file(&file, &ids));
    }
}

pub fn value(yaml: &str) -> Value {
    let json = noderoles_yaml::to_json(yaml).unwrap_or_else(|error| panic!("{error}"));
    serde_json::from_str(&json).expect("the reader writes JSON")
}

pub fn objects(yaml: &str, file: &str) -> Vec<Object> {
    let origin = Origin::new(file.into(), 1);
    let mut reader = noderoles_yaml::Reader::new(yaml, 1);
    let mut objects = Vec::new();
    loop {
        let next = reader.next_document(None);
        let Some(document) = next.unwrap_or_else(|error| panic!("{}", error.in_file(file))) else {
            return objects;
        };
        let value: Value = serde_json::from_str(&document.json).expect("the reader writes JSON");
        if !value.is_null() {
            objects.extend(in_document(value, &origin));
        }
    }
}

fn in_document(mut document: Value, origin: &Origin) -> Vec<Object> {
    if let Some(items) = document["items"].as_array() {
        return items
            .iter()
            .flat_map(|item| in_document(item.clone(), origin))
            .collect();
    }
    if !document["baseDomain"].is_null() {
        return vec![supplied::install_config(
            &document,
            false,
            Some(origin.clone()),
        )];
    }
    if let Some(name) = document["kind"].as_str().and_then(supplied::default_name) {
        document["metadata"]["name"] = name.into();
    }
    if document["apiVersion"].is_null() {
        document["apiVersion"] = "v1".into();
    }
    let mut objects = vec![object(&document, Some(origin.clone()))];
    if let Some(recorded) = document["data"]["install-config"].as_str() {
        objects.push(supplied::install_config(
            &value(recorded),
            true,
            Some(origin.clone()),
        ));
    }
    objects
}

/// An install-config loses what the plugin would never keep of one, also after a patch.
pub fn object(value: &Value, origin: Option<Origin>) -> Object {
    if value["kind"] == supplied::INSTALL_CONFIG {
        return supplied::install_config(value, value["recorded"] == true, origin);
    }
    Object::from_value(value, origin).unwrap_or_else(|error| panic!("{error:#}: {value}"))
}

//! Reads fixtures as the plugin's readers would.

use super::Fixture;
use crate::time;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub fn value(yaml: &str) -> Value {
    serde_saphyr::from_str(yaml).unwrap_or_else(|error| panic!("{error}"))
}

pub fn path(path: &Path, fixture: &mut Fixture) {
    let name = path.to_string_lossy().replace('\\', "/");
    let text = || fs::read_to_string(path).unwrap_or_else(|error| panic!("{name}: {error}"));
    if let Ok(entries) = fs::read_dir(path) {
        entries
            .flatten()
            .for_each(|entry| self::path(&entry.path(), fixture));
    } else if path.ends_with("timestamp") {
        fixture.time = time::parse(&text());
    } else {
        let objects = documents(&text(), &name);
        let identity = |object: &Value| {
            let (namespace, name) = (
                &object["metadata"]["namespace"],
                &object["metadata"]["name"],
            );
            json!({ "apiVersion": object["apiVersion"], "kind": object["kind"], "namespace": namespace, "name": name })
        };
        let identities: Vec<_> = objects.iter().map(identity).collect();
        let file = json!({ "objects": identities, "_origin": { "file": name } });
        fixture.objects.extend(
            objects
                .into_iter()
                .chain([own_kind(file, "SourceFile", &name)]),
        );
    }
}

pub fn documents(yaml: &str, file: &str) -> Vec<Value> {
    let documents: Vec<Value> =
        serde_saphyr::from_multiple(yaml).unwrap_or_else(|error| panic!("{file}: {error}"));
    let mut objects: Vec<_> = documents.into_iter().flat_map(decode).collect();
    objects
        .iter_mut()
        .for_each(|object| object["_origin"] = json!({ "file": file }));
    objects
}

fn decode(mut document: Value) -> Vec<Value> {
    if let Some(items) = document["items"].as_array() {
        return items.iter().cloned().flat_map(decode).collect();
    }
    if let Some(recorded) = document["data"]["install-config"].as_str() {
        return vec![install_config(value(recorded), true), document];
    }
    if !document["baseDomain"].is_null() {
        return vec![install_config(document, false)];
    }
    if document["kind"] == "MasterConfig" {
        document["metadata"] = json!({ "name": "master-config" });
    }
    vec![document]
}

fn install_config(mut config: Value, recorded: bool) -> Value {
    let name = config["metadata"]["name"]
        .as_str()
        .unwrap_or("install-config")
        .to_owned();
    config["recorded"] = recorded.into();
    own_kind(config, "InstallConfig", &name)
}

fn own_kind(mut object: Value, kind: &str, name: &str) -> Value {
    object["apiVersion"] = "noderoles/v1".into();
    object["kind"] = kind.into();
    object["metadata"] = json!({ "name": name });
    object
}

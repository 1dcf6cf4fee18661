//! Kubernetes objects as JSON values.

use crate::checkout;
use serde_json::{Value, json};
use std::path::Path;

pub const ROLE: &str = "node-role.kubernetes.io/";

/// Every object in a YAML file or a folder of them, below `tests/fixtures`.
pub fn fixture(path: &str) -> Vec<Value> {
    read(&checkout().join("tests/fixtures").join(path))
}

pub fn demo() -> Vec<Value> {
    read(&checkout().join("policies/demo"))
}

pub fn read(path: &Path) -> Vec<Value> {
    let files = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "yaml")
    });
    files
        .flat_map(|file| parse(&std::fs::read_to_string(file).unwrap()))
        .collect()
}

pub fn parse(yaml: &str) -> Vec<Value> {
    let options = serde_saphyr::options! { strict_booleans: true };
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(yaml, options).unwrap();
    documents
        .into_iter()
        .flat_map(|one| {
            one["items"]
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![one])
        })
        .collect()
}

pub fn list(objects: &[Value]) -> Value {
    json!({"apiVersion": "v1", "items": objects, "kind": "List"})
}

pub fn yaml(value: &Value) -> String {
    serde_saphyr::to_string(value).unwrap()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
}

/// None for null.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

#[track_caller]
pub fn find<'a>(objects: &'a mut [Value], kind: &str, named: &str) -> &'a mut Value {
    objects
        .iter_mut()
        .find(|object| object["kind"] == kind && name(object) == named)
        .unwrap()
}

/// Findings as sorted `RULE OBJECT-NAME` lines, the rule without its policy.
pub fn brief<'a>(findings: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let line = |finding: &Value| {
        format!(
            "{} {}",
            text(&finding["rule"]).split_once('/').unwrap().1,
            text(&finding["object"]["name"])
        )
    };
    let mut lines: Vec<String> = findings.into_iter().map(line).collect();
    lines.sort();
    lines
}

/// The errors and warnings of a report, in brief.
#[track_caller]
pub fn faults(report: &Value) -> Vec<String> {
    brief(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["severity"] != "note"),
    )
}

/// A report's findings without what depends on where they were read.
#[track_caller]
pub fn substance(report: &Value) -> Vec<Value> {
    let keep = |one: &Value| {
        json!([
            one["fingerprint"],
            one["severity"],
            one["message"],
            one["fix"]["patches"]
        ])
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(keep)
        .collect()
}

/// Where `oc adm inspect` puts an object.
pub fn inspect_path(object: &Value) -> String {
    let group = text(&object["apiVersion"])
        .split_once('/')
        .map_or("core", |(group, _)| group);
    let scope = object["metadata"]["namespace"]
        .as_str()
        .map(|namespace| format!("namespaces/{namespace}"));
    let scope = scope.unwrap_or("cluster-scoped-resources".into());
    format!(
        "{scope}/{group}/{}s/{}.yaml",
        text(&object["kind"]).to_lowercase(),
        name(object)
    )
}

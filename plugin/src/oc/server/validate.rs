//! The server's checks on the fields that matter most here. It makes many more.

use super::{Api, Shape};
use crate::oc::taints;
use anyhow::{Result, bail, ensure};
use noderoles_engine::snapshot::{FieldPath, LabelSelector};
use noderoles_yaml::LABEL_MAPS;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt;

const OPAQUE: [&str; 3] = ["config", "kubeletConfig", "providerSpec"];

/// The refusal that `--force` gets around, by deleting the object and making it again.
#[derive(Debug)]
pub struct Immutable(FieldPath);

impl fmt::Display for Immutable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} cannot be changed", self.0)
    }
}

impl std::error::Error for Immutable {}

/// Only what the write changes is checked, as a source may hold what no server would.
pub fn validate(before: Option<&Value>, after: &Value, api: &Api) -> Result<()> {
    let earlier = before.unwrap_or(&Value::Null);
    validate_label_types(earlier, after)?;
    validate_metadata(&earlier["metadata"], &after["metadata"])?;
    let changed = |key: &str| Some(&after["spec"][key]).filter(|new| **new != earlier["spec"][key]);
    if let Some(taints) = changed("taints").filter(|_| api.is_built_in) {
        validate_taints(taints)?;
    }
    if let Some(replicas) = changed("replicas").filter(|_| api.is_built_in) {
        ensure!(
            replicas.is_null() || replicas.is_u64(),
            "spec.replicas must be a whole number, and not negative"
        );
    }
    for (key, _) in api
        .shape
        .of("spec")
        .fields
        .iter()
        .filter(|(_, field)| field.is_boolean)
    {
        ensure!(
            changed(key).is_none_or(|value| value.is_boolean() || value.is_null()),
            "spec.{key} must be true or false, without quotes"
        );
    }
    let Some(before) = before else {
        return Ok(());
    };
    for pointer in ["/kind", "/metadata/name", "/metadata/namespace"] {
        ensure!(
            before.pointer(pointer) == after.pointer(pointer),
            "its kind and name cannot be changed"
        );
    }
    Ok(())
}

/// Only what differs from `before` is checked. A null stands for a removal, or for the empty string.
pub fn validate_label_types(before: &Value, after: &Value) -> Result<()> {
    if before == after {
        return Ok(());
    }
    for (position, item) in after.as_array().into_iter().flatten().enumerate() {
        validate_label_types(&before[position], item)?;
    }
    for (name, field) in after.as_object().into_iter().flatten() {
        let entries = field
            .as_object()
            .filter(|_| LABEL_MAPS.contains(&name.as_str()));
        for (key, value) in entries.into_iter().flatten() {
            ensure!(
                !(value.is_boolean() || value.is_number()) || before[name][key] == *value,
                "the value of `{key}` under `{name}` must be a string. Put it in quotes"
            );
        }
        // A server stores what a provider or a host is to read without looking at it.
        if !OPAQUE.contains(&name.as_str()) {
            validate_label_types(&before[name], field)?;
        }
    }
    Ok(())
}

fn validate_metadata(before: &Value, after: &Value) -> Result<()> {
    for map in ["labels", "annotations"] {
        ensure!(
            after[map].is_object() || after[map].is_null(),
            "metadata.{map} must be a map"
        );
        for (key, value) in after[map].as_object().into_iter().flatten() {
            if before[map][key] != *value {
                ensure!(
                    value.is_string() || value.is_null(),
                    "the value of `{key}` must be a string"
                );
                let label_value = value.as_str().filter(|_| map == "labels");
                LabelSelector::validate_label(key, label_value.unwrap_or_default())?;
            }
        }
    }
    Ok(())
}

fn validate_taints(taints: &Value) -> Result<()> {
    ensure!(
        taints.is_array() || taints.is_null(),
        "spec.taints must be a list"
    );
    let mut seen = BTreeSet::new();
    for taint in taints.as_array().into_iter().flatten() {
        let text = |key: &str| taint[key].as_str().unwrap_or_default();
        let key = text("key");
        ensure!(
            taint["value"].is_string() || taint["value"].is_null(),
            "the value of the taint `{key}` must be a string"
        );
        LabelSelector::validate_label(key, text("value"))?;
        ensure!(
            taints::EFFECTS.contains(&text("effect")),
            "the taint `{key}` needs one of the effects {}",
            taints::EFFECTS.join(", ")
        );
        ensure!(
            seen.insert((key, text("effect"))),
            "the taint `{key}` comes twice with one effect"
        );
    }
    Ok(())
}

/// Takes both with their defaults, as a field that is left out may have stayed the same.
pub(super) fn require_unchanged(
    before: &Value,
    after: &Value,
    shape: &Shape,
    path: &FieldPath,
) -> Result<()> {
    if shape.is_immutable && !before.is_null() && before != after {
        bail!(Immutable(path.clone()));
    }
    for (key, field) in &shape.fields {
        if !before[key].is_null() {
            require_unchanged(&before[key], &after[key], field, &path.child(key))?;
        }
    }
    Ok(())
}

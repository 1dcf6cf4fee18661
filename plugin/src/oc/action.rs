//! One thing that `oc` does to an object, and what the API server would refuse of it.

use crate::source::yaml_value;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use noderoles_engine::snapshot::{Edit, FieldPath, LabelSelector};
use serde_json::{Value, json};

const TAINT_EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PatchType {
    /// Taken as a merge patch, which it equals for every field that the default grants cover
    Strategic,
    Merge,
    Json,
}

pub enum Action {
    /// No value removes the field.
    Assign {
        field: FieldPath,
        value: Option<Value>,
        overwrite: bool,
    },
    AddTaint {
        taint: Value,
        overwrite: bool,
    },
    RemoveTaint {
        key: String,
        effect: Option<String>,
    },
    Merge(Value),
    JsonPatch(json_patch::Patch),
}

pub(super) fn taints_field() -> FieldPath {
    FieldPath::of(["spec", "taints"])
}

impl Action {
    /// From `key=value:Effect`, `key:Effect-` or `key-`.
    pub(super) fn taint(word: &str, overwrite: bool) -> Result<Self> {
        let is_removal = word.ends_with('-');
        let spec = word.strip_suffix('-').unwrap_or(word);
        let (pair, effect) = match spec.split_once(':') {
            Some((pair, effect)) => (pair, Some(effect)),
            None => (spec, None),
        };
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        LabelSelector::validate_label(key, value)?;
        let is_valid = match effect {
            Some(effect) => TAINT_EFFECTS.contains(&effect),
            None => is_removal,
        };
        ensure!(
            is_valid,
            "`{word}` needs one of the effects {}",
            TAINT_EFFECTS.join(", ")
        );
        if is_removal {
            return Ok(Self::RemoveTaint {
                key: key.into(),
                effect: effect.map(Into::into),
            });
        }
        let mut taint = json!({"key": key, "effect": effect});
        if !value.is_empty() {
            taint["value"] = value.into();
        }
        Ok(Self::AddTaint { taint, overwrite })
    }

    pub(super) fn patch(patch_type: PatchType, text: &str) -> Result<Self> {
        let patch =
            yaml_value(text).map_err(|error| anyhow!("the patch is not JSON or YAML: {error}"))?;
        if patch_type == PatchType::Json {
            let operations =
                serde_json::from_value(patch).context("the patch is not a JSON Patch")?;
            return Ok(Self::JsonPatch(operations));
        }
        ensure!(
            patch.is_object(),
            "a merge patch is an object; for a list of operations add --type=json"
        );
        if patch_type == PatchType::Strategic && patch.to_string().contains("\"$") {
            bail!("strategic merge directives cannot be followed; use --type=merge");
        }
        Ok(Self::Merge(patch))
    }

    pub(super) fn is_about_taints(&self) -> bool {
        matches!(self, Self::AddTaint { .. } | Self::RemoveTaint { .. })
    }

    fn perform(&self, object: &mut Value) -> Result<()> {
        match self {
            Self::Assign {
                field,
                value,
                overwrite,
            } => {
                if let (Some(old), Some(new)) = (field.find(object), value) {
                    ensure!(
                        *overwrite || old == new,
                        "{field} already has a value, and `oc` would refuse without --overwrite"
                    );
                }
                Edit::assign(field.clone(), value.clone()).apply(object)
            }
            Self::AddTaint { taint, overwrite } => add_taint(object, taint, *overwrite),
            Self::RemoveTaint { key, effect } => remove_taint(object, key, effect.as_deref()),
            Self::Merge(patch) => {
                json_patch::merge(object, patch);
                Ok(())
            }
            Self::JsonPatch(patch) => Ok(json_patch::patch(object, patch)?),
        }
    }
}

/// As one write to the API server.
pub(super) fn perform_all(actions: &[Action], object: &mut Value) -> Result<()> {
    let original_identity = identity(object);
    let status = object.get("status").cloned();
    for action in actions {
        action.perform(object)?;
    }
    ensure!(
        identity(object) == original_identity,
        "its kind and name cannot be changed"
    );
    if let Some(labels) = object["metadata"]["labels"].as_object() {
        for (key, value) in labels {
            ensure!(
                value.is_string(),
                "the value of the label `{key}` must be a string"
            );
        }
    }
    // The API server ignores status in a write to the object itself.
    Edit::assign(FieldPath::of(["status"]), status).apply(object)
}

fn identity(object: &Value) -> [Option<Value>; 3] {
    ["/kind", "/metadata/name", "/metadata/namespace"]
        .map(|pointer| object.pointer(pointer).cloned())
}

fn add_taint(node: &mut Value, taint: &Value, overwrite: bool) -> Result<()> {
    let mut taints = taints_of(node);
    let is_same = |old: &&mut Value| old["key"] == taint["key"] && old["effect"] == taint["effect"];
    match taints.iter_mut().find(is_same) {
        Some(old) if overwrite => *old = taint.clone(),
        Some(_) => bail!(
            "it already has that taint's key and effect, and `oc` would refuse without --overwrite"
        ),
        None => taints.insert(0, taint.clone()),
    }
    set_taints(node, taints)
}

fn remove_taint(node: &mut Value, key: &str, effect: Option<&str>) -> Result<()> {
    let mut taints = taints_of(node);
    let is_meant = |taint: &Value| {
        taint["key"] == key && effect.is_none_or(|effect| taint["effect"] == effect)
    };
    ensure!(taints.iter().any(is_meant), "it has no taint `{key}`");
    taints.retain(|taint| !is_meant(taint));
    set_taints(node, taints)
}

fn taints_of(node: &Value) -> Vec<Value> {
    let taints = taints_field().find(node).and_then(Value::as_array);
    taints.cloned().unwrap_or_default()
}

fn set_taints(node: &mut Value, taints: Vec<Value>) -> Result<()> {
    let value = if taints.is_empty() {
        None
    } else {
        Some(taints.into())
    };
    Edit::assign(taints_field(), value).apply(node)
}

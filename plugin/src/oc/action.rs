//! One thing that `oc` does to an object.

use super::run::require_version;
use super::server::json_patch::JsonPatch;
use super::server::{Api, strategic};
use super::taints::TaintChanges;
use crate::source::yaml_as_sent;
use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use noderoles_engine::snapshot::{Edit, FieldPath};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PatchType {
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
    Taint(TaintChanges),
    Merge(Value),
    /// A strategic merge that nobody asked for is taken as a plain one, where `oc` would refuse it.
    Strategic {
        patch: Value,
        is_asked_for: bool,
    },
    JsonPatch(JsonPatch),
    Scale {
        from: Option<u64>,
        to: u32,
    },
    RequireVersion(String),
}

pub fn replicas_field() -> FieldPath {
    FieldPath::of(["spec", "replicas"])
}

impl Action {
    pub(super) fn patch(patch_type: Option<PatchType>, text: &str) -> Result<Self> {
        let patch = yaml_as_sent(text)
            .map_err(|error| anyhow!("the patch is not JSON or YAML: {error}"))?;
        if patch_type == Some(PatchType::Json) {
            return Ok(Self::JsonPatch(JsonPatch::parse(patch)?));
        }
        ensure!(
            patch.is_object(),
            "a merge patch is an object; for a list of operations add --type=json"
        );
        Ok(match patch_type {
            Some(PatchType::Merge) => Self::Merge(patch),
            _ => Self::Strategic {
                patch,
                is_asked_for: patch_type.is_some(),
            },
        })
    }

    /// Where the forecast takes what `oc` would not.
    pub(super) fn leniency(&self, api: &Api) -> Option<&'static str> {
        let is_lenient = matches!(
            self,
            Self::Strategic {
                is_asked_for: false,
                ..
            }
        ) && !api.is_built_in;
        is_lenient
            .then_some("`oc` would refuse this patch of a custom resource. Add `--type merge`")
    }

    pub(super) fn perform(&self, object: &mut Value, api: &Api) -> Result<()> {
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
            Self::Taint(changes) => changes.apply(object),
            Self::Merge(patch) => {
                json_patch::merge(object, patch);
                Ok(())
            }
            Self::Strategic {
                patch,
                is_asked_for,
            } => {
                ensure!(
                    api.is_built_in || !(*is_asked_for || strategic::has_directives(patch)),
                    "a custom resource takes no strategic merge patch; use --type=merge"
                );
                strategic::merge(object, patch, api.patch_shape())
            }
            Self::JsonPatch(patch) => patch.apply(object),
            Self::Scale { from, to } => scale(object, *from, *to, api),
            Self::RequireVersion(version) => require_version(object, Some(version)),
        }
    }
}

fn scale(object: &mut Value, from: Option<u64>, to: u32, api: &Api) -> Result<()> {
    ensure!(api.may_scale(), "its kind cannot be scaled");
    let default = api.shape.of("spec").of("replicas").default.as_ref();
    let current = replicas_field().find(object).or(default);
    let current = current.and_then(Value::as_u64).unwrap_or(0);
    if let Some(expected) = from {
        ensure!(
            current == expected,
            "it has {current} replicas, and --current-replicas says {expected}"
        );
    }
    Edit::assign(replicas_field(), Some(to.into())).apply(object)
}

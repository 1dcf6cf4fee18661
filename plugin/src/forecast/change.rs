//! What `oc label`, `annotate`, `taint`, `patch`, `apply`, `delete` and their like would do to the objects.

use super::target::{TargetFlags, Targets};
use crate::snapshot::{Demand, Edit, FieldPath, LabelSelector, ObjectRef, Snapshot};
use crate::source::overlay::Overlay;
use crate::source::yaml_value;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use std::path::PathBuf;

const TAINT_EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PatchType {
    /// Taken as a merge patch, which it equals for every field that the default grants cover
    Strategic,
    Merge,
    Json,
}

pub enum Change {
    Apply(Overlay),
    Delete(Targets),
    Edit(Targets, Vec<Action>),
}

pub enum Action {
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

impl Change {
    pub fn apply_files(paths: &[PathBuf], demand: &mut Demand) -> Result<Self> {
        Overlay::read(paths, demand).map(Self::Apply)
    }

    pub fn delete(words: &[String], flags: &TargetFlags, demand: &mut Demand) -> Result<Self> {
        Targets::parse(&borrow(words), flags, demand).map(Self::Delete)
    }

    /// `map` is `labels` or `annotations`.
    pub fn metadata(
        map: &str,
        words: &[String],
        flags: &TargetFlags,
        overwrite: bool,
        demand: &mut Demand,
    ) -> Result<Self> {
        let (targets, pairs) = split(
            words,
            |word| word.contains('=') || word.ends_with('-'),
            "key=value or key-",
        )?;
        let targets = Targets::parse(&targets, flags, demand)?;
        let mut actions = Vec::new();
        for pair in &pairs {
            let (key, value) = pair.split_once('=').map_or_else(
                || (&pair[..pair.len() - 1], None),
                |(key, value)| (key, Some(value)),
            );
            LabelSelector::validate_label(
                key,
                value.filter(|_| map == "labels").unwrap_or_default(),
            )?;
            ensure!(
                value.is_none() || !pairs.contains(&format!("{key}-").as_str()),
                "`{key}` cannot be both set and removed"
            );
            let field = FieldPath::of(["metadata", map, key]);
            targets.also_read(&field, demand);
            actions.push(Action::Assign {
                field,
                value: value.map(Into::into),
                overwrite,
            });
        }
        Ok(Self::Edit(targets, actions))
    }

    pub fn taint(
        words: &[String],
        flags: &TargetFlags,
        overwrite: bool,
        demand: &mut Demand,
    ) -> Result<Self> {
        let (targets, taints) = split(
            words,
            |word| word.contains(['=', ':']) || word.ends_with('-'),
            "key=value:Effect or key-",
        )?;
        let targets = Targets::parse(&targets, flags, demand)?;
        targets.also_read(&FieldPath::of(["spec", "taints"]), demand);
        Ok(Self::Edit(
            targets,
            taints
                .into_iter()
                .map(|word| taint_action(word, overwrite))
                .collect::<Result<_>>()?,
        ))
    }

    pub fn patch(
        words: &[String],
        flags: &TargetFlags,
        kind: PatchType,
        text: &str,
        demand: &mut Demand,
    ) -> Result<Self> {
        let patch =
            yaml_value(text).map_err(|error| anyhow!("the patch is not JSON or YAML: {error}"))?;
        let action = match kind {
            PatchType::Json => Action::JsonPatch(
                serde_json::from_value(patch).context("the patch is not a JSON Patch")?,
            ),
            _ if !patch.is_object() => {
                bail!("a merge patch is an object; for a list of operations add --type=json")
            }
            PatchType::Strategic if patch.to_string().contains("\"$") => {
                bail!("strategic merge directives cannot be followed; use --type=merge")
            }
            _ => Action::Merge(patch),
        };
        ensure!(
            flags.selector.is_none() && !flags.all,
            "`oc patch` takes names, not a selector"
        );
        Ok(Self::Edit(
            Targets::parse(&borrow(words), flags, demand)?,
            vec![action],
        ))
    }

    /// Gives one field of `spec` a value, or removes it.
    pub fn spec_field(
        words: &[String],
        flags: &TargetFlags,
        key: &str,
        value: Option<Value>,
        demand: &mut Demand,
    ) -> Result<Self> {
        let action = Action::Assign {
            field: FieldPath::of(["spec", key]),
            value,
            overwrite: true,
        };
        Ok(Self::Edit(
            Targets::parse(&borrow(words), flags, demand)?,
            vec![action],
        ))
    }

    /// Its objects whose kinds no policy reads.
    pub fn unread(&self) -> &[ObjectRef] {
        match self {
            Self::Apply(overlay) => &overlay.unread,
            Self::Delete(targets) | Self::Edit(targets, _) => targets.unread(),
        }
    }

    /// Fails where `oc` would.
    pub fn lay_over(
        &self,
        before: &Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<Snapshot> {
        let mut after = before.clone();
        match self {
            Self::Apply(overlay) => overlay.apply(&mut after, demand, namespace)?,
            Self::Delete(targets) => {
                for id in targets.resolve(before, demand, namespace)? {
                    after.remove(&id);
                }
            }
            Self::Edit(targets, actions) => {
                for id in targets.resolve(before, demand, namespace)? {
                    let is_taint = |action: &Action| {
                        matches!(action, Action::AddTaint { .. } | Action::RemoveTaint { .. })
                    };
                    ensure!(
                        id.is_node() || !actions.iter().any(is_taint),
                        "only nodes have taints"
                    );
                    after.update(&id, |object| perform(actions, object))?;
                }
            }
        }
        Ok(after)
    }
}

fn perform(actions: &[Action], object: &mut Value) -> Result<()> {
    let identity = |object: &Value| {
        ["/kind", "/metadata/name", "/metadata/namespace"]
            .map(|pointer| object.pointer(pointer).cloned())
    };
    let (original, status) = (identity(object), object.get("status").cloned());
    actions
        .iter()
        .try_for_each(|action| action.perform(object))?;
    ensure!(
        identity(object) == original,
        "its kind and name cannot be changed"
    );
    for (key, value) in object["metadata"]["labels"]
        .as_object()
        .into_iter()
        .flatten()
    {
        ensure!(
            value.is_string(),
            "the value of the label `{key}` must be a string"
        );
    }
    // The API server ignores status in a write to the object itself.
    Edit::assign(FieldPath::of(["status"]), status).apply(object)
}

impl Action {
    fn perform(&self, object: &mut Value) -> Result<()> {
        let taints_field = FieldPath::of(["spec", "taints"]);
        let mut taints = taints_field
            .find(object)
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default();
        match self {
            Self::Assign {
                field,
                value,
                overwrite,
            } => {
                if let (Some(old), Some(new), false) = (field.find(object), value, overwrite) {
                    ensure!(
                        old == new,
                        "{field} already has a value, and `oc` would refuse without --overwrite"
                    );
                }
                return Edit::assign(field.clone(), value.clone()).apply(object);
            }
            Self::Merge(patch) => {
                json_patch::merge(object, patch);
                return Ok(());
            }
            Self::JsonPatch(patch) => return Ok(json_patch::patch(object, patch)?),
            Self::AddTaint { taint, overwrite } => {
                match taints
                    .iter_mut()
                    .find(|old| old["key"] == taint["key"] && old["effect"] == taint["effect"])
                {
                    Some(_) if !overwrite => {
                        bail!(
                            "it already has that taint's key and effect, and `oc` would refuse without --overwrite"
                        )
                    }
                    Some(old) => *old = taint.clone(),
                    None => taints.insert(0, taint.clone()),
                }
            }
            Self::RemoveTaint { key, effect } => {
                let count = taints.len();
                taints.retain(|taint| {
                    taint["key"] != *key
                        || effect
                            .as_ref()
                            .is_some_and(|effect| taint["effect"] != *effect)
                });
                ensure!(taints.len() < count, "it has no taint `{key}`");
            }
        }
        Edit::assign(taints_field, (!taints.is_empty()).then(|| taints.into())).apply(object)
    }
}

fn taint_action(word: &str, overwrite: bool) -> Result<Action> {
    let spec = word.strip_suffix('-').unwrap_or(word);
    let (pair, effect) = spec
        .split_once(':')
        .map_or((spec, None), |(pair, effect)| (pair, Some(effect)));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    LabelSelector::validate_label(key, value)?;
    let is_removal = word.ends_with('-');
    ensure!(
        effect.map_or(is_removal, |effect| TAINT_EFFECTS.contains(&effect)),
        "`{word}` needs one of the effects {}",
        TAINT_EFFECTS.join(", ")
    );
    Ok(match (is_removal, value) {
        (true, _) => Action::RemoveTaint {
            key: key.into(),
            effect: effect.map(Into::into),
        },
        (false, "") => Action::AddTaint {
            taint: json!({"key": key, "effect": effect}),
            overwrite,
        },
        (false, _) => Action::AddTaint {
            taint: json!({"key": key, "value": value, "effect": effect}),
            overwrite,
        },
    })
}

/// The words that name objects, and the changes that follow them.
fn split<'a>(
    words: &'a [String],
    is_change: impl Fn(&str) -> bool,
    form: &str,
) -> Result<(Vec<&'a str>, Vec<&'a str>)> {
    let mut targets = borrow(words);
    let changes = targets.split_off(
        targets
            .iter()
            .position(|word| is_change(word))
            .with_context(|| format!("give at least one {form}"))?,
    );
    match changes.iter().find(|word| !is_change(word)) {
        Some(word) => bail!("expected {form}, not `{word}`"),
        None => Ok((targets, changes)),
    }
}

fn borrow(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

//! Lays manifests over a snapshot as `oc apply` would.

use super::{files, supplied};
use crate::snapshot::{Demand, Mask, Object, ObjectRef, Snapshot};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::PathBuf;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Default)]
pub struct Overlay {
    objects: Vec<Object>,
    /// Objects in the files whose kinds no policy reads.
    pub unread: Vec<ObjectRef>,
}

impl Overlay {
    /// Widens `demand` so that the objects to be changed are read whole.
    pub fn read(paths: &[PathBuf], demand: &mut Demand) -> Result<Self> {
        let (objects, unread) = files::read_change(paths, demand)?;
        let names = paths
            .iter()
            .map(|path| path.display().to_string())
            .collect::<Vec<_>>()
            .join(", ");
        ensure!(
            paths.is_empty() || !objects.is_empty(),
            "{names} holds no object that a policy reads, so nothing can be foreseen"
        );
        objects
            .iter()
            .for_each(|object| demand.keep_whole(&object.id));
        Ok(Self { objects, unread })
    }

    pub fn ids(&self) -> impl Iterator<Item = &ObjectRef> {
        self.objects.iter().map(|object| object.id.as_ref())
    }

    /// Whether the snapshot would show something that a cluster could hold, but does not.
    pub fn pretends(&self) -> bool {
        self.ids()
            .any(|id| !supplied::is_supplied(id.group(), &id.kind))
    }

    /// `namespace` is for manifests that name none.
    pub fn apply(
        &self,
        snapshot: &mut Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<()> {
        for object in &self.objects {
            let id = locate(&object.id, snapshot, demand, namespace);
            let mut manifest = object.value();
            if let Some(namespace) = &id.namespace {
                manifest["metadata"]["namespace"] = namespace.as_str().into();
            }
            if snapshot.get(&id).is_some() && !supplied::is_supplied(id.group(), &id.kind) {
                snapshot.update(&id, |current| {
                    merge(current, manifest);
                    *current = serde_json::from_str(&with_string_labels(current)?)?;
                    Ok(())
                })?;
            } else {
                snapshot.introduce(Object {
                    id: id.into(),
                    json: with_string_labels(&manifest)?.into(),
                    origin: object.origin.clone(),
                });
            }
        }
        Ok(())
    }
}

/// Gives a namespace to an object that lacks one: the user's, else that of the only object of its name.
pub fn locate(
    id: &ObjectRef,
    snapshot: &Snapshot,
    demand: &Demand,
    namespace: Option<&str>,
) -> ObjectRef {
    let Some(kind) = demand
        .kind_of(id)
        .filter(|kind| kind.resource.namespaced && id.namespace.is_none())
    else {
        return id.clone();
    };
    let namesakes: Vec<_> = snapshot
        .of_kind(&kind.resource)
        .filter(|object| object.id.name == id.name)
        .collect();
    match namesakes[..] {
        [only] if namespace.is_none() || only.id.namespace.is_none() => only.id.as_ref().clone(),
        _ => kind.resource.object(namespace, &id.name),
    }
}

fn merge(current: &mut Value, mut manifest: Value) {
    if let Some(metadata) = manifest["metadata"].as_object_mut() {
        metadata.retain(|key, _| {
            !["uid", "creationTimestamp", "resourceVersion", "generation"].contains(&key.as_str())
        });
    }
    let last_applied = match current["metadata"]["annotations"][LAST_APPLIED].as_str() {
        Some(json) => serde_json::from_str(json).unwrap_or_default(),
        // What was never in a cluster is itself a manifest.
        None if current["metadata"]["uid"].is_null() && current["status"].is_null() => {
            current.clone()
        }
        None => Value::Null,
    };
    mark_removed(&mut manifest, &last_applied);
    keep_defaulted_lists(&mut manifest, &last_applied, current);
    if let Some(fields) = manifest.as_object_mut() {
        fields.remove("status");
    }
    json_patch::merge(current, &manifest);
}

/// A field that was applied before and is no longer in the manifest is removed.
fn mark_removed(manifest: &mut Value, last_applied: &Value) {
    let (Some(fields), Some(earlier)) = (manifest.as_object_mut(), last_applied.as_object()) else {
        return;
    };
    for (key, value) in earlier {
        match fields.get_mut(key) {
            Some(field) => mark_removed(field, value),
            // These hold what others wrote as well, so only the applied keys go.
            None if matches!(key.as_str(), "labels" | "annotations") => {
                mark_removed(fields.entry(key).or_insert(serde_json::json!({})), value);
            }
            None if matches!(key.as_str(), "uid" | "creationTimestamp" | "generation") => {}
            None => {
                fields.insert(key.clone(), Value::Null);
            }
        }
    }
}

/// The server fills in defaults inside lists, and a list that is applied again as it was leaves those alone.
fn keep_defaulted_lists(manifest: &mut Value, last_applied: &Value, current: &Value) {
    match manifest {
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| {
            keep_defaulted_lists(field, &last_applied[key], &current[key])
        }),
        Value::Array(_) if manifest == last_applied && is_within(manifest, current) => {
            *manifest = current.clone()
        }
        _ => {}
    }
}

fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .all(|(key, field)| is_within(field, &whole[key])),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(theirs)
                    .all(|(ours, theirs)| is_within(ours, theirs))
        }
        _ => part == whole,
    }
}

fn with_string_labels(object: &Value) -> Result<String> {
    let mut json = String::new();
    Mask::whole()
        .with_string_labels()
        .cut(&object.to_string(), &mut json)
        .context("it is nested too deeply")?;
    Ok(json)
}

//! The objects in the files of `apply -f`, `delete -f` and `--with`.

use super::merge;
use crate::source::files;
use anyhow::{Result, ensure};
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{Demand, Object, ObjectRef, Snapshot, supplied};
use std::path::PathBuf;

#[derive(Default)]
pub struct Manifests {
    objects: Vec<Object>,
    /// The objects whose kinds no policy reads.
    pub unread: Vec<Unexamined>,
}

impl Manifests {
    pub fn read(paths: &[PathBuf], demand: &Demand) -> Result<Self> {
        let (objects, unread) = files::read_manifests(paths, demand)?;
        let names: Vec<_> = paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        ensure!(
            !objects.is_empty(),
            "{} holds no object that a policy reads, so nothing can be foreseen",
            names.join(", ")
        );
        Ok(Self { objects, unread })
    }

    /// Widens `demand` so that the objects which these would change are read whole.
    pub fn keep_whole(&self, demand: &mut Demand) {
        for id in self.ids() {
            demand.keep_whole(id);
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &ObjectRef> {
        self.objects.iter().map(|object| object.id.as_ref())
    }

    /// Whether any of them could be applied to a cluster. The others, such as a master-config.yaml,
    /// only say more about it.
    pub fn has_api_objects(&self) -> bool {
        self.ids().any(is_api_object)
    }

    /// As `oc apply` would leave the snapshot. `namespace` is for manifests that name none.
    pub fn lay_over(
        &self,
        before: &Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<Snapshot> {
        let mut after = before.clone();
        for object in &self.objects {
            let id = locate(&object.id, &after, demand, namespace);
            let mut manifest = object.value();
            if let Some(namespace) = &id.namespace {
                manifest["metadata"]["namespace"] = namespace.as_str().into();
            }
            if after.get(&id).is_none() || !is_api_object(&id) {
                after.introduce(Object::from_value(&manifest, object.origin.clone())?);
                continue;
            }
            after.update(&id, |current| {
                merge::apply(current, manifest);
                // Turns the labels that a manifest wrote as numbers into strings.
                *current = Object::from_value(current, None)?.value();
                Ok(())
            })?;
        }
        Ok(after)
    }
}

fn is_api_object(id: &ObjectRef) -> bool {
    !supplied::is_supplied(id.group(), &id.kind)
}

/// Gives a namespace to an object that lacks one: the user's, else that of the only object of its
/// name.
pub(super) fn locate(
    id: &ObjectRef,
    snapshot: &Snapshot,
    demand: &Demand,
    namespace: Option<&str>,
) -> ObjectRef {
    let resource = match demand.kind_of(id) {
        Some(kind) if kind.resource.namespaced && id.namespace.is_none() => &kind.resource,
        _ => return id.clone(),
    };
    let namesakes: Vec<_> = snapshot
        .of_kind(resource)
        .filter(|object| object.id.name == id.name)
        .collect();
    match namesakes[..] {
        [only] if namespace.is_none() || only.id.namespace.is_none() => only.id.as_ref().clone(),
        _ => resource.object(namespace, &id.name),
    }
}

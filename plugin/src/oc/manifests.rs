//! The objects in the files of `apply -f`, `delete -f` and `--with`.

use super::merge;
use crate::source::entry::{Claim, Delivery, Entry, Form};
use crate::source::files::{ChangeFiles, Inputs};
use crate::terminal;
use anyhow::{Result, bail};
use noderoles_engine::problem::Problem;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{Coverage, Demand, Object, ObjectRef, Snapshot, supplied};

#[derive(Default)]
pub struct Manifests {
    entries: Vec<Entry>,
    /// The objects whose kinds no policy reads, and packaging that was not opened.
    pub unread: Vec<Unexamined>,
    /// Why a run with them is incomplete.
    pub problems: Vec<Problem>,
}

impl Manifests {
    pub fn read(inputs: &Inputs, demand: &Demand) -> Result<Self> {
        let ChangeFiles {
            mut entries,
            unread,
            problems,
        } = ChangeFiles::read(inputs, demand)?;
        if entries.is_empty() {
            let names = inputs.names().join(", ");
            let detail = unread.first().map(|first| format!(" ({first})"));
            let detail = detail.unwrap_or_default();
            bail!(
                "{names} holds no object that a policy reads, so nothing can be foreseen{detail}"
            );
        }
        for entry in entries.extract_if(.., |entry| entry.delivery == Delivery::Never) {
            let id = entry.object.id;
            terminal::warn(format_args!(
                "{id} is left out of the change: its Policy only informs, and enforces nothing"
            ));
        }
        Ok(Self {
            entries,
            unread,
            problems,
        })
    }

    /// For a command that acts on the objects which the files name, and so on a wrapper itself.
    pub fn leave_wrapped_unread(&mut self) {
        let is_wrapped = |entry: &mut Entry| entry.delivery != Delivery::Direct;
        for entry in self.entries.extract_if(.., is_wrapped) {
            let id = entry.object.id.as_ref().clone();
            let reason = "the command acts on its wrapper, which no policy reads".into();
            self.unread.push(Unexamined::object(id, reason));
        }
    }

    /// Widens `demand` so that the objects which these would change are read whole.
    pub fn keep_whole(&self, demand: &mut Demand) {
        for id in self.ids() {
            demand.keep_whole(id);
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &ObjectRef> {
        self.entries.iter().map(|entry| entry.object.id.as_ref())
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
        for entry in &self.entries {
            let id = locate(&entry.object.id, &after, demand, namespace);
            let mut manifest = entry.value();
            if let Some(namespace) = &id.namespace {
                manifest["metadata"]["namespace"] = namespace.as_str().into();
            }
            match after.get(&id).filter(|_| is_api_object(&id)) {
                Some(current) if entry.form() == Form::Deletion => {
                    if entry.is_within(&current.value()) {
                        after.remove(&id);
                    }
                }
                Some(_) => {
                    after.update(&id, |current| {
                        match entry.claim {
                            Claim::Unstated => merge::apply(current, manifest),
                            Claim::Whole => merge::replace(current, manifest),
                            _ => entry.lay_over(current),
                        }
                        // Turns the labels that a manifest wrote as numbers into strings.
                        *current = Object::from_value(current, None)?.value();
                        Ok(())
                    })?;
                }
                None if entry.form() == Form::Deletion => {}
                None => {
                    let mut object = Object::from_value(&manifest, entry.object.origin.clone())?;
                    let stays_a_part =
                        entry.form() == Form::Part && !shows_kind(before, demand, &id);
                    object.set_part(stays_a_part);
                    after.introduce(object);
                }
            }
        }
        Ok(after)
    }
}

/// Whether the source shows which objects of this kind exist. If so, a part of one that it lacks
/// makes a new object, and is all of it.
fn shows_kind(source: &Snapshot, demand: &Demand, id: &ObjectRef) -> bool {
    // Nobody writes a whole Node by hand.
    let is_from_a_dump =
        |object: &Object| object.uid().is_some() || (id.is_node() && !object.is_part());
    let mut queries = demand.queries().filter(|query| query.admits(id));
    queries.any(|query| {
        source.coverage(query) == Coverage::Whole || source.answer(query).any(is_from_a_dump)
    })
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

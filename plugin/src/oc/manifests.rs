//! The objects in the files of `apply -f`, `delete -f` and `--with`.

use super::server::Api;
use super::{Namespaces, NoMatch, Unforeseeable, client_side};
use crate::source::entry::{Claim, Delivery, Entry, Form};
use crate::source::files::{ChangeFiles, Digests, Inputs};
use crate::terminal;
use anyhow::{Result, bail};
use noderoles_engine::problem::Problem;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{
    Coverage, Demand, LabelSelector, Object, ObjectRef, Snapshot, supplied,
};
use serde_json::Value;

#[derive(Default)]
pub struct Manifests {
    pub(super) entries: Vec<Entry>,
    /// The objects whose kinds no policy reads, and packaging that was not opened.
    pub unread: Vec<Unexamined>,
    /// Of those objects, if the demand is to compare them.
    pub(super) digests: Digests,
    /// Why a run with them is incomplete.
    pub problems: Vec<Problem>,
}

impl Manifests {
    /// Fails unless a policy reads at least one of them.
    pub fn read(inputs: &Inputs, demand: &Demand) -> Result<Self> {
        let mut manifests = Self::read_all(inputs, demand)?;
        if manifests.entries.is_empty() {
            let names = inputs.names().join(", ");
            let detail = manifests.unread.first().map(|first| format!(" ({first})"));
            let detail = detail.unwrap_or_default();
            bail!(Unforeseeable(format!(
                "{names} holds no object that a policy reads, so nothing can be foreseen{detail}"
            )));
        }
        manifests.leave_out_unenforced();
        Ok(manifests)
    }

    pub(super) fn read_all(inputs: &Inputs, demand: &Demand) -> Result<Self> {
        let ChangeFiles {
            entries,
            unread,
            digests,
            problems,
        } = ChangeFiles::read(inputs, demand)?;
        Ok(Self {
            entries,
            unread,
            digests,
            problems,
        })
    }

    pub(super) fn leave_out_unenforced(&mut self) {
        let is_unenforced = |entry: &mut Entry| entry.delivery == Delivery::Never;
        for entry in self.entries.extract_if(.., is_unenforced) {
            let id = entry.object.id;
            terminal::warn(format_args!(
                "{id} is left out of the change: its Policy only informs, and enforces nothing"
            ));
        }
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

    /// For `-l`. It goes by the labels of a wrapper, which are not kept.
    pub fn select(&mut self, selector: Option<&LabelSelector>) -> Result<()> {
        let Some(selector) = selector else {
            return Ok(());
        };
        self.leave_wrapped_unread();
        self.entries
            .retain(|entry| selector.matches(&entry.object.labels()));
        if self.entries.is_empty() && self.unread.is_empty() {
            bail!(NoMatch("objects in the files".into()));
        }
        Ok(())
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

    /// For `--with`. It merges as `oc apply` does, but refuses nothing and fills nothing in.
    pub fn lay_over(
        &self,
        before: &Snapshot,
        demand: &Demand,
        namespaces: Namespaces,
    ) -> Result<Snapshot> {
        let mut after = before.clone();
        for entry in &self.entries {
            let id = namespaces.locate(&entry.object.id, &after, demand);
            let manifest = value_at(entry, &id);
            if entry.form() == Form::Deletion {
                delete_if_within(entry, &id, &mut after);
            } else if after.get(&id).is_some() && is_api_object(&id) {
                after.update(&id, |current| {
                    merge(entry, current, manifest, &Api::of(&id))?;
                    // Turns the labels that a manifest wrote as numbers into strings.
                    *current = Object::from_value(current, None)?.value();
                    Ok(())
                })?;
            } else {
                after.introduce(new_object(entry, &manifest, before, demand)?);
            }
        }
        Ok(after)
    }
}

/// What an entry states, in the namespace that it was given.
pub(super) fn value_at(entry: &Entry, id: &ObjectRef) -> Value {
    let mut manifest = entry.value();
    if let Some(namespace) = &id.namespace {
        manifest["metadata"]["namespace"] = namespace.as_str().into();
    }
    manifest
}

/// As whatever enforces the entry would.
pub(super) fn merge(entry: &Entry, current: &mut Value, manifest: Value, api: &Api) -> Result<()> {
    let manifest = client_side::as_written(manifest);
    match entry.claim {
        Claim::Unstated => {
            let manifest = client_side::sparing_others(manifest, current);
            client_side::apply(current, &manifest, api)?;
        }
        Claim::Whole => client_side::replace_stated(current, &manifest),
        _ => entry.lay_over(current),
    }
    Ok(())
}

pub(super) fn delete_if_within(entry: &Entry, id: &ObjectRef, cluster: &mut Snapshot) {
    let current = cluster.get(id);
    if current.is_some_and(|current| entry.is_within(&current.value())) {
        cluster.remove(id);
    }
}

pub(super) fn new_object(
    entry: &Entry,
    value: &Value,
    source: &Snapshot,
    demand: &Demand,
) -> Result<Object> {
    let mut object = Object::from_value(value, entry.object.origin.clone())?;
    object.set_part(entry.form() == Form::Part && !shows_kind(source, demand, &object.id));
    Ok(object)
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

pub fn is_api_object(id: &ObjectRef) -> bool {
    !supplied::is_supplied(id.group(), &id.kind)
}

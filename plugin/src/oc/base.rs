//! `apply --base`: what a pull request takes out of the files is taken out of the cluster.

use super::Run;
use super::client_side::{self, as_written};
use super::manifests::{self, Manifests};
use crate::source::entry::{Claim, Delivery, Entry, Form};
use crate::source::files::{Inputs, Versions, unread_changes};
use anyhow::{Result, ensure};
use noderoles_engine::snapshot::{Demand, ObjectRef};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MANAGER: &str = "gitops";

pub struct Base(Vec<Entry>);

impl Base {
    /// Also returns the head. Of what no policy reads, that then holds only what differs from the base.
    pub fn read(base: &str, head: Inputs, demand: &mut Demand) -> Result<(Self, Manifests)> {
        let names = head.names().join(", ");
        let versions = Versions::of(base, head)?;
        let mut to_compare = demand.clone();
        to_compare.is_compared = true;
        let mut base = Manifests::read_all(&versions.base, &to_compare)?;
        let mut head = Manifests::read_all(&versions.head, &to_compare)?;
        let is_empty = |files: &Manifests| files.entries.is_empty() && files.unread.is_empty();
        ensure!(
            !is_empty(&base) || !is_empty(&head),
            "{names} holds no object, and neither does the base"
        );
        base.entries
            .retain(|entry| entry.delivery != Delivery::Never);
        head.leave_out_unenforced();

        for files in [&mut base, &mut head] {
            set_aside_unread(files, demand);
            let has_digest = |id: &ObjectRef| files.digests.contains_key(id);
            files
                .unread
                .retain(|entry| !entry.object.as_ref().is_some_and(has_digest));
            files.keep_whole(demand);
        }
        head.unread.extend(base.unread);
        head.unread
            .extend(unread_changes(&base.digests, &head.digests));
        head.unread.extend(versions.doubt);
        // What the base hides may be what the head deletes.
        head.problems.extend(base.problems);
        Ok((Self(base.entries), head))
    }

    pub fn prune(&self, head: &Manifests, run: &mut Run) {
        let earlier = statements(&self.0, run);
        let later = statements(&head.entries, run);
        for (id, (entry, was)) in &earlier {
            let ending = match later.get(id) {
                None if !is_only_fields(entry) => delete(id, was, run),
                _ if run.cluster.get(id).is_none() => continue,
                None => remove_fields(id, was, identity(was), run),
                Some((_, stated)) => remove_fields(id, was, stated.clone(), run),
            };
            run.note(id, ending);
        }
    }
}

/// Such as most ConfigMaps: their kind is read, but they are not.
fn set_aside_unread(files: &mut Manifests, demand: &Demand) {
    let is_unread =
        |entry: &mut Entry| !demand.queries().any(|query| query.admits(&entry.object.id));
    for entry in files.entries.extract_if(.., is_unread) {
        let digest = crate::digest::sha256(entry.object.value().to_string().as_bytes());
        files
            .digests
            .insert(entry.object.id.as_ref().clone(), digest);
    }
}

/// All that the files say of each object, with the first entry that does.
fn statements<'a>(entries: &'a [Entry], run: &mut Run) -> BTreeMap<ObjectRef, (&'a Entry, Value)> {
    let mut statements = BTreeMap::new();
    for entry in entries
        .iter()
        .filter(|entry| entry.form() != Form::Deletion)
    {
        let id = run.place(&entry.object.id);
        if manifests::is_api_object(&id) {
            let value = as_written(manifests::value_at(entry, &id));
            statements
                .entry(id)
                .and_modify(|(_, stated)| entry.lay_over(stated))
                .or_insert((entry, value));
        }
    }
    statements
}

/// Whether it only adds to an object that someone else makes.
fn is_only_fields(entry: &Entry) -> bool {
    entry.claim == Claim::Patch || (entry.is_stub && entry.delivery == Delivery::Wrapped)
}

fn identity(manifest: &Value) -> Value {
    let metadata = &manifest["metadata"];
    json!({
        "apiVersion": manifest["apiVersion"],
        "kind": manifest["kind"],
        "metadata": {"name": metadata["name"], "namespace": metadata["namespace"]},
    })
}

fn remove_fields(id: &ObjectRef, was: &Value, stated: Value, run: &mut Run) -> Result<()> {
    run.update(id, Some(MANAGER), |current, api| {
        let stated = client_side::sparing_others(stated, current);
        client_side::remove_dropped(current, was, &stated, api.patch_shape());
        Ok(())
    })
}

fn delete(id: &ObjectRef, was: &Value, run: &mut Run) -> Result<()> {
    if let Some(annotation) = annotation_against_pruning(was) {
        run.remark(format!(
            "{id} is gone from the files, but its annotation {annotation} keeps it"
        ));
        return Ok(());
    }
    if !run.cluster.remove(id) && !run.was_looked_for(id) {
        run.leave_unexamined(
            id,
            "it is to be deleted, and the source holds none of its kind",
        );
    }
    Ok(())
}

/// Those of Argo CD and of Flux.
pub fn annotation_against_pruning(manifest: &Value) -> Option<&'static str> {
    let marks = [
        ("argocd.argoproj.io/sync-options", "Prune=false"),
        ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ];
    let has = |(key, mark): &(&str, &str)| {
        let value = manifest["metadata"]["annotations"][key].as_str();
        value.is_some_and(|value| value.split(',').any(|option| option.trim() == *mark))
    };
    marks.into_iter().find(has).map(|(key, _)| key)
}

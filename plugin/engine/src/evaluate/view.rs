//! Gives a policy its own objects and fields of a snapshot, and no others.

use super::digest;
use crate::model::{Collection, Delta, Input, Need, Splice, short_rule_id};
use crate::policy::Policy;
use crate::snapshot::{Demand, FieldPath, Object, ObjectRef, Snapshot};
use anyhow::{Context, Result};
use serde_json::Value;
use std::cell::OnceCell;
use std::fmt::Write;
use std::sync::Arc;

/// What `_origin` usually adds to an object.
const ORIGIN_BYTES: usize = 100;

/// All that a policy is given of the snapshot that its instances are loaded with.
pub(super) fn input(
    policy: &Policy,
    rules: &[String],
    demand: &Demand,
    loaded: &Snapshot,
) -> Result<Input> {
    let collection = |need| NeedView::new(need, demand).collection(loaded);
    Ok(Input {
        collections: policy
            .manifest
            .needs
            .iter()
            .map(collection)
            .collect::<Result<_>>()?,
        settings: serde_json::to_string(&policy.settings)?,
        time: loaded.time.as_second(),
        rules: rules
            .iter()
            .map(|rule| short_rule_id(rule).to_owned())
            .collect(),
    })
}

/// An array with each of these objects, as each need of its kind would show it.
pub(super) fn subjects(
    policy: &Policy,
    demand: &Demand,
    snapshot: &Snapshot,
    ids: &[ObjectRef],
) -> Result<String> {
    let mut copies = Vec::new();
    for object in ids.iter().filter_map(|id| snapshot.get(id)) {
        let needs = policy.manifest.needs.iter();
        for need in needs.filter(|need| need.query.admits(&object.id)) {
            copies.push(NeedView::new(need, demand).text_of(object)?);
        }
    }
    Ok(format!("[{}]", copies.join(",")))
}

/// What one need shows of objects.
pub(super) struct NeedView<'a> {
    need: &'a Need,
    digested: Vec<&'a FieldPath>,
    /// Objects come file by file, so a file's name is quoted once for all of them.
    quoted_file: Option<(Arc<str>, String)>,
}

impl<'a> NeedView<'a> {
    pub fn new(need: &'a Need, demand: &Demand) -> Self {
        // A field that was read only in part would give a digest that means nothing.
        let kind = demand.kind_of(&need.query.resource.object(None, ""));
        let was_read = |field: &&FieldPath| kind.is_some_and(|kind| kind.reads(field));
        let digested = need.digests.iter().map(|digest| &digest.field);
        Self {
            need,
            digested: digested.filter(was_read).collect(),
            quoted_file: None,
        }
    }

    fn collection(mut self, snapshot: &Snapshot) -> Result<Collection> {
        let objects: Vec<_> = given(self.need, snapshot).collect();
        // Growing would copy megabytes, and room that stays unused is never touched.
        let most_bytes = objects
            .iter()
            .map(|object| object.json.len() + ORIGIN_BYTES);
        let mut json = String::with_capacity(most_bytes.sum());
        json.push('[');
        let mut spans = Vec::with_capacity(objects.len());
        for object in objects {
            if !spans.is_empty() {
                json.push(',');
            }
            let start = json.len();
            self.write(object, &mut json)?;
            spans.push(start..json.len());
        }
        json.push(']');
        Ok(Collection {
            coverage: snapshot.coverage(&self.need.query),
            json,
            spans,
        })
    }

    /// How the need's collection in `now` differs from that in `loaded`. `differing` are the
    /// objects in which the two snapshots differ, in order.
    pub fn delta(
        mut self,
        loaded: &Snapshot,
        now: &Snapshot,
        differing: &[ObjectRef],
    ) -> Result<Delta> {
        let need = self.need;
        let mut delta = Delta {
            coverage: now.coverage(&need.query),
            splices: Vec::new(),
        };
        if !loaded.coverage(&need.query).was_read() {
            for object in given(need, now) {
                let inserts = Some(self.text_of(object)?);
                delta.splices.push(Splice {
                    position: 0,
                    removes: false,
                    inserts,
                });
            }
            return Ok(delta);
        }
        let loaded_objects = OnceCell::new();
        for id in differing.iter().filter(|id| need.query.admits(id)) {
            let old = self.text_in(loaded, id)?;
            let new = self.text_in(now, id)?;
            if are_alike(old.as_deref(), new.as_deref()) {
                continue;
            }
            let loaded_objects: &Vec<_> =
                loaded_objects.get_or_init(|| given(need, loaded).collect());
            delta.splices.push(Splice {
                position: loaded_objects.partition_point(|object| *object.id < *id),
                removes: old.is_some(),
                inserts: new,
            });
        }
        Ok(delta)
    }

    fn text_in(&mut self, snapshot: &Snapshot, id: &ObjectRef) -> Result<Option<String>> {
        match snapshot.get(id) {
            Some(object) if self.need.query.selects(object) => self.text_of(object).map(Some),
            _ => Ok(None),
        }
    }

    fn text_of(&mut self, object: &Object) -> Result<String> {
        let mut json = String::new();
        self.write(object, &mut json)?;
        Ok(json)
    }

    fn write(&mut self, object: &Object, json: &mut String) -> Result<()> {
        let cut = self.need.mask.cut_again(&object.json, json);
        cut.with_context(|| format!("{} is nested too deeply", object.id))?;
        // The engine's own keys go inside the closing brace.
        json.pop();
        if !self.digested.is_empty() {
            let digests = digest::of_fields(&object.value(), &self.digested);
            write!(json, r#","_digests":{digests}"#)?;
        }
        if let Some(origin) = &object.origin {
            let file = self.quoted(&origin.file);
            write!(json, r#","_origin":{{"file":{file},"line":{}"#, origin.line)?;
            if origin.is_part {
                json.push_str(r#","part":true"#);
            }
            json.push('}');
        }
        json.push('}');
        Ok(())
    }

    fn quoted(&mut self, file: &Arc<str>) -> &str {
        self.quoted_file.take_if(|(latest, _)| latest != file);
        let quote = || (file.clone(), Value::from(file.as_ref()).to_string());
        &self.quoted_file.get_or_insert_with(quote).1
    }
}

/// The objects that a need is given: none, unless its query was read.
fn given<'a>(need: &'a Need, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Object> {
    let was_read = snapshot.coverage(&need.query).was_read();
    snapshot.answer(&need.query).take_while(move |_| was_read)
}

/// Whether a policy would be given this object.
pub(super) fn is_given(policy: &Policy, snapshot: &Snapshot, id: &ObjectRef) -> bool {
    let Some(object) = snapshot.get(id) else {
        return false;
    };
    let gives =
        |need: &Need| need.query.selects(object) && snapshot.coverage(&need.query).was_read();
    policy.manifest.needs.iter().any(gives)
}

/// An edit writes an object's keys in another order, which is no difference.
fn are_alike(old: Option<&str>, new: Option<&str>) -> bool {
    let parse = |json: &str| serde_json::from_str::<Value>(json).ok();
    match (old, new) {
        (Some(old), Some(new)) => old.len() == new.len() && parse(old) == parse(new),
        _ => old == new,
    }
}

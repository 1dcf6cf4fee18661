//! Sends a plan's writes, each guarded against what others have done since the cluster was read.

use super::commands;
use super::journal::{Entry, Event, FieldChange, Journal};
use crate::source::live::Connection;
use crate::terminal::Progress;
use anyhow::{Context, Result, bail, ensure};
use http::StatusCode;
use noderoles_engine::repair::{Write, Writes};
use noderoles_engine::snapshot::{Demand, FieldPath, ObjectRef, supplied};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A guard can fail for a change that does not matter, in the instant between the read and the write.
const ATTEMPTS: usize = 4;

pub struct Writer<'a> {
    pub cluster: &'a Connection,
    pub demand: &'a Demand,
    pub writes: &'a Writes,
}

/// How far a plan got.
pub struct Written {
    pub count: usize,
    pub failure: Option<anyhow::Error>,
}

impl Writer<'_> {
    /// Has the server check every write, and store none.
    pub fn rehearse(&self) -> Result<()> {
        let progress = Progress::start("Trying the plan on the server", "writes");
        for write in &self.writes.in_order {
            self.send(write, true, None)?;
            progress.advance(1);
        }
        Ok(())
    }

    /// Stops at the first failure: the plan was proved as a whole.
    pub fn apply(&self, mut journal: Option<&mut Journal>) -> Written {
        let progress = Progress::start("Applying the plan", "writes");
        for (count, write) in self.writes.in_order.iter().enumerate() {
            if let Err(failure) = self.send(write, false, journal.as_deref_mut()) {
                return Written {
                    count,
                    failure: Some(failure),
                };
            }
            progress.advance(1);
        }
        Written {
            count: self.writes.in_order.len(),
            failure: None,
        }
    }

    fn send(&self, write: &Write, dry_run: bool, mut journal: Option<&mut Journal>) -> Result<()> {
        let id = &write.patch.object;
        let mut record = |event: Event| match &mut journal {
            Some(journal) => journal.record(&event),
            None => Ok(()),
        };
        let mut attempt = 0;
        let mut last_patch = Value::Null;
        loop {
            attempt += 1;
            let current = self.confirm_premises(write)?;
            let wanted = patched(write, &current)?;
            if wanted == current {
                return Ok(());
            }
            let patch = guarded_patch(write, &current, &wanted);
            let uid = current["metadata"]["uid"].as_str().unwrap_or_default();
            let entry = Entry {
                object: id.clone(),
                resource: write.resource.clone(),
                uid: uid.into(),
                changes: FieldChange::between(&write.patch, &current, &wanted),
            };
            record(Event::Intent(Box::new(entry)))?;
            let Err(failure) = self.cluster.patch(&write.resource, id, &patch, dry_run) else {
                return record(Event::Written);
            };
            if failure.is_definite() {
                record(Event::Refused)?;
            } else if !dry_run && self.has_landed(write) {
                // Only the answer was lost.
                return record(Event::Written);
            }
            // The server gives 422 for a failed guard and for an invalid value alike. After a failed guard the next
            // patch differs, so the same patch failing twice means an invalid value.
            let may_be_a_race = failure.is(StatusCode::CONFLICT)
                || (failure.is(StatusCode::UNPROCESSABLE_ENTITY) && patch != last_patch);
            if !may_be_a_race || attempt == ATTEMPTS {
                bail!("cannot patch {id}: {failure}");
            }
            last_patch = patch;
        }
    }

    /// Whether the object is seen to be as the write would leave it.
    fn has_landed(&self, write: &Write) -> bool {
        let Ok(current) = self.fetch(&write.patch.object) else {
            return false;
        };
        patched(write, &current).is_ok_and(|wanted| wanted == current)
    }

    /// Reads again all that the write relies on, and returns its own object as it is now.
    fn confirm_premises(&self, write: &Write) -> Result<Value> {
        let own = &write.patch.object;
        let mut others = BTreeMap::<&ObjectRef, Vec<&FieldPath>>::new();
        for (id, field) in &write.premises {
            if id != own && !supplied::is_supplied(id.group(), &id.kind) {
                others.entry(id).or_default().push(field);
            }
        }
        for (id, fields) in others {
            if self.writes.before.get(id).is_some() {
                let current = self.fetch(id)?;
                self.confirm(id, &current, fields)?;
            } else if self.lookup(id)?.is_some() {
                bail!("{id} has been created since the cluster was read");
            }
        }
        let current = self.fetch(own)?;
        self.confirm(own, &current, own_fields(write))?;
        Ok(current)
    }

    /// A field may be as it was read, or as this plan and the controllers that react to it leave it.
    fn confirm<'a>(
        &self,
        id: &ObjectRef,
        current: &Value,
        fields: impl IntoIterator<Item = &'a FieldPath>,
    ) -> Result<()> {
        let snapshots = [
            &self.writes.before,
            &self.writes.patched,
            &self.writes.settled,
        ];
        let states: Vec<Value> = snapshots
            .iter()
            .filter_map(|snapshot| snapshot.get(id))
            .map(|object| object.value())
            .collect();
        let is_foreseen = |field: &FieldPath| {
            states
                .iter()
                .any(|state| field.find(state) == field.find(current))
        };
        ensure!(
            is_foreseen(&FieldPath::of(["metadata", "uid"])),
            "{id} has been replaced since it was read"
        );
        for field in fields {
            ensure!(
                is_foreseen(field),
                "someone has changed {field} of {id} since it was read"
            );
        }
        Ok(())
    }

    fn fetch(&self, id: &ObjectRef) -> Result<Value> {
        self.lookup(id)?
            .with_context(|| format!("{id} has been deleted since it was read"))
    }

    fn lookup(&self, id: &ObjectRef) -> Result<Option<Value>> {
        let kind = self
            .demand
            .kind_of(id)
            .with_context(|| format!("{id} was not read"))?;
        self.cluster
            .get(&kind.resource, id)
            .with_context(|| format!("cannot read {id} again"))
    }
}

fn own_fields(write: &Write) -> impl Iterator<Item = &FieldPath> {
    let premises = write
        .premises
        .iter()
        .filter(|(id, _)| *id == write.patch.object)
        .map(|(_, field)| field);
    let edited = write.patch.edits.iter().map(|edit| &edit.field);
    edited.chain(premises)
}

fn patched(write: &Write, current: &Value) -> Result<Value> {
    let mut wanted = current.clone();
    for edit in &write.patch.edits {
        edit.apply(&mut wanted)?;
    }
    Ok(wanted)
}

/// JSON Patch cannot test that a key is absent, so for such a field the nearest map above it is tested.
fn guarded_patch(write: &Write, current: &Value, wanted: &Value) -> Value {
    let mut guarded = vec![FieldPath::of(["metadata", "uid"])];
    for field in own_fields(write) {
        match field.depth_in(current) {
            // The nearest map is the whole object, for which its version stands.
            0 => guarded.push(FieldPath::of(["metadata", "resourceVersion"])),
            depth => guarded.push(field.prefix(depth)),
        }
    }
    guarded.sort();
    guarded.dedup_by(|inner, outer| outer.contains(inner));
    let tests = guarded
        .iter()
        .map(|field| json!({"op": "test", "path": field.pointer(), "value": field.find(current)}));
    tests
        .chain(commands::json_operations(&write.patch, current, wanted))
        .collect()
}

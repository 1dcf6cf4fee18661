//! Sends a plan's writes, each guarded against what others have done since the cluster was read.

use super::journal::{Entry, Event, Journal};
use super::json_patch;
use super::premises::Checker;
use crate::source::live::{Connection, WriteFailure};
use crate::terminal::Progress;
use anyhow::{Result, bail};
use http::StatusCode;
use noderoles_engine::repair::{Write, Writes};
use noderoles_engine::snapshot::{Demand, FieldPath, Object, ObjectRef};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A guard can fail for a change that does not matter, in the instant between the read and the write.
const ATTEMPTS: usize = 4;

pub struct Writer<'a> {
    pub cluster: &'a Connection,
    pub demand: &'a Demand,
    pub writes: &'a Writes,
}

/// How far a plan got.
#[derive(Default)]
pub struct Written {
    pub made: BTreeSet<ObjectRef>,
    /// Someone else had made these writes.
    pub already_in_place: Vec<ObjectRef>,
    pub failure: Option<anyhow::Error>,
}

impl Writer<'_> {
    /// Has the server check every write, and store none.
    pub fn rehearse(&self) -> Result<()> {
        let progress = Progress::start("Trying the plan on the server", "writes");
        let mut pass = self.pass(true, None);
        pass.checker.confirm_all_others()?;
        for write in &self.writes.in_order {
            pass.send(write)?;
            progress.advance(1);
        }
        Ok(())
    }

    /// Stops at the first failure: the plan was proved as a whole.
    pub fn apply(&self, journal: Option<&mut Journal>) -> Written {
        let progress = Progress::start("Applying the plan", "writes");
        let mut pass = self.pass(false, journal);
        for write in &self.writes.in_order {
            let confirmed = pass.checker.confirm_others(write);
            if let Err(failure) = confirmed.and_then(|()| pass.send(write)) {
                pass.written.failure = Some(failure);
                break;
            }
            progress.advance(1);
        }
        pass.written
    }

    fn pass<'a>(&'a self, dry_run: bool, journal: Option<&'a mut Journal>) -> Pass<'a> {
        Pass {
            writer: self,
            checker: Checker::new(self.cluster, self.demand, self.writes),
            dry_run,
            journal,
            written: Written::default(),
        }
    }
}

/// One run through the writes.
struct Pass<'a> {
    writer: &'a Writer<'a>,
    checker: Checker<'a>,
    dry_run: bool,
    journal: Option<&'a mut Journal>,
    written: Written,
}

/// What became of a write that was answered with a failure.
enum Fate {
    Landed,
    Refused,
    Unknown,
}

impl Pass<'_> {
    fn send(&mut self, write: &Write) -> Result<()> {
        let id = &write.patch.object;
        let mut attempt = 0;
        let mut last_patch = Value::Null;
        loop {
            attempt += 1;
            let current = self.checker.fetch(id)?;
            self.checker.compare(id, &current, edited_fields(write))?;
            let wanted = patched(write, &current)?;
            // A premise may be a map that holds edited fields, of which a controller has set only some.
            self.checker.compare(id, &wanted, own_premises(write))?;
            if wanted == current {
                return self.found_in_place(write, &current);
            }

            let patch = guarded_patch(write, &current, &wanted);
            self.record(Event::Intent(Entry::of(write, &current, &wanted).into()))?;
            let cluster = self.writer.cluster;
            let Err(failure) = cluster.patch(&write.resource, id, &patch, self.dry_run) else {
                return self.count_as_made(id);
            };
            let cause = &failure.cause;
            match self.fate(write, &failure) {
                Fate::Landed => return self.count_as_made(id),
                Fate::Refused => self.record(Event::Refused)?,
                Fate::Unknown => {
                    bail!("cannot patch {id}: {cause}. The write may have landed, or may yet")
                }
            }
            // The server gives 422 for a failed guard and for an invalid value alike. After a failed guard the next
            // patch differs, so the same patch failing twice means an invalid value.
            let may_be_a_race = cause.is(StatusCode::CONFLICT)
                || (cause.is(StatusCode::UNPROCESSABLE_ENTITY) && patch != last_patch);
            if !may_be_a_race || attempt == ATTEMPTS {
                bail!("cannot patch {id}: {cause}");
            }
            last_patch = patch;
        }
    }

    /// An answer that does not prove a refusal takes a second read.
    fn fate(&self, write: &Write, failure: &WriteFailure) -> Fate {
        if failure.is_refusal || self.dry_run {
            return Fate::Refused;
        }
        let Ok(current) = self.checker.fetch(&write.patch.object) else {
            return Fate::Unknown;
        };
        if patched(write, &current).is_ok_and(|wanted| wanted == current) {
            Fate::Landed
        } else if failure.cause.is_final() {
            Fate::Refused
        } else {
            Fate::Unknown
        }
    }

    /// What a controller has handed on from an earlier write is this plan's doing, and is to be undone with it.
    fn found_in_place(&mut self, write: &Write, current: &Value) -> Result<()> {
        let id = &write.patch.object;
        if write.follows.is_disjoint(&self.written.made) {
            self.written.already_in_place.push(id.clone());
            return Ok(());
        }
        let as_read = self.writer.writes.before.get(id).map(Object::value);
        let entry = Entry::of(write, &as_read.unwrap_or_default(), current);
        self.record(Event::Intent(entry.into()))?;
        self.count_as_made(id)
    }

    fn count_as_made(&mut self, id: &ObjectRef) -> Result<()> {
        self.written.made.insert(id.clone());
        self.record(Event::Written)
    }

    fn record(&mut self, event: Event) -> Result<()> {
        match &mut self.journal {
            Some(journal) => journal.record(&event),
            None => Ok(()),
        }
    }
}

fn edited_fields(write: &Write) -> impl Iterator<Item = &FieldPath> {
    write.patch.edits.iter().map(|edit| &edit.field)
}

fn own_premises(write: &Write) -> impl Iterator<Item = &FieldPath> {
    let of_fixes = write.premises.iter();
    of_fixes
        .filter_map(|premises| premises.get(&write.patch.object))
        .flatten()
}

fn patched(write: &Write, current: &Value) -> Result<Value> {
    let mut wanted = current.clone();
    write.patch.apply_to(&mut wanted)?;
    Ok(wanted)
}

/// JSON Patch cannot test that a key is absent, so for such a field the nearest map above it is tested.
fn guarded_patch(write: &Write, current: &Value, wanted: &Value) -> Value {
    let mut guarded = vec![FieldPath::of(["metadata", "uid"])];
    for field in edited_fields(write).chain(own_premises(write)) {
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
        .chain(json_patch::operations(&write.patch, current, wanted))
        .collect()
}

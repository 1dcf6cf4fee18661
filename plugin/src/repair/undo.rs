//! Works out what reverses a journal, given the cluster as it is now.

use super::history::History;
use super::journal::{Entry, FieldChange};
use anyhow::{Result, ensure};
use noderoles_engine::snapshot::{
    Coverage, Demand, Edit, FieldPath, ObjectRef, Patch, Query, Snapshot,
};
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Something that the plan wrote and that is not put back.
#[derive(Serialize)]
pub struct LeftAlone {
    pub object: ObjectRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldPath>,
    pub reason: String,
}

/// A value that was put back, and is as the plan wrote it again.
#[derive(Serialize)]
pub struct CameBack {
    pub object: ObjectRef,
    pub field: FieldPath,
}

#[derive(Default)]
pub struct Reversal {
    /// In the order of the plan, not its reverse: a Machine would put a label straight back on its Node.
    pub patches: Vec<Patch>,
    pub left_alone: Vec<LeftAlone>,
}

/// The policy that made a write may be gone by now, so the journal says what to read.
pub fn widen(demand: &mut Demand, history: &History) {
    let mut fields_by_query = BTreeMap::<Query, BTreeSet<&FieldPath>>::new();
    for entry in &history.entries {
        let changes = entry.changes.iter();
        let fields = changes.map(|change| change.created.as_ref().unwrap_or(&change.field));
        fields_by_query
            .entry(query(entry))
            .or_default()
            .extend(fields);
    }
    for (query, fields) in fields_by_query {
        demand.add(&query, fields);
    }
}

/// Those that find the objects of a journal.
pub fn queries(history: &History) -> BTreeSet<Query> {
    history.entries.iter().map(query).collect()
}

fn query(entry: &Entry) -> Query {
    Query {
        namespace: entry.object.namespace.clone(),
        ..Query::all(entry.resource.clone())
    }
}

impl Reversal {
    pub fn of(history: &History, snapshot: &Snapshot) -> Result<Self> {
        for query in queries(history) {
            ensure!(
                snapshot.coverage(&query) == Coverage::Whole,
                "{query} could not be read"
            );
        }
        let mut reversal = Self::default();
        for entry in &history.entries {
            reversal.reverse(entry, snapshot)?;
        }
        Ok(reversal)
    }

    /// What is still to do, of a reversal that is worked out again after its writes.
    pub fn into_came_back(self) -> Vec<CameBack> {
        let mut came_back = Vec::new();
        for Patch { object, edits } in self.patches {
            came_back.extend(edits.into_iter().map(|edit| CameBack {
                object: object.clone(),
                field: edit.field,
            }));
        }
        came_back
    }

    fn reverse(&mut self, entry: &Entry, snapshot: &Snapshot) -> Result<()> {
        let mut leave = |field: Option<&FieldPath>, reason: &str| {
            self.left_alone.push(LeftAlone {
                object: entry.object.clone(),
                field: field.cloned(),
                reason: reason.into(),
            });
        };
        let Some(mut object) = snapshot.get(&entry.object).map(|object| object.value()) else {
            leave(None, "it no longer exists");
            return Ok(());
        };
        if object["metadata"]["uid"] != entry.uid {
            leave(None, "another object has taken its name");
            return Ok(());
        }
        let mut edits = Vec::new();
        for change in &entry.changes {
            let current = change.field.find(&object);
            if current == change.before.as_ref() {
                continue;
            }
            if current != change.after.as_ref() {
                leave(Some(&change.field), "someone has changed it since");
                continue;
            }
            edits.push(put_back(change, &mut object)?);
        }
        if !edits.is_empty() {
            self.patches.push(Patch {
                object: entry.object.clone(),
                edits,
            });
        }
        Ok(())
    }
}

/// Restores a field in `object`, and returns the edit that does so. The maps that the write created
/// around the field go too, if they are left empty.
fn put_back(change: &FieldChange, object: &mut Value) -> Result<Edit> {
    let mut edit = Edit::assign(change.field.clone(), change.before.clone());
    edit.apply(object)?;
    let Some(outermost) = &change.created else {
        return Ok(edit);
    };
    for depth in (outermost.keys().len()..change.field.keys().len()).rev() {
        let parent = change.field.prefix(depth);
        let map = parent.find(object).and_then(Value::as_object);
        if map.is_some_and(|map| map.is_empty()) {
            edit = Edit::assign(parent, None);
            edit.apply(object)?;
        }
    }
    Ok(edit)
}

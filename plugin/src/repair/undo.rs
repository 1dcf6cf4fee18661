//! Works out what reverses a journal, given the cluster as it is now.

use super::journal::{Entry, History};
use crate::snapshot::{Demand, Edit, FieldPath, ObjectRef, Patch, Query, Snapshot};
use anyhow::Result;
use serde::Serialize;

/// Something that the plan wrote and that is not put back.
#[derive(Serialize)]
pub struct LeftAlone {
    pub object: ObjectRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldPath>,
    pub reason: String,
}

#[derive(Default)]
pub struct Reversal {
    /// In the order of the plan, not its reverse: a Machine would put a label straight back on its Node.
    pub patches: Vec<Patch>,
    pub left_alone: Vec<LeftAlone>,
}

/// The policy that made a write may be gone by now, so the journal says what to read.
pub fn widen(demand: &mut Demand, history: &History) {
    for entry in &history.entries {
        demand.add(
            &query(entry),
            entry
                .changes
                .iter()
                .map(|change| change.created.as_ref().unwrap_or(&change.field)),
        );
    }
}

pub fn query(entry: &Entry) -> Query {
    Query {
        namespace: entry.object.namespace.clone(),
        ..Query::all(entry.resource.clone())
    }
}

impl Reversal {
    pub fn of(history: &History, snapshot: &Snapshot) -> Result<Self> {
        let mut reversal = Self::default();
        history
            .entries
            .iter()
            .try_for_each(|entry| reversal.reverse(entry, snapshot))?;
        Ok(reversal)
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
            let mut edit = Edit::assign(change.field.clone(), change.before.clone());
            edit.apply(&mut object)?;
            let outermost = change
                .created
                .as_ref()
                .map_or(usize::MAX, |created| created.keys().len());
            for parent in (outermost..change.field.keys().len())
                .rev()
                .map(|length| change.field.prefix(length))
            {
                if parent
                    .find(&object)
                    .and_then(|value| value.as_object())
                    .is_some_and(|map| map.is_empty())
                {
                    edit = Edit::assign(parent, None);
                    edit.apply(&mut object)?;
                }
            }
            edits.push(edit);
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

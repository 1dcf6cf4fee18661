//! Stage 2: the objects that a source yielded, cut down to what the policies asked for.

mod demand;
mod edit;
mod field;
mod mask;
mod object;
mod scanner;
mod selector;

pub use demand::{Demand, KindDemand, Query, Resource};
pub use edit::{Edit, Operation, Patch};
pub use field::FieldPath;
pub use mask::Mask;
pub use object::{Object, ObjectRef, Origin};
pub use scanner::{MAX_DEPTH, Scanner};
pub use selector::{FieldSelector, LabelSelector};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How far the answer to a query can be trusted to be complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    Partial,
    NotServed,
    NotCollected,
    Refused,
}

/// Cheap to clone: a forecast changes a copy and shares every untouched object with the original.
#[derive(Clone)]
pub struct Snapshot {
    objects: BTreeMap<Arc<ObjectRef>, Arc<Object>>,
    coverage: BTreeMap<Query, Coverage>,
    pub time: Timestamp,
}

impl Snapshot {
    pub fn new(time: Timestamp) -> Self {
        Self {
            objects: BTreeMap::new(),
            coverage: BTreeMap::new(),
            time,
        }
    }

    pub fn get(&self, id: &ObjectRef) -> Option<&Object> {
        self.objects.get(id).map(Arc::as_ref)
    }

    pub fn insert(&mut self, object: Object) {
        self.objects.insert(object.id.clone(), Arc::new(object));
    }

    /// Inserts an object that the source did not hold, so that queries which found nothing now find it.
    pub fn introduce(&mut self, object: Object) {
        for (query, coverage) in &mut self.coverage {
            if matches!(coverage, Coverage::NotServed | Coverage::NotCollected)
                && query.selects(&object)
            {
                *coverage = Coverage::Partial;
            }
        }
        self.insert(object);
    }

    pub fn remove(&mut self, id: &ObjectRef) -> bool {
        self.objects.remove(id).is_some()
    }

    /// Sorted by namespace and name.
    pub fn of_kind<'a>(&'a self, resource: &'a Resource) -> impl Iterator<Item = &'a Object> {
        let first = resource.object(None, "");
        self.objects
            .range(first..)
            .map(|(_, object)| object.as_ref())
            .take_while(|object| resource.holds(&object.id))
    }

    pub fn answer<'a>(&'a self, query: &'a Query) -> impl Iterator<Item = &'a Object> {
        self.of_kind(&query.resource)
            .filter(|object| query.selects(object))
    }

    pub fn coverage(&self, query: &Query) -> Coverage {
        self.coverage
            .get(query)
            .copied()
            .unwrap_or(Coverage::NotCollected)
    }

    pub fn set_coverage(&mut self, query: Query, coverage: Coverage) {
        self.coverage.insert(query, coverage);
    }

    pub fn count_by_kind(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for id in self.objects.keys() {
            *counts.entry(&id.kind).or_default() += 1;
        }
        counts
            .into_iter()
            .map(|(kind, count)| (kind.to_owned(), count))
            .collect()
    }

    /// The objects that only one of the two has, or that differ between them.
    pub fn differences(&self, other: &Self) -> Vec<ObjectRef> {
        let gone = self
            .objects
            .keys()
            .filter(|id| !other.objects.contains_key(*id));
        let changed = other.objects.iter().filter(|(id, object)| {
            self.objects
                .get(*id)
                .is_none_or(|ours| ours.json != object.json)
        });
        gone.chain(changed.map(|(id, _)| id))
            .map(|id| id.as_ref().clone())
            .collect()
    }

    /// Changes an object as the API server would, and says whether it now differs.
    pub fn update(
        &mut self,
        id: &ObjectRef,
        change: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<bool> {
        let object = self
            .get(id)
            .with_context(|| format!("{id} was not found"))?;
        let before = object.value();
        let mut after = before.clone();
        change(&mut after).with_context(|| format!("cannot change {id}"))?;
        if after == before {
            return Ok(false);
        }
        // By the generation a policy can tell that contents which it may not read have changed.
        if after.get("spec") != before.get("spec")
            && let Some(metadata) = after.get_mut("metadata").and_then(Value::as_object_mut)
        {
            let generation = metadata
                .get("generation")
                .and_then(Value::as_i64)
                .unwrap_or(1);
            metadata.insert("generation".into(), generation.saturating_add(1).into());
        }
        self.insert(object.with_value(&after));
        Ok(true)
    }

    pub fn apply(&mut self, patch: &Patch) -> Result<bool> {
        self.update(&patch.object, |value| {
            patch.edits.iter().try_for_each(|edit| edit.apply(value))
        })
    }
}

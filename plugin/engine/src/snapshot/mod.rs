//! The objects that a source yielded, cut down to what the policies asked for.

pub mod supplied;

mod change;
mod demand;
mod edit;
mod field;
mod mask;
mod object;
mod scanner;
mod selector;

pub use change::{Change, Extent};
pub use demand::{Demand, KindDemand, Query, Resource, Terms};
pub use edit::{Edit, EditAction, Patch};
pub use field::FieldPath;
pub use mask::Mask;
pub use object::{Object, ObjectRef, Origin};
pub use scanner::Scanner;
pub use selector::{FieldSelector, LabelSelector};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::Value;
use std::cmp::Ordering;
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

impl Coverage {
    pub fn was_read(self) -> bool {
        matches!(self, Self::Whole | Self::Partial)
    }
}

/// Cheap to clone: a step changes a copy and shares every untouched object with the original.
#[derive(Clone, Debug)]
pub struct Snapshot {
    objects: Arc<BTreeMap<Arc<ObjectRef>, Arc<Object>>>,
    coverage: BTreeMap<Query, Coverage>,
    pub time: Timestamp,
}

impl Snapshot {
    pub fn new(time: Timestamp) -> Self {
        Self {
            objects: Arc::default(),
            coverage: BTreeMap::new(),
            time,
        }
    }

    pub fn get(&self, id: &ObjectRef) -> Option<&Object> {
        self.objects.get(id).map(Arc::as_ref)
    }

    pub fn insert(&mut self, object: Object) {
        Arc::make_mut(&mut self.objects).insert(object.id.clone(), Arc::new(object));
    }

    /// Inserts an object that the source did not hold, so that queries which found nothing now
    /// find it.
    pub fn introduce(&mut self, object: Object) {
        for (query, coverage) in &mut self.coverage {
            let found_nothing = matches!(coverage, Coverage::NotServed | Coverage::NotCollected);
            if found_nothing && query.selects(&object) {
                *coverage = Coverage::Partial;
            }
        }
        self.insert(object);
    }

    /// Says whether it was there.
    pub fn remove(&mut self, id: &ObjectRef) -> bool {
        Arc::make_mut(&mut self.objects).remove(id).is_some()
    }

    /// Takes in the answers to further queries. Objects that are here already stay as they are.
    pub fn extend(&mut self, further: Self) {
        let objects = Arc::make_mut(&mut self.objects);
        for (id, object) in further.objects.iter() {
            objects.entry(id.clone()).or_insert_with(|| object.clone());
        }
        self.coverage.extend(further.coverage);
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.values().map(Arc::as_ref)
    }

    /// Sorted by namespace and name.
    pub fn of_kind<'a>(&'a self, resource: &'a Resource) -> impl Iterator<Item = &'a Object> {
        let first = resource.object(None, "");
        let from_first = self
            .objects
            .range(first..)
            .map(|(_, object)| object.as_ref());
        from_first.take_while(|object| resource.holds(&object.id))
    }

    pub fn answer<'a>(&'a self, query: &'a Query) -> impl Iterator<Item = &'a Object> {
        self.of_kind(&query.resource)
            .filter(|object| query.selects(object))
    }

    /// Whether the source was asked this at all.
    pub fn was_asked(&self, query: &Query) -> bool {
        self.coverage.contains_key(query)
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

    /// The coverage of a query that files answer, given whether they held its kind or a list of it.
    pub fn coverage_in_files(&self, query: &Query, has_kind: bool) -> Coverage {
        // Other objects of its kind say nothing about one that is asked for by name.
        let is_listed = has_kind && query.name.is_none();
        if is_listed || self.answer(query).next().is_some() {
            Coverage::Partial
        } else {
            Coverage::NotCollected
        }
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

    /// The objects that only one of the two has, or that differ between them, in order.
    pub fn differences(&self, other: &Self) -> Vec<ObjectRef> {
        let mut differences = Vec::new();
        if Arc::ptr_eq(&self.objects, &other.objects) {
            return differences;
        }
        let mut ours = self.objects().peekable();
        let mut theirs = other.objects().peekable();
        loop {
            let order = match (ours.peek(), theirs.peek()) {
                (None, None) => return differences,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                // Nearly all objects are shared, and need no comparing.
                (Some(our), Some(their)) if std::ptr::eq(*our, *their) => Ordering::Equal,
                (Some(our), Some(their)) => our.id.cmp(&their.id),
            };
            let our = ours.next_if(|_| order.is_le());
            let their = theirs.next_if(|_| order.is_ge());
            let differing = match (our, their) {
                (Some(our), Some(their)) if std::ptr::eq(our, their) || our.json == their.json => {
                    None
                }
                _ => their.or(our),
            };
            differences.extend(differing.map(|object| object.id.as_ref().clone()));
        }
    }

    /// Changes an object as the API server would, and says whether it now differs.
    pub fn update(
        &mut self,
        id: &ObjectRef,
        edit: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<bool> {
        let object = self
            .get(id)
            .with_context(|| format!("{id} was not found"))?;
        let before = object.value();
        let mut after = before.clone();
        edit(&mut after).with_context(|| format!("cannot change {id}"))?;
        if after == before {
            return Ok(false);
        }
        if after.get("spec") != before.get("spec") {
            count_generation(&mut after);
        }
        self.insert(object.with_value(&after));
        Ok(true)
    }

    pub fn apply(&mut self, patch: &Patch) -> Result<bool> {
        self.update(&patch.object, |value| patch.apply_to(value))
    }
}

/// By the generation a policy can tell that contents which it may not read have changed.
fn count_generation(object: &mut Value) {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        let generation = metadata
            .get("generation")
            .and_then(Value::as_i64)
            .unwrap_or(1);
        metadata.insert("generation".into(), generation.saturating_add(1).into());
    }
}

//! Reads again what a plan relies on, to see that nobody has changed it since.

use crate::source::live::Connection;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::repair::{Premises, Write, Writes};
use noderoles_engine::snapshot::{Demand, FieldPath, Object, ObjectRef, Query, Resource, supplied};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// Up to so many objects, of one fix or one kind, are read before every write. Twice as many are read before every
/// second write, and so on: otherwise a plan would cost its writes times its objects.
const OBJECTS_PER_WRITE: usize = 20;

pub struct Checker<'a> {
    cluster: &'a Connection,
    demand: &'a Demand,
    writes: &'a Writes,
    fix_turns: HashMap<*const Premises, Turns>,
    kind_turns: BTreeMap<&'a ObjectRef, Turns>,
}

/// Counts down the writes until some objects are read again.
struct Turns {
    interval: usize,
    left: usize,
}

impl Turns {
    fn for_objects(count: usize) -> Self {
        Self {
            interval: count.div_ceil(OBJECTS_PER_WRITE).max(1),
            left: 0,
        }
    }

    fn take(&mut self) -> bool {
        let is_due = self.left == 0;
        if is_due {
            self.left = self.interval;
        }
        self.left -= 1;
        is_due
    }
}

/// The fields to compare, by object.
type Selection<'a> = BTreeMap<&'a ObjectRef, BTreeSet<&'a FieldPath>>;

fn select<'a>(selection: &mut Selection<'a>, premises: &'a Premises) {
    for (id, fields) in premises {
        if !supplied::is_supplied(id.group(), &id.kind) {
            selection.entry(id).or_default().extend(fields);
        }
    }
}

impl<'a> Checker<'a> {
    pub fn new(cluster: &'a Connection, demand: &'a Demand, writes: &'a Writes) -> Self {
        Self {
            cluster,
            demand,
            writes,
            fix_turns: HashMap::new(),
            kind_turns: BTreeMap::new(),
        }
    }

    /// Reads, once each, the objects that the plan relies on and does not write.
    pub fn confirm_all_others(&self) -> Result<()> {
        let mut selection = Selection::new();
        let mut seen = HashSet::new();
        for premises in self
            .writes
            .in_order
            .iter()
            .flat_map(|write| &write.premises)
        {
            if seen.insert(Arc::as_ptr(premises)) {
                select(&mut selection, premises);
            }
        }
        for write in &self.writes.in_order {
            selection.remove(&write.patch.object);
        }
        self.confirm_selection(&selection)
    }

    /// Reads the other objects that one write relies on, if it is their turn.
    pub fn confirm_others(&mut self, write: &'a Write) -> Result<()> {
        let mut selection = Selection::new();
        for premises in &write.premises {
            let turns = self.fix_turns.entry(Arc::as_ptr(premises));
            if turns.or_insert(Turns::for_objects(premises.len())).take() {
                select(&mut selection, premises);
            }
        }
        selection.remove(&write.patch.object);
        selection.retain(|id, _| !id.is_whole_kind() || self.take_turn_of_kind(id));
        self.confirm_selection(&selection)
    }

    fn take_turn_of_kind(&mut self, kind: &'a ObjectRef) -> bool {
        let turns = self.kind_turns.entry(kind).or_insert_with(|| {
            let counts = self.writes.before.count_by_kind();
            Turns::for_objects(counts.get(&kind.kind).copied().unwrap_or(0))
        });
        turns.take()
    }

    fn confirm_selection(&self, selection: &Selection) -> Result<()> {
        // A whole kind sorts before its objects, so its list serves for them too.
        let mut listed = BTreeMap::new();
        for (&id, fields) in selection {
            if id.is_whole_kind() {
                for object in self.list_again(id)? {
                    let current = object.value();
                    self.compare(&object.id, &current, fields.iter().copied())?;
                    listed.insert(object.id, current);
                }
                continue;
            }
            let current = match listed.remove(id) {
                Some(current) => Some(current),
                None => self.lookup(id)?,
            };
            match current {
                Some(current) => self.compare(id, &current, fields.iter().copied())?,
                None if self.writes.before.get(id).is_some() => bail!(deleted(id)),
                None => {}
            }
        }
        Ok(())
    }

    /// Fails if an object of the kind is gone.
    fn list_again(&self, kind: &ObjectRef) -> Result<Vec<Object>> {
        let query = Query::all(self.resource_of(kind)?.clone());
        let objects = self.cluster.list(self.demand, &query);
        let objects = objects.with_context(|| format!("cannot list {query} again"))?;
        let present: BTreeSet<_> = objects.iter().map(|object| &object.id).collect();
        for earlier in self.writes.before.answer(&query) {
            ensure!(present.contains(&earlier.id), deleted(&earlier.id));
        }
        Ok(objects)
    }

    /// Each field may be as it was read, or as this plan and the controllers that react to it leave it.
    pub fn compare<'f>(
        &self,
        id: &ObjectRef,
        current: &Value,
        fields: impl IntoIterator<Item = &'f FieldPath>,
    ) -> Result<()> {
        let Writes {
            before,
            patched,
            settled,
            ..
        } = self.writes;
        ensure!(
            before.get(id).is_some(),
            "{id} has been created since the cluster was read"
        );
        let states: Vec<Value> = [before, patched, settled]
            .iter()
            .filter_map(|snapshot| snapshot.get(id))
            .map(Object::value)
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

    /// The whole object as it is now.
    pub fn fetch(&self, id: &ObjectRef) -> Result<Value> {
        self.lookup(id)?.with_context(|| deleted(id))
    }

    fn lookup(&self, id: &ObjectRef) -> Result<Option<Value>> {
        let object = self.cluster.get(self.resource_of(id)?, id);
        object.with_context(|| format!("cannot read {id} again"))
    }

    fn resource_of(&self, id: &ObjectRef) -> Result<&Resource> {
        let kind = self.demand.kind_of(id);
        let kind = kind.with_context(|| format!("{id} was not read"))?;
        Ok(&kind.resource)
    }
}

fn deleted(id: &ObjectRef) -> String {
    format!("{id} has been deleted since it was read")
}

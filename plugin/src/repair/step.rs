//! The writes of a plan: one for each object, in an order that lasts.

use crate::forecast::{self, Aftermath};
use crate::policy::{Catalog, Purpose};
use crate::snapshot::{Demand, FieldPath, ObjectRef, Patch, Resource, Snapshot};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};

/// Longer than any honest chain, such as MachineSet, Machine, Node. It ends fixes that order objects in a circle.
const LONGEST_CHAIN: usize = 16;

pub struct Step {
    pub patch: Patch,
    pub resource: Resource,
    /// Fields, of this object and others, that must still be as they were read.
    pub premises: BTreeSet<(ObjectRef, FieldPath)>,
}

pub struct Writes {
    pub steps: Vec<Step>,
    pub before: Snapshot,
    pub patched: Snapshot,
    /// Once controllers have reacted.
    pub aftermath: Aftermath,
}

impl Writes {
    /// Each fix is its patches, in order, and its premises. Identical edits merge.
    pub fn of<'a>(
        fixes: impl Iterator<Item = (&'a [Patch], &'a [(ObjectRef, FieldPath)])> + Clone,
        catalog: &Catalog,
        demand: &Demand,
        before: &Snapshot,
    ) -> Result<Self> {
        let mut steps = BTreeMap::<&ObjectRef, Step>::new();
        for (patches, premises) in fixes.clone() {
            for patch in patches {
                let resource = demand
                    .kind_of(&patch.object)
                    .with_context(|| format!("{} was not read", patch.object))?
                    .resource
                    .clone();
                let empty = Patch {
                    object: patch.object.clone(),
                    edits: Vec::new(),
                };
                let step = steps.entry(&patch.object).or_insert(Step {
                    patch: empty,
                    resource,
                    premises: BTreeSet::new(),
                });
                step.premises.extend(premises.iter().cloned());
                for edit in &patch.edits {
                    if !step.patch.edits.contains(edit) {
                        step.patch.edits.push(edit.clone());
                    }
                }
            }
        }
        let ranks = rank(fixes.map(|(patches, _)| patches));
        let mut ordered: Vec<Step> = steps.into_values().collect();
        ordered.sort_by_key(|step| ranks.get(&step.patch.object).copied());

        let (mut patched, mut steps) = (before.clone(), Vec::new());
        for step in ordered {
            if patched.apply(&step.patch)? {
                steps.push(step);
            }
        }
        let aftermath = forecast::settle(catalog, before, patched.clone(), Purpose::Proof);
        Ok(Self {
            steps,
            before: before.clone(),
            patched,
            aftermath,
        })
    }
}

/// Gives each object a higher rank than those that any fix patches before it.
fn rank<'a>(fixes: impl Iterator<Item = &'a [Patch]> + Clone) -> BTreeMap<&'a ObjectRef, usize> {
    let mut ranks = BTreeMap::new();
    for _ in 0..LONGEST_CHAIN {
        let earlier = ranks.clone();
        for patches in fixes.clone() {
            let mut floor = 0;
            for patch in patches {
                let rank = ranks.entry(&patch.object).or_insert(floor);
                *rank = floor.max(*rank);
                floor = *rank + 1;
            }
        }
        if ranks == earlier {
            break;
        }
    }
    ranks
}

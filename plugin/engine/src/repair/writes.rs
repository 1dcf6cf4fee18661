//! The writes of a plan: one for each object, in an order that lasts.

use crate::model::{Effect, Fix};
use crate::problem::Problem;
use crate::scenario::{FollowOn, Scenario, Step};
use crate::snapshot::{FieldPath, ObjectRef, Patch, Resource, Snapshot};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Longer than any real chain, such as MachineSet, Machine, Node. It ends the ordering of fixes
/// that put objects in a circle.
const LONGEST_CHAIN: usize = 16;

/// The fields that must still be as they were read for one fix to hold, by object.
pub type Premises = BTreeMap<ObjectRef, BTreeSet<FieldPath>>;

pub struct Write {
    pub patch: Patch,
    pub resource: Resource,
    /// Those of each fix that it is a part of. The writes of a fix share them.
    pub premises: Vec<Arc<Premises>>,
    /// Objects of another kind that a fix patches just before. A controller may hand their change on to this one.
    pub follows: BTreeSet<ObjectRef>,
}

pub struct Writes {
    pub in_order: Vec<Write>,
    pub before: Snapshot,
    pub patched: Snapshot,
    /// Once controllers have reacted.
    pub settled: Snapshot,
    pub follow_ons: Vec<FollowOn>,
    pub effects: Vec<Effect>,
    pub problems: Vec<Problem>,
}

/// Patches that are to be written in this order, and what they rely on.
struct Sequence<'a> {
    patches: &'a [Patch],
    premises: &'a [(ObjectRef, FieldPath)],
}

impl Writes {
    /// Identical edits merge.
    pub fn of_fixes(scenario: &Scenario, fixes: &[&Fix]) -> Result<Self> {
        let sequences = fixes.iter().map(|fix| Sequence {
            patches: &fix.patches,
            premises: &fix.premises,
        });
        Self::of(scenario, &sequences.collect::<Vec<_>>())
    }

    pub fn of_patches(scenario: &Scenario, patches: &[Patch]) -> Result<Self> {
        Self::of(
            scenario,
            &[Sequence {
                patches,
                premises: &[],
            }],
        )
    }

    fn of(scenario: &Scenario, sequences: &[Sequence]) -> Result<Self> {
        let mut merged = merge(scenario, sequences)?;
        let ranks = rank(sequences);
        merged.sort_by_key(|write| ranks[&write.patch.object]);

        let mut patched = scenario.now().clone();
        let mut in_order = Vec::new();
        for write in merged {
            let changes_something = patched.apply(&write.patch)?;
            if changes_something {
                in_order.push(write);
            }
        }
        let aftermath = scenario.clone().play(Step::to(patched.clone()));
        Ok(Self {
            in_order,
            before: scenario.now().clone(),
            patched,
            settled: aftermath.snapshot,
            follow_ons: aftermath.follow_ons,
            effects: aftermath.effects,
            problems: aftermath.problems,
        })
    }
}

/// One write for each object, sorted by object.
fn merge(scenario: &Scenario, sequences: &[Sequence]) -> Result<Vec<Write>> {
    let mut writes = BTreeMap::<&ObjectRef, Write>::new();
    for sequence in sequences {
        let premises = Arc::new(by_object(sequence.premises));
        let mut previous: Option<&ObjectRef> = None;
        for patch in sequence.patches {
            let object = &patch.object;
            let kind = scenario
                .demand()
                .kind_of(object)
                .with_context(|| format!("{object} was not read"))?;
            let write = writes.entry(object).or_insert_with(|| Write {
                patch: Patch {
                    object: object.clone(),
                    edits: Vec::new(),
                },
                resource: kind.resource.clone(),
                premises: Vec::new(),
                follows: BTreeSet::new(),
            });
            let last = write.premises.last();
            if !last.is_some_and(|last| Arc::ptr_eq(last, &premises)) {
                write.premises.push(premises.clone());
            }
            let source = previous.replace(object);
            let source = source.filter(|source| source.kind != object.kind);
            write.follows.extend(source.cloned());
            for edit in &patch.edits {
                if !write.patch.edits.contains(edit) {
                    write.patch.edits.push(edit.clone());
                }
            }
        }
    }
    Ok(writes.into_values().collect())
}

fn by_object(premises: &[(ObjectRef, FieldPath)]) -> Premises {
    let mut grouped = Premises::new();
    for (object, field) in premises {
        let fields = grouped.entry(object.clone()).or_default();
        fields.insert(field.clone());
    }
    grouped
}

/// Gives each object a higher rank than those that any sequence patches before it.
fn rank<'a>(sequences: &[Sequence<'a>]) -> BTreeMap<&'a ObjectRef, usize> {
    let mut ranks = BTreeMap::new();
    for _ in 0..LONGEST_CHAIN {
        let earlier = ranks.clone();
        for sequence in sequences {
            let mut lowest = 0;
            for patch in sequence.patches {
                let rank = ranks.entry(&patch.object).or_insert(lowest);
                *rank = lowest.max(*rank);
                lowest = *rank + 1;
            }
        }
        if ranks == earlier {
            break;
        }
    }
    ranks
}

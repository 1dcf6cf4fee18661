//! Finds the changes that no policy has examined. Silence about a change is never safety.

use crate::model::{Aspect, Cause, Disruption, Effect, Harmless, Operation};
use crate::policy::Policy;
use crate::reading::Unexamined;
use crate::snapshot::{Change, Demand, Extent, FieldPath, ObjectRef, Snapshot};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const FIELDS_SHOWN: usize = 5;

/// What each policy has declared harmless, by its digest.
pub(super) type HarmlessByPolicy<'a> = BTreeMap<&'a str, (&'a Policy, BTreeSet<Harmless>)>;

/// What the policies have named as the cause of an effect, or declared harmless.
pub(super) struct Examination<'a> {
    demand: &'a Demand,
    named: BTreeMap<&'a ObjectRef, BTreeMap<(&'a str, &'a Aspect), &'a Policy>>,
}

impl<'a> Examination<'a> {
    pub fn of(
        demand: &'a Demand,
        effects: impl Iterator<Item = (&'a Policy, &'a Effect)>,
        harmless: &'a HarmlessByPolicy,
    ) -> Self {
        let mut causes = Vec::new();
        for (policy, effect) in effects {
            causes.extend(effect.causes.iter().map(|cause| (policy, cause)));
        }
        for (policy, declared) in harmless.values() {
            causes.extend(declared.iter().map(|harmless| (*policy, &harmless.change)));
        }
        let mut named = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (policy, cause) in causes {
            // A policy cannot have examined an object that it is not given.
            if policy.manifest.admits(&cause.object) {
                let of_object = named.entry(&cause.object).or_default();
                of_object.insert((policy.digest(), &cause.aspect), policy);
            }
        }
        Self { demand, named }
    }

    /// One entry for each object, in order. An object may come in several of the changes.
    pub fn unexamined(&self, changes: &[Change]) -> Vec<Unexamined> {
        let mut parts = BTreeMap::<&ObjectRef, BTreeSet<String>>::new();
        for change in changes {
            for part in self.unexamined_parts(change) {
                parts.entry(&change.object).or_default().insert(part);
            }
        }
        let entry = |(object, parts): (&ObjectRef, _)| {
            Unexamined::object(object.clone(), self.reason(object, parts))
        };
        parts.into_iter().map(entry).collect()
    }

    /// In words.
    fn unexamined_parts(&self, change: &Change) -> Vec<String> {
        let object = &change.object;
        match &change.extent {
            Extent::Created | Extent::Deleted if self.names_existence(object) => Vec::new(),
            Extent::Created => vec!["its creation".into()],
            Extent::Deleted => vec!["its deletion".into()],
            Extent::Edited(fields) => {
                let unnamed = fields
                    .iter()
                    .filter(|field| !self.names_field(object, field));
                unnamed
                    .map(|field| format!("the change to {field}"))
                    .collect()
            }
        }
    }

    fn names_existence(&self, object: &ObjectRef) -> bool {
        self.aspects(object)
            .any(|(aspect, _)| matches!(aspect, Aspect::Existence | Aspect::Visible))
    }

    fn names_field(&self, object: &ObjectRef, field: &FieldPath) -> bool {
        self.aspects(object).any(|(aspect, policy)| match aspect {
            Aspect::Existence => false,
            Aspect::Field(named) => named.contains(field),
            Aspect::Visible => policy.manifest.reads(object, field),
        })
    }

    fn aspects(&self, object: &ObjectRef) -> impl Iterator<Item = (&'a Aspect, &'a Policy)> {
        let named = self.named.get(object).into_iter().flatten();
        named.map(|((_, aspect), policy)| (*aspect, *policy))
    }

    fn reason(&self, object: &ObjectRef, parts: BTreeSet<String>) -> String {
        if !self.demand.queries().any(|query| query.admits(object)) {
            return format!("no policy reads this {}", object.kind);
        }
        let left_out = parts.len().saturating_sub(FIELDS_SHOWN);
        let mut shown: Vec<String> = parts.into_iter().take(FIELDS_SHOWN).collect();
        if left_out > 0 {
            shown.push(format!("{left_out} more"));
        }
        format!("no policy examined {}", shown.join(", or "))
    }
}

/// Leaves out declarations about what did not change, and about what turned out to have a cost.
pub(super) fn truly_harmless(
    declared: HarmlessByPolicy,
    changes: &[Change],
    effects: &[Effect],
) -> Vec<Harmless> {
    let mut extents = HashMap::<_, Vec<_>>::new();
    for change in changes {
        extents
            .entry(&change.object)
            .or_default()
            .push(&change.extent);
    }
    let costly: BTreeSet<&Cause> = effects.iter().flat_map(|effect| &effect.causes).collect();
    let has_happened = |cause: &Cause| {
        let mut of_object = extents.get(&cause.object).into_iter().flatten();
        of_object.any(|extent| is_part_of(&cause.aspect, extent))
    };
    let all = declared.into_values().flat_map(|(_, of_policy)| of_policy);
    all.filter(|harmless| has_happened(&harmless.change) && !costly.contains(&harmless.change))
        .collect()
}

fn is_part_of(aspect: &Aspect, extent: &Extent) -> bool {
    match (aspect, extent) {
        (Aspect::Field(named), Extent::Edited(fields)) => {
            fields.iter().any(|field| named.contains(field))
        }
        (Aspect::Existence, Extent::Created | Extent::Deleted) | (Aspect::Visible, _) => true,
        _ => false,
    }
}

/// What a change to a part does depends on the rest of its object, which no policy has seen.
pub(super) fn edited_parts(before: &Snapshot, changes: &[Change]) -> Vec<Unexamined> {
    let is_to_a_part = |change: &&Change| {
        !change.is_empty()
            && before
                .get(&change.object)
                .is_some_and(|object| object.is_part())
    };
    let reason = "the source holds only a part of it";
    let entry = |change: &Change| Unexamined::object(change.object.clone(), reason.into());
    changes.iter().filter(is_to_a_part).map(entry).collect()
}

pub(super) fn unexamined_operation(operation: &Operation) -> Unexamined {
    Unexamined {
        file: None,
        object: None,
        reason: format!("no policy examined the {}", operation.name),
    }
}

/// So that a program which reads only the effects does not take the object for unharmed.
pub(super) fn unknown_effect(unexamined: &Unexamined) -> Option<Effect> {
    let object = unexamined.object.clone()?;
    let message = format!("What this does cannot be foreseen: {}.", unexamined.reason);
    let effect = Effect::new(object, Disruption::Unknown, message, Vec::new());
    Some(Effect {
        code: Some(Effect::UNEXAMINED.into()),
        ..effect
    })
}

//! Calls a policy's four exports.

use super::input::ALWAYS_KEPT;
use super::{Fixture, edit};
use crate::{Grade, ObjectRef, Policy, wire};
use serde_json::Value;

const MOST_ROUNDS: usize = 8;

/// What follows from a change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    pub effects: Vec<wire::Effect>,
    /// The cluster once the controllers have reacted.
    pub settled: Fixture,
}

impl Fixture {
    pub fn check(&self, policy: &Policy) -> wire::Outcome {
        policy
            .run_check(self.input(&policy.manifest(), true))
            .expect("the input is valid")
    }

    pub fn facts(&self, policy: &Policy) -> Vec<wire::Fact> {
        policy
            .run_facts(self.input(&policy.manifest(), false))
            .expect("the input is valid")
    }

    /// The effects of going from this cluster to another.
    ///
    /// # Panics
    /// If the reactions never settle, or touch a field that the policy does not read.
    pub fn forecast(&self, policy: &Policy, after: &Self) -> Forecast {
        let manifest = policy.manifest();
        let mut forecast = Forecast {
            effects: Vec::new(),
            settled: after.clone(),
        };
        for _ in 0..MOST_ROUNDS {
            let (before, after) = (
                self.input(&manifest, false),
                forecast.settled.input(&manifest, false),
            );
            let consequences = policy
                .run_effects(before, after)
                .expect("the input is valid");
            for effect in consequences.effects {
                if !forecast.effects.contains(&effect) {
                    forecast.effects.push(effect);
                }
            }
            let objects = forecast.settled.objects.clone();
            for reaction in consequences.reactions {
                match reaction {
                    wire::Reaction::Delete(gone) => {
                        forecast.settled.objects.retain(|object| !is(object, &gone))
                    }
                    wire::Reaction::Patch(patch) => {
                        patch
                            .edits
                            .iter()
                            .for_each(|edit| assert_read(&manifest, &patch.object, &edit.field));
                        forecast.settled.apply(&patch);
                    }
                }
            }
            if forecast.settled.objects == objects {
                return forecast;
            }
        }
        panic!("the reactions do not settle");
    }

    /// The cluster after every fix that is not manual.
    ///
    /// # Panics
    /// If there is no such fix, one writes outside the declared `patches` or relies on a field that is not read, its
    /// finding survives, or another fix is then proposed.
    pub fn fixed(&self, policy: &Policy) -> Self {
        let manifest = policy.manifest();
        let fix_of =
            |finding: &wire::Finding| finding.fix.clone().filter(|fix| fix.grade != Grade::Manual);
        let targets: Vec<_> = self
            .check(policy)
            .findings
            .into_iter()
            .filter(|it| fix_of(it).is_some())
            .collect();
        assert!(!targets.is_empty(), "nothing has a fix");
        let mut fixed = self.clone();
        for fix in targets.iter().filter_map(fix_of) {
            fix.premises
                .iter()
                .for_each(|premise| assert_read(&manifest, &premise.object, &premise.field));
            for patch in &fix.patches {
                for wire::Edit { field, .. } in &patch.edits {
                    let mut allowed =
                        needs_of(&manifest, &patch.object).flat_map(|need| &need.patches);
                    assert!(
                        allowed.any(|outer| edit::is_within(field, outer)),
                        "{field} is not among the patches"
                    );
                }
                fixed.apply(patch);
            }
        }
        for left in fixed.check(policy).findings {
            let was_target = targets
                .iter()
                .any(|target| (&target.rule, &target.object) == (&left.rule, &left.object));
            assert!(
                !was_target && fix_of(&left).is_none(),
                "the fixes do not converge: {left:#?}"
            );
        }
        fixed
    }

    fn apply(&mut self, patch: &wire::Patch) {
        if let Some(object) = self
            .objects
            .iter_mut()
            .find(|object| is(object, &patch.object))
        {
            edit::bumping_generation(object, |object| {
                patch
                    .edits
                    .iter()
                    .for_each(|edit| edit::apply(object, edit))
            });
        }
    }
}

fn is(object: &Value, reference: &ObjectRef) -> bool {
    object["kind"] == reference.kind.as_str()
        && object["metadata"]["name"] == reference.name.as_str()
        && object["metadata"]["namespace"].as_str() == reference.namespace.as_deref()
}

fn needs_of<'a>(
    manifest: &'a wire::Manifest,
    object: &'a ObjectRef,
) -> impl Iterator<Item = &'a wire::Need> {
    manifest
        .needs
        .iter()
        .filter(|need| need.kind == object.kind)
}

fn assert_read(manifest: &wire::Manifest, object: &ObjectRef, field: &str) {
    let mut read = needs_of(manifest, object)
        .flat_map(|need| &need.fields)
        .map(String::as_str)
        .chain(ALWAYS_KEPT);
    assert!(
        read.any(|outer| edit::is_within(field, outer)),
        "the policy does not read {field} of {}",
        object.kind
    );
}

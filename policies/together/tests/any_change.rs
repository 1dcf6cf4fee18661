//! Silence is never safety: any edit to any spec, and any deletion, is named by an effect, declared
//! harmless, or unknown.

use fastrand::Rng;
use noderoles_sdk::testing::engine::model::{Aspect, Cause, Disruption};
use noderoles_sdk::testing::engine::policy::Purpose;
use noderoles_sdk::testing::engine::scenario::{Aftermath, Scenario, Step};
use noderoles_sdk::testing::engine::snapshot::{Edit, FieldPath, Object, ObjectRef};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use together::{built_in, healthy};

const SEED: u64 = 0x5113_4ce0;
const EDITS_OF_EACH_OBJECT: usize = 5;
const SHAPES: [&str; 6] = [
    "standard",
    "infra-with-pool",
    "infra-without-pool",
    "managed",
    "mid-upgrade",
    "kubernetes",
];

/// A field that no policy can know of.
const INVENTED: &str = "invented";
/// For these a policy speaks for the whole spec, as any change to it has the same cost.
const WHOLE_SPEC_KINDS: [&str; 1] = ["ControlPlaneMachineSet"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Named,
    Harmless,
    Unknown,
}

#[test]
fn any_edit_to_a_spec_and_any_deletion_is_accounted_for() {
    let mut random = Rng::with_seed(SEED);
    let mut counts = BTreeMap::<Outcome, usize>::new();
    for shape in SHAPES {
        healthy(shape).in_scenario(&built_in(), Purpose::Forecast, |scenario, _| {
            for object in scenario.now().objects() {
                *counts
                    .entry(outcome_of_deleting(&scenario, &object.id))
                    .or_default() += 1;
                for _ in 0..EDITS_OF_EACH_OBJECT {
                    let edit = random_edit(object, &mut random);
                    *counts
                        .entry(outcome_of_editing(&scenario, &object.id, &edit))
                        .or_default() += 1;
                }
            }
        });
    }
    // A generator that reached only one of the three would prove little.
    assert!(
        counts.len() == 3 && counts.values().all(|&count| count >= 10),
        "{counts:?}"
    );
}

#[test]
fn reading_an_object_is_not_examining_all_of_it() {
    let edit = Edit::assign(FieldPath::of(["spec", INVENTED]), Some(json!(1)));
    for shape in SHAPES {
        healthy(shape).in_scenario(&built_in(), Purpose::Forecast, |scenario, _| {
            for object in scenario.now().objects() {
                if !WHOLE_SPEC_KINDS.contains(&object.id.kind.as_str()) {
                    let outcome = outcome_of_editing(&scenario, &object.id, &edit);
                    assert_eq!(outcome, Outcome::Unknown, "{shape}: {}", object.id);
                }
            }
        });
    }
}

fn outcome_of_deleting(scenario: &Scenario, id: &ObjectRef) -> Outcome {
    let mut edited = scenario.now().clone();
    edited.remove(id);
    let aftermath = scenario.clone().play(Step::to(edited));
    let outcome = classify(&aftermath, id, |aspect| *aspect == Aspect::Existence);
    outcome.unwrap_or_else(|| panic!("deleting {id} passes in silence"))
}

fn outcome_of_editing(scenario: &Scenario, id: &ObjectRef, edit: &Edit) -> Outcome {
    let mut edited = scenario.now().clone();
    let has_changed = edited.update(id, |object| edit.apply(object)).unwrap();
    assert!(has_changed, "{edit:?} does nothing to {id}");
    let aftermath = scenario.clone().play(Step::to(edited));
    let covers =
        |aspect: &Aspect| matches!(aspect, Aspect::Field(named) if named.contains(&edit.field));
    classify(&aftermath, id, covers).unwrap_or_else(|| panic!("{edit:?} on {id} passes in silence"))
}

/// None if the change is none of the three.
fn classify(
    aftermath: &Aftermath,
    id: &ObjectRef,
    covers: impl Fn(&Aspect) -> bool,
) -> Option<Outcome> {
    assert_eq!(aftermath.problems, [], "{id}");
    let is_meant = |cause: &Cause| cause.object == *id && covers(&cause.aspect);
    let mut causes = aftermath.effects.iter().flat_map(|effect| &effect.causes);
    if causes.any(is_meant) {
        return Some(Outcome::Named);
    }
    if aftermath
        .harmless
        .iter()
        .any(|harmless| is_meant(&harmless.change))
    {
        return Some(Outcome::Harmless);
    }
    let is_listed = aftermath
        .unexamined
        .iter()
        .any(|entry| entry.object.as_ref() == Some(id));
    (is_listed && aftermath.disruption() != Disruption::No).then_some(Outcome::Unknown)
}

/// Changes or removes one leaf of the spec, or adds one beside it.
fn random_edit(object: &Object, random: &mut Rng) -> Edit {
    let mut leaves = Vec::new();
    find_leaves(
        FieldPath::of(["spec"]),
        &object.value()["spec"],
        &mut leaves,
    );
    let Some((field, value)) = random.choice(leaves) else {
        return Edit::assign(FieldPath::of(["spec", INVENTED]), Some(json!("new")));
    };
    match random.u8(..6) {
        0 => Edit::assign(field, None),
        1 => {
            let parent = field.prefix(field.keys().len() - 1);
            Edit::assign(parent.child(INVENTED), Some(json!("new")))
        }
        _ => Edit::assign(field, Some(another_value(value, random))),
    }
}

/// An array is a leaf.
fn find_leaves(field: FieldPath, value: &Value, leaves: &mut Vec<(FieldPath, Value)>) {
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (key, child) in fields {
                find_leaves(field.child(key), child, leaves);
            }
        }
        _ => leaves.push((field, value.clone())),
    }
}

/// Mostly of the same type.
fn another_value(value: Value, random: &mut Rng) -> Value {
    match value {
        _ if random.u8(..8) == 0 => json!([INVENTED, 1]),
        Value::Bool(truth) => json!(!truth),
        Value::Number(number) => match number.as_u64() {
            Some(1..) if random.bool() => json!(0),
            other => json!(other.unwrap_or_default() + random.u64(1..4)),
        },
        Value::String(text) => json!(format!("{text}x")),
        Value::Array(items) if !items.is_empty() => json!(items[1..]),
        _ => json!(INVENTED),
    }
}

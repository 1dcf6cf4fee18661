//! Labels and taints that a rule's fix writes.

use crate::{cluster, one_rule, outcome, policy};
use noderoles_sdk::json;
use noderoles_sdk::testing::Fixture;

#[track_caller]
fn fixed(keys: &str) -> Fixture {
    cluster().fixed(&policy(&one_rule(&format!("{keys}\nmessage: m"))))
}

#[test]
fn a_taint_is_added_replaced_or_removed_as_oc_would() {
    let no_schedule = |value| json!({"key": "dedicated", "value": value, "effect": "NoSchedule"});
    let no_execute = json!({"key": "dedicated", "effect": "NoExecute"});
    let added = json!({"key": "new", "effect": "NoSchedule"});
    for (words, expectation, taints) in [
        (
            "new:NoSchedule",
            "taints.exists(t, t.key == 'new')",
            json!([no_schedule("infra"), no_execute, added]),
        ),
        (
            "dedicated=gpu:NoSchedule",
            "taints.exists(t, t.?value.orValue('') == 'gpu')",
            json!([no_execute, no_schedule("gpu")]),
        ),
        (
            "dedicated:NoExecute-",
            "taints.all(t, t.effect != 'NoExecute')",
            json!([no_schedule("infra")]),
        ),
        (
            "dedicated- new:NoSchedule",
            "taints.all(t, t.key == 'new')",
            json!([added]),
        ),
    ] {
        let after = fixed(&format!(
            "for: nodes\nname: infra-0\nexpect: object.spec.{expectation}\nfix:\n  taint: {words}"
        ));
        assert_eq!(after.get("Node/infra-0", "spec.taints"), taints, "{words}");
    }
}

#[test]
fn a_label_may_take_its_value_from_the_object() {
    let after = fixed(
        "for: nodes\nwhen: has(object.zone)\nexpect: has(object.metadata.labels.rack)\nfix:\n  label: rack=r-{{ object.zone }} racked=",
    );
    assert_eq!(after.get("Node/worker-0", "metadata.labels.rack"), "r-b");
    assert_eq!(after.get("Node/worker-0", "metadata.labels.racked"), "");
    assert!(
        after
            .get("Machine/m-0", "spec.metadata.labels.rack")
            .is_null()
    );
}

#[test]
fn a_label_is_also_removed_from_the_machine_that_would_put_it_back() {
    let after = fixed("for: nodes\nselector: team\nexpect: false\nfix: { label: team- }");
    assert!(after.get("Node/infra-0", "metadata.labels.team").is_null());
    assert!(
        after
            .get("Machine/m-0", "spec.metadata.labels.team")
            .is_null()
    );
}

#[test]
fn a_value_cannot_add_a_label_of_its_own() {
    let rule = one_rule(
        "for: nodes\nname: infra-0\nexpect: false\nmessage: m\nfix:\n  label: a={{ object.metadata.annotations.note }}",
    );
    let cluster = cluster().patch(
        "Node/infra-0",
        "metadata: { annotations: { note: 'b team-' } }",
    );
    assert_eq!(
        outcome(&rule, &cluster),
        [
            "policy-failed: on node/infra-0, in line 12 of the policy: \"b team-\" is not one plain word"
        ]
    );
}

#[test]
fn no_label_is_written_with_a_value_that_is_absent() {
    let rule = one_rule(
        "for: nodes\nname: worker-1\nexpect: false\nmessage: m\nfix:\n  label: a={{ object.?zone }}",
    );
    assert_eq!(
        outcome(&rule, &cluster()),
        ["policy-failed: on node/worker-1, in line 12 of the policy: it gives no value"]
    );
}

#[test]
fn a_rule_that_fails_on_one_object_offers_no_fix_for_another() {
    let has_fix = |when: &str| {
        let rule = one_rule(&format!(
            "for: nodes\nwhen: {when}\nexpect: object.zone == 'a'\nmessage: m\nfix: {{ label: a=b }}"
        ));
        cluster().check(&policy(&rule)).findings[0].fix.is_some()
    };
    assert_eq!(
        [has_fix("has(object.zone)"), has_fix("true")],
        [true, false]
    );
}

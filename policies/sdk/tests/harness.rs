//! The test harness must be as strict as the plugin.
#![cfg(feature = "testing")]

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Cluster, Finding, Fix, Need, Node, Patch, Policy, Rule, Severity, Verdict};

const CORDONED: &str =
    "{ apiVersion: v1, kind: Node, metadata: { name: a }, spec: { unschedulable: true } }";

fn policy(need: Need) -> Policy {
    let rule = Rule {
        id: "cordoned",
        severity: Severity::Note,
        summary: "",
        documentation: "",
        check,
    };
    Policy::new("example", "1.0.0", "")
        .needs([need])
        .rules([rule])
}

fn check(cluster: &Cluster) -> Verdict {
    let fix = |node| Fix::safe("Uncordon it").patch(Patch::of(node).remove("spec.unschedulable"));
    let cordoned = Node::all(cluster)?
        .into_iter()
        .filter(|node| node.is_cordoned());
    Ok(cordoned
        .map(|node| Finding::new(node, "It is cordoned.").fix(fix(node)))
        .collect())
}

#[test]
fn a_field_that_is_not_declared_is_not_there() {
    let count = |need| Fixture::yaml(CORDONED).check(&policy(need)).findings.len();
    assert_eq!(
        [
            count(Node::need()),
            count(Node::need().fields(Node::SCHEDULING))
        ],
        [0, 1]
    );
}

#[test]
fn a_need_of_rules_that_are_off_is_not_collected() {
    let outcome = Fixture::yaml(CORDONED)
        .live()
        .check(&policy(Node::need().for_rules(&[])));
    assert_eq!(outcome.not_run[0].code, "not-collected");
}

#[test]
fn a_declared_fix_is_applied() {
    let fixed =
        Fixture::yaml(CORDONED).fixed(&policy(Node::need().patches(&["spec.unschedulable"])));
    assert!(fixed.get("Node/a", "spec.unschedulable").is_null());
}

#[test]
#[should_panic(expected = "is not among the patches")]
fn an_undeclared_fix_fails() {
    Fixture::yaml(CORDONED).fixed(&policy(Node::need().fields(Node::SCHEDULING)));
}

//! What the policy states about each node.

use crate::support::{Expect, files, live};
use noderoles_sdk::testing::Fixture;

#[test]
fn facts_give_roles_and_openness() {
    let value = |cluster: Fixture, node, key| cluster.fact(node, key).unwrap().value;
    assert_eq!(
        value(live("managed"), "infra-0", "roles").unwrap(),
        "infra,worker"
    );
    assert_eq!(value(live("kubernetes"), "node-0", "roles"), None);
    assert_eq!(
        value(live("compact"), "master-0", "schedulable").unwrap(),
        "yes"
    );
    assert_eq!(
        value(live("standard"), "master-0", "schedulable").unwrap(),
        "no"
    );
    assert_eq!(
        value(files("openshift-3.11"), "infra-0", "schedulable").unwrap(),
        "no"
    );
}

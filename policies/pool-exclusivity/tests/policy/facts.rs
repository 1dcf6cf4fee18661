//! What the policy states about each node.

use crate::support::{Expect, files, live};
use noderoles_sdk::testing::Fixture;

const INFRA: &str = "node-role.kubernetes.io/infra=";
const PAUSE: &str = "{ spec: { paused: true } }";

fn release(version: &str) -> String {
    format!("{{ status: {{ desired: {{ version: '{version}' }} }} }}")
}

#[test]
fn facts_give_the_pool_with_its_reason() {
    let pool = live("infra-with-pool").fact("infra-0", "pool").unwrap();
    assert_eq!(
        (pool.value.unwrap().as_str(), pool.reason.as_str()),
        ("infra", "matches infra and worker; a custom pool wins")
    );
    assert_eq!(
        live("compact")
            .fact("master-0", "pool")
            .unwrap()
            .value
            .unwrap(),
        "master"
    );
    assert_eq!(
        live("windows-workers")
            .fact("windows-0", "pool")
            .unwrap()
            .value,
        None
    );
    assert_eq!(live("hosted-control-plane").fact("worker-0", "pool"), None);

    let upgrading = live("mid-upgrade");
    let will_run = |cluster: &Fixture| cluster.fact("worker-1", "config").unwrap().value.unwrap();
    assert_eq!(
        upgrading.get("MachineConfigPool/worker", "spec.configuration.name"),
        will_run(&upgrading)
    );
    assert_ne!(
        will_run(&upgrading.patch("MachineConfigPool/worker", PAUSE)),
        will_run(&upgrading)
    );
}

#[test]
fn up_to_4_13_a_master_in_a_custom_pool_is_in_no_pool() {
    let cluster = live("infra-with-pool")
        .label("master-0", INFRA)
        .patch("ClusterVersion", &release("4.13.9"));
    assert_eq!(cluster.fact("master-0", "pool").unwrap().value, None);
}

#[test]
fn no_pool_is_stated_while_pools_are_missing() {
    let cluster = files("standard").without("MachineConfigPool/master");
    assert_eq!(cluster.fact("worker-0", "pool"), None);
}

//! What the policy says of an object that a user asks about.

use crate::support::{Expect, custom_pool, files, live};
use noderoles_sdk::testing::Fixture;

const SYSCTL: &str = "MachineConfig/50-infra-sysctl";
const INFRA: &str = "MachineConfigPool/infra";

/// The pool has rendered the config, and no node has taken that yet.
fn before_the_rollout() -> Fixture {
    let configurations = "{
        spec: { configuration: { name: rendered-infra-new, source: [{ name: 00-worker }, { name: 50-infra-sysctl }] } },
        status: { configuration: { name: rendered-infra-2d0059c6b6b34a757c93f800bcb3f37c, source: [{ name: 00-worker }] } } }";
    live("infra-with-pool").patch(INFRA, configurations)
}

#[test]
fn a_config_has_its_pools_its_nodes_and_the_reasons_of_the_others() {
    let cluster = live("infra-with-pool");
    cluster.explains(
        "MachineConfig/00-worker",
        "pools",
        &["infra,worker: it has the role worker"],
    );
    cluster.explains(SYSCTL, "run-by", &["2 nodes: infra-0 and infra-1"]);
    cluster.explains(
        SYSCTL,
        "not-run-by",
        &[
            "5 nodes",
            "worker-0 and worker-1: in pool worker, which does not take it",
        ],
    );
    let with_master = cluster.label("master-0", "node-role.kubernetes.io/infra=");
    with_master.explains(
        SYSCTL,
        "not-run-by",
        &["master-0: in pool master, which does not take it; only one pool counts"],
    );
}

#[test]
fn a_node_runs_a_config_only_once_its_rendered_one_holds_it() {
    let waiting = before_the_rollout();
    waiting.explains(SYSCTL, "run-by", &["0 nodes"]);
    waiting.explains(
        SYSCTL,
        "not-run-by",
        &["infra-0 and infra-1: not yet on the target of pool infra"],
    );
    waiting.explains("MachineConfig/00-worker", "run-by", &["4 nodes"]);
    waiting.patch(INFRA, "{ spec: { paused: true } }").explains(
        SYSCTL,
        "not-run-by",
        &["pool infra is paused"],
    );
    waiting
        .patch(INFRA, "{ status: { configuration: null } }")
        .explains(SYSCTL, "not-run-by", &["holds it is not known"]);
}

#[test]
fn a_pool_has_its_nodes_and_its_configs() {
    let cluster = live("infra-with-pool");
    cluster.explains(INFRA, "configs", &["2: - 00-worker\n- 50-infra-sysctl"]);
    cluster.explains(
        "MachineConfigPool/worker",
        "nodes",
        &[
            "2: ",
            "worker-0 and worker-1",
            "- infra-0: matches infra and worker; a custom pool wins",
        ],
    );
}

#[test]
fn a_rollout_is_done_under_way_paused_blocked_or_cannot_render() {
    live("infra-with-pool").explains(INFRA, "rollout", &["done: 2 of 2 nodes"]);
    let waiting = before_the_rollout();
    waiting.explains(
        INFRA,
        "rollout",
        &["under way: 0 of 2 nodes", "infra-0 and infra-1: waiting"],
    );
    waiting
        .patch(INFRA, "{ spec: { paused: true } }")
        .explains(INFRA, "rollout", &["paused: "]);
    waiting
        .patch("Node/infra-0", "{ spec: { unschedulable: true } }")
        .explains(INFRA, "rollout", &["blocked: ", "infra-0 is cordoned"]);
    let degraded = "{ status: { conditions: [{ type: RenderDegraded, status: 'True', message: bad Ignition }] } }";
    waiting
        .patch(INFRA, degraded)
        .explains(INFRA, "rollout", &["cannot render: ", "bad Ignition"]);
}

#[test]
fn a_node_has_the_config_that_it_runs_beside_its_target() {
    let value = |key| {
        before_the_rollout()
            .fact("infra-0", key)
            .and_then(|fact| fact.value)
    };
    assert_eq!(value("config").as_deref(), Some("rendered-infra-new"));
    assert_eq!(
        value("running-config").as_deref(),
        Some("rendered-infra-2d0059c6b6b34a757c93f800bcb3f37c")
    );
}

#[test]
fn a_machine_sets_nodes_join_the_pool_of_their_roles() {
    let set = "MachineSet/shop-infra-a";
    live("managed").explains(set, "new-pool", &["worker: "]);
    live("managed")
        .with(&custom_pool("infra", None))
        .explains(set, "new-pool", &["infra: "]);
    live("windows-workers").explains("MachineSet/shop-windows", "new-pool", &["<none>: "]);
}

#[test]
fn what_the_input_lacks_is_named() {
    let files = files("infra-with-pool");
    files.without("MachineConfigPool").explains(
        SYSCTL,
        "pools",
        &["not known: ", "MachineConfigPool"],
    );
    files
        .without("Node")
        .explains(SYSCTL, "run-by", &["not known: ", "Node"]);
    files
        .without("Node")
        .explains(INFRA, "nodes", &["not known: ", "Node"]);
}

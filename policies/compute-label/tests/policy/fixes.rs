//! What the fixes leave behind, where the patches in a snapshot do not show it.

use crate::policy;
use crate::support::{Expect, files, live};
use noderoles_sdk::json;

#[test]
fn a_node_gets_back_the_role_whose_config_it_runs() {
    let master = live("standard")
        .label("master-0", "node-role.kubernetes.io/master-")
        .label("master-0", "node-role.kubernetes.io/control-plane-");
    let infra = live("infra-with-pool").label("infra-1", "node-role.kubernetes.io/infra-");
    let worker = live("standard").label("worker-0", "node-role.kubernetes.io/worker-");
    let old = files("openshift-3.11").label("compute-0", "node-role.kubernetes.io/compute-");
    let cases = [
        (master, "master-0", "control-plane,master"),
        (infra, "infra-1", "infra"),
        (worker, "worker-0", "worker"),
        (old, "compute-0", "compute"),
    ];
    for (cluster, node, roles) in cases {
        let fixed = cluster.fixed(&policy());
        let fact = fixed.fact(node, "roles").unwrap();
        assert_eq!(fact.value.as_deref(), Some(roles));
    }
}

#[test]
fn a_windows_node_ends_with_just_the_taint_for_windows() {
    let cluster = live("windows-workers").patch("Node/windows-0", "{ spec: { taints: null } }");
    let fixed = cluster.fixed(&policy());
    assert_eq!(
        fixed.get("Node/windows-0", "spec.taints"),
        json!([{ "key": "os", "value": "Windows", "effect": "NoSchedule" }])
    );
}

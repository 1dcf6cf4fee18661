//! What the policy says of an object that a user asks about.

use crate::support::{Expect, files, live};
use noderoles_sdk::testing::Fixture;

fn pod(name: &str, cpu: u32, node: &str) -> String {
    let phase = if node.is_empty() {
        "Pending"
    } else {
        "Running"
    };
    format!(
        "{{ apiVersion: v1, kind: Pod, metadata: {{ name: {name}, namespace: web }}, status: {{ phase: {phase} }},
            spec: {{ nodeName: '{node}', containers: [{{ resources: {{ requests: {{ cpu: {cpu} }} }} }}] }} }}"
    )
}

fn cluster() -> Fixture {
    let sized = live("standard").patch("Node", "{ status: { allocatable: { cpu: 4, pods: 9 } } }");
    sized.with(&pod("resident", 3, "worker-0"))
}

#[test]
fn room_is_what_the_running_pods_leave() {
    let asking = |cpu| cluster().with(&pod("p", cpu, ""));
    asking(2).explains(
        "Pod/p",
        "room",
        &[
            "on 2 of 3 nodes",
            "CPU request of 2 shuts out 1",
            "worker-1 and worker-2",
        ],
    );
    asking(5).explains(
        "Pod/p",
        "room",
        &["on 0 of 3 nodes", "CPU request of 5 shuts out 3"],
    );
}

#[test]
fn a_running_pod_is_not_in_its_own_way() {
    cluster().explains("Pod/resident", "room", &["on 3 of 3 nodes"]);
}

#[test]
fn a_claim_that_is_missing_leaves_no_node() {
    let claiming = "{ spec: { template: { spec: { volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }";
    cluster().patch("Deployment", claiming).explains(
        "Deployment/storefront",
        "room",
        &["<none>", "claim data"],
    );
}

#[test]
fn what_the_input_lacks_is_said() {
    files("standard")
        .patch("Node", "{ status: { allocatable: null } }")
        .explains(
            "Deployment/storefront",
            "room",
            &["no running pods", "no allocatable resources"],
        );
}

#[test]
fn a_nodes_status_has_its_readiness_and_its_cordon() {
    let status = |patch| {
        live("standard")
            .patch("Node/worker-0", patch)
            .fact("worker-0", "status")
            .and_then(|fact| fact.value)
    };
    assert_eq!(status("{}").as_deref(), Some("Ready"));
    assert_eq!(
        status("{ spec: { unschedulable: true } }").as_deref(),
        Some("Ready,cordoned")
    );
    assert_eq!(
        status("{ status: { conditions: [{ type: Ready, status: Unknown }] } }").as_deref(),
        Some("NotReady")
    );
    assert_eq!(status("{ status: { conditions: null } }"), None);
}

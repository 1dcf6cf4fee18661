//! What the policy says of an object that a user asks about.

use crate::support::{Expect, files, live, workload};

fn pod(spec: &str, status: &str) -> String {
    format!(
        "{{ apiVersion: v1, kind: Pod, metadata: {{ name: p, namespace: web }}, spec: {{ {spec} }}, status: {{ {status} }} }}"
    )
}

#[test]
fn a_workload_gets_each_term_with_its_source() {
    live("infra-with-pool").explains(
        "Deployment/storefront",
        "allowed",
        &[
            "2 of 7 nodes",
            "- node-role.kubernetes.io/worker= from the default node selector shuts out 4",
            "- the taint node-role.kubernetes.io/infra=reserved:NoSchedule shuts out 1",
            "That leaves worker-0 and worker-1.",
        ],
    );
}

#[test]
fn a_pending_pod_gets_the_schedulers_own_message() {
    let status = "phase: Pending, conditions: [{ type: PodScheduled, status: 'False', reason: Unschedulable, message: too big }]";
    let cluster = live("standard").with(&pod("", status));
    cluster.explains("Pod/p", "scheduler", &["Unschedulable: too big"]);
    cluster.explains("Pod/p", "node", &["<none>"]);
    let gated = live("standard").with(&pod("schedulingGates: [{ name: quota }]", "phase: Pending"));
    gated.explains("Pod/p", "node", &["the gate quota"]);
}

#[test]
fn a_running_pod_is_explained_although_no_rule_reads_it() {
    let status = "phase: Running, conditions: [{ type: Ready, status: 'False', message: private }]";
    let cluster = live("standard").with(&pod("nodeName: worker-1", status));
    cluster.explains("Pod/p", "node", &["worker-1: it is Running"]);
    cluster.explains("Pod/p", "allowed", &["3 of 6 nodes"]);
    assert_eq!(cluster.explained("Pod/p", "scheduler"), None);
}

#[test]
fn a_refusal_and_what_was_not_counted_are_said() {
    let with = |spec| live("standard").with(&workload("Deployment", spec));
    with("runtimeClassName: gone").explains(
        "Deployment/app",
        "admission",
        &["refused", "RuntimeClass gone"],
    );
    assert_eq!(with("").explained("Deployment/app", "admission"), None);
    let odd =
        with("schedulerName: batch, volumes: [{ persistentVolumeClaim: { claimName: data } }]");
    odd.explains(
        "Deployment/app",
        "allowed",
        &["Its scheduler, batch", "claim data is not counted"],
    );
    files("standard").without("Node/worker-0").explains(
        "Deployment/storefront",
        "allowed",
        &["not known"],
    );
}

#[test]
fn a_template_that_names_its_node_has_only_that() {
    let bound = live("standard").with(&workload("Deployment", "nodeName: master-0"));
    bound.explains("Deployment/app", "allowed", &["only master-0"]);
}

#[test]
fn what_an_autoscaler_would_do_and_what_is_assumed_are_said() {
    live("managed").explains(
        "Deployment/recommender",
        "allowed",
        &["0 of 8 nodes", "MachineSet shop-gpu-a"],
    );
    let unread = files("standard").with(&workload("StatefulSet", "runtimeClassName: kata"));
    unread.explains(
        "StatefulSet/app",
        "allowed",
        &["kata was not found", "own claims are not counted"],
    );
}

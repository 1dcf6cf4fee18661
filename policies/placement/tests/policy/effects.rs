//! What the policy foresees of a change.

use crate::policy;
use crate::support::{Expect, demo, live, workload};
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Disruption, json, kinds};

const INFRA: &str = "node-role.kubernetes.io/infra=";
const ROUTERS_ON_INFRA: &str = "{ spec: { nodePlacement: { nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: '' } } } } }";

fn annotated(cluster: Fixture, key: &str, value: &str) -> Fixture {
    cluster.patch(
        "Namespace/web",
        &json!({ "metadata": { "annotations": { key: value } } }).to_string(),
    )
}

#[test]
fn only_a_taint_that_evicts_is_left_for_another_policy() {
    let before = live("standard");
    let unexamined = |effect| {
        let taint = format!("{{ spec: {{ taints: [{{ key: a, effect: {effect} }}] }} }}");
        let after = before.patch("Node/worker-0", &taint);
        before.foresees(
            &after,
            "default",
            Disruption::No,
            "does not by itself move them",
        );
        before.forecast(&policy(), &after).unexamined.len()
    };
    assert_eq!(unexamined("NoSchedule"), 0);
    assert_eq!(unexamined("NoExecute"), 1);
}

#[test]
fn a_daemon_set_leaves_the_nodes_that_it_no_longer_selects() {
    let before = live("standard")
        .label("worker-0", "logs=on")
        .with(&workload("DaemonSet", "nodeSelector: { logs: 'on' }"));
    let after = before.label("worker-0", "logs-");
    before.foresees(&after, "worker-0", Disruption::Yes, "DaemonSet web/app");
    assert_eq!(
        before.worst_effect(&before.label("worker-1", "logs=on")),
        None
    );
    let confined = annotated(
        before.clone(),
        "openshift.io/node-selector",
        "kubernetes.io/hostname=worker-1",
    );
    before.foresees(
        &confined,
        "app",
        Disruption::Yes,
        "no longer selects worker-0",
    );
    let [before, after] =
        [before, after].map(|cluster| cluster.coverage(kinds::DAEMON_SET, Coverage::Refused));
    assert_eq!(before.worst_effect(&after), Some(Disruption::Unknown));
}

#[test]
fn removing_what_runs_pods_is_disruptive() {
    let before = live("infra-without-pool");
    before.foresees(
        &before.without("IngressController"),
        "default",
        Disruption::Yes,
        "its routers",
    );
    let removed = before.patch("Config", "{ spec: { managementState: Removed } }");
    before.foresees(&removed, "cluster", Disruption::Yes, "image registry");
    before.foresees(
        &before.without("Deployment"),
        "storefront",
        Disruption::Yes,
        "deleted with it",
    );
    before.foresees(
        &before.without("Namespace"),
        "web",
        Disruption::Yes,
        "deleted with it",
    );
    assert_eq!(
        before.worst_effect(&before.patch("Deployment", "{ spec: { replicas: 3 } }")),
        None
    );
}

#[test]
fn moving_the_routers_can_be_rehearsed() {
    let labelled = demo().label("worker-4", INFRA).label("worker-5", INFRA);
    assert_eq!(demo().worst_effect(&labelled), None);
    let moved = labelled.patch("IngressController", ROUTERS_ON_INFRA);
    labelled.foresees(
        &moved,
        "default",
        Disruption::Yes,
        "Their selector and tolerations allow worker-4 and worker-5.",
    );
    moved.foresees(
        &moved.label("worker-3", INFRA),
        "default",
        Disruption::No,
        "does not by itself move them",
    );
}

#[test]
fn the_operator_passes_a_new_placement_on_to_its_deployment() {
    let routers = "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: router-default, namespace: openshift-ingress } }";
    let before = live("standard").with(routers);
    let after = before.patch("IngressController", ROUTERS_ON_INFRA);
    let settled = before.forecast(&policy(), &after).settled;
    assert_eq!(
        settled.get(
            "Deployment/router-default",
            "spec.template.spec.nodeSelector"
        ),
        json!({ "node-role.kubernetes.io/infra": "" })
    );
}

#[test]
fn a_daemon_set_whose_namespace_was_not_read_may_be_evicted() {
    let whole = live("standard")
        .label("worker-0", "logs=on")
        .with(&workload("DaemonSet", ""));
    let unlabelling = |before: Fixture| before.worst_effect(&before.label("worker-0", "logs-"));
    assert_eq!(
        unlabelling(whole.coverage(kinds::NAMESPACE, Coverage::Refused)),
        Some(Disruption::Unknown)
    );
    assert_eq!(unlabelling(whole), None);
}

#[test]
fn only_a_selector_that_the_controller_knows_evicts_a_daemon_sets_pods() {
    let with_daemons = |shape| live(shape).with(&workload("DaemonSet", ""));
    let before = with_daemons("standard");
    let narrowed = before.patch(
        "Scheduler",
        "{ spec: { defaultNodeSelector: kubernetes.io/hostname=worker-1 } }",
    );
    assert_eq!(before.worst_effect(&narrowed), None);

    let before = with_daemons("kubernetes");
    let confined = annotated(
        before.clone(),
        "scheduler.alpha.kubernetes.io/node-selector",
        "kubernetes.io/hostname=node-0",
    );
    assert_eq!(before.worst_effect(&confined), None);
}

#[test]
fn a_workload_that_replaces_no_pod_is_not_disrupted_by_its_template() {
    let placing = |kind, spec| {
        let before = live("standard")
            .with(&workload(kind, ""))
            .patch(&format!("{kind}/app"), spec);
        let linux =
            "{ spec: { template: { spec: { nodeSelector: { kubernetes.io/os: linux } } } } }";
        before
            .forecast(&policy(), &before.patch(&format!("{kind}/app"), linux))
            .disruption
    };
    let on_delete = "{ spec: { updateStrategy: { type: OnDelete } } }";
    assert_eq!(placing("StatefulSet", "{}"), Disruption::Yes);
    assert_eq!(placing("StatefulSet", on_delete), Disruption::No);
    assert_eq!(placing("DaemonSet", on_delete), Disruption::No);
    assert_eq!(
        placing("Deployment", "{ spec: { paused: true } }"),
        Disruption::No
    );
    assert_eq!(
        placing("Deployment", "{ spec: { replicas: 0 } }"),
        Disruption::No
    );
}

#[test]
fn a_daemon_set_that_waits_for_deletions_still_leaves_nodes() {
    let before = live("standard")
        .with(&workload(
            "DaemonSet",
            "tolerations: [{ key: a, operator: Exists }]",
        ))
        .patch(
            "DaemonSet/app",
            "{ spec: { updateStrategy: { type: OnDelete } } }",
        )
        .patch(
            "Node/worker-0",
            "{ spec: { taints: [{ key: a, effect: NoExecute }] } }",
        );
    let after = before.patch(
        "DaemonSet/app",
        "{ spec: { template: { spec: { tolerations: null } } } }",
    );
    before.foresees(&after, "app", Disruption::Yes, "worker-0");
}

#[test]
fn a_registry_with_recreate_stops_first() {
    let moving = |strategy: &str, phrase| {
        let patch = json!({ "spec": { "rolloutStrategy": strategy } });
        let before = live("infra-without-pool").patch("Config", &patch.to_string());
        let after = before.patch(
            "Config",
            "{ spec: { nodeSelector: { kubernetes.io/hostname: infra-0 } } }",
        );
        before.foresees(&after, "cluster", Disruption::Yes, phrase);
    };
    moving("Recreate", "before new ones start");
    moving("RollingUpdate", "in a rolling update");
}

#[test]
fn a_term_that_picks_no_nodes_is_not_called_harmless() {
    let tolerating = |seconds: u32| {
        let toleration = json!({"key": "a", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds});
        json!({"spec": {"tolerations": [toleration]}})
    };
    let before = live("infra-without-pool").patch("Config", &tolerating(60).to_string());
    let is_unexamined = |patch: &dyn std::fmt::Display| {
        let after = before.patch("Config", &patch.to_string());
        !before.forecast(&policy(), &after).unexamined.is_empty()
    };
    let apart =
        json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "rack"}]});
    let preferred = json!({"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": {}}]});
    assert!(is_unexamined(&tolerating(5)));
    assert!(is_unexamined(
        &json!({"spec": {"affinity": {"podAntiAffinity": apart}}})
    ));
    assert!(is_unexamined(
        &json!({"spec": {"affinity": {"nodeAffinity": preferred}}})
    ));
    assert!(!is_unexamined(
        &json!({"spec": {"affinity": {"nodeAffinity": {}}}})
    ));
}

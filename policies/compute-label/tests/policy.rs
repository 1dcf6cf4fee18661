//! Each rule, fact and effect: a case that fires, and a near miss that must not.

#[path = "../../test_support.rs"]
mod support;

use compute_label::policy;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Disruption, Grade, Severity, json};
use support::*;

const NO_WORKER_ROLE: &str = "node-role.kubernetes.io/worker-";
const WORKER_LABEL: &str = "metadata.labels[node-role.kubernetes.io/worker]";
const OPEN_MASTERS: &str = "{ spec: { mastersSchedulable: true } }";
const CLOSED_MASTERS: &str = "{ spec: { mastersSchedulable: false } }";
const NO_TAINTS: &str = "{ spec: { taints: null } }";

fn with_default(shape: &str, selector: &str) -> Fixture {
    live(shape).patch(
        "Scheduler",
        &format!("{{ spec: {{ defaultNodeSelector: '{selector}' }} }}"),
    )
}

fn annotated(cluster: Fixture, key: &str, selector: &str) -> Fixture {
    cluster.patch(
        "Namespace/web",
        &format!("{{ metadata: {{ annotations: {{ {key}/node-selector: '{selector}' }} }} }}"),
    )
}

fn running(cluster: Fixture, kubelet: &str) -> Fixture {
    cluster.patch(
        "Node",
        &format!("{{ status: {{ nodeInfo: {{ kubeletVersion: {kubelet} }} }} }}"),
    )
}

#[test]
fn an_all_in_one_node_is_given_the_compute_role() {
    let faulty = founding("default-selector-unmatched/faulty");
    let told = faulty.live().setting(
        "default-node-selector",
        "node-role.kubernetes.io/compute=true",
    );
    for cluster in [faulty, told] {
        let finding = cluster.finds(
            "default-selector-unmatched master-config",
            "Closest: all-in-one, without",
        );
        assert_eq!(grade(&finding), Grade::Safe);
        let fixed = cluster.fixed(&policy());
        assert_eq!(
            fixed.get(
                "Node/all-in-one",
                "metadata.labels[node-role.kubernetes.io/compute]"
            ),
            "true"
        );
    }
    founding("default-selector-unmatched/healthy").passes("default-selector-unmatched");
}

#[test]
fn a_live_openshift_3_cluster_asks_for_the_setting() {
    let outcome = founding("default-selector-unmatched/faulty")
        .live()
        .select("default-selector-unmatched")
        .check(&policy());
    assert_eq!(outcome.not_run[0].code, "needs-setting");
    assert!(
        outcome.not_run[0]
            .reason
            .contains("--set compute-label.default-node-selector=")
    );
}

#[test]
fn a_role_with_a_value_is_corrected_in_the_selector() {
    let cluster = with_default("standard", "node-role.kubernetes.io/worker=true");
    let finding = cluster.finds(
        "default-selector-unmatched cluster",
        "with node-role.kubernetes.io/worker= instead",
    );
    assert_eq!(patched_kinds(&finding), ["Scheduler"]);
    assert_eq!(
        cluster
            .fixed(&policy())
            .get("Scheduler", "spec.defaultNodeSelector"),
        "node-role.kubernetes.io/worker="
    );
}

#[test]
fn otherwise_the_administrator_chooses_the_nodes() {
    let unknown = with_default("standard", "node-role.kubernetes.io/compute=true");
    assert_eq!(
        grade(&unknown.finds("default-selector-unmatched cluster", "")),
        Grade::Manual
    );
    let tainted = with_default("infra-without-pool", "node-role.kubernetes.io/infra=");
    tainted.finds(
        "default-selector-unmatched cluster",
        "closed by node-role.kubernetes.io/infra=reserved:NoSchedule",
    );
    with_default("mid-upgrade", "kubernetes.io/hostname=worker-0")
        .passes("default-selector-unmatched");
}

#[test]
fn nodes_that_are_on_their_way_make_it_a_note() {
    let growing =
        "{ spec: { replicas: 2, template: { spec: { metadata: { labels: { tier: app } } } } } }";
    let cluster = with_default("standard", "tier=app").patch("MachineSet/shop-worker-a", growing);
    let finding = cluster.finds(
        "default-selector-unmatched cluster",
        "on their way from MachineSet shop-worker-a",
    );
    assert_eq!(finding.severity, Some(Severity::Note));
}

#[test]
fn a_machine_that_is_stuck_or_has_a_node_brings_none() {
    let closed = live("standard").patch("Node", "{ spec: { unschedulable: true } }");
    let unready = closed.patch("MachineSet", "{ status: { readyReplicas: 0 } }");
    let severity = |cluster: Fixture| cluster.finds("no-compute-node master-0", "").severity;
    assert_eq!(severity(unready.clone()), None);
    let joining = unready.patch(
        "Machine/shop-worker-0",
        "{ status: { phase: Provisioned, nodeRef: null } }",
    );
    assert_eq!(
        severity(joining.at("2026-01-05T10:10:00Z")),
        Some(Severity::Note)
    );
    assert_eq!(severity(joining), None);
}

#[test]
fn missing_nodes_prove_nothing() {
    let cluster = files("infra-with-pool")
        .without("Node/worker-0")
        .without("Node/worker-1");
    assert_eq!(
        [
            cluster.skips("default-selector-unmatched"),
            cluster.skips("no-compute-node")
        ],
        ["partial", "partial"]
    );
    assert_eq!(
        files("standard")
            .without("MachineConfigPool")
            .without("Node/worker-0")
            .skips("no-compute-node"),
        "partial"
    );
}

#[test]
fn a_windows_node_gets_the_worker_role_from_its_machine_set_down() {
    let faulty = founding("windows-no-role/faulty").live();
    assert_eq!(
        grade(&faulty.finds("no-role windows-0", "Windows")),
        Grade::Safe
    );
    assert_eq!(
        faulty.fixed(&policy()).get("Node/windows-0", WORKER_LABEL),
        ""
    );
    assert_eq!(
        patched_kinds(&demo().select("no-role").finds("no-role windows-0", "")),
        ["MachineSet", "Machine", "Node"]
    );
}

#[test]
fn a_node_gets_back_the_role_whose_config_it_runs() {
    let master = live("standard")
        .label("master-0", "node-role.kubernetes.io/master-")
        .label("master-0", "node-role.kubernetes.io/control-plane-");
    let infra = live("infra-with-pool").label("infra-1", "node-role.kubernetes.io/infra-");
    let worker = live("standard").label("worker-0", NO_WORKER_ROLE);
    let old = files("openshift-3.11").label("compute-0", "node-role.kubernetes.io/compute-");
    let cases = [
        (master, "master-0", "control-plane,master"),
        (infra, "infra-1", "infra"),
        (worker, "worker-0", "worker"),
        (old, "compute-0", "compute"),
    ];
    for (cluster, node, roles) in cases {
        let finding = cluster.finds(&format!("no-role {node}"), "");
        assert_eq!(
            (grade(&finding), patched_kinds(&finding)),
            (Grade::Safe, vec!["Node"])
        );
        assert_eq!(
            cluster
                .fixed(&policy())
                .fact(node, "roles")
                .unwrap()
                .value
                .unwrap(),
            roles
        );
    }
}

#[test]
fn roles_are_not_expected_everywhere() {
    assert_eq!(live("kubernetes").skips("no-role"), "not-applicable");
    let bare = files("openshift-3.11").label("infra-0", "node-role.kubernetes.io/infra-");
    assert_eq!(
        running(bare.clone(), "v1.7.6+a08f5eeb62").skips("no-role"),
        "not-applicable"
    );
    running(bare.label("infra-0", "region=infra"), "v1.9.1+a0ce1bc657").passes("no-role");
    live("hosted-control-plane")
        .label("worker-0", NO_WORKER_ROLE)
        .label("worker-0", "kubernetes.io/role=worker")
        .passes("no-role");
}

#[test]
fn some_node_must_be_open() {
    let tainted = live("compact").patch(
        "Node",
        "{ spec: { taints: [{ key: a, effect: NoSchedule }] } }",
    );
    tainted.finds("no-compute-node master-0", "a:NoSchedule closes 3 nodes");
    live("compact")
        .patch(
            "Node",
            "{ spec: { taints: [{ key: a, effect: PreferNoSchedule }] } }",
        )
        .passes("no-compute-node");
    let cordoned = live("single-node").patch("Node", "{ spec: { unschedulable: true } }");
    cordoned.finds("no-compute-node master-0", "unschedulable");
    cordoned
        .patch(
            "Node",
            "{ metadata: { annotations: { machineconfiguration.openshift.io/state: Working } } }",
        )
        .passes("no-compute-node");
}

#[test]
fn selectors_must_be_pairs() {
    with_default("standard", "node-role.kubernetes.io/worker")
        .finds("invalid-selector cluster", "not of the form key=value");
    annotated(live("standard"), "openshift.io", "a!=b")
        .finds("invalid-selector web", "No pod can be created");
    annotated(
        live("standard"),
        "openshift.io",
        " node-role.kubernetes.io/worker = ",
    )
    .passes("invalid-selector");
    annotated(files("standard"), "openshift.io", "${SELECTOR}").passes("invalid-selector");
    annotated(live("standard"), "openshift.io", "${SELECTOR}").finds("invalid-selector web", "");
}

#[test]
fn a_namespace_selector_needs_a_node_of_any_kind() {
    let unmatched = annotated(live("managed"), "openshift.io", "tier=db");
    unmatched.finds("namespace-selector-unmatched web", "tier=db");
    annotated(unmatched, "scheduler.alpha.kubernetes.io", "")
        .passes("namespace-selector-unmatched");
    for selector in ["node-role.kubernetes.io/master=", "example.com/gpu=true"] {
        annotated(live("managed"), "openshift.io", selector).passes("namespace-selector-unmatched");
    }
    annotated(
        live("kubernetes"),
        "scheduler.alpha.kubernetes.io",
        "tier=db",
    )
    .finds("namespace-selector-unmatched web", "");
}

#[test]
fn only_a_windows_template_needs_a_role() {
    let cluster = live("windows-workers").patch(
        "MachineSet",
        "{ spec: { template: { spec: { metadata: null } } } }",
    );
    cluster.finds("template-without-role shop-windows", "");
    cluster.fixed(&policy()).passes("template-without-role");
}

#[test]
fn a_windows_node_is_tainted_again() {
    let cluster = live("windows-workers").patch("Node/windows-0", NO_TAINTS);
    cluster.finds("windows-untainted windows-0", "");
    let taints = cluster
        .fixed(&policy())
        .get("Node/windows-0", "spec.taints");
    assert_eq!(
        taints,
        json!([{ "key": "os", "value": "Windows", "effect": "NoSchedule" }])
    );
    with_default("windows-workers", "kubernetes.io/os=linux")
        .patch("Node/windows-0", NO_TAINTS)
        .passes("windows-untainted");
}

#[test]
fn schedulable_masters_are_noted_beside_workers() {
    let cluster = live("standard")
        .patch("Scheduler", OPEN_MASTERS)
        .patch("Node", NO_TAINTS);
    cluster.finds("masters-schedulable cluster", "3 workers");
    live("compact").passes("masters-schedulable");
    let config = founding("zone-outside-region/healthy");
    config.passes("masters-schedulable");
    config
        .patch(
            "InstallConfig",
            "{ compute: [{ name: worker, replicas: 0 }] }",
        )
        .finds("masters-schedulable tokyo", "");
}

#[test]
fn the_control_plane_label_is_expected_from_4_12() {
    let cluster = live("standard").label("master-1", "node-role.kubernetes.io/control-plane-");
    assert_eq!(
        grade(&cluster.finds("control-plane-label master-1", "")),
        Grade::Safe
    );
    cluster.fixed(&policy()).passes("control-plane-label");
    let by_kubelet = cluster.without("ClusterVersion");
    running(by_kubelet.clone(), "v1.25.4").finds("control-plane-label master-1", "");
    assert_eq!(
        running(by_kubelet, "v1.24.6").skips("control-plane-label"),
        "not-applicable"
    );
}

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

#[test]
fn the_scheduler_opens_and_closes_the_masters() {
    let settled = |before: Fixture, after: Fixture| {
        let settled = before.forecast(&policy(), &after).settled;
        (
            settled.get("Node/master-0", WORKER_LABEL).is_string(),
            settled.get("Node/master-0", "spec.taints[0]").is_object(),
        )
    };
    assert_eq!(
        settled(
            live("standard"),
            live("standard").patch("Scheduler", OPEN_MASTERS)
        ),
        (true, false)
    );
    assert_eq!(
        settled(
            live("compact"),
            live("compact").patch("Scheduler", CLOSED_MASTERS)
        ),
        (false, true)
    );
    assert_eq!(
        settled(live("compact"), live("compact").without("Scheduler")),
        (false, true)
    );
    assert_eq!(
        settled(
            live("compact"),
            live("compact").label("master-0", NO_WORKER_ROLE)
        ),
        (true, false)
    );
    assert_eq!(
        settled(
            live("standard"),
            live("standard").patch("Node/master-0", NO_TAINTS)
        ),
        (false, true)
    );
    let unscheduled = live("standard").without("Scheduler");
    assert_eq!(
        settled(
            unscheduled.clone(),
            unscheduled.patch("Node/master-0", NO_TAINTS)
        ),
        (false, false)
    );
}

#[test]
fn without_the_scheduler_in_sight_the_operator_cannot_be_followed() {
    let before = files("standard").without("Scheduler");
    before.foresees(
        &before.patch("Node/master-0", NO_TAINTS),
        "master-0",
        Disruption::Unknown,
        "Scheduler was not read",
    );
    assert_eq!(
        before.worst_effect(&before.label("master-0", "team=a")),
        None
    );
}

#[test]
fn a_changed_selector_is_for_new_pods() {
    let before = live("standard");
    before.foresees(
        &with_default("standard", "a=b"),
        "cluster",
        Disruption::No,
        "Only pods created from now on",
    );
    before.foresees(
        &annotated(before.clone(), "openshift.io", ""),
        "web",
        Disruption::No,
        "Only pods created",
    );
    assert_eq!(
        before.worst_effect(&annotated(before.clone(), "example.com", "a=b")),
        None
    );
}

#[test]
fn the_demo_can_be_repaired() {
    assert_eq!(
        demo().found(),
        [
            "default-selector-unmatched cluster",
            "no-role windows-0",
            "template-without-role demo-windows-1a"
        ]
    );
    demo().fixed(&policy()).passes("no-role");
}

#[test]
fn a_corrected_selector_may_evict_daemons_from_the_node_that_it_matched() {
    let cluster = with_default("standard", "node-role.kubernetes.io/worker=true");
    let grade_in =
        |cluster: Fixture| grade(&cluster.finds("default-selector-unmatched cluster", ""));
    let closed = cluster.patch("Node/worker-0", "{ spec: { unschedulable: true } }");
    assert_eq!(
        grade_in(closed.label("worker-0", "node-role.kubernetes.io/worker=true")),
        Grade::Disruptive
    );
    assert_eq!(grade_in(closed), Grade::Safe);
}

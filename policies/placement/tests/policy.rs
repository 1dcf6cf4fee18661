//! Each rule and effect: a case that fires, and a near miss that must not.

#[path = "../../test_support.rs"]
mod support;

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Disruption, Severity, json, kinds};
use placement::policy;
use support::*;

const INFRA: &str = "node-role.kubernetes.io/infra=";
const ON_MASTERS: &str =
    "nodeSelector: { node-role.kubernetes.io/master: '' }, tolerations: [{ operator: Exists }]";
const ROUTERS_ON_INFRA: &str = "{ spec: { nodePlacement: { nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: '' } } } } }";

fn deploying(cluster: Fixture, pod_spec: &str) -> Fixture {
    cluster.with(&workload("Deployment", pod_spec))
}

fn affinity(terms: &str) -> String {
    let required = format!(
        "requiredDuringSchedulingIgnoredDuringExecution: {{ nodeSelectorTerms: [{terms}] }}"
    );
    format!("affinity: {{ nodeAffinity: {{ {required} }} }}")
}

fn annotated(cluster: Fixture, key: &str, value: &str) -> Fixture {
    cluster.patch(
        "Namespace/web",
        &json!({ "metadata": { "annotations": { key: value } } }).to_string(),
    )
}

fn pod(owner: &str, spec: &str, phase: &str) -> String {
    let metadata = format!("{{ name: pod, namespace: web, ownerReferences: [{owner}] }}");
    format!(
        "{{ apiVersion: v1, kind: Pod, metadata: {metadata}, spec: {{ {spec} }}, status: {{ phase: {phase} }} }}"
    )
}

fn monitoring(config: &str) -> Fixture {
    let patch = json!({ "data": { "config.yaml": config } }).to_string();
    live("infra-without-pool").patch("ConfigMap/cluster-monitoring-config", &patch)
}

#[test]
fn routers_need_a_node_each() {
    let moved = live("standard").patch("IngressController", ROUTERS_ON_INFRA);
    let none = moved.finds(
        "router-unplaceable default",
        "node-role.kubernetes.io/infra= from its node selector shuts out 6",
    );
    assert_eq!(none.severity, Some(Severity::Error));
    let one = moved.label("worker-0", INFRA);
    assert_eq!(
        one.finds("router-unplaceable default", "Only 1 node")
            .severity,
        Some(Severity::Warning)
    );
    let two = one.label("worker-1", INFRA);
    two.passes("router-unplaceable");
    two.label("worker-1", "node.openshift.io/remote-worker=")
        .finds("router-unplaceable default", "remote-worker");
}

#[test]
fn a_toleration_must_carry_the_taints_value() {
    let valueless = "{ spec: { nodePlacement: { tolerations: [{ key: node-role.kubernetes.io/infra, effect: NoSchedule }] } } }";
    let cluster = live("infra-with-pool").patch("IngressController", valueless);
    cluster.finds(
        "router-unplaceable default",
        "the taint node-role.kubernetes.io/infra=reserved:NoSchedule shuts out 2",
    );
}

#[test]
fn the_ingress_operator_takes_only_plain_selectors() {
    let selecting = |rest: &str| {
        let selector =
            format!("{{ matchExpressions: [{{ key: node-role.kubernetes.io/worker, {rest} }}] }}");
        live("standard").patch(
            "IngressController",
            &format!("{{ spec: {{ nodePlacement: {{ nodeSelector: {selector} }} }} }}"),
        )
    };
    selecting("operator: Exists").finds("router-unplaceable default", "refuses its node selector");
    selecting("operator: In, values: ['']").passes("router-unplaceable");
}

#[test]
fn routers_follow_the_default_placement() {
    let no_worker = live("single-node").label("master-0", "node-role.kubernetes.io/worker-");
    no_worker.passes("router-unplaceable");
    no_worker
        .without("Ingress")
        .finds("router-unplaceable default", "from the default for routers");
}

#[test]
fn a_routers_deployment_is_not_reported_again() {
    let deployment = workload(
        "Deployment",
        "nodeSelector: { node-role.kubernetes.io/infra: '' }",
    );
    let cluster = live("standard")
        .patch("IngressController", ROUTERS_ON_INFRA)
        .with(&deployment.replace("web", "openshift-ingress"));
    cluster.finds("router-unplaceable default", "");
    cluster
        .select("workload-unplaceable")
        .finds("workload-unplaceable app", "");
}

#[test]
fn the_registry_needs_a_node_unless_it_is_removed() {
    let cluster = live("infra-without-pool").patch("Config", "{ spec: { tolerations: null } }");
    cluster.finds("component-unplaceable cluster", "image registry");
    cluster
        .patch("Config", "{ spec: { managementState: Removed } }")
        .passes("component-unplaceable");
}

#[test]
fn monitoring_is_read_from_its_yaml() {
    let shared = "
prometheusK8s: &infra # tainted
  nodeSelector: { node-role.kubernetes.io/infra: '' }
  tolerations:
  - operator: Exists
alertmanagerMain: *infra
thanosQuerier:
  <<: *infra
";
    monitoring(shared).passes("component-unplaceable");
    let intolerant = monitoring(&format!("{shared}  tolerations: []"));
    assert_eq!(
        intolerant
            .finds("component-unplaceable cluster-monitoring-config", "taint")
            .discriminator,
        "thanosQuerier"
    );
    monitoring("alertmanagerMain: { enabled: false, nodeSelector: { a: b } }")
        .passes("component-unplaceable");
    monitoring("").passes("component-unplaceable");
    assert_eq!(
        monitoring("prometheusK8s: [").skips("component-unplaceable"),
        "partial"
    );
}

#[test]
fn one_key_with_two_values_is_refused() {
    let cluster = deploying(
        live("standard"),
        "nodeSelector: { topology.kubernetes.io/zone: eu-west-1a }",
    );
    let confined = |zone| {
        annotated(
            cluster.clone(),
            "openshift.io/node-selector",
            &format!("topology.kubernetes.io/zone={zone}"),
        )
    };
    confined("eu-west-1b").finds(
        "selector-conflict app",
        "its namespace's node selector has topology.kubernetes.io/zone=eu-west-1b",
    );
    confined("eu-west-1b")
        .select("workload-unplaceable")
        .finds("workload-unplaceable app", "");
    confined("eu-west-1a").passes("selector-conflict");
    annotated(
        confined("eu-west-1b"),
        "scheduler.alpha.kubernetes.io/node-selector",
        "",
    )
    .passes("selector-conflict");
    let unseen = files("standard").without("Namespace");
    assert_eq!(
        deploying(unseen, "nodeSelector: { a: b }").skips("selector-conflict"),
        "not-collected"
    );
}

#[test]
fn a_named_node_must_satisfy_the_project_selector() {
    deploying(live("infra-with-pool"), "nodeName: master-0")
        .finds("selector-conflict app", "names the node master-0");
    deploying(live("infra-with-pool"), "nodeName: worker-0").passes("selector-conflict");
}

#[test]
fn the_default_selector_is_named_where_it_is_to_blame() {
    let cluster = deploying(live("infra-with-pool"), ON_MASTERS);
    let finding = cluster.finds(
        "workload-unplaceable app",
        "Of 7 nodes, node-role.kubernetes.io/master= from its node selector shuts out 4 and \
         node-role.kubernetes.io/worker= from the default node selector shuts out 3.",
    );
    assert_eq!(finding.related[0].kind, "Scheduler");
    annotated(cluster.clone(), "openshift.io/node-selector", "").passes("workload-unplaceable");
    cluster
        .patch("Deployment/app", "{ spec: { replicas: 0 } }")
        .passes("workload-unplaceable");

    let old = deploying(
        live("openshift-3.11"),
        "nodeSelector: { node-role.kubernetes.io/infra: 'true' }",
    );
    old.setting(
        "default-node-selector",
        "node-role.kubernetes.io/compute=true",
    )
    .finds("workload-unplaceable app", "default");
}

#[test]
fn affinity_follows_the_schedulers_rules() {
    let cluster = live("standard")
        .label("worker-0", "cores=8")
        .label("worker-1", "cores=many");
    let expression = |rest| format!("{{ matchExpressions: [{{ {rest} }}] }}");
    let field = |rest| format!("{{ matchFields: [{{ key: metadata.name, {rest} }}] }}");
    let cases = [
        (expression("key: cores, operator: Gt, values: ['7']"), true),
        (expression("key: cores, operator: Gt, values: ['8']"), false),
        (expression("key: cores, operator: Lt, values: ['9']"), true),
        (
            expression("key: cores, operator: NotIn, values: ['8', many]"),
            true,
        ),
        (
            expression("key: node-role.kubernetes.io/worker, operator: DoesNotExist"),
            false,
        ),
        (
            expression(
                "key: kubernetes.io/hostname, operator: NotIn, values: [worker-0, worker-1, worker-2]",
            ),
            false,
        ),
        (
            expression("key: cores, operator: Exists, values: [x]"),
            false,
        ),
        (field("operator: In, values: [worker-2]"), true),
        (field("operator: In, values: [master-0]"), false),
        (field("operator: NotIn, values: [worker-0]"), true),
        (
            format!("{{}}, {}", expression("key: cores, operator: Exists")),
            true,
        ),
        ("{}".into(), false),
        (String::new(), false),
    ];
    for (terms, fits) in cases {
        assert_eq!(
            deploying(cluster.clone(), &affinity(&terms))
                .found()
                .is_empty(),
            fits,
            "{terms}"
        );
    }
}

#[test]
fn a_cordon_counts_unless_it_is_part_of_an_update() {
    let done = "{ metadata: { annotations: { machineconfiguration.openshift.io/state: Done } } }";
    live("mid-upgrade")
        .patch("Node/worker-0", done)
        .select("workload-unplaceable")
        .finds("workload-unplaceable cache", "a cordon shuts out 1");
}

#[test]
fn a_namespace_can_add_tolerations() {
    let cluster = deploying(
        live("managed"),
        "nodeSelector: { node-role.kubernetes.io/infra: '' }",
    );
    cluster.finds("workload-unplaceable app", "the taint");
    annotated(
        cluster,
        "scheduler.alpha.kubernetes.io/defaultTolerations",
        r#"[{"operator":"Exists"}]"#,
    )
    .passes("workload-unplaceable");
}

#[test]
fn nodes_that_can_be_made_count() {
    let not_autoscaled = live("managed").patch(
        "MachineSet/shop-gpu-a",
        "{ metadata: { annotations: null } }",
    );
    assert_eq!(
        not_autoscaled
            .finds("workload-unplaceable recommender", "")
            .severity,
        None
    );
    let growing = not_autoscaled.patch("MachineSet/shop-gpu-a", "{ spec: { replicas: 1 } }");
    assert_eq!(
        growing
            .finds("workload-unplaceable recommender", "on their way")
            .severity,
        Some(Severity::Note)
    );
}

#[test]
fn a_pending_pod_is_reported_unless_its_owner_is() {
    let (cluster, nowhere) = (live("standard"), "nodeSelector: { a: b }");
    let replica = pod("{ kind: ReplicaSet, name: app-5d9c7 }", nowhere, "Pending");
    cluster
        .with(&replica)
        .finds("workload-unplaceable pod", "this pod");
    deploying(cluster.with(&replica), nowhere).finds("workload-unplaceable app", "");
    cluster
        .with(&pod("", nowhere, "Running"))
        .passes("workload-unplaceable");
    for excuse in [
        "nodeName: worker-0",
        "schedulerName: other",
        "schedulingGates: [{ name: quota }]",
    ] {
        cluster
            .with(&pod("", &format!("{nowhere}, {excuse}"), "Pending"))
            .passes("workload-unplaceable");
    }
    // Admission ran when the pod was made, so a selector that the namespace has gained since does not apply.
    live("infra-with-pool")
        .with(&pod("", ON_MASTERS, "Pending"))
        .passes("workload-unplaceable");
}

#[test]
fn a_daemon_set_is_narrowed_only_by_the_default_and_only_to_nothing() {
    let running = |pod_spec| live("infra-with-pool").with(&workload("DaemonSet", pod_spec));
    running(ON_MASTERS).finds("daemonset-narrowed app", "It targets 3 nodes");
    running("tolerations: [{ operator: Exists }]").passes("daemonset-narrowed");
    running("nodeSelector: { example.com/fpga: 'true' }").passes("daemonset-narrowed");
    annotated(
        running(ON_MASTERS),
        "openshift.io/node-selector",
        "node-role.kubernetes.io/worker=",
    )
    .passes("daemonset-narrowed");
}

#[test]
fn only_a_no_execute_taint_evicts() {
    let before = live("infra-without-pool");
    let tainted = |effect| {
        before.patch(
            "Node/worker-0",
            &format!("{{ spec: {{ taints: [{{ key: a, effect: {effect} }}] }} }}"),
        )
    };
    before.foresees(
        &tainted("NoExecute"),
        "worker-0",
        Disruption::Yes,
        "a:NoExecute is evicted",
    );
    assert_eq!(before.worst_effect(&tainted("NoSchedule")), None);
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
        "New ones can land on worker-4 and worker-5.",
    );
    moved.passes("router-unplaceable");
    moved.foresees(
        &moved.label("worker-3", INFRA),
        "default",
        Disruption::No,
        "does not by itself move them",
    );
    demo().passes("router-unplaceable");
}

#[test]
fn a_node_that_can_be_made_will_have_its_os_id() {
    let wanting = |id: &str| {
        let selector = format!(
            "{{ spec: {{ template: {{ spec: {{ nodeSelector: {{ node.openshift.io/os_id: {id} }} }} }} }} }}"
        );
        live("managed").patch("Deployment/recommender", &selector)
    };
    wanting("rhcos").passes("workload-unplaceable");
    wanting("Windows").finds("workload-unplaceable recommender", "");
}

#[test]
fn user_workload_monitoring_counts_only_while_it_is_on() {
    let leftover = json!({
        "apiVersion": "v1", "kind": "ConfigMap",
        "metadata": {"name": "user-workload-monitoring-config", "namespace": "openshift-user-workload-monitoring"},
        "data": {"config.yaml": "prometheus: { nodeSelector: { a: b } }"},
    });
    let with = |config| monitoring(config).with(&leftover.to_string());
    with("enableUserWorkload: true")
        .finds("component-unplaceable user-workload-monitoring-config", "");
    with("enableUserWorkload: false").passes("component-unplaceable");
    with("").passes("component-unplaceable");
}

#[test]
fn a_no_execute_taint_evicts_routers_at_once() {
    let before = live("standard");
    let tainted = |effect| {
        before.patch(
            "Node/worker-0",
            &format!("{{ spec: {{ taints: [{{ key: a, effect: {effect} }}] }} }}"),
        )
    };
    before.foresees(
        &tainted("NoExecute"),
        "default",
        Disruption::Yes,
        "evicts its routers",
    );
    before.foresees(
        &tainted("NoSchedule"),
        "default",
        Disruption::No,
        "does not by itself move them",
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

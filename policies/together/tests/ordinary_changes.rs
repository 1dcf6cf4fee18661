//! `unknown` is a cost too: everyday changes get a yes or a no, and the rest are not waved through.

use noderoles_sdk::Disruption::{self, No, Unknown, Yes};
use noderoles_sdk::testing::Fixture;
use together::{built_in, healthy};

const WORKLOAD: &str = "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: app, namespace: web }, spec: { replicas: 2 } }";
const MACHINE_CONFIG: &str = "{ apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: { name: 99-extra, labels: { machineconfiguration.openshift.io/role: ROLE } }, spec: { kernelArguments: [nosmt] } }";

fn cluster() -> Fixture {
    healthy("standard").with(WORKLOAD)
}

fn disruption(before: &Fixture, after: &Fixture) -> Disruption {
    before.forecast_together(&built_in(), after).disruption
}

#[test]
fn edits() {
    let before = cluster();
    let mut wrong = Vec::new();
    for (object, patch, expected) in [
        ("Node/worker-0", "{metadata: {labels: {team: web}}}", No),
        (
            "Node/worker-0",
            "{metadata: {annotations: {example.com/owner: me}}}",
            No,
        ),
        (
            "Node/worker-0",
            "{metadata: {annotations: {k8s.ovn.org/node-subnets: x}}}",
            Unknown,
        ),
        ("Node/worker-0", "{spec: {unschedulable: true}}", No),
        (
            "Node/worker-0",
            "{spec: {taints: [{key: a, effect: NoSchedule}]}}",
            No,
        ),
        (
            "Node/worker-0",
            "{spec: {taints: [{key: a, effect: NoExecute}]}}",
            Yes,
        ),
        ("Node/worker-0", "{spec: {providerID: other}}", Unknown),
        ("Deployment/app", "{spec: {replicas: 3}}", No),
        ("Deployment/app", "{spec: {replicas: 1}}", Yes),
        ("Deployment/app", "{spec: {replicas: 0}}", Yes),
        ("Deployment/app", "{metadata: {labels: {team: web}}}", No),
        (
            "Deployment/app",
            "{spec: {template: {spec: {nodeSelector: {a: b}}}}}",
            Yes,
        ),
        (
            "Deployment/app",
            "{spec: {template: {spec: {containers: [{image: new}]}}}}",
            Unknown,
        ),
        ("Namespace/web", "{metadata: {labels: {team: web}}}", No),
        (
            "Namespace/web",
            "{metadata: {annotations: {openshift.io/node-selector: ''}}}",
            No,
        ),
        (
            "Scheduler/cluster",
            "{spec: {mastersSchedulable: true}}",
            No,
        ),
        (
            "Scheduler/cluster",
            "{spec: {defaultNodeSelector: kubernetes.io/os=linux}}",
            No,
        ),
        (
            "Scheduler/cluster",
            "{spec: {profile: HighNodeUtilization}}",
            Unknown,
        ),
        ("MachineConfigPool/worker", "{spec: {paused: true}}", No),
        (
            "MachineConfigPool/worker",
            "{spec: {maxUnavailable: 2}}",
            No,
        ),
        (
            "MachineConfigPool/worker",
            "{metadata: {labels: {team: web}}}",
            No,
        ),
        ("MachineSet/shop-worker-a", "{spec: {replicas: 4}}", No),
        ("MachineSet/shop-worker-a", "{spec: {replicas: 0}}", Yes),
        (
            "MachineSet/shop-worker-a",
            "{spec: {deletePolicy: Oldest}}",
            No,
        ),
        (
            "MachineSet/shop-worker-a",
            "{spec: {template: {spec: {providerSpec: {value: {instanceType: large}}}}}}",
            No,
        ),
        (
            "MachineSet/shop-worker-a",
            "{spec: {selector: {matchLabels: {a: b}}}}",
            Unknown,
        ),
        (
            "Machine/shop-worker-0",
            "{spec: {metadata: {labels: {team: web}}}}",
            No,
        ),
        (
            "Machine/shop-worker-0",
            "{spec: {taints: [{key: a, effect: NoExecute}]}}",
            Yes,
        ),
        ("ClusterVersion/version", "{spec: {channel: fast-4.19}}", No),
        (
            "ClusterVersion/version",
            "{spec: {desiredUpdate: {version: 4.19.1}}}",
            Yes,
        ),
    ] {
        let found = disruption(&before, &before.patch(object, patch));
        if found != expected {
            wrong.push(format!("{object} {patch}: {found:?}, not {expected:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn deletions() {
    let before = cluster();
    for (object, expected) in [
        ("Deployment/app", Yes),
        ("Node/worker-0", Yes),
        ("Machine/shop-worker-0", Yes),
        ("MachineSet/shop-worker-a", Yes),
        ("ClusterVersion/version", Unknown),
        ("Infrastructure/cluster", Unknown),
    ] {
        let forecast = before.forecast_together(&built_in(), &before.without(object));
        assert_eq!(forecast.disruption, expected, "{object}");
        assert_eq!(forecast.unexamined.is_empty(), expected == Yes, "{object}");
    }
}

#[test]
fn creations() {
    let before = healthy("standard");
    for (object, expected) in [
        (WORKLOAD, No),
        (
            "{ apiVersion: v1, kind: Namespace, metadata: { name: new } }",
            No,
        ),
        (&MACHINE_CONFIG.replace("ROLE", "worker"), Yes),
        (&MACHINE_CONFIG.replace("ROLE", "nobody"), No),
    ] {
        assert_eq!(
            disruption(&before, &before.with(object)),
            expected,
            "{object}"
        );
    }
}

#[test]
fn more_room_in_a_pool_is_harmless_only_if_no_config_is_waiting() {
    let cordoned = cluster().patch("Node/worker-0", "{spec: {unschedulable: true}}");
    let uncordoning = |before: &Fixture| {
        disruption(
            before,
            &before.patch("Node/worker-0", "{spec: {unschedulable: null}}"),
        )
    };
    assert_eq!(uncordoning(&cordoned), No);

    let new_target = "{spec: {configuration: {name: rendered-worker-new}}}";
    assert_eq!(
        uncordoning(&cordoned.patch("MachineConfigPool/worker", new_target)),
        Yes
    );

    let rolling = cluster().patch("MachineConfigPool/worker", new_target);
    let widened = rolling.patch("MachineConfigPool/worker", "{spec: {maxUnavailable: 3}}");
    assert_eq!(disruption(&rolling, &widened), Yes);
}

#[test]
fn a_selector_is_unknown_where_nodes_were_not_read() {
    let before = Fixture::load("../../tests/fixtures/healthy/infra-with-pool.yaml").without("Node");
    let after = before.patch(
        "MachineConfigPool/infra",
        "{spec: {nodeSelector: {matchLabels: {a: b}}}}",
    );
    assert_eq!(disruption(&before, &after), Unknown);
}

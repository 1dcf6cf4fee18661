//! `pool-exclusivity` says which nodes drain when, and `availability` what becomes of their pods.

#[allow(dead_code, reason = "these tests need no volumes")]
#[path = "../../test_support/running.rs"]
mod running;

use noderoles_sdk::Severity;
use noderoles_sdk::testing::{Fixture, Forecast};
use running::{Budget, Running};
use serde_json::{Value, json};
use together::{built_in, healthy};

const MASTERS: [&str; 3] = ["master-0", "master-1", "master-2"];
const WORKERS: [&str; 3] = ["worker-0", "worker-1", "worker-2"];
const CAN_FINISH: &str = "This upgrade can finish. 6 nodes reboot, in 3 waves.";

fn run(cluster: Fixture, workload: Value) -> Fixture {
    let workload: Running = serde_json::from_value(workload).unwrap();
    cluster.with(&workload.objects().to_string())
}

fn limit(cluster: Fixture, budget: Value) -> Fixture {
    let budget: Budget = serde_json::from_value(budget).unwrap();
    cluster.with(&budget.object().to_string())
}

fn at_once(cluster: Fixture, pool: &str, nodes: usize) -> Fixture {
    cluster.patch(
        &format!("MachineConfigPool/{pool}"),
        &format!("{{ spec: {{ maxUnavailable: {nodes} }} }}"),
    )
}

/// Each node has 4 CPUs.
fn cluster() -> Fixture {
    healthy("standard")
}

fn with_database_on(node: &str) -> Fixture {
    let cluster = run(
        cluster(),
        json!({"name": "db", "kind": "StatefulSet", "nodes": [node]}),
    );
    limit(cluster, json!({"app": "db", "minAvailable": 1}))
}

fn with_guards(cluster: Fixture) -> Fixture {
    let guards =
        json!({"name": "guard", "namespace": "openshift-etcd", "kind": "Pod", "nodes": MASTERS});
    limit(
        run(cluster, guards),
        json!({"app": "guard", "namespace": "openshift-etcd", "minAvailable": 2}),
    )
}

fn upgrade(cluster: &Fixture) -> Forecast {
    cluster.forecast_together(&built_in(), &cluster.operation("upgrade", &[], "{}"))
}

/// The names of the objects that have an effect with this code.
fn with_code<'a>(forecast: &'a Forecast, code: &str) -> Vec<&'a str> {
    let effects = forecast.effects.iter().zip(&forecast.codes);
    let coded = effects.filter(|(_, found)| found.as_deref() == Some(code));
    coded
        .map(|(effect, _)| effect.object.name.as_str())
        .collect()
}

/// Such as `error drain-blocked db-0`. Notes are left out.
fn alarms(forecast: &Forecast) -> Vec<String> {
    let mut alarms = Vec::new();
    for finding in &forecast.findings {
        let severity = match finding.severity {
            Some(Severity::Note) => continue,
            Some(Severity::Warning) => "warning",
            Some(Severity::Error) | None => "error",
        };
        alarms.push(format!(
            "{severity} {} {}",
            finding.rule, finding.object.name
        ));
    }
    alarms
}

#[test]
fn a_budget_stops_its_pool_and_no_other() {
    let forecast = upgrade(&with_database_on("worker-1"));
    assert_eq!(
        forecast.summary,
        [
            "This upgrade would hang. 6 nodes reboot, and pool worker stops at wave 2.",
            "POOL | NODES | AT ONCE | ORDER",
            "master | 3 | 1 | master-0, master-1, master-2",
            "worker | 3 | 1 | worker-0, worker-1 (stops here; 1 never starts)",
        ]
    );
    assert_eq!(alarms(&forecast), ["error drain-blocked db-0"]);
    assert_eq!(with_code(&forecast, "drain-never-starts"), ["worker-2"]);
}

#[test]
fn a_drain_that_finishes_tells_only_of_pods_that_it_moves() {
    let cluster = run(
        with_database_on("worker-1"),
        json!({"name": "web", "nodes": ["worker-0"]}),
    );
    let forecast = upgrade(&cluster);
    let drain_of = |node: &str| {
        let mut effects = forecast.effects.iter();
        let drain = effects
            .find(|effect| effect.object.name == node && effect.message.starts_with("Its drain"));
        drain.unwrap().message.as_str()
    };
    assert_eq!(
        drain_of("worker-0"),
        "Its drain finishes. 1 pod must leave it: 1 moves."
    );
    assert_eq!(
        drain_of("master-0"),
        "Its drain finishes. No running pod has to leave it."
    );
}

#[test]
fn a_wider_pool_goes_on_around_a_node_that_hangs() {
    let forecast = upgrade(&at_once(with_database_on("worker-0"), "worker", 2));
    assert_eq!(
        forecast.summary[3],
        "worker | 3 | 2 | worker-0 (hangs; 2 go on)"
    );
    assert!(with_code(&forecast, "drain-finishes").contains(&"worker-2"));
}

#[test]
fn a_paused_pool_is_not_drained() {
    let paused = with_database_on("worker-1")
        .patch("MachineConfigPool/worker", "{ spec: { paused: true } }");
    let forecast = upgrade(&paused);
    assert_eq!(
        forecast.summary[0],
        "This upgrade can finish. 3 nodes reboot, and pool worker is paused. The drains of paused pools were not played."
    );
    assert_eq!(alarms(&forecast), [""; 0]);
}

#[test]
fn a_node_that_has_come_back_takes_the_pods_of_the_next() {
    // No node has room for a second. The first has to wait, and then takes its own node back.
    let full = run(
        cluster(),
        json!({"name": "big", "nodes": WORKERS, "cpu": 3}),
    );
    let forecast = upgrade(&limit(full, json!({"app": "big", "maxUnavailable": 1})));
    assert_eq!(forecast.summary[0], CAN_FINISH);
    assert_eq!(
        with_code(&forecast, "pod-pending"),
        ["big-0", "big-1", "big-2"]
    );
    assert!(
        alarms(&forecast)
            .iter()
            .all(|alarm| alarm.starts_with("warning pod-has-no-node"))
    );

    // `whole` fits only on worker-0 once that is back, and empty.
    let halves = run(
        cluster(),
        json!({"name": "half", "nodes": ["worker-0", "worker-2"], "cpu": 2}),
    );
    let forecast = upgrade(&run(
        halves,
        json!({"name": "whole", "nodes": ["worker-1"], "cpu": 4}),
    ));
    assert_eq!(with_code(&forecast, "pod-pending"), [""; 0]);
    assert_eq!(with_code(&forecast, "pod-moves"), [""; 0]);
}

#[test]
fn a_pod_that_lands_on_a_node_which_is_yet_to_go_has_to_leave_again() {
    // Its template no longer allows worker-0, so on its second eviction it has nowhere to go.
    let selector = json!({"nodeSelector": {"disk": "ssd"}});
    let cluster = run(
        cluster().label("worker-1", "disk=ssd"),
        json!({"name": "app", "nodes": ["worker-0"], "spec": selector}),
    );
    assert_eq!(with_code(&upgrade(&cluster), "pod-pending"), ["app-0"]);
    assert_eq!(
        with_code(
            &upgrade(&cluster.label("worker-0", "disk=ssd")),
            "pod-pending"
        ),
        [""; 0]
    );
}

#[test]
fn a_pod_that_its_own_node_no_longer_takes_is_an_error_and_spends_its_budget() {
    let homeless = run(
        cluster(),
        json!({"name": "app", "nodes": ["worker-0", "worker-2"], "spec": {"nodeSelector": {"disk": "ssd"}}}),
    );
    let forecast = upgrade(&limit(homeless, json!({"app": "app", "maxUnavailable": 1})));
    assert_eq!(
        alarms(&forecast),
        ["error pod-has-no-node app-0", "error drain-blocked app-1"]
    );
    assert_eq!(with_code(&forecast, "drain-hangs"), ["worker-2"]);
}

#[test]
fn replicas_that_keep_apart_wait_for_their_nodes_in_turn() {
    let apart = json!({"labelSelector": {"matchLabels": {"app": "app"}}, "topologyKey": "kubernetes.io/hostname"});
    let spec = json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}});
    let cluster = limit(
        run(
            cluster(),
            json!({"name": "app", "nodes": WORKERS, "spec": spec}),
        ),
        json!({"app": "app", "maxUnavailable": 1}),
    );
    // All three are cordoned at once, and the budget then lets them go one by one.
    for nodes in [1, 3] {
        let forecast = upgrade(&at_once(cluster.clone(), "worker", nodes));
        assert!(
            forecast.summary[0].starts_with("This upgrade can finish."),
            "{:?}",
            forecast.summary
        );
        assert_eq!(with_code(&forecast, "pod-pending").len(), 3);
    }
}

#[test]
fn masters_that_go_together_lose_quorum_unless_their_guards_hold_them() {
    let together = at_once(cluster(), "master", 3);
    let forecast = upgrade(&together);
    assert!(forecast.summary[0].starts_with("This upgrade would cost etcd its quorum."));
    assert_eq!(with_code(&forecast, "quorum-lost"), MASTERS);

    let forecast = upgrade(&with_guards(together));
    assert_eq!(forecast.summary[0], CAN_FINISH);
    assert_eq!(with_code(&forecast, "pod-returns").len(), 3);
}

#[test]
fn with_a_master_down_the_guards_stop_the_next() {
    let not_ready = "{ status: { conditions: [{ type: Ready, status: 'False' }] } }";
    let cluster = with_guards(at_once(cluster(), "master", 2))
        .patch("Node/master-2", not_ready)
        .patch("Pod/guard-2", not_ready);
    let forecast = upgrade(&cluster);
    assert_eq!(
        alarms(&forecast),
        [
            "error upgrade-blocked master-2",
            "error drain-blocked guard-0"
        ]
    );
    assert_eq!(
        forecast.summary[2],
        "master | 3 | 1 | master-0 (stops here; 1 never starts; 1 is passed over)"
    );
}

#[test]
fn a_master_that_is_being_updated_is_back_before_the_next_goes() {
    let working = "{ metadata: { annotations: { machineconfiguration.openshift.io/state: Working } },
        spec: { unschedulable: true }, status: { conditions: [{ type: Ready, status: Unknown }] } }";
    let forecast = upgrade(&cluster().patch("Node/master-1", working));
    assert_eq!(forecast.summary[0], CAN_FINISH);
    assert_eq!(
        forecast.summary[2],
        "master | 3 | 1 | master-1, master-0, master-2"
    );
}

#[test]
fn a_pod_behind_a_finalizer_stops_the_rollout() {
    let stuck = "{ metadata: { deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [example.com/hold] } }";
    let cluster = run(
        cluster(),
        json!({"name": "old", "kind": "Pod", "nodes": ["worker-0"]}),
    )
    .patch("Pod/old-0", stuck);
    assert_eq!(with_code(&upgrade(&cluster), "drain-hangs"), ["worker-0"]);
}

#[test]
fn an_upgrade_is_not_said_to_finish_unless_its_drains_were_played() {
    let files = Fixture::load("../../tests/fixtures/healthy/standard.yaml");
    let alone = cluster().forecast(
        &pool_exclusivity::policy(),
        &cluster().operation("upgrade", &[], "{}"),
    );
    for forecast in [upgrade(&files), alone] {
        assert!(forecast.summary[0].starts_with("Whether this upgrade can finish cannot be known"));
    }
    assert_eq!(upgrade(&cluster()).summary[0], CAN_FINISH);
}

#[test]
fn any_other_rollout_plays_its_drains_too() {
    let before = with_database_on("worker-1");
    let drains = |spec: &str| {
        before.forecast_together(&built_in(), &before.patch("MachineConfig/00-worker", spec))
    };
    assert_eq!(
        with_code(
            &drains("{ spec: { kernelArguments: [nosmt] } }"),
            "pod-blocked"
        ),
        ["db-0"]
    );
    let ssh_key = "{ spec: { config: { ignition: { version: 3.2.0 }, passwd: { users: [{ name: core, sshAuthorizedKeys: [a] }] } } } }";
    assert_eq!(alarms(&drains(ssh_key)), [""; 0]);
}

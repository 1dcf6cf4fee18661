//! Who goes when, and what lets a waiting config go.

use crate::policy;
use crate::steps::*;
use crate::support::{Expect, custom_pool, files, live};
use noderoles_sdk::Disruption;
use noderoles_sdk::testing::Fixture;

const ALL_IN_TURN: [&str; 3] = [
    "worker-0 reboots 1",
    "worker-1 reboots 2",
    "worker-2 reboots 3",
];
const OTHERS_IN_TURN: [&str; 2] = ["worker-1 reboots 1", "worker-2 reboots 2"];

fn reconfigured(cluster: &Fixture, role: &str) -> Fixture {
    cluster.with(&machine_config(
        &format!("50-{role}"),
        role,
        &file("/etc/x", "1"),
    ))
}

fn rolling_out(before: &Fixture) -> Vec<String> {
    outcome(before, &reconfigured(before, "worker"))
}

fn with_budget(cluster: &Fixture, max_unavailable: &str) -> Fixture {
    cluster.patch(
        WORKERS,
        &format!("{{ spec: {{ maxUnavailable: {max_unavailable} }} }}"),
    )
}

/// The pool has rendered a config that no worker has been handed yet.
fn behind() -> Fixture {
    let cluster = cluster().with(&of_operator("MachineConfig", "rendered-worker-2", "null"));
    cluster.patch(
        WORKERS,
        "{ spec: { configuration: { name: rendered-worker-2 } } }",
    )
}

#[test]
fn the_order_is_by_zone_and_then_by_age_with_no_zone_last() {
    let node = |zone: &str, day: u8| {
        format!(
            "{{ metadata: {{ creationTimestamp: '2026-01-0{day}T00:00:00Z', labels: {{ topology.kubernetes.io/zone: {zone} }} }} }}"
        )
    };
    assert_eq!(rolling_out(&cluster()), ALL_IN_TURN);
    let shuffled = cluster()
        .patch("Node/worker-0", &node("null", 1))
        .patch("Node/worker-1", &node("a", 3))
        .patch("Node/worker-2", &node("a", 2));
    assert_eq!(
        rolling_out(&shuffled),
        [
            "worker-0 reboots 3",
            "worker-1 reboots 2",
            "worker-2 reboots 1"
        ]
    );
}

#[test]
fn a_wave_is_as_wide_as_the_budget() {
    for (max_unavailable, last_wave) in [("0", 3), ("2", 2), ("66%", 3), ("67%", 2), ("100%", 1)] {
        let outcome = rolling_out(&with_budget(&cluster(), max_unavailable));
        assert_eq!(
            outcome[2],
            format!("worker-2 reboots {last_wave}"),
            "{max_unavailable}"
        );
    }
    let quoted = with_budget(&cluster(), "'2'");
    assert_eq!(rolling_out(&quoted), NOTHING);
    quoted.foresees(
        &reconfigured(&quoted, "worker"),
        "worker",
        Disruption::Yes,
        "Once that is corrected",
    );
}

#[test]
fn pools_go_side_by_side() {
    let before = cluster()
        .with(&custom_pool("gpu", None))
        .label("worker-2", "node-role.kubernetes.io/gpu=");
    assert_eq!(
        rolling_out(&before),
        [
            "worker-0 reboots 1",
            "worker-1 reboots 2",
            "worker-2 reboots 1"
        ]
    );
}

#[test]
fn a_node_that_waits_has_no_wave_and_is_told_why() {
    let cordoned = cluster().patch("Node/worker-0", CORDON);
    for (before, node, why) in [
        (
            cluster().patch(WORKERS, PAUSE),
            "worker-1",
            "once the pool is unpaused",
        ),
        (
            cordoned.clone(),
            "worker-1",
            "once the pool has room: worker-0 is cordoned",
        ),
        (
            with_budget(&cordoned, "2"),
            "worker-0",
            "as soon as it is no longer cordoned",
        ),
    ] {
        before.foresees(&reconfigured(&before, "worker"), node, Disruption::Yes, why);
        assert!(rolling_out(&before).contains(&format!("{node} reboots")));
    }
    assert_eq!(
        rolling_out(&with_budget(&cordoned, "2"))[1..],
        OTHERS_IN_TURN
    );
}

#[test]
fn only_some_conditions_use_up_the_budget() {
    for (condition, status, is_blocking) in [
        ("DiskPressure", "Unknown", true),
        ("NetworkUnavailable", "True", true),
        ("Ready", "False", true),
        ("DiskPressure", "False", false),
        ("MemoryPressure", "True", false),
    ] {
        let before = cluster().patch(
            "Node/worker-0",
            &format!(
                "{{ status: {{ conditions: [{{ type: {condition}, status: '{status}' }}] }} }}"
            ),
        );
        assert_eq!(
            rolling_out(&before) != ALL_IN_TURN,
            is_blocking,
            "{condition} {status}"
        );
    }
}

#[test]
fn whatever_frees_the_budget_starts_the_waiting_reboots() {
    let blocked = behind().patch("Node/worker-0", CORDON);
    assert_eq!(
        outcome(&blocked, &blocked.patch("Node/worker-0", UNCORDON)),
        ALL_IN_TURN
    );
    assert_eq!(
        outcome(&blocked, &with_budget(&blocked, "2")),
        OTHERS_IN_TURN
    );
    assert_eq!(
        outcome(&blocked, &blocked.without("Node/worker-0")),
        OTHERS_IN_TURN
    );
    assert_eq!(
        outcome(
            &blocked,
            &blocked.label("worker-0", "node-role.kubernetes.io/worker-")
        ),
        OTHERS_IN_TURN
    );
    assert_eq!(
        outcome(&blocked, &blocked.label("worker-0", "team=web")),
        NOTHING
    );

    let failed = behind()
        .patch("Node/worker-0", &annotated("state", "Degraded"))
        .patch(
            "Node/worker-0",
            &annotated("desiredConfig", "rendered-worker-2"),
        );
    assert_eq!(outcome(&failed, &with_budget(&failed, "2")), OTHERS_IN_TURN);
    assert_eq!(
        outcome(&failed, &failed.without("Node/worker-0")),
        OTHERS_IN_TURN
    );
}

#[test]
fn a_new_member_can_enlarge_a_share() {
    let blocked = with_budget(&behind(), "67%")
        .patch("Node/worker-0", CORDON)
        .patch(WORKERS, "{ status: { machineCount: 2 } }");
    let outside = blocked
        .patch(
            "Node/worker-2",
            &annotated("currentConfig", "rendered-worker-2"),
        )
        .patch(
            "Node/worker-2",
            &annotated("desiredConfig", "rendered-worker-2"),
        )
        .label("worker-2", "node-role.kubernetes.io/worker=true");
    assert_eq!(
        outcome(
            &outside,
            &outside.label("worker-2", "node-role.kubernetes.io/worker=")
        ),
        ["worker-1 reboots 1"]
    );
}

#[test]
fn a_rollout_that_is_under_way_is_no_effect_unless_it_is_hastened() {
    assert_eq!(
        outcome(&behind(), &behind().label("worker-0", "team=web")),
        NOTHING
    );
    assert_eq!(
        outcome(&behind(), &with_budget(&behind(), "3")),
        [
            "worker-0 reboots 1",
            "worker-1 reboots 1",
            "worker-2 reboots 1"
        ]
    );
    let with_a_key = behind().with(&machine_config("99-ssh", "worker", &ssh_key("a")));
    assert_eq!(cost(&behind(), &with_a_key), "reloads");
}

#[test]
fn a_node_that_is_being_updated_keeps_its_place() {
    let working = cluster().patch("Node/worker-1", &annotated("state", "Working"));
    assert_eq!(
        rolling_out(&working),
        [
            "worker-0 reboots 2",
            "worker-1 reboots 1",
            "worker-2 reboots 3"
        ]
    );
}

#[test]
fn a_config_for_a_paused_pool_is_still_waiting_in_the_next_step() {
    let paused = cluster().patch(WORKERS, PAUSE);
    let forecast = paused.forecast(&policy(), &reconfigured(&paused, "worker"));
    assert_eq!(forecast.unexamined, []);
    let unpaused = forecast
        .settled
        .patch(WORKERS, "{ spec: { paused: false } }");
    assert_eq!(outcome(&forecast.settled, &unpaused), ALL_IN_TURN);
}

#[test]
fn the_operators_master_goes_last() {
    let metadata = "{ name: operator, namespace: openshift-machine-config-operator, labels: { k8s-app: machine-config-operator } }";
    let before = cluster().with(&format!(
        "{{ apiVersion: v1, kind: Pod, metadata: {metadata}, spec: {{ nodeName: master-0 }} }}"
    ));
    assert_eq!(
        outcome(&before, &reconfigured(&before, "master")),
        [
            "master-0 reboots 3",
            "master-1 reboots 1",
            "master-2 reboots 2"
        ]
    );
}

#[test]
fn from_4_23_the_arbiter_follows_the_masters_and_can_hold_them_up() {
    let on = |version| live("arbiter").patch("ClusterVersion", &release(version));
    let of_both = |before: &Fixture| {
        outcome(
            before,
            &reconfigured(&reconfigured(before, "master"), "arbiter"),
        )
    };
    assert_eq!(
        of_both(&on("4.22.1")),
        [
            "arbiter-0 reboots 1",
            "master-0 reboots 1",
            "master-1 reboots 2"
        ]
    );
    assert_eq!(
        of_both(&on("4.23.1")),
        [
            "arbiter-0 reboots 3",
            "master-0 reboots 1",
            "master-1 reboots 2"
        ]
    );
    assert_eq!(
        of_both(&on("4.23.1").patch("Node/arbiter-0", CORDON)),
        ["arbiter-0 reboots", "master-0 reboots", "master-1 reboots"]
    );
}

#[test]
fn more_room_is_unknown_only_where_nodes_were_not_read() {
    let dead = files("standard").patch(
        "Node/worker-0",
        "{ status: { conditions: [{ type: Ready, status: Unknown }] } }",
    );
    let deleting = |before: &Fixture| outcome(before, &before.without("Node/worker-0"));
    assert_eq!(deleting(&dead), NOTHING);
    assert_eq!(deleting(&dead.without("Node/worker-2")), ["worker unknown"]);
}

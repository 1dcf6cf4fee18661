//! Nodes that change pools, and edits by hand, on clusters whose configs show no contents.

use crate::policy;
use crate::steps::*;
use crate::support::{Expect, custom_pool, files, live};
use noderoles_sdk::Disruption;
use noderoles_sdk::testing::Fixture;

/// The standard cluster with a pool that has rendered exactly what `worker` has.
fn with_twin_pool(name: &str) -> Fixture {
    let cluster = live("standard");
    let worker = cluster.get("MachineConfigPool/worker", "spec.configuration.name");
    cluster.with(&custom_pool(
        name,
        worker.as_str().and_then(|config| config.rsplit('-').next()),
    ))
}

#[test]
fn a_move_between_pools_reboots_only_if_the_configs_differ() {
    let moving = |before: Fixture, disruption, phrase| {
        before.foresees(
            &before.label("worker-0", GPU),
            "worker-0",
            disruption,
            phrase,
        )
    };
    let differing = live("standard").with(&custom_pool("gpu", Some("1")));
    moving(
        differing.patch("MachineConfigPool/gpu", PAUSE),
        Disruption::Yes,
        "once the pool is unpaused",
    );
    moving(
        differing,
        Disruption::Yes,
        "Moves from pool worker to gpu and takes its config, which differs in contents that were not read. It is drained and rebooted.",
    );
    moving(
        with_twin_pool("gpu"),
        Disruption::No,
        "not drained or rebooted",
    );
    moving(
        with_twin_pool("gpu").patch("ClusterVersion", &release("4.6.1")),
        Disruption::Yes,
        "rebooted",
    );
    moving(
        files("standard").without("MachineConfigPool"),
        Disruption::Unknown,
        "not all the pools were read",
    );
    assert_eq!(
        live("standard").worst_effect(&live("standard").label("worker-0", GPU)),
        None
    );
}

#[test]
fn a_master_stays_put_and_a_node_can_fall_out_of_every_pool() {
    let before = with_twin_pool("gpu");
    before.foresees(
        &before.label("master-0", GPU),
        "master-0",
        Disruption::No,
        "Stays in pool master",
    );
    let unlabelled = before.label("worker-0", "node-role.kubernetes.io/worker-");
    before.foresees(
        &unlabelled,
        "worker-0",
        Disruption::No,
        "Leaves pool worker for none",
    );
}

#[test]
fn a_pool_that_goes_is_blamed_for_the_nodes_that_move() {
    let before = live("infra-with-pool");
    let narrowed = before.patch(
        "MachineConfigPool/infra",
        "{ spec: { nodeSelector: { matchLabels: { a: b } } } }",
    );
    for after in [narrowed, before.without("MachineConfigPool/infra")] {
        let effects = before.forecast(&policy(), &after).effects;
        let moved = effects
            .iter()
            .find(|effect| effect.object.name == "infra-0")
            .unwrap();
        assert_eq!(
            (moved.disruptive, moved.causes[0].name.as_str()),
            (Disruption::Yes, "infra")
        );
    }
}

#[test]
fn a_config_that_comes_changes_or_goes_reboots_the_pools_that_take_it() {
    let rebooted = |before: &Fixture, after: &Fixture| -> Vec<_> {
        let effects = before.forecast(&policy(), after).effects.into_iter();
        effects
            .filter(|effect| effect.disruptive == Disruption::Yes)
            .map(|effect| effect.object.name)
            .collect()
    };
    let before = live("infra-with-pool");
    let all_but_masters = ["infra-0", "infra-1", "worker-0", "worker-1"];
    assert_eq!(
        rebooted(
            &before,
            &before.with(&machine_config("extra", "worker", &file("/etc/x", "1")))
        ),
        all_but_masters
    );
    let tuned = before.with(&kubelet_config("pods", "{ maxPods: 300 }"));
    assert_eq!(rebooted(&before, &tuned), all_but_masters);
    let edited = before.patch(
        "MachineConfig/50-infra-sysctl",
        "{ spec: { kernelType: realtime } }",
    );
    assert_eq!(rebooted(&before, &edited), ["infra-0", "infra-1"]);
    assert_eq!(
        rebooted(&before, &before.without("MachineConfig/50-infra-sysctl")),
        ["infra-0", "infra-1"]
    );
    let relabelled = before.patch(
        "MachineConfig/50-infra-sysctl",
        "{ metadata: { labels: { team: a } } }",
    );
    assert_eq!(before.worst_effect(&relabelled), None);
}

#[test]
fn unpausing_reboots_the_nodes_that_are_behind() {
    let resuming = |shape| {
        live(shape)
            .patch("MachineConfigPool/worker", PAUSE)
            .worst_effect(&live(shape))
    };
    assert_eq!(
        [resuming("mid-upgrade"), resuming("standard")],
        [Some(Disruption::Yes), None]
    );
}

#[test]
fn editing_the_operators_own_fields_is_never_harmless() {
    let before = live("standard");
    let redirected = before.patch(
        "Node/worker-0",
        &annotated("desiredConfig", "rendered-worker-1"),
    );
    before.foresees(
        &redirected,
        "worker-0",
        Disruption::Yes,
        "It is sent to rendered-worker-1. It is drained and rebooted.",
    );
    let retargeted = before.patch(
        "MachineConfigPool/worker",
        "{ spec: { configuration: { name: other } } }",
    );
    assert_eq!(before.worst_effect(&retargeted), Some(Disruption::Unknown));
}

#[test]
fn a_deleted_node_leaves_its_pools_count() {
    let before = files("infra-with-pool");
    let settled = before
        .forecast(&policy(), &before.without("Node/infra-0"))
        .settled;
    assert_eq!(
        settled.get("MachineConfigPool/infra", "status.machineCount"),
        1
    );
}

#[test]
fn another_os_image_reboots_although_the_configs_are_alike() {
    let (plain, image) = (
        with_twin_pool("gpu"),
        annotated("desiredImage", "example.com/os@sha256:1"),
    );
    let config = plain.get("MachineConfigPool/gpu", "spec.configuration.name");
    let member = plain.label("worker-0", GPU).patch(
        "Node/worker-0",
        &annotated("desiredConfig", config.as_str().unwrap()),
    );
    let layered = member.patch("Node/worker-0", &image);
    for (node, label) in [
        ("worker-0", "node-role.kubernetes.io/gpu-"),
        ("worker-1", GPU),
    ] {
        layered.foresees(
            &layered.label(node, label),
            node,
            Disruption::Yes,
            "rebooted",
        );
        member.foresees(
            &member.label(node, label),
            node,
            Disruption::No,
            "not drained",
        );
    }
    member.foresees(&layered, "worker-0", Disruption::Yes, "another OS image");
}

#[test]
fn a_pools_labels_may_attract_tuning_that_was_not_read() {
    let labelling = |cluster: Fixture| {
        cluster.worst_effect(&cluster.patch(
            "MachineConfigPool/worker",
            "{ metadata: { labels: { big: pods } } }",
        ))
    };
    assert_eq!(
        [labelling(files("standard")), labelling(live("standard"))],
        [Some(Disruption::Unknown), None]
    );
}

#[test]
fn a_built_in_pools_selector_comes_back_up_to_4_21() {
    let reselecting = |version| {
        let before = live("standard").patch("ClusterVersion", &release(version));
        let selector = "{ spec: { nodeSelector: { matchLabels: { kubernetes.io/os: linux } } } }";
        before.worst_effect(&before.patch("MachineConfigPool/worker", selector))
    };
    assert_eq!(
        [reselecting("4.21.0"), reselecting("4.22.0")],
        [Some(Disruption::No), None]
    );
}

#[test]
fn a_label_that_a_machine_puts_back_moves_no_node() {
    let labelled = "{ spec: { metadata: { labels: { node-role.kubernetes.io/gpu: '' } } } }";
    let by_hand = live("standard")
        .with(&custom_pool("gpu", Some("1")))
        .label("worker-0", GPU);
    let by_hand = by_hand.patch(
        "Node/worker-0",
        &annotated("desiredConfig", "rendered-gpu-1"),
    );
    let unlabelling = |before: &Fixture| {
        cost(
            before,
            &before.label("worker-0", "node-role.kubernetes.io/gpu-"),
        )
    };
    assert_eq!(unlabelling(&by_hand), "reboots");
    assert_eq!(
        unlabelling(&by_hand.patch("Machine/shop-worker-0", labelled)),
        "nothing"
    );
}

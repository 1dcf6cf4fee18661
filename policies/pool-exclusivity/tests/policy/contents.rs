//! What a pool renders, and what the difference costs.

use crate::policy;
use crate::steps::*;
use crate::support::{Expect, custom_pool, files};
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Disruption, kinds};

const PULL_SECRET: &str = "/var/lib/kubelet/config.json";
const REGISTRIES: &str = "/etc/containers/registries.conf";

fn adding(before: &Fixture, spec: &str) -> String {
    cost(
        before,
        &before.with(&machine_config("50-new", "worker", spec)),
    )
}

fn on(version: &str) -> Fixture {
    cluster().patch("ClusterVersion", &release(version))
}

fn unit(name: &str) -> String {
    ignition(&format!(
        "systemd: {{ units: [{{ name: {name}, contents: x }}] }}"
    ))
}

fn with_policy(cluster: Fixture, policy: &str) -> Fixture {
    cluster.with(&format!(
        "{{ apiVersion: operator.openshift.io/v1, kind: MachineConfiguration, metadata: {{ name: cluster }}, spec: {{ nodeDisruptionPolicy: {policy} }} }}"
    ))
}

#[test]
fn the_costliest_difference_decides() {
    for (spec, expected) in [
        (file("/etc/new", "1"), "reboots"),
        (unit("a.service"), "reboots"),
        ("{ kernelArguments: [nosmt] }".into(), "reboots"),
        ("{ extensions: [usbguard] }".into(), "reboots"),
        ("{ kernelType: realtime }".into(), "reboots"),
        ("{ osImageURL: example.com/os }".into(), "reboots"),
        (file(REGISTRIES, "1"), "drains"),
        (ssh_key("a"), "reloads"),
        (file(PULL_SECRET, "1"), "reloads"),
        (file("/etc/containers/policy.json", "1"), "reloads"),
        (file("/etc/nmstate/openshift/a.yml", "1"), "reloads"),
        (file("/etc/nmstate/openshift-not", "1"), "reboots"),
        (files_of(&[(PULL_SECRET, "1"), (REGISTRIES, "1")]), "drains"),
        (
            files_of(&[(PULL_SECRET, "1"), ("/etc/new", "1")]),
            "reboots",
        ),
    ] {
        assert_eq!(adding(&cluster(), &spec), expected, "{spec}");
    }
}

#[test]
fn older_releases_reboot_for_more() {
    for (spec, earlier, later) in [
        (ssh_key("a"), "4.6.1", "4.7.1"),
        (file("/etc/containers/policy.json", "1"), "4.9.1", "4.10.1"),
        (
            file("/etc/nmstate/openshift/a.yml", "1"),
            "4.15.1",
            "4.16.1",
        ),
    ] {
        assert_eq!(
            [adding(&on(earlier), &spec), adding(&on(later), &spec)],
            ["reboots", "reloads"],
            "{spec}"
        );
    }
}

#[test]
fn what_changes_no_content_changes_nothing() {
    let before = cluster()
        .with(&machine_config("90-late", "worker", &file("/etc/x", "1")))
        .with(&machine_config("99-ssh", "worker", &ssh_key("a")));
    let stock_values = "{ fips: false, kernelType: default, osImageURL: '', kernelArguments: [], config: { ignition: { version: 3.4.0 }, storage: { disks: [] } } }";
    for spec in [
        "{}",
        stock_values,
        &file("/etc/x", "shadowed"),
        &file("/etc/stock", "1"),
        &ssh_key("a"),
    ] {
        let after = before.with(&machine_config("50-new", "worker", spec));
        assert_eq!(
            before.forecast(&policy(), &after).disruption,
            Disruption::No,
            "{spec}"
        );
        assert_eq!(outcome(&before, &after), NOTHING, "{spec}");
    }
    let newer = before.patch(
        "MachineConfig/90-late",
        "{ spec: { config: { ignition: { version: 3.4.0 } } } }",
    );
    assert_eq!(outcome(&before, &newer), NOTHING);
}

#[test]
fn an_edit_to_any_part_of_a_file_or_a_unit_counts() {
    let spec = |file: &str, unit: &str| {
        ignition(&format!(
            "storage: {{ files: [{{ path: /etc/x, {file} }}] }}, systemd: {{ units: [{{ name: a.service, {unit} }}] }}"
        ))
    };
    let before = cluster().with(&machine_config("50-new", "worker", &spec("", "")));
    for (file, unit, expected) in [
        ("mode: 384", "", "reboots"),
        ("user: { name: core }", "", "reboots"),
        ("contents: { source: 'data:,' }", "", "reboots"),
        ("", "enabled: true", "reboots"),
        ("", "dropins: [{ name: a.conf, contents: x }]", "reboots"),
        ("overwrite: true, user: {}", "dropins: []", "nothing"),
    ] {
        assert_eq!(
            adding(&before, &spec(file, unit)),
            expected,
            "{file} {unit}"
        );
    }
}

#[test]
fn a_custom_pools_own_config_wins_from_4_15() {
    let shadowing = |version| {
        let gpu = on(version)
            .with(&custom_pool("gpu", None))
            .label("worker-0", GPU);
        let before = gpu.with(&machine_config("10-early", "gpu", &file("/etc/x", "own")));
        adding(&before, &file("/etc/x", "inherited"))
    };
    assert_eq!(
        [shadowing("4.14.1"), shadowing("4.15.1")],
        ["reboots", "nothing"]
    );
}

#[test]
fn a_new_pool_costs_what_its_own_configs_do() {
    let before = cluster().label("worker-0", GPU);
    let inheriting = before.with(&custom_pool("gpu", None));
    before.foresees(
        &inheriting,
        "worker-0",
        Disruption::No,
        "which holds what the node has",
    );
    for (spec, expected) in [(file("/etc/x", "1"), "reboots"), (ssh_key("a"), "reloads")] {
        assert_eq!(
            cost(
                &before,
                &inheriting.with(&machine_config("50-gpu", "gpu", &spec))
            ),
            expected
        );
    }
    let without_configs = files("standard")
        .without("MachineConfig")
        .label("worker-0", GPU);
    assert_eq!(
        cost(
            &without_configs,
            &without_configs.with(&custom_pool("gpu", None))
        ),
        "unknown"
    );
}

#[test]
fn a_node_that_an_earlier_step_moved_has_its_new_pools_config() {
    let own_config = machine_config("50-gpu", "gpu", &file("/etc/x", "1"));
    let with_pool = cluster().with(&custom_pool("gpu", None)).with(&own_config);
    let moved = with_pool.label("worker-0", GPU);
    assert_eq!(cost(&moved, &with_pool), "reboots");
    assert_eq!(
        cost(&moved, &moved.without("MachineConfigPool/gpu")),
        "stuck"
    );

    let paused = |cluster: &Fixture| cluster.patch("MachineConfigPool/gpu", PAUSE);
    assert_eq!(cost(&paused(&moved), &paused(&with_pool)), "nothing");
}

#[test]
fn a_list_that_is_written_as_one_word_fails_the_render() {
    for (spec, expected) in [
        ("[nosmt]", None),
        ("[]", None),
        ("nosmt", Some(Disruption::No)),
    ] {
        let spec = format!("{{ kernelArguments: {spec} }}");
        let after = cluster().with(&machine_config("50-new", "worker", &spec));
        let effects = cluster().forecast(&policy(), &after).effects;
        let of_pool = effects.iter().find(|effect| effect.object.name == "worker");
        assert_eq!(of_pool.map(|effect| effect.disruptive), expected, "{spec}");
    }
}

#[test]
fn a_change_that_no_host_can_make_still_fails_in_the_next_step() {
    let fips = cluster().with(&machine_config("50-fips", "worker", "{ fips: true }"));
    let failing = cluster().forecast(&policy(), &fips).settled;
    let upgraded = failing.operation("upgrade", &[], "{}");
    assert_eq!(cost(&failing, &upgraded), "nothing");
}

#[test]
fn node_disruption_policies_decide_from_4_17() {
    let policy = "{ files: [{ path: /etc/a, actions: [{ type: None }] }, { path: /etc/a/b, actions: [{ type: Drain }, { type: Reload }] }], \
        units: [{ name: a.service, actions: [{ type: Restart }] }], sshkey: { actions: [{ type: Reboot }] } }";
    let before = with_policy(cluster(), policy);
    for (spec, expected) in [
        (file("/etc/a/c", "1"), "reloads"),
        (file("/etc/a/b/c", "1"), "drains"),
        (file("/etc/ab", "1"), "reboots"),
        (unit("a.service"), "reloads"),
        (unit("b.service"), "reboots"),
        (ssh_key("a"), "reboots"),
    ] {
        assert_eq!(adding(&before, &spec), expected, "{spec}");
    }
    assert_eq!(
        adding(&with_policy(on("4.16.1"), policy), &unit("a.service")),
        "reboots"
    );
    let refused = cluster().coverage(kinds::MACHINE_CONFIGURATION, Coverage::Refused);
    assert_eq!(adding(&refused, &ssh_key("a")), "unknown");
}

#[test]
fn a_waiting_config_is_compared_with_the_one_that_runs() {
    let unpaused = |cluster: &Fixture| cluster.patch(WORKERS, "{ spec: { paused: false } }");
    for (path, expected) in [("/etc/x", "reboots"), (PULL_SECRET, "reloads")] {
        let before = with_waiting(path);
        assert_eq!(cost(&before, &unpaused(&before)), expected);
        let reverted = before.without("MachineConfig/50-waiting");
        assert_eq!(outcome(&before, &reverted), NOTHING);
        assert_eq!(outcome(&before, &unpaused(&reverted)), NOTHING);
    }
}

#[test]
fn a_config_whose_contents_were_not_read_is_taken_to_reboot() {
    let before = cluster().with(&machine_config("50-cut", "worker", "null"));
    before.foresees(
        &before.without("MachineConfig/50-cut"),
        "worker-0",
        Disruption::Yes,
        "The input lacks the contents",
    );
    let with_empty = cluster().with(&machine_config("50-empty", "worker", "{}"));
    assert_eq!(
        outcome(&with_empty, &with_empty.without("MachineConfig/50-empty")),
        NOTHING
    );
}

#[test]
fn a_single_node_is_never_drained() {
    let alone = cluster().patch(
        "Infrastructure",
        "{ status: { controlPlaneTopology: SingleReplica } }",
    );
    assert_eq!(adding(&alone, &file(REGISTRIES, "1")), "reloads");
    let after = alone.with(&machine_config("50-new", "worker", &file("/etc/x", "1")));
    alone.foresees(&after, "worker-0", Disruption::Yes, "It is rebooted.");
}

//! Each rule, fact and effect: a case that fires, and a near miss that must not.

#[path = "../../test_support.rs"]
mod support;

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Disruption, Grade, Severity, kinds};
use pool_exclusivity::policy;
use support::*;

const INFRA: &str = "node-role.kubernetes.io/infra=";
const GPU: &str = "node-role.kubernetes.io/gpu=";
const PAUSE: &str = "{ spec: { paused: true } }";
const CORDON: &str = "{ spec: { unschedulable: true } }";

fn release(version: &str) -> String {
    format!("{{ status: {{ desired: {{ version: '{version}' }} }} }}")
}

fn annotated(key: &str, value: &str) -> String {
    format!(
        "{{ metadata: {{ annotations: {{ machineconfiguration.openshift.io/{key}: '{value}' }} }} }}"
    )
}

fn config(kind: &str, rest: &str) -> String {
    format!("{{ apiVersion: machineconfiguration.openshift.io/v1, kind: {kind}, {rest} }}")
}

fn machine_config(role: &str) -> String {
    config(
        "MachineConfig",
        &format!(
            "metadata: {{ name: extra, labels: {{ machineconfiguration.openshift.io/role: {role} }} }}"
        ),
    )
}

fn kubelet_config(pool_labels: &str) -> String {
    let spec =
        format!("spec: {{ machineConfigPoolSelector: {{ matchLabels: {{ {pool_labels} }} }} }}");
    config(
        "KubeletConfig",
        &format!("metadata: {{ name: tuning }}, {spec}"),
    )
}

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
fn a_master_in_a_custom_pool_loses_only_the_custom_label() {
    let faulty = founding("master-in-custom-pool/faulty");
    for cluster in [faulty.live(), faulty] {
        let finding = cluster.finds(
            "master-in-custom-pool master-0",
            "MachineConfig 50-master-0-address never arrives",
        );
        assert_eq!(grade(&finding), Grade::Safe);
        let healthy =
            founding("master-in-custom-pool/healthy").get("Node/master-0", "metadata.labels");
        assert_eq!(
            cluster
                .fixed(&policy())
                .get("Node/master-0", "metadata.labels"),
            healthy
        );
    }
    live("infra-without-pool")
        .label("master-0", INFRA)
        .passes("master-in-custom-pool");
}

#[test]
fn what_becomes_of_such_a_master_depends_on_the_version() {
    let cluster = live("infra-with-pool").label("master-0", INFRA);
    cluster
        .patch("ClusterVersion", &release("4.14.0"))
        .finds("master-in-custom-pool master-0", "stays in pool master");
    let old = cluster.patch("ClusterVersion", &release("4.13.9"));
    old.finds(
        "master-in-custom-pool master-0",
        "On 4.13 that leaves it in no pool",
    );
    assert_eq!(old.fact("master-0", "pool").unwrap().value, None);
}

#[test]
fn a_pool_that_selects_a_master_by_hostname_is_fixed_by_hand() {
    let selector = "{ spec: { nodeSelector: { matchLabels: {
        node-role.kubernetes.io/nic: null, kubernetes.io/hostname: master-0 } } } }";
    let cluster =
        founding("master-in-custom-pool/healthy").patch("MachineConfigPool/nic", selector);
    assert_eq!(
        grade(&cluster.finds("master-in-custom-pool master-0", "pool nic")),
        Grade::Manual
    );
}

#[test]
fn removing_a_label_that_a_daemon_set_selects_is_disruptive() {
    let daemons = workload(
        "DaemonSet",
        "nodeSelector: { node-role.kubernetes.io/nic: '' }",
    );
    let cluster = founding("master-in-custom-pool/faulty").live();
    for cluster in [
        cluster.with(&daemons),
        cluster.coverage(kinds::DAEMON_SET, Coverage::Refused),
    ] {
        assert_eq!(
            grade(&cluster.finds("master-in-custom-pool master-0", "")),
            Grade::Disruptive
        );
    }
}

#[test]
fn a_node_in_two_custom_pools_keeps_the_one_whose_config_it_runs() {
    let base = live("infra-with-pool")
        .with(&custom_pool("gpu", Some("1")))
        .label("worker-1", GPU);
    base.passes("multiple-custom-pools");
    let cluster = base.label("infra-0", GPU);
    assert_eq!(
        grade(&cluster.finds("multiple-custom-pools infra-0", "pools gpu and infra")),
        Grade::Safe
    );
    assert_eq!(
        cluster
            .fixed(&policy())
            .fact("infra-0", "pool")
            .unwrap()
            .value
            .unwrap(),
        "infra"
    );
    let undecided = base.label("worker-0", GPU).label("worker-0", INFRA);
    assert_eq!(
        grade(&undecided.finds("multiple-custom-pools worker-0", "")),
        Grade::Manual
    );
}

#[test]
fn a_master_in_two_custom_pools_is_reported_once_by_whichever_rule_is_on() {
    let cluster = live("infra-with-pool")
        .with(&custom_pool("gpu", None))
        .label("master-0", GPU)
        .label("master-0", INFRA);
    cluster.finds("master-in-custom-pool master-0", "in no pool");
    cluster
        .select("multiple-custom-pools")
        .finds("multiple-custom-pools master-0", "");
}

#[test]
fn a_label_is_removed_from_where_it_comes_from() {
    let gpu = "{ metadata: { labels: { node-role.kubernetes.io/gpu: '' } } }";
    let cluster = files("managed")
        .with(&custom_pool("infra", Some("1")))
        .with(&custom_pool("gpu", Some("2")))
        .patch(
            "MachineSet/shop-infra-a",
            &format!("{{ spec: {{ template: {{ spec: {gpu} }} }} }}"),
        )
        .patch("Machine/shop-infra-0", &format!("{{ spec: {gpu} }}"))
        .patch(
            "Node/infra-0",
            &annotated("desiredConfig", "rendered-infra-1"),
        )
        .label("infra-0", GPU);
    let finding = cluster.finds("multiple-custom-pools infra-0", "");
    assert_eq!(patched_kinds(&finding), ["MachineSet", "Machine", "Node"]);
    let labels = cluster
        .fixed(&policy())
        .get("Machine/shop-infra-0", "spec.metadata.labels");
    assert_eq!(
        labels,
        files("managed").get("Machine/shop-infra-0", "spec.metadata.labels")
    );
}

#[test]
fn a_node_in_no_pool_gets_its_label_back() {
    let cluster = live("standard").label("worker-0", "node-role.kubernetes.io/worker=true");
    let finding = cluster.finds(
        "no-pool worker-0",
        "It has node-role.kubernetes.io/worker=true, but pool worker selects",
    );
    assert_eq!(grade(&finding), Grade::Safe);
    cluster.fixed(&policy()).passes("no-pool");
    live("windows-workers")
        .label("windows-0", "node-role.kubernetes.io/worker-")
        .passes("no-pool");
}

#[test]
fn a_master_in_no_pool_is_never_made_a_worker() {
    let cluster = live("standard").label("master-0", "node-role.kubernetes.io/master-");
    cluster.finds(
        "no-pool master-0",
        "It has node-role.kubernetes.io/control-plane=",
    );
    assert_eq!(
        cluster
            .fixed(&policy())
            .fact("master-0", "pool")
            .unwrap()
            .value
            .unwrap(),
        "master"
    );
    let unproven = cluster.patch("Node/master-0", "{ metadata: { annotations: null } }");
    assert_eq!(
        grade(&unproven.finds("no-pool master-0", "")),
        Grade::Manual
    );
}

#[test]
fn joining_a_pool_that_has_moved_on_is_disruptive() {
    let cluster = live("mid-upgrade").label("worker-1", "node-role.kubernetes.io/worker-");
    assert_eq!(
        grade(&cluster.finds("no-pool worker-1", "")),
        Grade::Disruptive
    );
}

#[test]
fn absence_proves_nothing_where_pools_or_nodes_are_missing() {
    let cluster = files("standard").without("MachineConfigPool/master");
    assert_eq!(
        [cluster.skips("no-pool"), cluster.skips("unselected-config")],
        ["partial", "partial"]
    );
    assert_eq!(cluster.fact("worker-0", "pool"), None);
    assert_eq!(
        files("infra-with-pool")
            .without("Node/infra-0")
            .without("Node/infra-1")
            .skips("empty-pool"),
        "partial"
    );
    assert_eq!(live("kubernetes").skips("no-pool"), "not-served");
}

#[test]
fn an_invalid_selector_is_one_finding() {
    let with_operator = |operator: &str| {
        let patch = format!(
            "{{ spec: {{ nodeSelector: {{ matchExpressions: [{{ key: a, operator: '{operator}' }}] }} }} }}"
        );
        files("infra-with-pool").patch("MachineConfigPool/infra", &patch)
    };
    with_operator("exists").finds("invalid-selector infra", "\"exists\" is not an operator");
    assert_eq!(with_operator("exists").skips("no-pool"), "partial");
    with_operator("DoesNotExist").passes("invalid-selector");
    with_operator("{{ .operator }}").passes("invalid-selector");
}

#[test]
fn a_custom_pool_is_made_to_inherit_unless_it_is_aimed_at_masters() {
    let taking = |cluster: Fixture, pool: &str, role: &str| {
        let labels = format!("matchLabels: {{ machineconfiguration.openshift.io/role: {role} }}");
        let patch = format!(
            "{{ spec: {{ machineConfigSelector: {{ matchExpressions: null, {labels} }} }} }}"
        );
        cluster
            .patch(&format!("MachineConfigPool/{pool}"), &patch)
            .select("missing-worker-config")
    };
    let inhabited = taking(live("infra-with-pool"), "infra", "infra");
    assert_eq!(
        grade(&inhabited.finds("missing-worker-config infra", "")),
        Grade::Disruptive
    );
    let roles = inhabited.fixed(&policy()).get(
        "MachineConfigPool/infra",
        "spec.machineConfigSelector.matchExpressions[0].values",
    );
    assert_eq!(roles, noderoles_sdk::json!(["worker", "infra"]));
    assert_eq!(
        grade(&taking(with_twin_pool("gpu"), "gpu", "gpu").finds("missing-worker-config gpu", "")),
        Grade::Safe
    );
    assert_eq!(
        grade(
            &taking(with_twin_pool("gpu"), "gpu", "master").finds("missing-worker-config gpu", "")
        ),
        Grade::Manual
    );
    taking(with_twin_pool("gpu"), "gpu", "worker").passes("missing-worker-config");
    live("arbiter").passes("missing-worker-config");
}

#[test]
fn a_failed_render_is_quoted() {
    let degraded = |status: &str| {
        let patch = format!(
            "{{ status: {{ conditions: [{{ type: RenderDegraded, status: '{status}', message: bad ignition }}] }} }}"
        );
        live("standard").patch("MachineConfigPool/worker", &patch)
    };
    degraded("True").finds("render-failed worker", "\"bad ignition\"");
    degraded("False").passes("render-failed");
}

#[test]
fn a_config_must_reach_a_pool() {
    let cluster = live("standard");
    cluster
        .with(&machine_config("wroker"))
        .finds("unselected-config extra", "No pool takes the role wroker");
    cluster
        .with(&machine_config("worker"))
        .passes("unselected-config");
    cluster
        .with(&kubelet_config("node-role.kubernetes.io/worker: ''"))
        .finds("unselected-config tuning", "No pool has");
    cluster
        .with(&kubelet_config(""))
        .finds("unselected-config tuning", "empty");
    cluster
        .with(&kubelet_config(
            "pools.operator.machineconfiguration.openshift.io/worker: ''",
        ))
        .passes("unselected-config");
}

#[test]
fn a_degraded_node_is_stuck_and_a_working_one_is_not() {
    let degraded = live("mid-upgrade").patch("Node/worker-0", &annotated("state", "Degraded"));
    degraded
        .patch("Node/worker-0", &annotated("reason", "disk full"))
        .finds("config-stuck worker-0", "\"disk full\"");
    live("mid-upgrade").passes("config-stuck");
    let orphaned = files("standard").patch(
        "Node/worker-0",
        &annotated("currentConfig", "rendered-worker-0ld"),
    );
    orphaned.finds(
        "config-stuck worker-0",
        "rendered-worker-0ld, which no longer exists",
    );
    orphaned.without("MachineConfig").passes("config-stuck");
}

#[test]
fn unavailable_nodes_block_a_rollout_once_they_use_up_the_budget() {
    let cordoned = live("standard").patch("Node/worker-0", CORDON);
    let allowing = |budget: &str| {
        cordoned.patch(
            "MachineConfigPool/worker",
            &format!("{{ spec: {{ maxUnavailable: {budget} }} }}"),
        )
    };
    cordoned.finds("rollout-blocked worker", "worker-0 is cordoned");
    allowing("50%").finds("rollout-blocked worker", "may have 1 node unavailable");
    allowing("'60'").finds(
        "rollout-blocked worker",
        "neither an integer nor a percentage",
    );
    allowing("67%").passes("rollout-blocked");
    allowing("2").passes("rollout-blocked");
    let not_ready = "{ status: { conditions: [{ type: Ready, status: Unknown }] } }";
    allowing("2")
        .patch("Node/worker-1", not_ready)
        .finds("rollout-blocked worker", "worker-1 is NotReady");
}

#[test]
fn a_paused_pool_is_a_note_unless_it_is_master() {
    let paused = |pool: &str| live("standard").patch(&format!("MachineConfigPool/{pool}"), PAUSE);
    assert_eq!(
        paused("worker").finds("paused-pool worker", "").severity,
        None
    );
    assert_eq!(
        paused("master").finds("paused-pool master", "").severity,
        Some(Severity::Warning)
    );
    live("standard")
        .patch("MachineConfigPool", "{ spec: { paused: false } }")
        .passes("paused-pool");
}

#[test]
fn only_a_custom_pool_is_noted_for_being_empty() {
    with_twin_pool("gpu").finds("empty-pool gpu", "No node has node-role.kubernetes.io/gpu=");
    live("compact").passes("empty-pool");
}

#[test]
fn facts_give_the_pool_with_its_reason() {
    let pool = live("infra-with-pool").fact("infra-0", "pool").unwrap();
    assert_eq!(
        (pool.value.unwrap().as_str(), pool.reason.as_str()),
        ("infra", "matches infra and worker; a custom pool wins")
    );
    assert_eq!(
        live("compact")
            .fact("master-0", "pool")
            .unwrap()
            .value
            .unwrap(),
        "master"
    );
    assert_eq!(
        live("windows-workers")
            .fact("windows-0", "pool")
            .unwrap()
            .value,
        None
    );
    assert_eq!(live("hosted-control-plane").fact("worker-0", "pool"), None);

    let upgrading = live("mid-upgrade");
    let will_run = |cluster: &Fixture| cluster.fact("worker-1", "config").unwrap().value.unwrap();
    assert_eq!(
        upgrading.get("MachineConfigPool/worker", "spec.configuration.name"),
        will_run(&upgrading)
    );
    assert_ne!(
        will_run(&upgrading.patch("MachineConfigPool/worker", PAUSE)),
        will_run(&upgrading)
    );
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
        "Moves from pool worker to gpu, whose config differs. It is drained and rebooted.",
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
        live("standard").with(&custom_pool("gpu", None)),
        Disruption::Unknown,
        "has not rendered a config",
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
        rebooted(&before, &before.with(&machine_config("worker"))),
        all_but_masters
    );
    let tuned = before.with(&kubelet_config(
        "pools.operator.machineconfiguration.openshift.io/worker: ''",
    ));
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
        "rebooted into rendered-worker-1",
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
fn the_demo_shows_the_master_in_a_custom_pool() {
    assert_eq!(
        grade(&demo().finds("master-in-custom-pool master-0", "")),
        Grade::Safe
    );
}

/// The managed cluster, whose set of infra nodes gives them these further labels, with pools for `infra` and `gpu`.
fn with_infra_template(labels: &str) -> Fixture {
    let template = format!(
        "{{ spec: {{ template: {{ spec: {{ metadata: {{ labels: {{ {labels} }} }} }} }} }} }}"
    );
    let cluster = files("managed")
        .with(&custom_pool("infra", Some("1")))
        .with(&custom_pool("gpu", Some("2")));
    cluster
        .patch("MachineSet/shop-infra-a", &template)
        .select("multiple-custom-pools")
}

#[test]
fn one_nodes_fault_leaves_a_sound_template_alone() {
    let cluster = with_infra_template("").patch(
        "Node/infra-0",
        &annotated("desiredConfig", "rendered-gpu-2"),
    );
    let finding = cluster
        .label("infra-0", GPU)
        .finds("multiple-custom-pools infra-0", "");
    assert_eq!(patched_kinds(&finding), ["Machine", "Node"]);
}

#[test]
fn a_template_for_two_custom_pools_is_reported_before_it_has_nodes() {
    let faulty = with_infra_template("node-role.kubernetes.io/gpu: ''");
    for cluster in [faulty.without("Node"), faulty] {
        cluster.finds("multiple-custom-pools shop-infra-a", "pools gpu and infra");
    }
    with_infra_template("node-role.kubernetes.io/storage: ''").passes("multiple-custom-pools");
}

#[test]
fn a_fix_is_not_safe_if_a_namespaces_daemons_or_an_unread_machine_depend_on_the_label() {
    let grade_in = |cluster: Fixture| grade(&cluster.finds("master-in-custom-pool master-0", ""));
    let faulty = founding("master-in-custom-pool/faulty");
    let in_namespace = |selector: &str| {
        let metadata =
            format!("{{ name: web, annotations: {{ openshift.io/node-selector: '{selector}' }} }}");
        faulty.with(&workload("DaemonSet", "")).with(&format!(
            "{{ apiVersion: v1, kind: Namespace, metadata: {metadata} }}"
        ))
    };
    assert_eq!(
        grade_in(in_namespace("node-role.kubernetes.io/nic=")),
        Grade::Disruptive
    );
    assert_eq!(
        grade_in(in_namespace("node-role.kubernetes.io/master=")),
        Grade::Safe
    );
    let backed = faulty.patch(
        "Node/master-0",
        "{ metadata: { annotations: { machine.openshift.io/machine: a/b } } }",
    );
    assert_eq!(
        [
            grade_in(backed.coverage(kinds::MACHINE, Coverage::Whole)),
            grade_in(backed)
        ],
        [Grade::Safe, Grade::Disruptive]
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
fn freeing_a_pools_budget_reboots_the_nodes_that_were_waiting() {
    let behind = live("standard").patch(
        "MachineConfigPool/worker",
        "{ spec: { configuration: { name: rendered-worker-2 } } }",
    );
    let blocked = behind.patch("Node/worker-0", CORDON);
    blocked.foresees(
        &behind,
        "worker-1",
        Disruption::Yes,
        "takes the waiting config",
    );
    let roomier = blocked.patch(
        "MachineConfigPool/worker",
        "{ spec: { maxUnavailable: 2 } }",
    );
    blocked.foresees(
        &roomier,
        "worker-1",
        Disruption::Yes,
        "takes the waiting config",
    );
    assert_eq!(
        live("standard")
            .patch("Node/worker-0", CORDON)
            .worst_effect(&live("standard")),
        None
    );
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

//! What the policy foresees of a change.

use crate::policy;
use crate::support::{Expect, files, founding, live};
use noderoles_sdk::testing::{Fixture, Forecast};
use noderoles_sdk::{Coverage, Disruption, kinds};

#[test]
fn a_machines_labels_and_taints_reach_its_node_and_come_back() {
    let before = live("managed");
    let settled = |after: &Fixture, path| {
        before
            .forecast(&policy(), after)
            .settled
            .get("Node/infra-0", path)
    };
    let labelled = before.patch(
        "Machine/shop-infra-0",
        "{ spec: { metadata: { labels: { team: a } } } }",
    );
    assert_eq!(settled(&labelled, "metadata.labels.team"), "a");
    before.foresees(
        &labelled,
        "infra-0",
        Disruption::No,
        "It gets the label team=a from its Machine",
    );

    let stripped = before
        .label("infra-0", "node-role.kubernetes.io/infra-")
        .patch("Node/infra-0", "{ spec: { taints: [] } }");
    assert_eq!(
        settled(&stripped, "metadata.labels[node-role.kubernetes.io/infra]"),
        ""
    );
    assert_eq!(
        settled(&stripped, "spec.taints"),
        before.get("Node/infra-0", "spec.taints")
    );
    assert_eq!(
        before.worst_effect(&before.label("infra-0", "node-role.kubernetes.io/worker-")),
        None
    );

    let untainted = before.patch("Machine/shop-infra-0", "{ spec: { taints: null } }");
    before.foresees(&untainted, "infra-0", Disruption::No, "It keeps the taint");
}

#[test]
fn an_unread_machine_cannot_be_followed() {
    let before = files("managed").without("Machine");
    before.foresees(
        &before.label("infra-0", "node-role.kubernetes.io/infra-"),
        "infra-0",
        Disruption::Unknown,
        "not read",
    );
}

#[test]
fn a_template_edit_stops_at_the_machine_set() {
    let before = live("standard");
    let after = before.patch(
        "MachineSet/shop-worker-a",
        "{ spec: { template: { spec: { metadata: { labels: { team: a } } } } } }",
    );
    before.foresees(
        &after,
        "shop-worker-a",
        Disruption::No,
        "Only Machines made from now on",
    );
    assert!(
        before
            .forecast(&policy(), &after)
            .settled
            .get("Node/worker-0", "metadata.labels.team")
            .is_null()
    );
}

#[test]
fn losing_a_machine_is_always_disruptive() {
    let before = live("standard");
    let scaled = |replicas| {
        before.patch(
            "MachineSet/shop-worker-a",
            &format!("{{ spec: {{ replicas: {replicas} }} }}"),
        )
    };
    for after in [
        before.without("Machine/shop-worker-0"),
        before.without("MachineSet/shop-worker-a"),
        scaled(0),
    ] {
        before.foresees(
            &after,
            "shop-worker-0",
            Disruption::Yes,
            "host is destroyed",
        );
        let settled = before.forecast(&policy(), &after).settled;
        assert!(!settled.has("Node/worker-0") && settled.has("Node/worker-1"));
    }
    scaled(3).foresees(
        &scaled(2),
        "shop-worker-a",
        Disruption::Yes,
        "It deletes 1 Machine,",
    );
    assert_eq!(before.worst_effect(&scaled(2)), Some(Disruption::No));
    before.foresees(
        &before.without("Node/worker-0"),
        "worker-0",
        Disruption::Yes,
        "without a drain",
    );

    let phantoms = founding("upi-phantom-machines/faulty");
    phantoms.foresees(
        &phantoms.without("Machine/upi-4fz8q-master-0"),
        "upi-4fz8q-master-0",
        Disruption::Yes,
        "quorum",
    );
}

#[test]
fn a_shrinking_set_gives_up_its_marked_machine_and_makes_no_other() {
    let joined =
        "{ metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } }";
    let pair = live("standard")
        .patch("Machine/shop-worker-1", joined)
        .patch("MachineSet/shop-worker-a", "{ spec: { replicas: 2 } }");
    let shrink = |before: &Fixture| {
        before.forecast(
            &policy(),
            &before.patch("MachineSet/shop-worker-a", "{ spec: { replicas: 1 } }"),
        )
    };
    let says = |forecast: &Forecast, words| {
        forecast
            .effects
            .iter()
            .any(|effect| effect.message.contains(words))
    };

    let open = shrink(&pair);
    assert!(open.settled.has("Node/worker-0") && open.settled.has("Node/worker-1"));
    assert!(says(&open, "the controller's choice"));

    let mark = "{ metadata: { annotations: { machine.openshift.io/delete-machine: 'true' } } }";
    let marked = shrink(&pair.patch("Machine/shop-worker-1", mark));
    assert!(marked.settled.has("Node/worker-0") && !marked.settled.has("Node/worker-1"));
    assert!(!says(&marked, "the controller's choice") && !says(&marked, "makes a replacement"));
}

#[test]
fn only_an_active_control_plane_set_replaces_masters() {
    let editing = |before: &Fixture, template: &str| {
        let patch = format!(
            "{{ spec: {{ template: {{ machines_v1beta1_machine_openshift_io: {template} }} }} }}"
        );
        before.worst_effect(&before.patch("ControlPlaneMachineSet", &patch))
    };
    let (active, zones) = (live("standard"), "{ failureDomains: { aws: [] } }");
    let inactive = active.patch("ControlPlaneMachineSet", "{ spec: { state: Inactive } }");
    assert_eq!(editing(&active, zones), Some(Disruption::Yes));
    assert_eq!(
        editing(
            &active,
            "{ spec: { providerSpec: { value: { instanceType: big } } } }"
        ),
        Some(Disruption::Yes)
    );
    assert_eq!(
        editing(&active, "{ metadata: { labels: { a: b } } }"),
        Some(Disruption::No)
    );
    assert_eq!(inactive.worst_effect(&active), Some(Disruption::Unknown));
    assert_eq!(editing(&inactive, zones), Some(Disruption::No));
    assert_eq!(
        editing(
            &active.patch(
                "ControlPlaneMachineSet",
                "{ spec: { strategy: { type: OnDelete } } }"
            ),
            zones
        ),
        Some(Disruption::No)
    );
    assert_eq!(inactive.worst_effect(&active), Some(Disruption::Unknown));
    assert_eq!(
        active.worst_effect(&active.without("ControlPlaneMachineSet")),
        Some(Disruption::No)
    );
}

#[test]
fn a_master_that_is_moved_away_from_its_active_set_is_replaced() {
    let moving = |before: Fixture, machine: &str| {
        let patch =
            "{ spec: { providerSpec: { value: { placement: { availabilityZone: elsewhere } } } } }";
        before.worst_effect(&before.patch(&format!("Machine/{machine}"), patch))
    };
    assert_eq!(
        moving(live("standard"), "shop-master-0"),
        Some(Disruption::Yes)
    );
    assert_eq!(moving(live("standard"), "shop-worker-0"), None);
    assert_eq!(
        moving(
            live("standard").without("ControlPlaneMachineSet"),
            "shop-master-0"
        ),
        None
    );
}

#[test]
fn a_health_check_destroys_the_host_of_a_deleted_node() {
    let check = "{ apiVersion: machine.openshift.io/v1beta1, kind: MachineHealthCheck,
        metadata: { name: workers, namespace: openshift-machine-api },
        spec: { selector: { matchLabels: { machine.openshift.io/cluster-api-machine-role: worker } } } }";
    let deleting = |before: &Fixture, node: &str, phrase| {
        let after = before.without(&format!("Node/{node}"));
        before.foresees(&after, node, Disruption::Yes, phrase);
    };
    let watched = live("standard").with(check);
    deleting(
        &watched,
        "worker-0",
        "MachineHealthCheck workers deletes its Machine",
    );
    watched.foresees(
        &watched.without("Node/worker-0"),
        "shop-worker-0",
        Disruption::Yes,
        "its host is destroyed",
    );

    let settled = watched
        .forecast(&policy(), &watched.without("Node/worker-0"))
        .settled;
    assert_eq!(
        settled.check(&policy()).findings,
        [],
        "the set only waits for a replacement"
    );

    let survives = "The host keeps running";
    deleting(&live("standard"), "worker-0", survives);
    deleting(&watched, "master-0", survives);
    deleting(&watched.without("MachineSet"), "worker-0", survives);
    for held_back in [
        "{ metadata: { annotations: { cluster.x-k8s.io/paused: '' } } }",
        "{ spec: { maxUnhealthy: 0 } }",
        "{ spec: { maxUnhealthy: 30% } }",
    ] {
        deleting(
            &watched.patch("MachineHealthCheck", held_back),
            "worker-0",
            survives,
        );
    }
    let external = watched.patch(
        "MachineHealthCheck",
        "{ spec: { remediationTemplate: { kind: Reboot } } }",
    );
    deleting(&external, "worker-0", "has its host remediated");
    let unread = live("standard").coverage(kinds::MACHINE_HEALTH_CHECK, Coverage::Refused);
    deleting(&unread, "worker-0", "none was read");
}

#[test]
fn a_deleted_machine_tells_of_its_hooks_and_of_what_its_replacement_lacks() {
    let hooks = "{ spec: { lifecycleHooks: { preTerminate: [{ name: backup }] } } }";
    let before = live("standard")
        .patch("Machine/shop-worker-0", hooks)
        .label("worker-0", "node-role.kubernetes.io/infra=");
    let after = before.without("Machine/shop-worker-0");
    for phrase in [
        "waits for the hook backup",
        "lacks what was set by hand: the role infra",
    ] {
        before.foresees(&after, "shop-worker-0", Disruption::Yes, phrase);
    }
}

#[test]
fn deleting_a_set_costs_nothing_only_while_it_has_no_machines() {
    let deleting = |before: Fixture, set| before.worst_effect(&before.without(set));
    assert_eq!(
        deleting(live("managed"), "MachineSet/shop-gpu-a"),
        Some(Disruption::No)
    );
    let set = "MachineSet/shop-worker-a";
    let shrinking = live("managed").patch(
        set,
        "{ spec: { replicas: 0 }, status: { readyReplicas: 0 } }",
    );
    assert_eq!(deleting(shrinking, set), Some(Disruption::Yes));
}

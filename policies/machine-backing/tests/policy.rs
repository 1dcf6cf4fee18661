//! Each rule, fact and effect: a case that fires, and a near miss that must not.

#[path = "../../test_support.rs"]
mod support;

use machine_backing::policy;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Disruption, Severity};
use support::*;

const MANIFESTS: &str = "upi-leftover-manifests/faulty";
const UNLINKED: &str = "{ status: { phase: Provisioned, nodeRef: null } }";
const TEN_MINUTES_IN: &str = "2026-01-05T10:10:00Z";

fn without_files(cluster: Fixture, names: &[&str]) -> Fixture {
    let path = |name| {
        founding_path(&format!(
            "{MANIFESTS}/openshift/99_openshift-cluster-api_{name}.yaml"
        ))
    };
    names.iter().fold(cluster, |cluster, name| {
        cluster.without(&format!("SourceFile/{}", path(name)))
    })
}

fn without_masters() -> Fixture {
    without_files(
        founding(MANIFESTS),
        &[
            "master-machines-0",
            "master-machines-1",
            "master-machines-2",
        ],
    )
}

fn on_platform(cluster: Fixture, platform: &str) -> Fixture {
    cluster.patch(
        "InstallConfig",
        &format!("{{ platform: {{ aws: null, {platform}: {{}} }} }}"),
    )
}

/// The standard cluster in which worker-0 never joined.
fn never_joined() -> Fixture {
    live("standard")
        .without("Node/worker-0")
        .patch("Machine/shop-worker-0", UNLINKED)
}

#[test]
fn untouched_manifests_need_to_be_told_the_kind_of_install() {
    let manifests = founding(MANIFESTS);
    manifests.finds("upi-undeclared upi-4fz8q-master-0", "");
    assert_eq!(manifests.skips("upi-leftover-manifest"), "needs-setting");
    manifests.setting("upi", false).passes("upi-undeclared");

    let findings = manifests.setting("upi", true).check(&policy()).findings;
    assert_eq!(
        findings
            .iter()
            .filter(|finding| finding.rule == "upi-leftover-manifest")
            .count(),
        7
    );
    assert_eq!(findings[0].help.matches("\n$ rm -- ").count(), 7);
    assert!(!findings[0].help.contains("user-data-secret"));
    founding("upi-leftover-manifests/healthy")
        .setting("upi", true)
        .passes("upi-leftover-manifest");
}

#[test]
fn a_half_done_clean_up_speaks_for_itself() {
    assert_eq!(without_masters().found().len(), 4);
    assert_eq!(
        without_files(founding(MANIFESTS), &["master-machines-0"])
            .found()
            .len(),
        6
    );
    // Installer-provisioned clusters often bring MachineSets of their own.
    let own_sets = without_files(
        founding(MANIFESTS),
        &[
            "worker-machineset-0",
            "worker-machineset-1",
            "worker-machineset-2",
        ],
    );
    own_sets.finds("upi-undeclared upi-4fz8q-master-0", "");
}

#[test]
fn machine_sets_may_stay_on_some_platforms() {
    let vsphere = on_platform(without_masters(), "vsphere");
    vsphere.finds("upi-leftover-manifest cluster", "");
    let no_machine_api = vsphere.patch(
        "InstallConfig",
        "{ capabilities: { baselineCapabilitySet: None } }",
    );
    assert_eq!(no_machine_api.found().len(), 4);
}

#[test]
fn the_openshift_folder_alone_tells_its_platform() {
    let folder = Fixture::load(founding_path(&format!("{MANIFESTS}/openshift")));
    assert_eq!(folder.setting("upi", true).found().len(), 7);
}

#[test]
fn the_user_data_secret_must_stay() {
    let faulty = founding("upi-user-data-removed/faulty");
    faulty.finds(
        "user-data-removed master-user-data",
        "bring the master Machines back",
    );
    founding("upi-user-data-removed/healthy").passes("user-data-removed");
    on_platform(faulty, "none").passes("user-data-removed");
}

#[test]
fn one_picked_file_says_nothing_about_the_rest() {
    let file = Fixture::load(founding_path(&format!(
        "{MANIFESTS}/openshift/99_openshift-cluster-api_worker-machineset-0.yaml"
    )));
    assert_eq!(
        (file.found().len(), file.skips("user-data-removed").as_str()),
        (0, "partial")
    );
}

#[test]
fn leftover_masters_are_reported_at_any_age() {
    let faulty = founding("upi-phantom-machines/faulty");
    let findings = faulty.check(&policy()).findings;
    assert_eq!(findings.len(), 3);
    assert!(
        findings
            .iter()
            .all(|it| it.rule == "phantom-machine" && it.message.contains("user-provisioned"))
    );
    let installing = faulty.patch(
        "Node",
        "{ status: { conditions: [{ type: Ready, status: 'False' }] } }",
    );
    installing.passes("phantom-machine");
    faulty
        .patch(
            "Infrastructure",
            "{ status: { platformStatus: { type: BareMetal } } }",
        )
        .passes("phantom-machine");
}

#[test]
fn any_other_machine_gets_an_hour() {
    let lone = never_joined().without("MachineSet/shop-worker-a");
    lone.finds("phantom-machine shop-worker-0", "over an hour old");
    lone.at(TEN_MINUTES_IN).passes("phantom-machine");
    lone.patch("Machine/shop-worker-0", "{ status: { phase: Deleting } }")
        .passes("phantom-machine");
    lone.patch(
        "Machine/shop-worker-0",
        "{ status: { authoritativeAPI: ClusterAPI } }",
    )
    .passes("phantom-machine");
    let bare_metal = lone.patch(
        "Infrastructure",
        "{ status: { platformStatus: { type: BareMetal } } }",
    );
    assert_eq!(
        bare_metal
            .finds("phantom-machine shop-worker-0", "")
            .severity,
        Some(Severity::Note)
    );
}

#[test]
fn a_link_to_a_missing_node_counts_only_on_a_live_cluster() {
    let dangling = files("standard")
        .without("Node/worker-0")
        .without("MachineSet");
    assert!(dangling.found().is_empty());
    dangling.live().finds("phantom-machine shop-worker-0", "");
}

#[test]
fn a_machine_beside_its_likely_host_is_unlinked_and_no_phantom() {
    let cluster = live("standard").patch("Machine/shop-worker-0", UNLINKED);
    let finding = cluster.finds(
        "unlinked-machine shop-worker-0",
        "node worker-0 has the same provider ID",
    );
    assert!(finding.help.starts_with("Do not delete it"));
    cluster.at(TEN_MINUTES_IN).passes("unlinked-machine");
    let address = "{ spec: { providerID: null }, metadata: { annotations: null },
        status: { addresses: [{ address: 10.0.0.9 }] } }";
    let by_address = cluster
        .patch("Machine/shop-worker-0", address)
        .patch("Node/worker-0", address);
    by_address.finds("unlinked-machine shop-worker-0", "same address");
}

#[test]
fn a_stalled_set_is_reported_in_place_of_its_machines() {
    never_joined().finds("stalled-machineset shop-worker-a", "1 of its Machines");
    never_joined()
        .select("phantom-machine")
        .finds("phantom-machine shop-worker-0", "");
    let young = never_joined().at(TEN_MINUTES_IN);
    young.passes("stalled-machineset");
    let failed = young.patch(
        "Machine/shop-worker-0",
        "{ status: { phase: Failed, errorMessage: no subnet } }",
    );
    failed.finds("stalled-machineset shop-worker-a", "\"no subnet\"");
}

#[test]
fn facts_name_the_machine() {
    let machine = |cluster: Fixture| cluster.fact("master-0", "machine").map(|fact| fact.value);
    assert_eq!(
        machine(live("standard")),
        Some(Some("shop-master-0".into()))
    );
    assert_eq!(
        machine(files("standard").without("Machine")),
        Some(Some("shop-master-0".into()))
    );
    assert_eq!(machine(live("compact")), Some(None));
    assert_eq!(machine(files("compact")), None);
}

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
        Some(Disruption::Unknown)
    );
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
fn the_demo_shows_a_phantom() {
    demo().finds("phantom-machine demo-master-3", "");
}

#[test]
fn machine_sets_go_on_gcp_only_with_a_shared_vpc() {
    let gcp = on_platform(without_masters(), "gcp");
    gcp.finds("upi-leftover-manifest cluster", "");
    assert_eq!(
        gcp.patch(
            "InstallConfig",
            "{ platform: { gcp: { networkProjectID: host } } }"
        )
        .found()
        .len(),
        4
    );
}

#[test]
fn the_user_data_secret_must_stay_also_beside_a_machine_set_that_is_kept() {
    let cluster = without_files(founding(MANIFESTS), &["worker-user-data-secret"])
        .select("user-data-removed");
    cluster
        .setting("upi", true)
        .finds("user-data-removed worker-user-data", "");
    cluster.passes("user-data-removed");
}

#[test]
fn a_failed_machine_whose_node_is_gone_is_a_phantom_also_in_files() {
    let dangling = files("standard")
        .without("Node/worker-0")
        .without("MachineSet")
        .without("MachineConfigPool");
    dangling
        .patch("Machine/shop-worker-0", "{ status: { phase: Failed } }")
        .finds("phantom-machine shop-worker-0", "");
    assert!(dangling.found().is_empty());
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

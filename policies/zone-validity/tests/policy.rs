//! Each rule and fact: a case that fires, and a near miss that must not.

#[path = "../../test_support.rs"]
mod support;

use noderoles_sdk::Severity;
use noderoles_sdk::testing::Fixture;
use support::*;
use zone_validity::policy;

const ZONE: &str = "topology.kubernetes.io/zone";
const VSPHERE: &str = "vsphere: { failureDomains: [{ name: one, region: dc, zone: rack-1 }, { name: two, region: dc, zone: rack-2 }] }";

fn install_config(platform: &str, rest: &str) -> Fixture {
    Fixture::yaml(&format!(
        "{{ baseDomain: example.com, metadata: {{ name: c }}, platform: {{ {platform} }}, {rest} }}"
    ))
}

fn workers_in(platform: &str, region: &str, zones: &str) -> Fixture {
    let compute = format!(
        "compute: [{{ name: worker, platform: {{ {platform}: {{ zones: [{zones}] }} }} }}]"
    );
    install_config(&format!("{platform}: {{ region: {region} }}"), &compute)
}

fn placed(zone: &str) -> String {
    format!(
        "{{ spec: {{ providerSpec: {{ value: {{ placement: {{ availabilityZone: {zone} }} }} }} }} }}"
    )
}

fn node(provider_id: &str, region: &str, zone: &str) -> Fixture {
    let labels = format!("{{ topology.kubernetes.io/region: {region}, {ZONE}: '{zone}' }}");
    let spec = format!("{{ providerID: '{provider_id}' }}");
    Fixture::yaml(&format!(
        "{{ apiVersion: v1, kind: Node, metadata: {{ name: a, labels: {labels} }}, spec: {spec} }}"
    ))
}

/// Moves a node's label and provider ID, and leaves the Machines out.
fn moved(cluster: Fixture, node: &str, zone: &str) -> Fixture {
    let provider_id = format!("{{ spec: {{ providerID: 'aws:///{zone}/i-0' }} }}");
    cluster
        .label(node, &format!("{ZONE}={zone}"))
        .patch(&format!("Node/{node}"), &provider_id)
}

#[test]
fn the_founding_install_config_is_refused() {
    let findings = founding("zone-outside-region/faulty")
        .check(&policy())
        .findings;
    assert_eq!(findings.len(), 6);
    assert!(
        findings[0]
            .message
            .ends_with("Did you mean ap-northeast-1a?")
    );
    assert_eq!(
        findings[0].field.as_deref(),
        Some("controlPlane.platform.aws.zones[0]")
    );
}

#[test]
fn each_cloud_has_its_own_grammar() {
    let cases = [
        (
            "aws",
            "us-west-2",
            "us-west-2a, us-west-2-lax-1a, us-west-2-wl1-sfo-wlz-1",
            "us-west-1a, us-west-2, us-west-2A, usw2-az1",
        ),
        ("aws", "us-east", "", "us-east-1a"),
        (
            "gcp",
            "europe-west1",
            "europe-west1-b, europe-west1-ai1a",
            "europe-west10-a, europe-west1, europe-west1-b-c",
        ),
        ("ibmcloud", "us-east", "us-east-1", "us-east-1a, us-south-1"),
        ("azure", "eastus", "1, '2', ''", "eastus-1"),
        ("openstack", "any", "nova, az-1", ""),
    ];
    for (platform, region, inside, outside) in cases {
        workers_in(platform, region, inside).passes("zone-outside-region");
        for zone in outside.split(", ").filter(|zone| !zone.is_empty()) {
            workers_in(platform, region, zone).finds("zone-outside-region c", zone);
        }
    }
    workers_in("aws", "us-east-1", "use1-az1").finds("zone-outside-region c", "zone ID");
    workers_in("azure", "eastus", "eastus-3").finds("zone-outside-region c", "Did you mean 3?");
    install_config("powervs: { region: dal, zone: lon04 }", "")
        .finds("zone-outside-region c", "lon04");
    install_config("powervs: { region: dal, zone: dal10 }", "").passes("zone-outside-region");
}

#[test]
fn nodes_spell_zones_their_own_way() {
    let fine = [
        ("azure:///s", "eastus", "eastus-1"),
        ("azure:///s", "eastus", "0"),
        ("ibm://a///c/w", "us-south", "dal10"),
        ("vsphere://u", "dc", "rack"),
    ];
    for (provider_id, region, zone) in fine {
        node(provider_id, region, zone).passes("zone-outside-region");
    }
    node("azure:///s", "eastus", "eastus2-1").finds("zone-outside-region a", "");
}

#[test]
fn masked_and_templated_zones_are_unknown() {
    for (region, zone) in [
        ("xxxxxxxxx", "us-east-1a"),
        ("us-east-1", "xxxxxxxxxx"),
        ("us-east-1", "'${ZONE}'"),
        ("us-east-1", "<zone>"),
    ] {
        workers_in("aws", region, zone).passes("zone-outside-region");
    }
}

#[test]
fn machines_and_their_sets_are_held_to_the_clusters_region() {
    let cluster = live("standard");
    let machine = cluster.patch("Machine/shop-worker-0", &placed("us-west-2a"));
    machine.finds(
        "zone-outside-region shop-worker-0",
        "not a zone of the region eu-west-1",
    );
    machine
        .select("zone-mismatch")
        .finds("zone-mismatch worker-0", "its Machine says us-west-2a");
    let template = format!(
        "{{ spec: {{ template: {} }} }}",
        placed("us-west-2a, region: us-west-2")
    );
    cluster
        .patch("MachineSet/shop-worker-a", &template)
        .finds("zone-outside-region shop-worker-a", "");
    let domains = "{ failureDomains: { aws: [{ placement: { availabilityZone: eu-west-2a } }] } }";
    let set = format!(
        "{{ spec: {{ template: {{ machines_v1beta1_machine_openshift_io: {domains} }} }} }}"
    );
    cluster
        .patch("ControlPlaneMachineSet", &set)
        .finds("zone-outside-region cluster", "eu-west-2a");
}

#[test]
fn the_record_of_a_running_cluster_is_only_a_note() {
    let findings = founding("zones-not-honoured/faulty")
        .select("zone-outside-region")
        .check(&policy())
        .findings;
    let severities = |kind| {
        findings
            .iter()
            .filter(|it| it.object.kind == kind)
            .map(|it| it.severity)
            .collect::<Vec<_>>()
    };
    assert_eq!(severities("InstallConfig"), [Some(Severity::Note); 3]);
    assert_eq!(severities("Machine"), [None; 3]);
}

#[test]
fn pools_name_failure_domains_that_exist() {
    let vsphere = |zone| {
        install_config(
            VSPHERE,
            &format!("compute: [{{ platform: {{ vsphere: {{ zones: [{zone}] }} }} }}]"),
        )
        .select("undefined-failure-domain")
    };
    vsphere("rack-1").finds("undefined-failure-domain c", "Defined: one and two.");
    vsphere("one").passes("undefined-failure-domain");
    let nutanix = install_config(
        "nutanix: { defaultMachinePlatform: { failureDomains: [a] } }",
        "",
    );
    nutanix.finds("undefined-failure-domain c", "None is defined.");

    let domains = "{ failureDomains: { aws: null, vsphere: [{ name: three }] } }";
    let set = format!(
        "{{ spec: {{ template: {{ machines_v1beta1_machine_openshift_io: {domains} }} }} }}"
    );
    let cluster = live("standard").patch("ControlPlaneMachineSet", &set);
    cluster.passes("undefined-failure-domain");
    let defining = format!("{{ spec: {{ platformSpec: {{ {VSPHERE} }} }} }}");
    cluster
        .patch("Infrastructure", &defining)
        .finds("undefined-failure-domain cluster", "three");
}

#[test]
fn the_control_plane_runs_where_it_was_asked_to_or_was_moved_to() {
    let faulty = founding("zones-not-honoured/faulty").select("zones-not-honoured");
    faulty.finds(
        "zones-not-honoured tokyo",
        "run in ap-northeast-1a, ap-northeast-1c and ap-northeast-1d",
    );
    let asked = "{ controlPlane: { platform: { aws: { zones: [eu-west-1a, eu-west-1b] } } } }";
    let cluster = live("standard").patch("InstallConfig", asked);
    cluster.passes("zones-not-honoured");
    cluster
        .without("ControlPlaneMachineSet")
        .finds("zones-not-honoured shop", "run in eu-west-1c");
}

#[test]
fn azure_and_vsphere_zones_are_translated_before_they_are_compared() {
    let master = |provider_id, zone| {
        let master =
            node(provider_id, "eastus", zone).label("a", "node-role.kubernetes.io/master=");
        move |platform: &str, pool: &str| {
            master.with(&format!(
                "{{ baseDomain: b, platform: {{ {platform} }}, controlPlane: {{ platform: {{ {pool} }} }} }}"
            ))
        }
    };
    master("azure:///s", "eastus-2")("azure: {}", "azure: { zones: [2] }")
        .passes("zones-not-honoured");
    master("azure:///s", "eastus-2")("azure: {}", "azure: { zones: [1] }")
        .finds("zones-not-honoured install-config", "");
    master("vsphere://u", "rack-1")(VSPHERE, "vsphere: { zones: [one] }")
        .passes("zones-not-honoured");
    master("vsphere://u", "rack-1")(VSPHERE, "vsphere: { zones: [two] }")
        .finds("zones-not-honoured install-config", "rack-2");
}

#[test]
fn label_provider_id_and_machine_must_agree() {
    let cluster = live("standard").patch("Machine/shop-worker-0", &placed("eu-west-1b"));
    cluster.finds(
        "zone-mismatch worker-0",
        "its provider ID says eu-west-1a and its Machine says eu-west-1b",
    );
    node("gce://project/us-east1-b/a", "us-east1", "us-east1-c").finds("zone-mismatch a", "");
    node("gce://project/us-east1-b/a", "us-east1", "us-east1-b").passes("zone-mismatch");
    node("aws:///i-0", "us-east-1", "us-east-1a").passes("zone-mismatch");
}

#[test]
fn only_well_founded_lists_call_a_zone_unknown() {
    let config = workers_in("gcp", "us-east1", "us-east1-a");
    config.finds("unknown-zone c", "us-east1-b, us-east1-c and us-east1-d");
    config
        .with(&format!("{{ apiVersion: v1, kind: Node, metadata: {{ name: a, labels: {{ {ZONE}: us-east1-a }} }} }}"))
        .passes("unknown-zone");
    workers_in("gcp", "us-central1", "us-central1-f").passes("unknown-zone");
    workers_in("gcp", "africa-south1", "africa-south1-e").passes("unknown-zone");
    workers_in("aws", "us-east-1", "us-east-1z").passes("unknown-zone");
    install_config("powervs: { zone: dal11 }", "").finds("unknown-zone c", "dal10");
}

#[test]
fn zones_in_the_wrong_place_are_pointed_home() {
    let aws = "aws: { region: us-east-1 }";
    for pool in [
        "zones: [a]",
        "platform: { zones: [a] }",
        "platform: { gcp: { zones: [a] } }",
    ] {
        let finding = install_config(aws, &format!("controlPlane: {{ {pool} }}"))
            .finds("misplaced-zones c", "controlPlane");
        assert_eq!(finding.help, "Move it to controlPlane.platform.aws.zones.");
    }
    install_config(aws, "zones: [a]").finds("misplaced-zones c", "read zones");
    install_config("aws: { zones: [a] }", "").finds("misplaced-zones c", "platform.aws.zones");
    install_config("aws: { defaultMachinePlatform: { zones: [a] } }", "").passes("misplaced-zones");
    install_config(
        "powervc: {}",
        "controlPlane: { platform: { openstack: { zones: [a] } } }",
    )
    .passes("misplaced-zones");
}

#[test]
fn a_cluster_that_spans_zones_must_survive_losing_one() {
    let cluster = live("standard").without("Machine").without("InstallConfig");
    let crowded = moved(cluster, "master-2", "eu-west-1b");
    crowded.finds(
        "quorum-in-one-zone master-1",
        "2 of 3 control-plane nodes are in eu-west-1b",
    );
    let together = ["master-0", "worker-0", "worker-2"]
        .iter()
        .fold(crowded, |it, node| moved(it, node, "eu-west-1b"));
    together.passes("quorum-in-one-zone");
    moved(together, "worker-0", "eu-west-1a").finds("quorum-in-one-zone master-0", "3 of 3");
}

#[test]
fn an_install_config_is_dealt_over_its_zones() {
    let masters_in = |zones| {
        install_config(
            "azure: {}",
            &format!("controlPlane: {{ platform: {{ azure: {{ zones: [{zones}] }} }} }}"),
        )
    };
    masters_in("1, 2").finds(
        "quorum-in-one-zone c",
        "2 of 3 control-plane nodes would be in 1",
    );
    masters_in("1, 2, 3").passes("quorum-in-one-zone");
    masters_in("1").passes("quorum-in-one-zone");

    let workers = "{ compute: [{ platform: { azure: { zones: [1] } } }] }";
    masters_in("1, 2, 3")
        .patch("InstallConfig", workers)
        .finds("compute-in-one-zone c", "All 3 workers");
    masters_in("1")
        .patch("InstallConfig", workers)
        .passes("compute-in-one-zone");
}

#[test]
fn facts_give_zone_and_region() {
    assert_eq!(
        live("standard")
            .fact("worker-1", "zone")
            .unwrap()
            .value
            .unwrap(),
        "eu-west-1b"
    );
    assert_eq!(
        live("standard")
            .fact("worker-1", "region")
            .unwrap()
            .value
            .unwrap(),
        "eu-west-1"
    );
    assert_eq!(
        live("compact").fact("master-0", "zone").unwrap().value,
        None
    );
    let legacy = live("compact").label("master-0", "failure-domain.beta.kubernetes.io/zone=a");
    assert_eq!(legacy.fact("master-0", "zone").unwrap().value.unwrap(), "a");
    assert_eq!(node("", "xxxxxxxxx", "xxxxxxxxxx").fact("a", "zone"), None);
}

#[test]
fn the_demo_shows_a_zone_outside_the_region() {
    demo().finds("zone-outside-region demo-worker-2a", "us-ap-northeast-2a");
}

#[test]
fn on_vsphere_a_control_plane_with_no_zones_is_dealt_over_every_failure_domain() {
    install_config(VSPHERE, "").finds("quorum-in-one-zone c", "2 of 3");
    install_config("vsphere: {}", "").passes("quorum-in-one-zone");
}

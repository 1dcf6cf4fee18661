//! What the policy states about each node.

use crate::support::{Expect, live};
use noderoles_sdk::testing::Fixture;

const ZONE: &str = "topology.kubernetes.io/zone";

fn node(provider_id: &str, region: &str, zone: &str) -> Fixture {
    let labels = format!("{{ topology.kubernetes.io/region: {region}, {ZONE}: '{zone}' }}");
    let spec = format!("{{ providerID: '{provider_id}' }}");
    Fixture::yaml(&format!(
        "{{ apiVersion: v1, kind: Node, metadata: {{ name: a, labels: {labels} }}, spec: {spec} }}"
    ))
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

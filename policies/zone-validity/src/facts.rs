//! Each node's zone and region.

use noderoles_sdk::{Cluster, Fact, FactKey, Need, Node, keys};

const ZONE: &str = "zone";
const REGION: &str = "region";

pub fn needs() -> Vec<Need> {
    vec![Node::need()]
}

pub fn keys() -> [FactKey; 2] {
    [
        FactKey::new(ZONE, "The zone that the node is labelled with"),
        FactKey::new(REGION, "Its region").wide(),
    ]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    let zone_labels = [keys::ZONE, keys::LEGACY_ZONE];
    let region_labels = [keys::REGION, keys::LEGACY_REGION];
    let mut facts = Vec::new();
    for node in Node::seen(cluster) {
        facts.extend(from_labels(node, ZONE, node.zone(), zone_labels));
        facts.extend(from_labels(node, REGION, node.region(), region_labels));
    }
    facts
}

/// No fact where the label is there but masked.
fn from_labels(node: Node, key: &str, value: Option<&str>, labels: [&str; 2]) -> Option<Fact> {
    let is_unlabelled = labels
        .iter()
        .all(|label| node.label(label).is_none_or(str::is_empty));
    if is_unlabelled {
        let reason = format!("it has no {key} label, which is normal off the clouds");
        return Some(Fact::none(node, key, reason));
    }
    let value = value?;
    let label = labels
        .iter()
        .find(|label| node.label(label) == Some(value))?;
    let reason = format!("from the label {label}");
    Some(Fact::new(node, key, value, reason))
}

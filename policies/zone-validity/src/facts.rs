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
    let of_node = |node: Node| {
        [
            from_labels(node, ZONE, node.zone(), [keys::ZONE, keys::LEGACY_ZONE]),
            from_labels(
                node,
                REGION,
                node.region(),
                [keys::REGION, keys::LEGACY_REGION],
            ),
        ]
    };
    Node::seen(cluster)
        .into_iter()
        .flat_map(of_node)
        .flatten()
        .collect()
}

/// No fact where the label is there but masked.
fn from_labels(node: Node, key: &str, value: Option<&str>, labels: [&str; 2]) -> Option<Fact> {
    if labels
        .iter()
        .all(|label| node.label(label).is_none_or(str::is_empty))
    {
        return Some(Fact::none(
            node,
            key,
            format!("it has no {key} label, which is normal off the clouds"),
        ));
    }
    let label = labels.iter().find(|label| node.label(label) == value)?;
    Some(Fact::new(
        node,
        key,
        value?,
        format!("from the label {label}"),
    ))
}

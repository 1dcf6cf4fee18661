//! Whether each node is in service.

use noderoles_sdk::{Cluster, Fact, FactKey, Need, Node};

const STATUS: &str = "status";

pub fn needs() -> Vec<Need> {
    vec![
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(Node::CONDITIONS),
    ]
}

pub fn keys() -> [FactKey; 1] {
    [FactKey::new(
        STATUS,
        "Whether the node is Ready, and whether it is cordoned",
    )]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    Node::seen(cluster).into_iter().filter_map(status).collect()
}

fn status(node: Node) -> Option<Fact> {
    let mut parts = Vec::new();
    parts.extend(node.is_ready().map(|is_ready| match is_ready {
        true => ("Ready", "its kubelet reports Ready"),
        false if node.is_unreachable() => ("NotReady", "its kubelet has gone silent"),
        false => ("NotReady", "its Ready condition is not True"),
    }));
    if node.is_cordoned() {
        let reason = match node.is_updating() {
            true => "it is cordoned while it updates",
            false => "it is cordoned, and takes no new pod",
        };
        parts.push(("cordoned", reason));
    }
    let (words, reasons): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    (!words.is_empty()).then(|| Fact::new(node, STATUS, words.join(","), reasons.join("; ")))
}

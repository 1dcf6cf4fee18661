//! Each node's roles, and whether ordinary pods can land on it.

use noderoles_sdk::{Cluster, Fact, FactKey, Need, Node, ProjectSelector, Selector, keys, text};

const ROLES: &str = "roles";
const SCHEDULABLE: &str = "schedulable";

pub fn needs() -> Vec<Need> {
    let mut needs = ProjectSelector::needs();
    needs.push(Node::need().fields(Node::SCHEDULING));
    needs
}

pub fn keys() -> [FactKey; 2] {
    [
        FactKey::new(ROLES, "The node's roles, as `oc get nodes` shows them"),
        FactKey::new(
            SCHEDULABLE,
            "Whether a pod with no tolerations or selector of its own can land",
        )
        .wide(),
    ]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    let default = ProjectSelector::cluster_default(cluster)
        .ok()
        .and_then(|it| it.parsed.ok())
        .unwrap_or_default();
    Node::seen(cluster)
        .into_iter()
        .flat_map(|node| [roles(node), schedulable(node, &default)])
        .collect()
}

fn roles(node: Node) -> Fact {
    let roles = node.labels().roles();
    if roles.is_empty() {
        return Fact::none(
            node,
            ROLES,
            format!("no label starts with {}", keys::ROLE_PREFIX),
        );
    }
    let labels = node
        .labels()
        .iter()
        .filter(|(key, _)| key.starts_with(keys::ROLE_PREFIX) || *key == keys::LEGACY_ROLE);
    let labels = text::list(labels.map(|(key, value)| format!("{key}={value}")));
    Fact::new(node, ROLES, roles.join(","), format!("labelled {labels}"))
}

fn schedulable(node: Node, default: &Selector) -> Fact {
    let (value, reason) = if node.is_cordoned() {
        (
            "no",
            if node.is_updating() {
                "cordoned while it updates"
            } else {
                "cordoned"
            }
            .into(),
        )
    } else if node.taints().any(|taint| taint.blocks()) {
        (
            "no",
            format!(
                "tainted {}",
                text::list(node.taints().filter(|taint| taint.blocks()))
            ),
        )
    } else if !default.matches(node.labels()) {
        (
            "no",
            format!(
                "the default node selector wants {}",
                text::list(default.unmet(node.labels()))
            ),
        )
    } else if default.is_empty() {
        ("yes", "no taint or cordon keeps pods off".into())
    } else {
        (
            "yes",
            format!(
                "no taint or cordon keeps pods off, and it satisfies the default node selector {default}"
            ),
        )
    };
    Fact::new(node, SCHEDULABLE, value, reason)
}

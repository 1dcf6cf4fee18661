//! Each node's roles, taints and version, and whether ordinary pods can land on it.

use crate::selectors;
use noderoles_sdk::{Cluster, Fact, FactKey, Need, Node, ProjectSelector, Selector, keys, text};

const ROLES: &str = "roles";
const SCHEDULABLE: &str = "schedulable";
const TAINTS: &str = "taints";
const VERSION: &str = "version";
const KUBELET_VERSION: &str = "status.nodeInfo.kubeletVersion";

pub fn needs() -> Vec<Need> {
    let mut needs = ProjectSelector::needs();
    needs.push(
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(&[KUBELET_VERSION]),
    );
    needs
}

pub fn keys() -> [FactKey; 4] {
    [
        FactKey::new(ROLES, "The node's roles, as `oc get nodes` shows them"),
        FactKey::new(
            SCHEDULABLE,
            "Whether a pod with no tolerations or selector of its own can land",
        )
        .wide(),
        FactKey::new(TAINTS, "The node's taints").wide(),
        FactKey::new(VERSION, "The version of the node's kubelet").wide(),
    ]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    let default = selectors::default_or_empty(cluster);
    let mut facts = Vec::new();
    for node in Node::seen(cluster) {
        facts.push(roles(node));
        facts.push(schedulable(node, &default));
        facts.push(Fact::listing(
            node,
            TAINTS,
            node.taints(),
            "from spec.taints",
        ));
        let version = node.known(KUBELET_VERSION);
        facts.extend(
            version.map(|version| Fact::new(node, VERSION, version, "as its kubelet reports it")),
        );
    }
    for part in Node::parts(cluster) {
        let stated = part.labels().roles();
        if !stated.is_empty() {
            let reason = "the input holds only a part of this node, so it may have more";
            facts.push(Fact::new(part, ROLES, stated.join(","), reason));
        }
    }
    facts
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
    if let Some(reason) = why_unschedulable(node, default) {
        return Fact::new(node, SCHEDULABLE, "no", reason);
    }
    let mut reason = String::from("no taint or cordon keeps pods off");
    if !default.is_empty() {
        reason += &format!(", and it satisfies the default node selector {default}");
    }
    Fact::new(node, SCHEDULABLE, "yes", reason)
}

fn why_unschedulable(node: Node, default: &Selector) -> Option<String> {
    if node.is_cordoned() {
        let reason = if node.is_updating() {
            "cordoned while it updates"
        } else {
            "cordoned"
        };
        return Some(reason.into());
    }
    let taints: Vec<_> = node.taints().filter(|taint| taint.blocks()).collect();
    if !taints.is_empty() {
        return Some(format!("tainted {}", text::list(taints)));
    }
    if !default.matches(node.labels()) {
        let unmet = text::list(default.unmet(node.labels()));
        return Some(format!("the default node selector wants {unmet}"));
    }
    None
}

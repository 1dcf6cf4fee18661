use crate::csi::{self, User};
use crate::daemon::{self, Daemon};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NodeIndex, NodeSet, Rule, RuleWithNeeds, Severity, Verdict,
    text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "daemonset-kept-off",
    severity: Severity::Warning,
    summary: "Taints keep a DaemonSet off nodes that need it",
    documentation: "\
## What it finds
A DaemonSet that selects some nodes, and tolerates the taints of none. Also one of these that a taint keeps off any node
that needs it:
- the machine-config daemon, or that of a well-known network plugin, which every Linux node needs;
- a CSI driver's daemon, where a Pending pod or a workload with one of its volumes can run only on nodes that lack it.
  The daemon is matched to the driver by name.

DNS, log and metrics agents may stay off tainted nodes. Taints that a controller sets for a while do not count.

## Why it matters
The DaemonSet makes no pod for such a node, and so looks healthy. The node takes no config, has no network, or mounts
no volume.

## What to do
Add the toleration. Where an operator owns the DaemonSet, give it to the operator's own resource.",
    check,
}.needing(needs);

/// By name, with what a node that lacks one cannot do.
const ESSENTIAL: [(&str, &str); 8] = [
    ("machine-config-daemon", "take no config and no upgrade"),
    ("calico-node", NO_NETWORK),
    ("cilium", NO_NETWORK),
    ("kube-flannel-ds", NO_NETWORK),
    ("kube-proxy", "reach no Service"),
    ("multus", NO_NETWORK),
    ("ovnkube-node", NO_NETWORK),
    ("sdn", NO_NETWORK),
];
const NO_NETWORK: &str = "give no pod a network";

fn needs() -> Vec<Need> {
    let mut needs = daemon::needs();
    needs.extend(csi::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for daemon in Daemon::all(cluster)? {
        findings.extend(finding(cluster, NodeIndex::of(cluster)?, &daemon));
    }
    Ok(findings)
}

pub fn finding(cluster: &Cluster, index: &NodeIndex, daemon: &Daemon) -> Option<Finding> {
    let (nodes, consequence) = harm(cluster, index, daemon)?;
    let nodes: Vec<Node> = index.nodes(&nodes).collect();
    let message = format!(
        "It does not tolerate {}, so it makes no pod for {}. {consequence}",
        daemon.barriers_in_words(&nodes),
        text::list(nodes.iter().map(|node| node.name()))
    );
    let help =
        "Add the toleration: to the operator's own resource, if an operator owns this DaemonSet.";
    let finding = Finding::new(daemon.set, message)
        .field("spec.template.spec.tolerations")
        .help(help)
        .related(nodes)
        .fix(Fix::manual("Tolerate the taint"));
    Some(finding)
}

/// The nodes where it is missed, and a sentence on what follows.
fn harm(cluster: &Cluster, index: &NodeIndex, daemon: &Daemon) -> Option<(NodeSet, String)> {
    let kept_off = daemon.kept_off(cluster, index);
    if kept_off.is_empty() {
        return None;
    }
    if let Some((_, loss)) = ESSENTIAL
        .iter()
        .find(|(name, _)| *name == daemon.set.name())
    {
        // These are Linux programs, which the Windows taint is there to keep off.
        let needing = NodeSet::new(
            kept_off
                .positions()
                .filter(|&node| !index.node(node).is_windows()),
        );
        return (!needing.is_empty()).then(|| (needing, format!("Without it, nodes {loss}.")));
    }
    if kept_off == index.selected(&daemon.wanted) {
        return Some((kept_off, "It selects no other node.".into()));
    }
    let users = User::confined_to(cluster, index, daemon, &kept_off);
    if users.is_empty() {
        return None;
    }
    let mut needing = NodeSet::default();
    for user in &users {
        needing.add(&user.nodes);
    }
    let names = text::list(text::sorted(users.iter().map(|user| user.workload.name())));
    Some((
        needing,
        format!("The volumes of {names} cannot be mounted there."),
    ))
}

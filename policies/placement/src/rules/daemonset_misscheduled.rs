use super::daemonset_kept_off;
use crate::daemon::{self, Daemon};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NodeIndex, Rule, RuleWithNeeds, Severity, Verdict, kinds,
    text,
};

const MISSCHEDULED: &str = "status.numberMisscheduled";

pub const RULE: RuleWithNeeds = Rule {
    id: "daemonset-misscheduled",
    severity: Severity::Note,
    summary: "A DaemonSet's pods run on nodes whose taints they do not tolerate",
    documentation: "\
## What it finds
A DaemonSet that reports misscheduled pods, and selects nodes with a `NoSchedule` taint that it does not tolerate. The
usual cause is a taint that was added after the pods had started, as when infra nodes are set up.

## Why it matters
The pods keep running, but are not updated, and do not come back once they stop. The alert
`KubeDaemonSetMisScheduled` fires.

## What to do
Add the toleration if the nodes should have these pods. Otherwise delete the pods that are there.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = daemon::needs();
    needs.push(Need::of(kinds::DAEMON_SET).fields(&[MISSCHEDULED]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for daemon in Daemon::all(cluster)? {
        let Some(count @ 1..) = daemon.set.get(MISSCHEDULED).count() else {
            continue;
        };
        let index = NodeIndex::of(cluster)?;
        let is_reported = cluster.runs(&daemonset_kept_off::RULE)
            && daemonset_kept_off::finding(cluster, index, &daemon).is_some();
        let mut nodes: Vec<Node> = index.nodes(&daemon.kept_off(cluster, index)).collect();
        nodes.retain(|&node| !daemon.lasting_barriers(node).any(|taint| taint.evicts()));
        // Masters are tainted from the start, so they have such a pod only if no other node does.
        if !nodes.iter().all(|node| node.is_control_plane()) {
            nodes.retain(|node| !node.is_control_plane());
        }
        if !is_reported && !nodes.is_empty() {
            findings.push(finding(&daemon, count, nodes));
        }
    }
    Ok(findings)
}

fn finding(daemon: &Daemon, count: usize, nodes: Vec<Node>) -> Finding {
    let message = format!(
        "It has {} where it would start none: it does not tolerate {} of {}. A pod there is not updated or replaced.",
        text::count(count, "pod"),
        daemon.barriers_in_words(&nodes),
        text::list(nodes.iter().map(|node| node.name()))
    );
    Finding::new(daemon.set, message)
        .field("spec.template.spec.tolerations")
        .help("Add the toleration if those nodes should have its pods. Otherwise delete the pods there.")
        .related(nodes)
        .fix(Fix::manual("Tolerate the taint, or delete the pods"))
}

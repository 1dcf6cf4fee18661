use super::nodes_down;
use crate::cluster::etcd::{self, Etcd};
use crate::cluster::is_down;
use noderoles_sdk::{Cluster, Finding, Fix, Node, Rule, RuleWithNeeds, Severity, Verdict, text};

pub const RULE: RuleWithNeeds = Rule {
    id: "master-not-ready",
    severity: Severity::Warning,
    summary: "A master is down, which puts etcd's quorum at risk",
    documentation: "\
## What it finds
A master or an arbiter that is not Ready, and is not being updated.

## Why it matters
etcd needs a majority of its members, so with three, the loss of one more stops the API. Until the master is back, the
guard budgets block the drain of any other, and with it any upgrade.

## What to do
Bring the node back or replace it, before anything that drains or reboots a master.",
    check,
}
.needing(etcd::needs);

fn check(cluster: &Cluster) -> Verdict {
    let etcd = Etcd::of(cluster)?;
    if nodes_down::fires(cluster) {
        return Ok(Vec::new());
    }
    let risk = match etcd.members_up().count().checked_sub(etcd.quorum) {
        None => "etcd is short of its quorum".into(),
        Some(0) => "etcd loses its quorum if one more master goes".into(),
        Some(spare) => format!("etcd can spare only {}", text::count(spare, "more master")),
    };
    let finding = |&node: &Node| {
        let help = format!(
            "Bring it back before any master is drained or rebooted:\n$ oc describe {}",
            text::object_words("node", node.name())
        );
        let finding = Finding::new(node, format!("It is not Ready, so {risk}."));
        finding
            .help(help)
            .fix(Fix::manual("Bring the master back, or replace it"))
    };
    Ok(etcd
        .members
        .iter()
        .filter(|&&node| is_down(node))
        .map(finding)
        .collect())
}

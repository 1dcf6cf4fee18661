use crate::configs;
use noderoles_sdk::{
    Cluster, Coverage, Finding, Fix, Need, Node, NotRun, Pool, Pools, Rule, RuleWithNeeds,
    Severity, Verdict, kinds, text,
};
use std::collections::HashSet;

const REASON: &str = "metadata.annotations[machineconfiguration.openshift.io/reason]";

pub const RULE: RuleWithNeeds = Rule {
    id: "config-stuck",
    severity: Severity::Warning,
    summary: "A node cannot take its config",
    documentation: "\
## What it finds
A node whose machine-config state is `Degraded` or `Unreconcilable`, or whose current or desired config names a
rendered MachineConfig that no longer exists.

## Why it matters
The node takes no further config, and it counts against its pool's `maxUnavailable`, so the rollout stops behind it.

## What to do
Read the log of the `machine-config-daemon` pod on that node, and remove the cause. A rendered config that was deleted
has to be restored, because the daemon compares the old config with the new one.",
    check,
}.needing(needs);

const HELP: &str = "Find the machine-config-daemon pod of the node, and read its log:\n\
$ oc -n openshift-machine-config-operator get pods -l k8s-app=machine-config-daemon -o wide";

fn needs() -> Vec<Need> {
    let mut needs = Pools::needs();
    needs.push(
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(Node::CONFIG)
            .fields(&[REASON]),
    );
    needs.push(Need::of(kinds::MACHINE_CONFIG));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = Node::all(cluster)?;
    if nodes
        .iter()
        .all(|node| node.config_state().is_none() && node.current_config().is_none())
    {
        return Err(NotRun::not_applicable(
            "no node is managed by the machine-config operator",
        ));
    }
    let rendered = every_rendered_config(cluster);
    let finding = |node: Node| {
        let mut named = [node.current_config(), node.desired_config()]
            .into_iter()
            .flatten();
        let gone = rendered
            .as_ref()
            .and_then(|all| named.find(|it| it.pool().is_some() && !all.contains(it.name())));
        let (message, summary) = match (gone, node.config_state()) {
            (Some(gone), _) => (
                format!(
                    "It names the config {gone}, which no longer exists, so it cannot be updated."
                ),
                "Restore the rendered MachineConfig",
            ),
            (None, Some(state @ ("Degraded" | "Unreconcilable"))) => {
                let why = node
                    .known(REASON)
                    .map_or(".".into(), |why| format!(": {}", text::excerpt(why)));
                (
                    format!("Its config is {state}, which holds up its pool{why}"),
                    "Remove the cause that the daemon reports",
                )
            }
            _ => return None,
        };
        Some(
            Finding::new(node, message)
                .field("metadata.annotations")
                .help(HELP)
                .fix(Fix::manual(summary)),
        )
    };
    Ok(nodes.into_iter().filter_map(finding).collect())
}

/// Files are taken to hold every rendered config if they hold the one that each pool aims at.
fn every_rendered_config(cluster: &Cluster) -> Option<HashSet<&'static str>> {
    Pools::whole(cluster).ok()?;
    let configs = cluster
        .seen(kinds::MACHINE_CONFIG)
        .iter()
        .filter(|config| configs::is_rendered(**config));
    let names: HashSet<_> = configs.map(|config| config.name()).collect();
    let is_whole = cluster.coverage(kinds::MACHINE_CONFIG) == Coverage::Whole
        || Pool::seen(cluster)
            .into_iter()
            .filter_map(Pool::target)
            .all(|target| names.contains(target.name()));
    (is_whole && !names.is_empty()).then_some(names)
}

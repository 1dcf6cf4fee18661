use crate::configs;
use crate::standing;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NotRun, Pools, RenderedConfig, Rule, RuleWithNeeds,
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
rendered MachineConfig that no longer exists. It is an error where a forecast finds that a change would leave a node
so, as deleting its pool does.

## Why it matters
The node takes no further config, and it counts against its pool's `maxUnavailable`, so the rollout stops behind it.

## What to do
Read the log of the `machine-config-daemon` pod on that node, and remove the cause. A rendered config that was deleted
has to be restored, because the daemon compares the old config with the new one.",
    check,
}.needing(needs);

pub const HELP: &str = "Find the machine-config-daemon pod of the node, and read its log:\n\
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
    let is_managed = |node: &Node| node.config_state().is_some() || node.current_config().is_some();
    if !nodes.iter().any(is_managed) {
        return Err(NotRun::not_applicable(
            "no node is managed by the machine-config operator",
        ));
    }
    let existing = configs::every_rendered_config(cluster);
    let mut findings = Vec::new();
    for node in nodes {
        if let Some(existing) = &existing
            && let Some(config) = deleted_config(node, existing)
        {
            let message = format!(
                "It names the config {config}, which no longer exists, so it cannot be updated."
            );
            findings.push(finding(node, message, "Restore the rendered MachineConfig"));
        } else if let Some(state) = standing::failure(node) {
            let ending = match node.known(REASON) {
                Some(reason) => format!(": {}", text::excerpt(reason)),
                None => ".".into(),
            };
            let message = format!("Its config is {state}, which holds up its pool{ending}");
            findings.push(finding(
                node,
                message,
                "Remove the cause that the daemon reports",
            ));
        }
    }
    Ok(findings)
}

fn finding(node: Node, message: String, fix_summary: &str) -> Finding {
    Finding::new(node, message)
        .field("metadata.annotations")
        .help(HELP)
        .fix(Fix::manual(fix_summary))
}

fn deleted_config(node: Node, existing: &HashSet<&str>) -> Option<RenderedConfig> {
    [node.current_config(), node.desired_config()]
        .into_iter()
        .flatten()
        .find(|config| config.pool().is_some() && !existing.contains(config.name()))
}

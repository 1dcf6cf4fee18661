use crate::strays::{self, Stray};
use noderoles_sdk::{Cluster, Finding, Fix, Need, Rule, RuleWithNeeds, Severity, Verdict};

pub const RULE: RuleWithNeeds = Rule {
    id: "unlinked-machine",
    severity: Severity::Warning,
    summary: "A Machine is not linked to the node that looks like its host",
    documentation: "\
## What it finds
A Machine over an hour old that has no Node, although a Node shares its name, an address or its provider ID. On bare
metal this is a note.

## Why it matters
The Machine's labels and taints do not reach the node, and health checks and scaling take it for a failure. It looks
like a phantom, but deleting it would destroy a working host.

## What to do
Do not delete it. The two are linked by provider ID, or else by internal IP: find out why neither matches.",
    check,
}.needing(needs);

const HELP: &str = "Do not delete it: that would destroy the host. The two are linked by provider ID, or else by \
internal IP. To see why neither matches:\n\
$ oc -n openshift-machine-api logs deployment/machine-api-controllers -c nodelink-controller";

fn needs() -> Vec<Need> {
    strays::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let finding = |stray: &Stray| {
        let (node, clue) = stray.likely_host.filter(|_| stray.is_overdue)?;
        let message = format!(
            "It is linked to no node, although node {} has the same {clue}.",
            node.name()
        );
        let severity = if stray.is_on_bare_metal(cluster) {
            Severity::Note
        } else {
            RULE.severity
        };
        let finding = Finding::new(stray.machine, message)
            .severity(severity)
            .field("status.nodeRef")
            .related([node]);
        Some(
            finding
                .help(HELP)
                .fix(Fix::manual("Repair the link, and keep the Machine")),
        )
    };
    Ok(Stray::among_every_node(cluster)?
        .iter()
        .filter_map(finding)
        .collect())
}

use crate::nodeless::{self, LikelyHost, NodelessMachine};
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
    nodeless::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for candidate in NodelessMachine::checked_against_every_node(cluster)? {
        if candidate.is_overdue
            && let Some(host) = candidate.likely_host
        {
            findings.push(finding(cluster, candidate, host));
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, unlinked: &NodelessMachine, host: LikelyHost) -> Finding {
    let message = format!(
        "It is linked to no node, although node {} has the same {}.",
        host.node.name(),
        host.shared
    );
    let severity = if unlinked.is_on_bare_metal(cluster) {
        Severity::Note
    } else {
        RULE.severity
    };
    Finding::new(unlinked.machine, message)
        .severity(severity)
        .field("status.nodeRef")
        .related([host.node])
        .help(HELP)
        .fix(Fix::manual("Repair the link, and keep the Machine"))
}

use super::template_without_role;
use noderoles_sdk::{
    Cluster, Finding, Fix, Labels, MachineSet, Need, Rule, RuleWithNeeds, Severity, Verdict, keys,
    text,
};

const MACHINE_LABELS: &str = "spec.template.metadata.labels";

pub const RULE: RuleWithNeeds = Rule {
    id: "role-on-machine-only",
    severity: Severity::Warning,
    summary: "A MachineSet gives a node role to its Machines, and not to their nodes",
    documentation: "\
## What it finds
A MachineSet with a `node-role.kubernetes.io/` label under `spec.template.metadata.labels` that is not also under
`spec.template.spec.metadata.labels`. The worker role of a Linux node does not count, as its kubelet sets that.

## Why it matters
The first place labels the Machine, and only the second is copied to the node. The nodes join as plain workers.

## What to do
Move the label. That reaches only Machines made afterwards, so label the nodes that exist too. Rehearse that with
`what-if` first: a role can move a node to another pool.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![
        MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(&[MACHINE_LABELS, "metadata.deletionTimestamp"]),
    ]
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for set in MachineSet::all(cluster)? {
        let is_reported =
            cluster.runs(&template_without_role::RULE) && template_without_role::lacks_role(set);
        let mut roles = stranded_roles(set);
        roles.retain(|&key| !(is_reported && key == keys::WORKER));
        if !roles.is_empty() {
            findings.push(finding(set, &roles));
        }
    }
    Ok(findings)
}

/// Their keys.
pub fn stranded_roles(set: MachineSet) -> Vec<&'static str> {
    if set.is_part() || set.is_deleting() || set.is_templated(MachineSet::NODE_LABELS) {
        return Vec::new();
    }
    let keys = Labels::new(set.get(MACHINE_LABELS))
        .iter()
        .map(|(key, _)| key);
    let roles = keys.filter(|key| key.starts_with(keys::ROLE_PREFIX) && !text::is_placeholder(key));
    roles
        .filter(|key| !set.labels_at_birth().has(key))
        .collect()
}

fn finding(set: MachineSet, roles: &[&str]) -> Finding {
    let message = format!(
        "It has {} in spec.template.metadata, which labels only the Machine, so its nodes never get that.",
        text::list(roles)
    );
    let help = format!(
        "Move it to {}, and label the nodes that exist already.",
        MachineSet::NODE_LABELS
    );
    Finding::new(set, message)
        .field(MACHINE_LABELS)
        .help(help)
        .fix(Fix::manual(
            "Move the label to the node's part of the template",
        ))
}

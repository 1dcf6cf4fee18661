use super::role_on_machine_only::{self, stranded_roles};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, MachineSet, Need, Node, Rule, RuleWithNeeds, Severity, Verdict,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "hand-set-role",
    severity: Severity::Note,
    summary: "A node has a role or a taint that its MachineSet would not give a replacement",
    documentation: "\
## What it finds
A node of a MachineSet with a role or a taint that the set's template lacks. The worker role does not count, nor do
roles and taints that a known controller sets.

## Why it matters
A health check, an autoscaler or a scale-down can replace the node at any time. The new one is a plain worker, and what
selected the old one has a node less.

## What to do
Put the role or the taint into the template, or give such nodes a MachineSet of their own.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![
        Node::need().fields(&["spec.taints"]),
        Machine::need(),
        MachineSet::need().fields(MachineSet::NODE_TEMPLATE),
    ]
}

fn check(cluster: &Cluster) -> Verdict {
    Machine::all(cluster)?;
    MachineSet::all(cluster)?;
    let mut findings = Vec::new();
    for node in Node::all(cluster)? {
        // Most nodes are plain workers, and finding a node's set is the costly part.
        if !MachineSet::may_have_hand_set(node) {
            continue;
        }
        let set = Machine::of_node(cluster, node)
            .and_then(|machine| MachineSet::of_machine(cluster, machine));
        findings.extend(set.and_then(|set| finding(cluster, node, set)));
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, node: Node, set: MachineSet) -> Option<Finding> {
    // That finding tells how to mend the template.
    if cluster.runs(&role_on_machine_only::RULE) && !stranded_roles(set).is_empty() {
        return None;
    }
    let lost = set.set_by_hand(node)?;
    let message = format!(
        "MachineSet {} does not give it {lost}, so a replacement would lack that.",
        set.name()
    );
    let finding = Finding::new(node, message)
        .field("metadata.labels")
        .help("Unless a controller sets it, add it to the set's template, or give such nodes a MachineSet of their own.")
        .related([set])
        .fix(Fix::manual("Put it into a MachineSet"));
    Some(finding)
}

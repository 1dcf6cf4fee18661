use noderoles_sdk::{
    Cluster, Finding, Need, Node, NotRun, Profile, Relabel, Rule, RuleWithNeeds, Severity, Verdict,
    Version, keys,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "control-plane-label",
    severity: Severity::Note,
    summary: "A master lacks the control-plane label",
    documentation: "\
## What it finds
From OpenShift 4.12, a master without the label `node-role.kubernetes.io/control-plane`.

## Why it matters
Masters get that label when they first register, so those installed before 4.12 lack it until 4.16 adds it. Workloads
that select it do not run on them.

## What to do
Add the label, and keep `node-role.kubernetes.io/master`, which the master pool selects.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(Relabel::fix_needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = Node::all(cluster)?;
    let profile = Profile::of(cluster);
    if !profile.is_at_least(Version(4, 12)) || profile.is_hosted() {
        return Err(NotRun::not_applicable(
            "only masters of OpenShift 4.12 or later have that label",
        ));
    }
    let mut findings = Vec::new();
    for node in nodes {
        if node.labels().has(keys::MASTER) && !node.labels().has(keys::CONTROL_PLANE) {
            findings.push(finding(cluster, node));
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, node: Node) -> Finding {
    let message =
        "This master lacks the control-plane label, so pods that select it do not run here.";
    let relabel = Relabel::default().set(keys::CONTROL_PLANE, "");
    let summary = format!("Set the label {}=", keys::CONTROL_PLANE);
    Finding::new(node, message)
        .field("metadata.labels")
        .help("Add the label, and keep the master label.")
        .fix(relabel.fix(cluster, &[node], summary))
}

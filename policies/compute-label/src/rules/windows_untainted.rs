use crate::selectors;
use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, Need, Node, NotRun, Patch, Profile, ProjectSelector, Rule,
    RuleWithNeeds, Severity, Verdict, keys,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "windows-untainted",
    severity: Severity::Warning,
    summary: "Linux pods can land on a Windows node",
    documentation: "\
## What it finds
A Windows node of an OpenShift cluster with no taint that keeps pods off, unless the default node selector asks for
Linux.

## Why it matters
Most Linux pods do not say which operating system they need. The scheduler puts some on the Windows node, where they
never start.

## What to do
Put back the taint `os=Windows:NoSchedule`, which these nodes register with. Running pods stay. Windows workloads need
a matching toleration, usually from a RuntimeClass.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(ProjectSelector::needs());
    needs.push(
        Node::need()
            .fields(Node::SCHEDULING)
            .patches(&["spec.taints"]),
    );
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = Node::all(cluster)?;
    if Profile::of(cluster).distribution == Distribution::Kubernetes {
        return Err(NotRun::not_applicable("this is not OpenShift"));
    }
    let default = selectors::default_or_empty(cluster);
    let mut findings = Vec::new();
    for node in nodes.into_iter().filter(|node| node.is_windows()) {
        let is_tainted = node.barriers().any(|taint| !taint.is_automatic());
        let is_excluded_by_default = default
            .unmet(node.labels())
            .any(|wanted| wanted.key == keys::OS);
        if !is_tainted && !is_excluded_by_default {
            findings.push(finding(node));
        }
    }
    Ok(findings)
}

fn finding(node: Node) -> Finding {
    let patch = Patch::of(node).add_item("spec.taints", Node::WINDOWS_TAINT.to_json());
    Finding::new(
        node,
        "This Windows node has no taint, so Linux pods can land on it and fail to start.",
    )
    .field("spec.taints")
    .help("Taint it, and give Windows workloads a matching toleration. Running pods stay.")
    .fix(Fix::safe(format!("Add the taint {}", Node::WINDOWS_TAINT)).patch(patch))
}

use super::selector_conflict;
use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, ProjectSelector, Rule, RuleWithNeeds, Severity,
    Verdict, Workload, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "daemonset-narrowed",
    severity: Severity::Warning,
    summary: "The default node selector keeps a DaemonSet off every node that it targets",
    documentation: "\
## What it finds
A DaemonSet that targets some nodes, in a namespace that inherits a default node selector which none of them satisfies.
A DaemonSet that targets no node at all, such as one for hardware that the cluster lacks, is normal.

## Why it matters
OpenShift's DaemonSet controller skips nodes outside the namespace's selector. The DaemonSet then wants no pods, and
looks healthy while it runs nowhere.

## What to do
Opt its namespace out of the default, by setting the annotation `openshift.io/node-selector` to the empty value.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&[kinds::DAEMON_SET]);
    needs.extend(NodeIndex::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let daemon_sets = workloads::active(cluster, &[kinds::DAEMON_SET])?;
    let mut findings = Vec::new();
    for &daemon_set in &daemon_sets {
        let constraints = workloads::constraints(cluster, daemon_set);
        let Some(project) = constraints.project else {
            continue;
        };
        if !project.is_default() || constraints.inherited().is_empty() {
            continue;
        }
        let index = NodeIndex::of(cluster)?;
        let is_reported =
            cluster.runs(&selector_conflict::RULE) && constraints.conflict().is_some();
        if is_reported || index.can_place(&constraints.admitted()) {
            continue;
        }
        if index.can_place(&constraints.own) {
            let targeted = index.fitting(&constraints.own).len();
            findings.push(finding(daemon_set, project, targeted));
        }
    }
    if findings.is_empty() {
        workloads::require_known_selectors(cluster, &daemon_sets)?;
    }
    Ok(findings)
}

fn finding(daemon_set: Workload, default: &ProjectSelector, targeted: usize) -> Finding {
    let message = format!(
        "It targets {}, but the default node selector {} shuts out each of them, so it runs nowhere.",
        text::count(targeted, "node"),
        default.text
    );
    let help = format!(
        "Opt its namespace out of the default:\n$ oc annotate {} openshift.io/node-selector=",
        text::object_words("namespace", daemon_set.namespace().unwrap_or_default())
    );
    Finding::new(daemon_set, message)
        .field(daemon_set.spec_path())
        .help(help)
        .related([default.holder.clone()])
        .fix(Fix::manual("Opt the namespace out of the default"))
}

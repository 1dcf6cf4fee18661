use crate::constraints::Constraints;
use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, Rule, RuleWithNeeds, SelectorOrigin, Severity, Verdict,
    Workload, evidence, kinds,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "selector-conflict",
    severity: Severity::Error,
    summary: "A workload's node selector contradicts its namespace's",
    documentation: "\
## What it finds
A Deployment, StatefulSet or DaemonSet whose node selector gives a key another value than the selector of its namespace
does, or than the cluster's default where the namespace has none, or than its RuntimeClass. Also a template whose
`nodeName` names a node that is outside the namespace's selector, or does not exist.

On plain Kubernetes only the annotation `scheduler.alpha.kubernetes.io/node-selector` counts, and the PodNodeSelector
admission plugin is taken to be on.

## Why it matters
Admission refuses the pods, so there is no Pending pod to look at. The only trace is an event on the controller.

## What to do
Remove the key from the workload, or give the namespace a selector of its own. The empty one opts it out of the
default.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&workloads::CONTROLLERS);
    needs.extend(NodeIndex::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut candidates = workloads::active(cluster, &workloads::CONTROLLERS)?;
    candidates.retain(|&workload| chooses_nodes(workload));
    let mut findings = Vec::new();
    for &workload in &candidates {
        findings.extend(finding(cluster, workload));
    }
    if findings.is_empty() {
        workloads::require_known_selectors(cluster, &candidates)?;
    }
    Ok(findings)
}

fn chooses_nodes(workload: Workload) -> bool {
    let selector = workload.pod_spec().key("nodeSelector");
    let has_class = !workload.pod_spec().key("runtimeClassName").is_null();
    !selector.entries().is_empty() || has_class || workloads::node_name(workload).is_some()
}

fn finding(cluster: &Cluster, workload: Workload) -> Option<Finding> {
    let constraints = workloads::constraints(cluster, workload);
    let (field, fault) = fault(cluster, workload, &constraints)?;
    // A DaemonSet for hardware that the cluster lacks tries to make no pod.
    if workload.kind() == kinds::DAEMON_SET.name
        && let Ok(index) = NodeIndex::of(cluster)
        && !index.can_place(&constraints.own)
    {
        return None;
    }
    let help = "Change the workload, or its namespace's annotation. An empty selector there opts out of the default.";
    let finding = Finding::new(workload, format!("{fault}, so its pods are refused."))
        .field(format!("{}.{field}", workload.spec_path()))
        .help(help)
        .related(constraints.project.map(|project| project.holder.clone()))
        .fix(Fix::manual("Make the two selectors agree"));
    Some(finding)
}

/// The field of its pod's spec for which admission refuses it, and a clause that says why.
pub fn fault(
    cluster: &Cluster,
    workload: Workload,
    constraints: &Constraints,
) -> Option<(&'static str, String)> {
    match constraints.conflict() {
        Some(conflict) => Some(("nodeSelector", conflict)),
        None => Some(("nodeName", refused_node(cluster, workload, constraints)?)),
    }
}

/// Only OpenShift's own admission looks at the node that a pod names.
fn refused_node(
    cluster: &Cluster,
    workload: Workload,
    constraints: &Constraints,
) -> Option<String> {
    let name = workloads::node_name(workload)?;
    let project = constraints.project?;
    let inherited = constraints.inherited();
    if inherited.is_empty() || project.origin == SelectorOrigin::KubernetesAnnotation {
        return None;
    }
    let source = constraints.project_source();
    let Some(node) = cluster.named(kinds::NODE, name).ok()? else {
        let fault =
            format!("It names the node {name}, which does not exist and so cannot meet {source}");
        return evidence::has_every_node(cluster).then_some(fault);
    };
    let may_match = node.is_part() || inherited.iter().all(|wanted| wanted.matches(node.labels()));
    (!may_match).then(|| format!("It names the node {name}, which fails {source}"))
}

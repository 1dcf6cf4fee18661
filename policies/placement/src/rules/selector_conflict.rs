use crate::constraints::Constraints;
use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, Kind, Need, NodeIndex, Rule, RuleWithNeeds, SelectorOrigin, Severity,
    Verdict, Workload, kinds,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "selector-conflict",
    severity: Severity::Error,
    summary: "A workload's node selector contradicts its namespace's",
    documentation: "\
## What it finds
A Deployment, StatefulSet or DaemonSet whose node selector gives a key another value than the selector of its namespace
does, or than the cluster's default where the namespace has none. Also a template whose `nodeName` names a node outside
that selector.

On plain Kubernetes only the annotation `scheduler.alpha.kubernetes.io/node-selector` counts, and the PodNodeSelector
admission plugin is taken to be on.

## Why it matters
Admission refuses the pods, so there is no Pending pod to look at. The only trace is an event on the controller.

## What to do
Remove the key from the workload, or give the namespace a selector of its own. The empty one opts it out of the
default.",
    check,
}.needing(needs);

const KINDS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET];

fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&KINDS);
    needs.extend(NodeIndex::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut candidates = workloads::active(cluster, &KINDS)?;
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
    !selector.entries().is_empty() || workloads::node_name(workload).is_some()
}

fn finding(cluster: &Cluster, workload: Workload) -> Option<Finding> {
    let constraints = workloads::constraints(cluster, workload);
    let source = constraints.project_source();
    let (field, fault) = if let Some((own, inherited)) = constraints.conflict() {
        let fault = format!("It selects {own}, but {source} has {inherited}");
        ("nodeSelector", fault)
    } else {
        let node = refused_node(cluster, workload, &constraints)?;
        let fault = format!("It names the node {node}, which fails {source}");
        ("nodeName", fault)
    };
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

/// The node that the template names, if OpenShift's admission would refuse it.
fn refused_node(
    cluster: &Cluster,
    workload: Workload,
    constraints: &Constraints,
) -> Option<&'static str> {
    let name = workloads::node_name(workload)?;
    let project = constraints.project?;
    let inherited = constraints.inherited();
    if inherited.is_empty() || project.origin == SelectorOrigin::KubernetesAnnotation {
        return None;
    }
    let Ok(Some(node)) = cluster.named(kinds::NODE, name) else {
        return None;
    };
    if node.is_part() || inherited.iter().all(|wanted| wanted.matches(node.labels())) {
        return None;
    }
    Some(name)
}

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
    let mut placed = workloads::active(cluster, &KINDS)?;
    placed.retain(|it| {
        !it.pod_spec().key("nodeSelector").entries().is_empty()
            || workloads::node_name(*it).is_some()
    });
    let findings: Vec<_> = placed
        .iter()
        .filter_map(|&workload| finding(cluster, workload))
        .collect();
    match placed
        .iter()
        .find_map(|&workload| workloads::blind_spot(cluster, workload))
    {
        Some(why) if findings.is_empty() => Err(why),
        _ => Ok(findings),
    }
}

fn finding(cluster: &Cluster, workload: Workload) -> Option<Finding> {
    let constraints = workloads::constraints(cluster, workload);
    let source = constraints.project_source();
    let (field, fault) = match constraints.conflict() {
        Some((own, inherited)) => (
            "nodeSelector",
            format!("It selects {own}, but {source} has {inherited}"),
        ),
        None => (
            "nodeName",
            format!(
                "It names the node {}, which fails {source}",
                stray_node(cluster, workload, &constraints)?
            ),
        ),
    };
    // A DaemonSet for hardware that the cluster lacks tries to make no pod.
    if workload.kind() == kinds::DAEMON_SET.name
        && NodeIndex::of(cluster).is_ok_and(|node_index| !node_index.can_place(&constraints.own))
    {
        return None;
    }
    let finding = Finding::new(workload, format!("{fault}, so its pods are refused."))
        .field(format!("{}.{field}", workload.spec_path()))
        .help("Change the workload, or its namespace's annotation. An empty selector there opts out of the default.")
        .related(constraints.project.map(|project| project.holder.clone()));
    Some(finding.fix(Fix::manual("Make the two selectors agree")))
}

/// The node that the template names, if OpenShift's admission would refuse it.
fn stray_node(
    cluster: &Cluster,
    workload: Workload,
    constraints: &Constraints,
) -> Option<&'static str> {
    let name = workloads::node_name(workload).filter(|_| !constraints.inherited().is_empty())?;
    constraints
        .project
        .filter(|project| project.origin != SelectorOrigin::KubernetesAnnotation)?;
    let node = cluster.named(kinds::NODE, name).ok()??;
    constraints
        .inherited()
        .iter()
        .any(|requirement| !requirement.matches(node.labels()))
        .then_some(name)
}

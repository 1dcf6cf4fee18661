use super::{component_unplaceable, router_unplaceable, selector_conflict};
use crate::components::Components;
use crate::constraints::Constraints;
use crate::service::Service;
use crate::{routers, workloads};
use noderoles_sdk::{
    Cluster, Finding, Fix, Kind, Need, NodeIndex, Prospect, Rule, RuleWithNeeds, Severity, Verdict,
    Workload, kinds,
};
use std::collections::HashSet;

pub const RULE: RuleWithNeeds = Rule {
    id: "workload-unplaceable",
    severity: Severity::Warning,
    summary: "Selectors, affinity and taints leave a workload no node",
    documentation: "\
## What it finds
A Deployment, StatefulSet or Pending pod that no node can take, going by its node selector, its required node affinity,
its tolerations, and the selector and tolerations that its namespace or the cluster's default adds. The finding says
how many nodes each term shuts out, and where the term came from.

Nodes that a MachineSet is about to make turn it into a note, and those that an autoscaler would make silence it. A node
that is cordoned only while it updates counts as open. Resources, volumes, pod affinity and other schedulers are not
looked at, and a workload with a RuntimeClass is taken to tolerate every taint.

## Why it matters
New pods stay Pending. Those that run are not moved, so the fault may show only at the next rollout or drain. Often
nothing in the workload is wrong by itself: it selects masters, say, and the default selector adds workers.

## What to do
Change the term that shuts out the intended nodes, or label them. To free a namespace from the default selector, set
its annotation `openshift.io/node-selector` to the empty value.",
    check,
}.needing(needs);

const KINDS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::POD];

/// Routers and components are looked at only while their own rules run, which declare them.
fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&KINDS);
    needs.extend(NodeIndex::needs());
    needs.extend(Prospect::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut candidates = workloads::active(cluster, &KINDS)?;
    candidates.retain(|workload| awaits_scheduler(*workload));
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let node_index = NodeIndex::of(cluster)?;
    let services = reported_services(cluster, node_index);
    // Pods come last, so that by then their owners are known to have been judged.
    let (mut findings, mut judged) = (Vec::new(), HashSet::new());
    for workload in candidates {
        let constraints = workloads::constraints(cluster, workload);
        let admitted = constraints.admitted();
        if node_index.can_place(&admitted) {
            continue;
        }
        judged.insert((workload.namespace(), workload.kind(), workload.name()));
        let is_reported = (cluster.runs(&selector_conflict::RULE)
            && constraints.conflict().is_some())
            || services
                .iter()
                .any(|service| service.is_run_by(workload, &constraints))
            || owner(workload)
                .is_some_and(|(kind, name)| judged.contains(&(workload.namespace(), kind, name)));
        if !is_reported {
            findings.extend(Prospect::allow_for_new_nodes(
                cluster,
                &admitted,
                1,
                finding(node_index, workload, &constraints),
            ));
        }
    }
    Ok(findings)
}

/// A DaemonSet's pod is tied to one node, and its controller clears it away if that node will not do.
fn awaits_scheduler(workload: Workload) -> bool {
    let spec = workload.pod_spec();
    workloads::node_name(workload).is_none()
        && matches!(
            spec.key("schedulerName").text(),
            None | Some("" | "default-scheduler")
        )
        && spec.key("schedulingGates").items().is_empty()
        && owner(workload).is_none_or(|(kind, _)| kind != kinds::DAEMON_SET.name)
}

/// The kind and name of the workload that made a pod. A Deployment's ReplicaSets are named after it, plus a hash.
fn owner(pod: Workload) -> Option<(&'static str, &'static str)> {
    let owner = pod.get("metadata.ownerReferences[0]");
    match (owner.key("kind").text()?, owner.key("name").text()?) {
        ("ReplicaSet", name) => Some((kinds::DEPLOYMENT.name, name.rsplit_once('-')?.0)),
        other => Some(other),
    }
}

fn reported_services(cluster: &Cluster, node_index: &NodeIndex) -> Vec<Service> {
    let mut services = Vec::new();
    if cluster.runs(&router_unplaceable::RULE) {
        services.extend(routers::services(cluster));
    }
    if cluster.runs(&component_unplaceable::RULE) {
        services.extend_from_slice(&Components::of(cluster).services);
    }
    services.retain(|service| !node_index.can_place(&service.constraints.own));
    services
}

fn finding(node_index: &NodeIndex, workload: Workload, constraints: &Constraints) -> Finding {
    let fault = match workload.kind() == kinds::POD.name {
        true => "No node can take this pod, so it stays Pending.",
        false => "No node can take its pods, so new ones stay Pending.",
    };
    let blamed_project = constraints
        .project
        .filter(|_| node_index.can_place(&constraints.own));
    let help = match blamed_project {
        Some(_) => {
            "Without the inherited selector it would have a node. Change that, or give the namespace a selector of \
             its own, which may be empty."
        }
        None => {
            "Change the term that shuts out the intended nodes, tolerate their taint, or label them."
        }
    };
    Finding::new(
        workload,
        format!("{fault} {}", constraints.explain(node_index)),
    )
    .field(workload.spec_path())
    .help(help)
    .related(blamed_project.map(|project| project.holder.clone()))
    .fix(Fix::manual("Change the placement, or provide a node"))
}

use super::{component_unplaceable, pods_refused, router_unplaceable, selector_conflict};
use crate::components::Components;
use crate::constraints::Constraints;
use crate::refusal::Refusal;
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
its tolerations, its bound volumes, the keys that it must spread over, and what its RuntimeClass, its namespace or the
cluster's default adds. The finding says how many nodes each term shuts out, and where the term came from.

Nodes that a MachineSet is about to make turn it into a note, and those that an autoscaler would make silence it. Of a
set with no nodes the autoscaler knows only the template's labels, those in the annotation
`capacity.cluster-autoscaler.kubernetes.io/labels`, and a default architecture and OS. A node that is cordoned only
while it updates counts as open.

Resources, pod affinity and other schedulers are not looked at; `explain` gives the first two. A StatefulSet's own
claims count only in its Pending pods. A RuntimeClass that was not read is taken to tolerate every taint.

## Why it matters
New pods stay Pending. Those that run are not moved, so the fault may show only at the next rollout or drain. Often
nothing in the workload is wrong by itself: it selects masters, say, and the default selector adds workers.

## What to do
Change the term that shuts out the intended nodes, or label them. To free a namespace from the default selector, set
its annotation `openshift.io/node-selector` to the empty value.",
    check,
}.needing(needs);

const KINDS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::POD];

/// Routers, components and refusals are looked at only while their own rules run, which declare them.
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
    let index = NodeIndex::of(cluster)?;
    let services = reported_services(cluster, index);
    let mut findings = Vec::new();
    // Pods come last in KINDS, so an owner that has no node is in this set before its pods come up.
    let mut unplaceable = HashSet::new();
    for workload in candidates {
        let constraints = workloads::constraints(cluster, workload);
        if constraints.can_place(index) {
            continue;
        }
        let namespace = workload.namespace();
        unplaceable.insert((namespace, workload.kind(), workload.name()));
        let is_reported_as_conflict =
            cluster.runs(&selector_conflict::RULE) && constraints.conflict().is_some();
        let is_reported_as_service = services
            .iter()
            .any(|service| service.is_run_by(workload, &constraints));
        let is_reported_on_owner = owner(workload)
            .is_some_and(|(kind, name)| unplaceable.contains(&(namespace, kind, name)));
        let is_reported_as_refused =
            cluster.runs(&pods_refused::RULE) && Refusal::of_workload(cluster, workload).is_some();
        if is_reported_as_conflict
            || is_reported_as_refused
            || is_reported_as_service
            || is_reported_on_owner
        {
            continue;
        }
        let finding = finding(index, workload, &constraints);
        findings.extend(Prospect::allow_for_new_nodes(
            cluster,
            &constraints.on_new_nodes(),
            1,
            finding,
        ));
    }
    Ok(findings)
}

/// Whether the default scheduler is to find its pods a node.
fn awaits_scheduler(workload: Workload) -> bool {
    let spec = workload.pod_spec();
    let has_node = workloads::node_name(workload).is_some();
    let has_default_scheduler = workloads::other_scheduler(workload).is_none();
    let is_gated = !spec.key("schedulingGates").items().is_empty();
    // A DaemonSet's pod is tied to one node, and its controller clears it away if that node will not do.
    let is_daemon = owner(workload).is_some_and(|(kind, _)| kind == kinds::DAEMON_SET.name);
    has_default_scheduler && !has_node && !is_gated && !is_daemon
}

/// The kind and name of the workload that made a pod. A Deployment's ReplicaSets are named after it, plus a hash.
fn owner(pod: Workload) -> Option<(&'static str, &'static str)> {
    let owner = pod.get("metadata.ownerReferences[0]");
    let kind = owner.key("kind").text()?;
    let name = owner.key("name").text()?;
    if kind == "ReplicaSet" {
        let (deployment, _hash) = name.rsplit_once('-')?;
        return Some((kinds::DEPLOYMENT.name, deployment));
    }
    Some((kind, name))
}

/// The routers and components that other rules report as having no node.
fn reported_services(cluster: &Cluster, index: &NodeIndex) -> Vec<Service> {
    let mut services = Vec::new();
    if cluster.runs(&router_unplaceable::RULE) {
        services.extend(routers::services(cluster));
    }
    if cluster.runs(&component_unplaceable::RULE) {
        services.extend_from_slice(&Components::of(cluster).services);
    }
    services.retain(|service| service.lacks_any_node(index));
    services
}

fn finding(index: &NodeIndex, workload: Workload, constraints: &Constraints) -> Finding {
    let fault = if workload.kind() == kinds::POD.name {
        "No node can take this pod, so it stays Pending."
    } else {
        "No node can take its pods, so new ones stay Pending."
    };
    let message = format!("{fault} {}", constraints.explain(index));
    let finding = Finding::new(workload, message)
        .field(workload.spec_path())
        .fix(Fix::manual("Change the placement, or provide a node"));
    let uninherited = Constraints {
        project: None,
        ..constraints.clone()
    };
    if let Some(project) = constraints.project
        && uninherited.can_place(index)
    {
        let help = "Without the inherited selector it would have a node. Change that, or give the \
                    namespace a selector of its own, which may be empty.";
        return finding.help(help).related([project.holder.clone()]);
    }
    let help =
        "Change the term that shuts out the intended nodes, tolerate their taint, or label them.";
    finding.help(constraints.plain_remedy(index, 1).unwrap_or(help))
}

//! Workloads, and what their pods will ask for once they are admitted.

use crate::constraints::Constraints;
use crate::namespaces::Admission;
use crate::rules::{daemonset_narrowed, selector_conflict, workload_unplaceable};
use noderoles_sdk::{Cluster, Kind, Need, NotRun, Toleration, Workload, kinds};

const DELETION: &str = "metadata.deletionTimestamp";

pub fn needs() -> [Need; 4] {
    let templated =
        |kind| Workload::need(kind).fields(&[DELETION, "spec.template.spec.runtimeClassName"]);
    let replicated = |kind| {
        let rules = [selector_conflict::RULE.id, workload_unplaceable::RULE.id];
        templated(kind)
            .fields(&["spec.replicas", "spec.template.spec.schedulerName"])
            .for_rules(&rules)
    };
    let pod_fields = [
        DELETION,
        "metadata.ownerReferences[*].kind",
        "metadata.ownerReferences[*].name",
        "spec.schedulerName",
        "spec.schedulingGates",
    ];
    [
        replicated(kinds::DEPLOYMENT),
        replicated(kinds::STATEFUL_SET),
        templated(kinds::DAEMON_SET)
            .for_rules(&[selector_conflict::RULE.id, daemonset_narrowed::RULE.id]),
        Workload::need(kinds::POD)
            .matching("status.phase=Pending")
            .fields(&pod_fields)
            .for_rules(&[workload_unplaceable::RULE.id]),
    ]
}

/// The workloads of these kinds that want pods. Fails if none of the kinds was read.
pub fn active(cluster: &Cluster, of_kinds: &[Kind]) -> Result<Vec<Workload>, NotRun> {
    if of_kinds.iter().all(|&kind| cluster.objects(kind).is_err()) {
        cluster.objects(of_kinds[0])?;
    }
    let wants_pods = |workload: &Workload| {
        !workload.is_deleting()
            && workload.get("spec.replicas").int() != Some(0)
            && !workload.is_templated(workload.spec_path())
    };
    Ok(of_kinds
        .iter()
        .flat_map(|&kind| cluster.seen(kind))
        .copied()
        .map(Workload)
        .filter(wants_pods)
        .collect())
}

pub fn constraints(cluster: &Cluster, workload: Workload) -> Constraints {
    let mut constraints = Constraints::from(workload.placement());
    // A pod has been through admission, and shows the result.
    if workload.kind() == kinds::POD.name {
        return constraints;
    }
    if let Some(admission) = admission(cluster, workload) {
        constraints.project = admission.selector.as_ref().ok().and_then(Option::as_ref);
        constraints
            .own
            .tolerations
            .extend_from_slice(&admission.tolerations);
    }
    // A RuntimeClass can bring any toleration.
    if workload
        .pod_spec()
        .key("runtimeClassName")
        .text()
        .is_some_and(|name| !name.is_empty())
    {
        constraints.own.tolerations.push(Toleration::exists("", ""));
    }
    constraints
}

/// Why it is not known which selector admission adds to a workload's pods, if it is not.
pub fn blind_spot(cluster: &Cluster, workload: Workload) -> Option<NotRun> {
    match admission(cluster, workload) {
        Some(admission) => admission.selector.as_ref().err().cloned(),
        None => cluster
            .objects(kinds::NAMESPACE)
            .err()
            .or(Some(NotRun::partial(
                "the input lacks a workload's namespace",
            ))),
    }
}

pub fn node_name(workload: Workload) -> Option<&'static str> {
    workload.trusted(workload.pod_spec().key("nodeName"))
}

fn admission(cluster: &Cluster, workload: Workload) -> Option<&'static Admission> {
    Admission::of(cluster, workload.namespace()?)
}

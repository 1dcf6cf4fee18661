//! Workloads, and what their pods will ask for once they are admitted.

use crate::constraints::Constraints;
use crate::namespaces::{self, Admission};
use noderoles_sdk::{Cluster, Kind, Need, NotRun, Toleration, Workload, kinds};

/// For workloads of these kinds, and for what their namespaces add to them.
pub fn needs(of_kinds: &[Kind]) -> Vec<Need> {
    let mut needs = namespaces::needs();
    needs.extend(of_kinds.iter().copied().map(need));
    needs
}

fn need(kind: Kind) -> Need {
    let need = Workload::need(kind).fields(&["metadata.deletionTimestamp"]);
    match kind {
        kinds::POD => need.matching("status.phase=Pending").fields(&[
            "metadata.ownerReferences[*].kind",
            "metadata.ownerReferences[*].name",
            "spec.schedulerName",
            "spec.schedulingGates",
        ]),
        kinds::DAEMON_SET => need.fields(&["spec.template.spec.runtimeClassName"]),
        _ => need.fields(&[
            "spec.template.spec.runtimeClassName",
            "spec.replicas",
            "spec.template.spec.schedulerName",
        ]),
    }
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

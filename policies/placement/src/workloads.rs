//! Workloads, and what their pods will ask for once they are admitted.

use crate::constraints::{Constraints, unknown_tolerations};
use noderoles_sdk::{Admission, Cluster, Kind, Need, NotRun, Toleration, Workload, kinds};

/// For workloads of these kinds, and for what their namespaces add to them.
pub fn needs(of_kinds: &[Kind]) -> Vec<Need> {
    let mut needs = Admission::needs();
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
    let mut workloads = Vec::new();
    for &kind in of_kinds {
        let of_kind = cluster.seen(kind).iter().copied().map(Workload);
        workloads.extend(of_kind.filter(wants_pods));
    }
    Ok(workloads)
}

fn wants_pods(workload: &Workload) -> bool {
    !workload.is_deleting()
        && workload.get("spec.replicas").int() != Some(0)
        && !workload.leaves_open(workload.spec_path())
}

pub fn constraints(cluster: &Cluster, workload: Workload) -> Constraints {
    let mut constraints = Constraints::from(workload.placement());
    let unknown = unknown_tolerations(*workload, workload.spec_path());
    constraints.own.tolerations.extend(unknown);
    // A pod has been through admission, and shows the result.
    if workload.kind() == kinds::POD.name {
        return constraints;
    }
    if let Some(admission) = admission(cluster, workload) {
        if let Ok(selector) = &admission.selector {
            constraints.project = selector.as_ref();
        }
        constraints
            .own
            .tolerations
            .extend_from_slice(&admission.tolerations);
    }
    // A RuntimeClass can bring any toleration.
    let runtime_class = workload.pod_spec().key("runtimeClassName").text();
    if runtime_class.is_some_and(|name| !name.is_empty()) {
        constraints.own.tolerations.push(Toleration::exists("", ""));
    }
    constraints
}

/// Why the selector that admission adds to a workload's pods is unknown; none if it is known.
pub fn why_selector_is_unknown(cluster: &Cluster, workload: Workload) -> Option<NotRun> {
    if let Some(admission) = admission(cluster, workload) {
        return admission.selector.as_ref().err().cloned();
    }
    match cluster.objects(kinds::NAMESPACE) {
        Ok(_) => Some(NotRun::partial("the input lacks a workload's namespace")),
        Err(why) => Some(why),
    }
}

/// Fails if it is unknown which selector admission adds to one of these workloads.
pub fn require_known_selectors(cluster: &Cluster, workloads: &[Workload]) -> Result<(), NotRun> {
    for &workload in workloads {
        if let Some(why) = why_selector_is_unknown(cluster, workload) {
            return Err(why);
        }
    }
    Ok(())
}

pub fn node_name(workload: Workload) -> Option<&'static str> {
    workload.trusted(workload.pod_spec().key("nodeName"))
}

fn admission(cluster: &Cluster, workload: Workload) -> Option<&'static Admission> {
    Admission::of(cluster, workload.namespace()?)
}

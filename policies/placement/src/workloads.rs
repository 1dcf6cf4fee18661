//! Workloads, and what their pods will ask for once they are admitted.

use crate::constraints::{Constraints, spread_keys, unknown_tolerations};
use crate::volumes::{self, Volume};
use noderoles_sdk::{Admission, Cluster, Kind, Need, NotRun, RuntimeClass, Workload, kinds};

/// The kinds that make pods from a template.
pub const CONTROLLERS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET];

/// For workloads of these kinds, and for what admission and their volumes add to them.
pub fn needs(of_kinds: &[Kind]) -> Vec<Need> {
    let mut needs = Admission::needs();
    needs.push(RuntimeClass::need());
    needs.extend(volumes::needs());
    needs.extend(of_kinds.iter().copied().map(need));
    needs
}

pub fn need(kind: Kind) -> Need {
    let mut need = Workload::need(kind).fields(&["metadata.deletionTimestamp"]);
    let spec = if kind == kinds::POD {
        "spec"
    } else {
        "spec.template.spec"
    };
    for field in [
        "runtimeClassName",
        "schedulerName",
        "topologySpreadConstraints[*].topologyKey",
        "topologySpreadConstraints[*].whenUnsatisfiable",
        volumes::CLAIM_NAMES,
    ] {
        need = need.fields(&[&format!("{spec}.{field}")]);
    }
    match kind {
        kinds::POD => need.matching("status.phase=Pending").fields(&[
            "metadata.ownerReferences[*].kind",
            "metadata.ownerReferences[*].name",
            "spec.schedulingGates",
        ]),
        kinds::DAEMON_SET => need,
        _ => need.fields(&["spec.replicas"]),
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
    let spec = workload.pod_spec();
    constraints.spread_keys = spread_keys(*workload, spec.key("topologySpreadConstraints"));
    constraints.volumes = Volume::of_pod(cluster, workload.namespace().unwrap_or_default(), spec);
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
    constraints.runtime_class = RuntimeClass::of(cluster, spec);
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

/// Another scheduler than the default one, whose filters are unknown.
pub fn other_scheduler(workload: Workload) -> Option<&'static str> {
    let name = workload.pod_spec().key("schedulerName").text();
    name.filter(|name| !matches!(*name, "" | "default-scheduler"))
}

fn admission(cluster: &Cluster, workload: Workload) -> Option<&'static Admission> {
    Admission::of(cluster, workload.namespace()?)
}

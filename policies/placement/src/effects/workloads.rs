//! Workloads and namespaces that are made, scaled, placed elsewhere or deleted.

use super::{LABELS, REPLICAS};
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Kind, Object, Workload, codes,
    kinds, text,
};

const WORKLOAD_KINDS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET];
const OPERATOR_KINDS: [Kind; 2] = [kinds::INGRESS_CONTROLLER, kinds::IMAGE_REGISTRY_CONFIG];

const PLACEMENT_FIELDS: [&str; 4] = [
    "spec.template.spec.affinity",
    "spec.template.spec.nodeName",
    "spec.template.spec.nodeSelector",
    "spec.template.spec.tolerations",
];
/// A workload's controller starts and stops no pod for these.
const INERT_IN_WORKLOADS: [&str; 4] = [
    LABELS,
    "spec.minReadySeconds",
    "spec.progressDeadlineSeconds",
    "spec.revisionHistoryLimit",
];
/// These bear on pods only when they are admitted.
const INERT_IN_NAMESPACES: [&str; 2] = [
    LABELS,
    "metadata.annotations[scheduler.alpha.kubernetes.io/defaultTolerations]",
];
const NO_POD_STOPS: &str = "No running pod stops for it.";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for kind in WORKLOAD_KINDS.into_iter().chain([kinds::NAMESPACE]) {
        for change in Change::all(before, after, kind) {
            created_or_deleted(after, change, consequences);
        }
    }
    if after.orphans_only(&WORKLOAD_KINDS) {
        consequences.examined_operation();
    }
    for edit in Edit::all(before, after, kinds::NAMESPACE) {
        consequences.harmless(
            Cause::fields(edit.after, &INERT_IN_NAMESPACES),
            NO_POD_STOPS,
        );
    }
    for edit in WORKLOAD_KINDS
        .into_iter()
        .flat_map(|kind| Edit::all(before, after, kind))
    {
        consequences.harmless(Cause::fields(edit.after, &INERT_IN_WORKLOADS), NO_POD_STOPS);
        if Workload(edit.before).placement() != Workload(edit.after).placement() {
            let effect = Effect::new(
                edit.after,
                Disruption::Yes,
                "Its placement changes, so its pods are replaced.",
            );
            consequences.add(effect.caused_by(Cause::fields(edit.after, &PLACEMENT_FIELDS)));
        }
        if let (Some(from), Some(to)) = (replicas(edit.before), replicas(edit.after)) {
            scaled(edit.after, from, to, consequences);
        }
    }
    for edit in OPERATOR_KINDS
        .into_iter()
        .flat_map(|kind| Edit::all(before, after, kind))
    {
        // An operator's default is its own. Starting and stopping are effects on the service.
        if let (Some(from @ 1..), Some(to @ 1..)) = (
            edit.before.get(REPLICAS).count(),
            edit.after.get(REPLICAS).count(),
        ) {
            scaled(edit.after, from, to, consequences);
        }
    }
}

fn created_or_deleted(after: &Cluster, change: Change, consequences: &mut Consequences) {
    let cause = Cause::existence(change.object());
    match change {
        Change::Created(_) => consequences.harmless([cause], NO_POD_STOPS),
        // What is in a namespace goes with it, whoever owns that.
        Change::Deleted(object)
            if object.namespace().is_some() && after.orphans_what_it_owns(object) =>
        {
            let effect = Effect::new(object, Disruption::No, "Its pods keep running without it.");
            consequences.add(effect.caused_by([cause]));
        }
        Change::Deleted(object) => {
            let effect = Effect::new(object, Disruption::Yes, "Its pods are deleted with it.");
            consequences.add(effect.caused_by([cause]));
        }
        Change::Edited { .. } => {}
    }
}

/// None for a DaemonSet, and for a value that is no number.
fn replicas(workload: Object) -> Option<usize> {
    let replicas = workload.get(REPLICAS);
    if workload.kind() == kinds::DAEMON_SET.name {
        None
    } else if replicas.is_null() {
        Some(1)
    } else {
        replicas.count()
    }
}

fn scaled(object: Object, from: usize, to: usize, consequences: &mut Consequences) {
    let cause = Cause::field(object, REPLICAS);
    if to >= from {
        return consequences.harmless([cause], NO_POD_STOPS);
    }
    let pods = text::count(from - to, "pod");
    let effect = if to == 0 {
        let message = format!("It deletes {pods}, and no replica is left.");
        Effect::new(object, Disruption::Yes, message).code(codes::WORKLOAD_DOWN)
    } else {
        Effect::new(
            object,
            Disruption::Yes,
            format!("It deletes {pods}, and keeps {to}."),
        )
    };
    consequences.add(effect.caused_by([cause]));
}

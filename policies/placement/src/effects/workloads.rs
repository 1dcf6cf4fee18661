//! Workloads and namespaces that are made, scaled, placed elsewhere or deleted.

use super::{LABELS, REPLICAS};
use crate::refusal;
use crate::workloads::CONTROLLERS;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Kind, Object, Placement,
    Workload, codes, kinds, text,
};

pub const PAUSED: &str = "spec.paused";
pub const UPDATE_STRATEGY: &str = "spec.updateStrategy.type";

const OPERATOR_KINDS: [Kind; 2] = [kinds::INGRESS_CONTROLLER, kinds::IMAGE_REGISTRY_CONFIG];

const TEMPLATE: &str = "spec.template";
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
const INERT_IN_NAMESPACES: [&str; 3] = [LABELS, refusal::DEFAULTS, refusal::WHITELIST];
const NO_POD_STOPS: &str = "No running pod stops for it.";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for kind in CONTROLLERS.into_iter().chain([kinds::NAMESPACE]) {
        for change in Change::all(before, after, kind) {
            created_or_deleted(after, change, consequences);
        }
    }
    if after.orphans_only(&CONTROLLERS) {
        consequences.examined_operation();
    }
    for edit in Edit::all(before, after, kinds::NAMESPACE) {
        consequences.harmless(
            Cause::fields(edit.after, &INERT_IN_NAMESPACES),
            NO_POD_STOPS,
        );
    }
    for edit in CONTROLLERS
        .into_iter()
        .flat_map(|kind| Edit::all(before, after, kind))
    {
        consequences.harmless(Cause::fields(edit.after, &INERT_IN_WORKLOADS), NO_POD_STOPS);
        edited_template(edit, consequences);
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

fn edited_template(edit: Edit, consequences: &mut Consequences) {
    let stated = |workload| Placement::new(Workload(workload).pod_spec());
    if let Some(reason) = why_no_pod_is_replaced(edit) {
        if edit.touches(TEMPLATE) {
            let effect = Effect::new(edit.after, Disruption::No, reason);
            consequences.add(effect.caused_by([Cause::field(edit.after, TEMPLATE)]));
        }
    } else if stated(edit.before) != stated(edit.after) {
        let message = "Its placement changes, so its pods are replaced.";
        let effect = Effect::new(edit.after, Disruption::Yes, message);
        consequences.add(effect.caused_by(Cause::fields(edit.after, &PLACEMENT_FIELDS)));
    }
}

fn why_no_pod_is_replaced(edit: Edit) -> Option<&'static str> {
    if replicas(edit.before) == Some(0) || replicas(edit.after) == Some(0) {
        Some("It keeps no pod of the old template, so none is replaced.")
    } else if edit.after.get(PAUSED).bool() == Some(true) {
        Some("It is paused, so no pod is replaced until it is resumed.")
    } else if edit.after.known(UPDATE_STRATEGY) == Some("OnDelete") {
        Some("Its strategy is OnDelete, so a pod takes the new template only once it is deleted.")
    } else {
        None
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

//! Workloads that roll out or grow, and pods that are deleted.

use super::{Event, Exit, Occasion, Plan};
use crate::cluster::is_down;
use crate::cluster::owners::{Owner, SCALABLE, TEMPLATE_SPEC};
use crate::cluster::pod::Pod;
use crate::scheduler::Newcomer;
use noderoles_sdk::{Cause, Change, Consequences, Node, Object, kinds};

/// The fields of a template's spec that hold what its pods ask of the scheduler.
const DEMANDS: [&str; 6] = [
    "affinity",
    "containers",
    "initContainers",
    "nodeSelector",
    "tolerations",
    "topologySpreadConstraints",
];

pub fn add(plan: &mut Plan, consequences: &mut Consequences) {
    for kind in SCALABLE {
        for change in Change::all(plan.before, plan.after, kind) {
            let workload = change.object();
            if workload.is_part() || workload.is_templated("spec") {
                continue;
            }
            match change {
                Change::Created(_) => add_growth(plan, workload, 0),
                Change::Edited { before: was, .. } => {
                    add_rollout(plan, was, workload);
                    add_growth(plan, workload, replicas(was));
                }
                Change::Deleted(_) => {}
            }
        }
    }
    for pod in Change::deleted(plan.before, plan.after, kinds::POD) {
        add_deletion(plan, pod, consequences);
    }
}

fn replicas(workload: Object) -> usize {
    Owner::of_workload(workload).replicas().unwrap_or(0)
}

fn add_growth(plan: &mut Plan, workload: Object, from: usize) {
    if let added @ 1.. = replicas(workload).saturating_sub(from) {
        plan.add(Occasion::new(
            Event::Growth(added),
            workload,
            Exit::Handover,
            Vec::new(),
        ));
    }
}

fn add_rollout(plan: &mut Plan, was: Object, workload: Object) {
    let is_held = workload.get("spec.paused").bool() == Some(true)
        || workload.known("spec.updateStrategy.type") == Some("OnDelete");
    let demands = |workload| Newcomer::of_template(plan.after, workload, None);
    let is_edited = was.get(TEMPLATE_SPEC) != workload.get(TEMPLATE_SPEC);
    if is_held
        || !is_edited
        || replicas(workload) == 0
        || demands(was).asks_the_same_as(&demands(workload))
    {
        return;
    }
    let owner = Owner::of_workload(workload);
    let mut pods = plan.owners.pods_of(owner.workload, plan.pods());
    pods.retain(|pod| pod.is_active());
    pods.truncate(replicas(workload));

    let stops_first = workload.known("spec.strategy.type") == Some("Recreate")
        || (owner.is_stateful_set() && replicas(workload) == 1);
    let exit = if stops_first {
        Exit::Deletion
    } else {
        Exit::Handover
    };
    let cause = |field| Cause::field(workload, format!("{TEMPLATE_SPEC}.{field}"));
    plan.add(Occasion {
        causes: DEMANDS.map(cause).into(),
        ..Occasion::new(Event::Rollout, workload, exit, pods)
    });
}

fn add_deletion(plan: &mut Plan, deleted: Object, consequences: &mut Consequences) {
    let causes = vec![Cause::existence(deleted)];
    let runs =
        |pod: &Pod| (pod.is_active() || pod.is_held_stateful_pod()) && pod.node_name().is_some();
    let Some(pod) = plan.pods().find(deleted).filter(runs) else {
        return consequences.harmless(causes, "The pod does not run.");
    };
    let node = pod
        .node_name()
        .and_then(|name| plan.before.named(kinds::NODE, name).ok()?);
    plan.add(Occasion {
        // A pod that is Terminating already can only be deleted by force.
        lingers: pod.is_active() && node.is_some_and(|node| is_down(Node(node))),
        causes,
        ..Occasion::new(Event::Deletion, deleted, Exit::Deletion, vec![pod])
    });
}

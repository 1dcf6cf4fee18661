//! How the machine-config operator keeps the labels and taints of masters in line with the Scheduler.

use crate::scheduler::MASTERS_SCHEDULABLE;
use noderoles_sdk::{
    Change, Cluster, Consequences, Coverage, Disruption, Distribution, Node, Patch, Profile, Taint,
    Version, keys, kinds, text,
};

const MASTER_TAINT: Taint = Taint::no_schedule(keys::MASTER, "");
const CONTROL_PLANE_TAINT: Taint = Taint::no_schedule(keys::CONTROL_PLANE, "");

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let profile = Profile::of(after);
    if profile.distribution != Distribution::OpenShift4
        || profile.is_hosted()
        || profile.is_before(Version(4, 2))
    {
        return;
    }
    let scheduler_change = Change::all(before, after, kinds::SCHEDULER)
        .into_iter()
        .find(|it| it.object().name() == "cluster");
    let schedulable = match after.named(kinds::SCHEDULER, "cluster") {
        Ok(Some(scheduler)) => Some(scheduler.get(MASTERS_SCHEDULABLE).bool() == Some(true)),
        // Deleting the Scheduler closes the masters; never having had one leaves them alone.
        _ => scheduler_change.map(|_| false),
    };
    let is_scheduler_unseen =
        schedulable.is_none() && after.coverage(kinds::SCHEDULER) != Coverage::Whole;

    for master in Node::seen(after)
        .into_iter()
        .filter(|node| node.labels().has(keys::MASTER))
    {
        let earlier = before
            .named(kinds::NODE, master.name())
            .ok()
            .flatten()
            .map(Node);
        let is_edited = earlier
            .is_none_or(|was| was.labels() != master.labels() || !was.taints().eq(master.taints()));
        if !is_edited && scheduler_change.is_none() {
            continue;
        }
        let (patch, mut steps) = reconcile(profile, master, schedulable);
        consequences.then_patch(patch);
        // Once the operator has reacted, what it did still shows against the master as it was.
        if let Some(was) = earlier.filter(|_| steps.is_empty() && scheduler_change.is_some()) {
            steps = reconcile(profile, was, schedulable).1;
        }
        if !steps.is_empty() {
            let message = format!(
                "The machine-config operator {}. Running pods stay.",
                text::list(steps)
            );
            let causes = scheduler_change
                .map(|change| change.object().into())
                .into_iter()
                .collect();
            consequences.effect_of(causes, master, Disruption::No, message);
        }
        if is_scheduler_unseen && earlier.is_some_and(|was| openness(was) != openness(master)) {
            let message = "Whether the machine-config operator undoes this cannot be known: the Scheduler was not read.";
            consequences.effect(master, Disruption::Unknown, message);
        }
    }
}

/// The two things that `mastersSchedulable` governs.
fn openness(master: Node) -> (bool, bool) {
    (
        master.labels().has(keys::WORKER),
        master
            .taints()
            .any(|taint| taint.takes_place_of(MASTER_TAINT)),
    )
}

/// The operator's patch to one master, and each step of it in words.
fn reconcile(profile: &Profile, master: Node, schedulable: Option<bool>) -> (Patch, Vec<String>) {
    let (mut patch, mut steps) = (Patch::of(master), Vec::new());
    let (is_worker, is_tainted) = openness(master);
    if schedulable == Some(true) {
        if !is_worker {
            patch = patch.set_label(keys::WORKER, "");
            steps.push("adds the worker role, as mastersSchedulable is true".into());
        }
        for &item in master.get("spec.taints").items() {
            let taint = Taint::new(item);
            if taint.takes_place_of(MASTER_TAINT)
                || (taint.takes_place_of(CONTROL_PLANE_TAINT)
                    && profile.is_at_least(Version(4, 23)))
            {
                patch = patch.remove_item("spec.taints", item);
                steps.push(format!("removes the taint {taint}"));
            }
        }
    }
    if schedulable == Some(false) && is_worker {
        patch = patch.remove_label(keys::WORKER);
        steps.push("removes the worker role, as mastersSchedulable is false".into());
    }
    if schedulable == Some(false) && !is_tainted {
        patch = patch.add_item("spec.taints", MASTER_TAINT.to_json());
        steps.push(format!("adds the taint {MASTER_TAINT}"));
    }
    if profile.is_at_least(Version(4, 16)) && !master.labels().has(keys::CONTROL_PLANE) {
        patch = patch.set_label(keys::CONTROL_PLANE, "");
        steps.push("adds the control-plane role".into());
    }
    (patch, steps)
}

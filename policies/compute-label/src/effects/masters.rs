//! How the machine-config operator keeps the labels and taints of masters in line with the Scheduler.

use crate::scheduler::{self, MASTER_TAINT, MASTERS_SCHEDULABLE};
use noderoles_sdk::{
    Change, Cluster, Consequences, Coverage, Disruption, Effect, Node, Patch, Profile, Taint,
    Version, keys, kinds, text,
};

const CONTROL_PLANE_TAINT: Taint = Taint::no_schedule(keys::CONTROL_PLANE, "");

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let scheduler_changes = Change::all(before, after, kinds::SCHEDULER);
    let scheduler_change = scheduler_changes
        .into_iter()
        .find(|change| change.object().name() == "cluster");
    let cause = scheduler_change.map(|change| change.cause(MASTERS_SCHEDULABLE));
    let profile = Profile::of(after);
    if !scheduler::governs_masters(profile) {
        return consequences.harmless(
            cause,
            "On this kind of cluster the Scheduler does not change the masters.",
        );
    }
    let schedulable = match after.named(kinds::SCHEDULER, "cluster") {
        Ok(Some(scheduler)) => Some(scheduler.get(MASTERS_SCHEDULABLE).bool() == Some(true)),
        // Deleting the Scheduler closes the masters; never having had one leaves them alone.
        _ => scheduler_change.map(|_| false),
    };
    let is_scheduler_unread =
        schedulable.is_none() && after.coverage(kinds::SCHEDULER) != Coverage::Whole;

    let mut masters = Node::seen(after);
    masters.retain(|node| node.labels().has(keys::MASTER));
    if !masters.is_empty() {
        consequences.harmless(
            cause.clone(),
            "The masters are already as the Scheduler wants them.",
        );
    }
    for master in masters {
        let earlier = before
            .named(kinds::NODE, master.name())
            .ok()
            .flatten()
            .map(Node);
        if scheduler_change.is_none() && earlier.is_some_and(|was| is_unchanged(was, master)) {
            continue;
        }
        let Correction { patch, mut steps } = Correction::of(profile, master, schedulable);
        consequences.then_patch(patch);
        // Once the operator has reacted, what it did still shows against the master as it was.
        if let Some(was) = earlier
            && steps.is_empty()
            && scheduler_change.is_some()
        {
            steps = Correction::of(profile, was, schedulable).steps;
        }
        if !steps.is_empty() {
            let message = format!(
                "The machine-config operator {}. Running pods stay.",
                text::list(steps)
            );
            consequences.add(Effect::new(master, Disruption::No, message).caused_by(cause.clone()));
        }
        if is_scheduler_unread && earlier.is_some_and(|was| is_opened_or_closed(was, master)) {
            let message = "Whether the machine-config operator undoes this cannot be known: the Scheduler was not read.";
            consequences.add(Effect::new(master, Disruption::Unknown, message));
        }
    }
}

fn is_unchanged(was: Node, master: Node) -> bool {
    was.labels() == master.labels() && was.taints().eq(master.taints())
}

/// Whether one of the two things that `mastersSchedulable` governs differs.
fn is_opened_or_closed(was: Node, master: Node) -> bool {
    is_worker(was) != is_worker(master) || has_master_taint(was) != has_master_taint(master)
}

fn is_worker(node: Node) -> bool {
    node.labels().has(keys::WORKER)
}

fn has_master_taint(node: Node) -> bool {
    node.taints()
        .any(|taint| taint.takes_place_of(MASTER_TAINT))
}

/// The operator's patch to one master.
struct Correction {
    patch: Patch,
    /// In words.
    steps: Vec<String>,
}

impl Correction {
    fn of(profile: &Profile, master: Node, schedulable: Option<bool>) -> Self {
        let mut patch = Patch::of(master);
        let mut steps = Vec::new();
        if schedulable == Some(true) {
            if !is_worker(master) {
                patch = patch.set_label(keys::WORKER, "");
                steps.push("adds the worker role, as mastersSchedulable is true".into());
            }
            for &item in master.get("spec.taints").items() {
                let taint = Taint::new(item);
                if is_removed_on_opening(profile, taint) {
                    patch = patch.remove_item("spec.taints", item);
                    steps.push(format!("removes the taint {taint}"));
                }
            }
        }
        if schedulable == Some(false) && is_worker(master) {
            patch = patch.remove_label(keys::WORKER);
            steps.push("removes the worker role, as mastersSchedulable is false".into());
        }
        if schedulable == Some(false) && !has_master_taint(master) {
            patch = patch.add_item("spec.taints", MASTER_TAINT.to_json());
            steps.push(format!("adds the taint {MASTER_TAINT}"));
        }
        if profile.is_at_least(Version(4, 16)) && !master.labels().has(keys::CONTROL_PLANE) {
            patch = patch.set_label(keys::CONTROL_PLANE, "");
            steps.push("adds the control-plane role".into());
        }
        Self { patch, steps }
    }
}

fn is_removed_on_opening(profile: &Profile, taint: Taint) -> bool {
    let knows_newer_name = profile.is_at_least(Version(4, 23));
    taint.takes_place_of(MASTER_TAINT)
        || (knows_newer_name && taint.takes_place_of(CONTROL_PLANE_TAINT))
}

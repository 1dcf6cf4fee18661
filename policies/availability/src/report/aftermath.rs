//! Where a drain leaves its pods, for the later steps of a runbook.

use crate::plan::{Event, Plan};
use crate::rehearsal::Rehearsal;
use noderoles_sdk::{Consequences, Operation, Patch};

/// A replacement goes by the name of the pod that it replaces. One that has no node yet is left where
/// that pod was, which is where it starts once the node is uncordoned.
pub fn move_pods(plan: &Plan, rehearsal: &Rehearsal, consequences: &mut Consequences) {
    let operation = plan.after.operation();
    if !operation.is_some_and(Operation::is_carried_out) {
        return;
    }
    let hosts = &rehearsal.scheduler.hosts;
    for (actor, fate) in rehearsal.cast.actors.iter().zip(&rehearsal.fates) {
        if let (Some(pod), Some(occasion), Some(berth)) = (actor.pod, actor.occasion, fate.berth())
            && plan.occasions[occasion].event == Event::Drain
            && hosts.existing.contains(berth.node)
        {
            let node = hosts.index.node(berth.node);
            consequences.then_patch(Patch::of(pod).set("spec.nodeName", node.name()));
        }
    }
}

//! Scaling, editing and deleting a MachineSet.

use super::{REPLICAS, TEMPLATE};
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Machine, MachineSet, kinds,
    text,
};
use std::cmp::Ordering;

const LATER_SCALING: [&str; 2] = ["spec.deletePolicy", "spec.minReadySeconds"];
const MARKED_FOR_DELETION: &str = "metadata.annotations[machine.openshift.io/delete-machine]";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::MACHINE_SET) {
        let set = MachineSet(change.object());
        let cause = change.cause(REPLICAS);
        let from = match change {
            Change::Created(_) => 0,
            Change::Edited { before, .. } => MachineSet(before).replicas(),
            Change::Deleted(_) => {
                let message = "Its Machines are deleted with it: their nodes are drained and their hosts destroyed.";
                consequences.add(Effect::new(set, Disruption::Yes, message).caused_by([cause]));
                delete_machines(before, after, set, consequences);
                continue;
            }
        };
        match on_scaling(set, from) {
            Some(effect) => consequences.add(effect.caused_by([cause])),
            None => consequences.harmless([cause], "It makes and deletes no Machine."),
        }
        if from > 0 && set.replicas() == 0 {
            delete_machines(before, after, set, consequences);
        }
    }

    let only_later = "It bears only on how a MachineSet is scaled later.";
    for edit in Edit::all(before, after, kinds::MACHINE_SET) {
        if edit.touches(TEMPLATE) {
            let message = "Only Machines made from now on get the new template. Those that exist stay as they are.";
            let cause = Cause::field(edit.after, TEMPLATE);
            consequences.add(Effect::new(edit.after, Disruption::No, message).caused_by([cause]));
        }
        consequences.harmless(Cause::fields(edit.after, &LATER_SCALING), only_later);
    }
    for edit in Edit::all(before, after, kinds::MACHINE) {
        consequences.harmless([Cause::field(edit.after, MARKED_FOR_DELETION)], only_later);
    }
}

fn on_scaling(set: MachineSet, from: usize) -> Option<Effect> {
    let to = set.replicas();
    let machines = text::count(from.abs_diff(to), "Machine");
    match to.cmp(&from) {
        Ordering::Equal => None,
        Ordering::Greater => {
            let message = format!("It makes {machines}, which will join as nodes.");
            Some(Effect::new(set, Disruption::No, message))
        }
        Ordering::Less => {
            let mut message =
                format!("It deletes {machines}, draining the nodes and destroying the hosts.");
            if to > 0 {
                message +=
                    " Which ones is the controller's choice, so the forecast still counts them.";
            }
            Some(Effect::new(set, Disruption::Yes, message))
        }
    }
}

fn delete_machines(
    before: &Cluster,
    after: &Cluster,
    set: MachineSet,
    consequences: &mut Consequences,
) {
    for machine in Machine::seen(after) {
        if MachineSet::of_machine(before, machine).is_some_and(|owner| owner.name() == set.name()) {
            consequences.then_delete(machine);
        }
    }
}

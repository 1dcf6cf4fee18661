//! Scaling, editing and deleting a MachineSet.

use super::{REPLICAS, TEMPLATE};
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, MachineSet, Shrinkage, kinds,
    text,
};
use std::cmp::Ordering;

const LATER_SCALING: [&str; 2] = ["spec.deletePolicy", "spec.minReadySeconds"];

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let shrinkages = Shrinkage::all(before, after);
    for &machine in shrinkages.iter().flat_map(|shrinkage| &shrinkage.certain) {
        consequences.then_delete(machine);
    }
    for change in Change::all(before, after, kinds::MACHINE_SET) {
        let set = MachineSet(change.object());
        let cause = change.cause(REPLICAS);
        let shrinkage = shrinkages
            .iter()
            .find(|shrinkage| shrinkage.machine_set.name() == set.name());
        let from = match change {
            Change::Created(_) => 0,
            Change::Edited { before, .. } => MachineSet(before).replicas(),
            Change::Deleted(deleted) if after.orphans_what_it_owns(deleted) => {
                let message =
                    "Its Machines and their nodes stay, and nothing replaces them any more.";
                consequences.add(Effect::new(set, Disruption::No, message).caused_by([cause]));
                continue;
            }
            Change::Deleted(_) if is_empty(set, shrinkage) => {
                let message = "It has no Machines, so nothing else is deleted.";
                consequences.add(Effect::new(set, Disruption::No, message).caused_by([cause]));
                continue;
            }
            Change::Deleted(_) => {
                let message = "Its Machines are deleted with it: their nodes are drained and their hosts destroyed.";
                consequences.add(Effect::new(set, Disruption::Yes, message).caused_by([cause]));
                continue;
            }
        };
        match on_scaling(set, from, shrinkage) {
            Some(effect) => consequences.add(effect.caused_by([cause])),
            None => consequences.harmless([cause], "It makes and deletes no Machine."),
        }
    }

    if after.orphans_only(&[kinds::MACHINE_SET]) {
        consequences.examined_operation();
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
        consequences.harmless([Cause::field(edit.after, Shrinkage::MARK)], only_later);
    }
}

fn is_empty(set: MachineSet, shrinkage: Option<&Shrinkage>) -> bool {
    let has_machines = shrinkage.is_some_and(|shrinkage| !shrinkage.certain.is_empty());
    set.replicas() == 0 && set.ready_replicas() == 0 && !has_machines
}

fn on_scaling(set: MachineSet, from: usize, shrinkage: Option<&Shrinkage>) -> Option<Effect> {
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
            let is_open =
                |shrinkage: &Shrinkage| shrinkage.undecided > 0 || shrinkage.lacks_machines;
            if to > 0 && shrinkage.is_some_and(is_open) {
                message +=
                    " Which ones is the controller's choice, so the forecast still counts them.";
            }
            Some(Effect::new(set, Disruption::Yes, message))
        }
    }
}

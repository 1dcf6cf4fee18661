//! Scaling, editing and deleting a MachineSet.

use super::GENERATION;
use noderoles_sdk::{Change, Cluster, Consequences, Disruption, Machine, MachineSet, kinds, text};

const TEMPLATE_EDIT: &str =
    "Only Machines made from now on get the new template. Those that exist stay as they are.";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::MACHINE_SET) {
        let set = MachineSet(change.object());
        let (from, to) = match change {
            Change::Created(_) => (0, set.replicas()),
            Change::Edited { before, .. } => (MachineSet(before).replicas(), set.replicas()),
            Change::Deleted(_) => (set.replicas(), 0),
        };
        let machines = text::count(from.abs_diff(to), "Machine");
        if matches!(change, Change::Deleted(_)) {
            let message = "Its Machines are deleted with it: their nodes are drained and their hosts destroyed.";
            consequences.effect(set, Disruption::Yes, message);
        } else if to < from {
            let which = if to > 0 {
                " Which ones is the controller's choice, so the forecast still counts them."
            } else {
                ""
            };
            let message = format!(
                "It deletes {machines}, draining the nodes and destroying the hosts.{which}"
            );
            consequences.effect(set, Disruption::Yes, message);
        } else if to > from {
            consequences.effect(
                set,
                Disruption::No,
                format!("It makes {machines}, which will join as nodes."),
            );
        }
        if to == 0 && (from > 0 || matches!(change, Change::Deleted(_))) {
            let is_its = |machine: &Machine| {
                MachineSet::of_machine(before, *machine).is_some_and(|it| it.name() == set.name())
            };
            Machine::seen(after)
                .into_iter()
                .filter(is_its)
                .for_each(|machine| consequences.then_delete(machine));
        }
        if let Change::Edited { before: was, .. } = change {
            let is_other_edit = from == to && was.get(GENERATION) != set.get(GENERATION);
            if is_other_edit || was.get("spec.template") != set.get("spec.template") {
                consequences.effect(set, Disruption::No, TEMPLATE_EDIT);
            }
        }
    }
}

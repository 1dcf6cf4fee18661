//! Changes to the ControlPlaneMachineSet, and to the Machines that it keeps alike.

use super::GENERATION;
use noderoles_sdk::{
    Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Machine, kinds,
};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::CONTROL_PLANE_MACHINE_SET) {
        let set = ControlPlaneMachineSet(change.object());
        let (disruption, message) = match change {
            Change::Deleted(_) => (
                Disruption::No,
                "Its Machines are released, and keep running.",
            ),
            Change::Edited { before, .. }
                if before.get(GENERATION) == set.get(GENERATION)
                    && before.get("spec") == set.get("spec") =>
            {
                continue;
            }
            _ if !set.is_active() => (Disruption::No, "It is inactive, so no Machine is replaced."),
            _ if is_on_delete(set) => (
                Disruption::No,
                "Each control-plane Machine takes the change only when it is deleted.",
            ),
            Change::Edited { before, .. }
                if before.get("spec.template") != set.get("spec.template") =>
            {
                (
                    Disruption::Yes,
                    "It replaces the control-plane Machines that no longer fit, one at a time.",
                )
            }
            _ => (
                Disruption::Unknown,
                "It is active, and replaces each control-plane Machine that differs from its template. Whether any \
                 does cannot be known.",
            ),
        };
        consequences.effect(set, disruption, message);
    }
    if ControlPlaneMachineSet::seen(after)
        .into_iter()
        .any(|set| set.is_active() && !is_on_delete(set))
    {
        for change in Change::all(before, after, kinds::MACHINE) {
            if let Change::Edited {
                before: was,
                after: machine,
            } = change
                && Machine(machine).is_control_plane()
                && was.get(Machine::PROVIDER_SPEC) != machine.get(Machine::PROVIDER_SPEC)
            {
                let message = "Unless it then fits the active ControlPlaneMachineSet, it is replaced and its host destroyed.";
                consequences.effect(machine, Disruption::Yes, message);
            }
        }
    }
}

fn is_on_delete(set: ControlPlaneMachineSet) -> bool {
    set.known("spec.strategy.type") == Some("OnDelete")
}

//! Changes to the ControlPlaneMachineSet, and to the Machines that it keeps alike.

use super::TEMPLATE;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Edit, Effect,
    Machine, codes, kinds,
};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::CONTROL_PLANE_MACHINE_SET) {
        let set = ControlPlaneMachineSet(change.object());
        let effect = match change {
            Change::Created(_) => on_new_spec(set, false),
            Change::Deleted(_) => Effect::new(
                set,
                Disruption::No,
                "Its Machines are released, and keep running.",
            ),
            Change::Edited { .. } => continue,
        };
        consequences.add(effect.caused_by([Cause::existence(set)]));
    }
    for edit in Edit::all(before, after, kinds::CONTROL_PLANE_MACHINE_SET) {
        if edit.touches("spec") {
            let has_moved = edit.before.get(TEMPLATE) != edit.after.get(TEMPLATE);
            let effect = on_new_spec(ControlPlaneMachineSet(edit.after), has_moved);
            consequences.add(effect.caused_by([Cause::field(edit.after, "spec")]));
        }
    }
    if ControlPlaneMachineSet::seen(after)
        .into_iter()
        .any(replaces_at_once)
    {
        edited_machines(before, after, consequences);
    }
}

/// `has_moved` is whether the part of the template that a policy may read, its zones, differs.
fn on_new_spec(set: ControlPlaneMachineSet, has_moved: bool) -> Effect {
    let (disruption, message) = if !set.is_active() {
        (Disruption::No, "It is inactive, so no Machine is replaced.")
    } else if !replaces_at_once(set) {
        (
            Disruption::No,
            "Each control-plane Machine takes the change only when it is deleted.",
        )
    } else if has_moved {
        (
            Disruption::Yes,
            "It replaces the control-plane Machines that no longer fit, one at a time.",
        )
    } else {
        (
            Disruption::Unknown,
            "It is active, and replaces each control-plane Machine that differs from its template. \
             Whether any does cannot be known.",
        )
    };
    Effect::new(set, disruption, message)
}

fn edited_machines(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for edit in Edit::all(before, after, kinds::MACHINE) {
        let machine = Machine(edit.after);
        if machine.is_control_plane()
            && edit.before.get(Machine::PROVIDER_SPEC) != machine.get(Machine::PROVIDER_SPEC)
        {
            let message = "Unless it then fits the active ControlPlaneMachineSet, it is replaced and its host destroyed.";
            let effect = Effect::new(machine, Disruption::Yes, message).code(codes::HOST_DESTROYED);
            consequences.add(effect.caused_by([Cause::field(machine, Machine::PROVIDER_SPEC)]));
        }
    }
}

fn replaces_at_once(set: ControlPlaneMachineSet) -> bool {
    set.is_active() && set.known("spec.strategy.type") != Some("OnDelete")
}

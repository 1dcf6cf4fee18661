//! Changes to the ControlPlaneMachineSet, and to the Machines that it keeps alike.

use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Edit, Effect,
    Machine, codes, kinds,
};

const PROVIDER_SPEC: &str = "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec";
/// The set compares only provider blocks, so these make no Machine differ.
const INERT: [&str; 4] = [
    "spec.template.machines_v1beta1_machine_openshift_io.metadata",
    "spec.template.machines_v1beta1_machine_openshift_io.spec.lifecycleHooks",
    "spec.template.machines_v1beta1_machine_openshift_io.spec.metadata",
    "spec.template.machines_v1beta1_machine_openshift_io.spec.taints",
];

/// Which Machines differ from the template, for a change to the set.
enum Difference {
    NoMore,
    Unknown,
    ThoseInOtherZones,
    All,
}

impl Difference {
    fn of(edit: Edit) -> Self {
        let is_inert = |field: &String| {
            !field.starts_with("spec") || INERT.iter().any(|inert| field.starts_with(inert))
        };
        if edit.touches(PROVIDER_SPEC) {
            Self::All
        } else if edit.touches(ControlPlaneMachineSet::FAILURE_DOMAINS) {
            Self::ThoseInOtherZones
        } else if edit.fields.iter().all(is_inert) {
            Self::NoMore
        } else {
            Self::Unknown
        }
    }
}

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::CONTROL_PLANE_MACHINE_SET) {
        let set = ControlPlaneMachineSet(change.object());
        let effect = match change {
            Change::Created(_) => on_new_spec(set, Difference::Unknown),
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
            let effect = on_new_spec(ControlPlaneMachineSet(edit.after), Difference::of(edit));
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

fn on_new_spec(set: ControlPlaneMachineSet, difference: Difference) -> Effect {
    let (disruption, message) = if !set.is_active() {
        (Disruption::No, "It is inactive, so no Machine is replaced.")
    } else if !replaces_at_once(set) {
        (
            Disruption::No,
            "Each control-plane Machine takes the change only when it is deleted.",
        )
    } else {
        match difference {
            Difference::NoMore => (
                Disruption::No,
                "It compares only provider specs, so no Machine is replaced for this.",
            ),
            Difference::All => (
                Disruption::Yes,
                "Any difference in the provider spec counts, so it replaces every control-plane Machine and destroys its host, one at a time.",
            ),
            Difference::ThoseInOtherZones => (
                Disruption::Yes,
                "It replaces the control-plane Machines that no longer fit, one at a time.",
            ),
            Difference::Unknown => (
                Disruption::Unknown,
                "It is active, and replaces each control-plane Machine that differs from its template. \
                 Whether any does cannot be known.",
            ),
        }
    };
    Effect::new(set, disruption, message)
}

fn edited_machines(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for edit in Edit::all(before, after, kinds::MACHINE) {
        let machine = Machine(edit.after);
        if machine.is_control_plane() && edit.touches(Machine::PROVIDER_SPEC) {
            let message = "Unless it then fits the active ControlPlaneMachineSet, it is replaced and its host destroyed.";
            let effect = Effect::new(machine, Disruption::Yes, message).code(codes::HOST_DESTROYED);
            consequences.add(effect.caused_by([Cause::field(machine, Machine::PROVIDER_SPEC)]));
        }
    }
}

fn replaces_at_once(set: ControlPlaneMachineSet) -> bool {
    set.is_active() && set.known("spec.strategy.type") != Some("OnDelete")
}

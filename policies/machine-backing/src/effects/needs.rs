//! What the effects read, and the fields whose change they react to.

use super::{deletion, health_check};
use noderoles_sdk::{
    ControlPlaneMachineSet, Machine, MachineSet, Need, Node, ProviderSpec, Shrinkage,
};

pub fn needs() -> Vec<Need> {
    let mut needs = vec![
        Node::need().fields(Node::MACHINE).fields(&["spec.taints"]),
        ProviderSpec::add_to(Machine::need(), Machine::PROVIDER_SPEC).fields(&[
            Machine::NODE_LABELS,
            Machine::NODE_TAINTS,
            Machine::SKIPS_DRAIN,
            deletion::HOOKS,
        ]),
        health_check::need(),
        ProviderSpec::add_to(MachineSet::need(), MachineSet::PROVIDER_SPEC)
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE),
        ControlPlaneMachineSet::need().fields(&["spec.strategy"]),
    ];
    needs.extend(Shrinkage::needs());
    needs
}

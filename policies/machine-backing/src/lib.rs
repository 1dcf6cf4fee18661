//! Every Machine stands for a real host.

mod effects;
mod facts;
mod installer_folder;
mod rules;
mod strays;

use noderoles_sdk::{
    ControlPlaneMachineSet, InstallConfig, Machine, MachineSet, Need, Node, Policy, Profile,
    ProviderSpec, Setting, evidence, export_policy, kinds,
};
use rules::*;

export_policy!(policy);

const UPI: &str = "upi";

pub fn policy() -> Policy {
    let on_manifests = [
        upi_leftover_manifest::RULE.id,
        user_data_removed::RULE.id,
        upi_undeclared::RULE.id,
    ];
    Policy::new(
        "machine-backing",
        env!("CARGO_PKG_VERSION"),
        "Every Machine stands for a real host",
    )
    .settings([Setting::boolean(
        UPI,
        "Whether installer manifests are for user-provisioned infrastructure",
    )])
    .needs(Profile::needs())
    .needs(evidence::needs())
    .needs(strays::needs())
    .needs([
        Node::need().fields(&["spec.taints"]),
        ProviderSpec::add_to(Machine::need(), Machine::PROVIDER_SPEC)
            .fields(&[Machine::NODE_LABELS, Machine::NODE_TAINTS]),
        ProviderSpec::add_to(MachineSet::need(), MachineSet::PROVIDER_SPEC)
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE)
            .fields(&["status.errorMessage", effects::GENERATION]),
        ControlPlaneMachineSet::need().fields(&["spec.strategy", effects::GENERATION]),
        InstallConfig::need()
            .fields(&["capabilities", "platform"])
            .for_rules(&on_manifests),
        Need::of(kinds::SOURCE_FILE)
            .fields(&["objects"])
            .for_rules(&on_manifests),
    ])
    .rules([
        upi_leftover_manifest::RULE,
        user_data_removed::RULE,
        upi_undeclared::RULE,
        phantom_machine::RULE,
        unlinked_machine::RULE,
        stalled_machineset::RULE,
    ])
    .facts(facts::keys(), facts::facts)
    .effects(effects::effects)
}

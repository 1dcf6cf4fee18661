//! Zones lie in their region, are honoured, and keep the control plane safe.

mod facts;
mod grammar;
mod mentions;
mod pool_zones;
mod public_zones;
mod rules;

use noderoles_sdk::{
    ControlPlaneMachineSet, InstallConfig, Machine, MachineSet, Need, Node, Policy, Profile,
    ProviderSpec, evidence, export_policy, kinds,
};
use rules::*;

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "zone-validity",
        env!("CARGO_PKG_VERSION"),
        "Zones lie in their region, and are the ones asked for",
    )
    .needs(Profile::needs())
    .needs(evidence::needs())
    .needs([
        Node::need().fields(Node::PROVIDER_ID),
        InstallConfig::need().fields(&["zones"]),
        ProviderSpec::add_to(Machine::need(), Machine::PROVIDER_SPEC),
        ProviderSpec::add_to(MachineSet::need(), MachineSet::PROVIDER_SPEC),
        ControlPlaneMachineSet::need(),
        Need::of(kinds::INFRASTRUCTURE).fields(&undefined_failure_domain::DEFINITIONS),
    ])
    .rules([
        zone_outside_region::RULE,
        undefined_failure_domain::RULE,
        zones_not_honoured::RULE,
        zone_mismatch::RULE,
        unknown_zone::RULE,
        misplaced_zones::RULE,
        quorum_in_one_zone::RULE,
        compute_in_one_zone::RULE,
    ])
    .facts(facts::keys(), facts::facts)
}

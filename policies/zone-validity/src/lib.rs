//! Zones lie in their region, are honoured, and keep the control plane safe.

mod explain;
mod facts;
mod grammar;
mod mentions;
mod pool_zones;
mod public_zones;
mod rules;

use noderoles_sdk::{Policy, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "zone-validity",
        env!("CARGO_PKG_VERSION"),
        "Zones lie in their region, and are the ones asked for",
    )
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(facts::needs())
    .facts(facts::keys(), facts::facts)
    .needs_beyond_rules(explain::needs())
    .explains(explain::keys(), explain::facts)
}

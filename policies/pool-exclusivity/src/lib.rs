//! Every node belongs to exactly one MachineConfigPool, and gets the config that was meant for it.

mod blockage;
mod configs;
mod effects;
mod explain;
mod facts;
mod members;
mod near_miss;
mod operator;
mod rules;
mod skew;
mod standing;

use noderoles_sdk::{Policy, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "pool-exclusivity",
        env!("CARGO_PKG_VERSION"),
        "Every node is in exactly one MachineConfigPool",
    )
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(facts::needs())
    .facts(facts::keys(), facts::facts)
    .needs_beyond_rules(explain::needs())
    .explains(explain::keys(), explain::facts)
    .needs_beyond_rules(effects::needs())
    .effects(effects::effects)
    .builds_on(&effects::BUILT_ON)
}

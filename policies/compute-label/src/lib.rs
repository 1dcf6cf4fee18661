//! Every node has a role, and ordinary pods have somewhere to run.

mod effects;
mod explain;
mod facts;
mod nodes;
mod rules;
mod scheduler;
mod selectors;

use noderoles_sdk::{Policy, ProjectSelector, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "compute-label",
        env!("CARGO_PKG_VERSION"),
        "Every node has a role, and ordinary pods can land",
    )
    .settings([ProjectSelector::setting()])
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(facts::needs())
    .facts(facts::keys(), facts::facts)
    .needs_beyond_rules(explain::needs())
    .explains(explain::keys(), explain::facts)
    .needs_beyond_rules(effects::needs())
    .effects(effects::effects)
}

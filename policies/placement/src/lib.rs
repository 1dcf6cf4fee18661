//! Routers, platform components and workloads have nodes that they can run on.

mod components;
mod constraints;
mod effects;
mod routers;
mod rules;
mod service;
mod workloads;

use noderoles_sdk::{Policy, ProjectSelector, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "placement",
        env!("CARGO_PKG_VERSION"),
        "Routers, components and workloads have nodes to run on",
    )
    .settings([ProjectSelector::setting()])
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(effects::needs())
    .effects(effects::effects)
}

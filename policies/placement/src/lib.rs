//! Routers, platform components and workloads have nodes that they can run on.

mod components;
mod constraints;
mod csi;
mod daemon;
mod effects;
mod explain;
mod host_ports;
mod operators;
mod refusal;
mod routers;
mod rules;
mod service;
mod shortage;
mod volumes;
mod workloads;

use noderoles_sdk::{Policy, ProjectSelector, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "placement",
        env!("CARGO_PKG_VERSION"),
        "Routers, components and workloads have nodes to run on",
    )
    .settings([ProjectSelector::setting(), operators::setting()])
    .rules_with_needs(rules::ALL)
    .needs_of_setting(
        operators::SETTING,
        rules::selector_matches_no_node::needs_of_setting,
    )
    .needs_beyond_rules(explain::needs())
    .explains(explain::keys(), explain::facts)
    .needs_beyond_rules(effects::needs())
    .effects(effects::effects)
}

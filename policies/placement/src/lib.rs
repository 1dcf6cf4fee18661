//! Routers, platform components and workloads have nodes that they can run on.

mod components;
mod constraints;
mod effects;
mod namespaces;
mod routers;
mod rules;
mod service;
mod workloads;
mod yaml;

use noderoles_sdk::{NodeIndex, Policy, ProjectSelector, Prospect, export_policy};
use rules::*;

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "placement",
        env!("CARGO_PKG_VERSION"),
        "Routers, components and workloads have nodes to run on",
    )
    .settings([ProjectSelector::setting()])
    .needs(NodeIndex::needs())
    .needs(Prospect::needs())
    .needs(namespaces::needs())
    .needs(routers::needs().map(|need| need.for_rules(&[router_unplaceable::RULE.id])))
    .needs(components::needs().map(|need| need.for_rules(&[component_unplaceable::RULE.id])))
    .needs(workloads::needs())
    .rules([
        router_unplaceable::RULE,
        component_unplaceable::RULE,
        selector_conflict::RULE,
        workload_unplaceable::RULE,
        daemonset_narrowed::RULE,
    ])
    .effects(effects::effects)
}

//! One file per rule.

mod component_unplaceable;
mod daemonset_narrowed;
mod router_unplaceable;
mod selector_conflict;
mod workload_unplaceable;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    router_unplaceable::RULE,
    component_unplaceable::RULE,
    selector_conflict::RULE,
    workload_unplaceable::RULE,
    daemonset_narrowed::RULE,
];

//! One file per rule.

mod component_unplaceable;
mod daemonset_kept_off;
mod daemonset_misscheduled;
mod daemonset_narrowed;
mod linux_pod_on_windows;
mod pods_refused;
mod router_unplaceable;
pub mod selector_conflict;
pub mod selector_matches_no_node;
mod workload_unplaceable;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    router_unplaceable::RULE,
    component_unplaceable::RULE,
    selector_conflict::RULE,
    pods_refused::RULE,
    workload_unplaceable::RULE,
    selector_matches_no_node::RULE,
    linux_pod_on_windows::RULE,
    daemonset_narrowed::RULE,
    daemonset_kept_off::RULE,
    daemonset_misscheduled::RULE,
];

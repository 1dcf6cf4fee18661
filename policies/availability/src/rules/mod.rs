//! One file per rule, but for those that only a forecast finds.

mod budget_blocks_drain;
mod drain_stalled;
pub mod in_forecasts;
mod master_not_ready;
mod nodes_down;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    nodes_down::RULE,
    master_not_ready::RULE,
    budget_blocks_drain::RULE,
    drain_stalled::RULE,
    in_forecasts::DRAIN_BLOCKED,
    in_forecasts::POD_HAS_NO_NODE,
    in_forecasts::WORKLOAD_DOWN,
    in_forecasts::QUORUM_LOST,
];

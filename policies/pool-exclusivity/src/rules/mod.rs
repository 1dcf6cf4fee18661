//! One file per rule.

mod config_reaches_no_node;
pub mod config_stuck;
mod empty_pool;
mod invalid_selector;
mod master_in_custom_pool;
mod masters_update_together;
mod missing_worker_config;
mod multiple_custom_pools;
mod no_pool;
mod overridden_config;
mod paused_pool;
mod pool_left_behind;
pub mod render_failed;
mod rollout_blocked;
mod unselected_config;
pub mod upgrade_blocked;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    master_in_custom_pool::RULE,
    multiple_custom_pools::RULE,
    no_pool::RULE,
    invalid_selector::RULE,
    missing_worker_config::RULE,
    render_failed::RULE,
    unselected_config::RULE,
    config_reaches_no_node::RULE,
    overridden_config::RULE,
    config_stuck::RULE,
    rollout_blocked::RULE,
    masters_update_together::RULE,
    paused_pool::RULE,
    pool_left_behind::RULE,
    empty_pool::RULE,
    upgrade_blocked::RULE,
];

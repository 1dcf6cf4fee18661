//! One file per rule.

pub mod config_stuck;
pub mod empty_pool;
pub mod invalid_selector;
pub mod master_in_custom_pool;
pub mod missing_worker_config;
pub mod multiple_custom_pools;
pub mod no_pool;
pub mod paused_pool;
pub mod render_failed;
pub mod rollout_blocked;
pub mod unselected_config;

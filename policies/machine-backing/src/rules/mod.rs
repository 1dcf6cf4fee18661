//! One file per rule.

pub mod phantom_machine;
pub mod stalled_machineset;
pub mod unlinked_machine;
pub mod upi_leftover_manifest;
pub mod upi_undeclared;
pub mod user_data_removed;

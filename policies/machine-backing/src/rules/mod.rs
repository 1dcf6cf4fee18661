//! One file per rule.

mod phantom_machine;
mod stalled_machineset;
mod unlinked_machine;
mod upi_leftover_manifest;
mod upi_undeclared;
mod user_data_removed;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    upi_leftover_manifest::RULE,
    user_data_removed::RULE,
    upi_undeclared::RULE,
    phantom_machine::RULE,
    unlinked_machine::RULE,
    stalled_machineset::RULE,
];

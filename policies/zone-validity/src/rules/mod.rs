//! One file per rule.

mod compute_in_one_zone;
mod misplaced_zones;
mod quorum_in_one_zone;
mod undefined_failure_domain;
mod unknown_zone;
mod zone_mismatch;
mod zone_outside_region;
mod zones_not_honoured;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    zone_outside_region::RULE,
    undefined_failure_domain::RULE,
    zones_not_honoured::RULE,
    zone_mismatch::RULE,
    unknown_zone::RULE,
    misplaced_zones::RULE,
    quorum_in_one_zone::RULE,
    compute_in_one_zone::RULE,
];

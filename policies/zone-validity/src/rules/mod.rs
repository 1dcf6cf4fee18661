//! One file per rule.

pub mod compute_in_one_zone;
pub mod misplaced_zones;
pub mod quorum_in_one_zone;
pub mod undefined_failure_domain;
pub mod unknown_zone;
pub mod zone_mismatch;
pub mod zone_outside_region;
pub mod zones_not_honoured;

//! The Scheduler's switch for running ordinary pods on masters.

use noderoles_sdk::{Need, kinds};

pub const MASTERS_SCHEDULABLE: &str = "spec.mastersSchedulable";

pub fn needs() -> Vec<Need> {
    vec![Need::of(kinds::SCHEDULER).fields(&[MASTERS_SCHEDULABLE])]
}

//! The Scheduler's switch for running ordinary pods on masters.

use noderoles_sdk::{Distribution, Need, Profile, Taint, Version, keys, kinds};

pub const MASTERS_SCHEDULABLE: &str = "spec.mastersSchedulable";
pub const MASTER_TAINT: Taint = Taint::no_schedule(keys::MASTER, "");

pub fn needs() -> Vec<Need> {
    vec![Need::of(kinds::SCHEDULER).fields(&[MASTERS_SCHEDULABLE])]
}

/// Whether the machine-config operator is there to open and close the masters by it.
pub fn governs_masters(profile: &Profile) -> bool {
    profile.distribution == Distribution::OpenShift4
        && !profile.is_hosted()
        && !profile.is_before(Version(4, 2))
}

pub fn command_to_set(schedulable: bool) -> String {
    format!(
        r#"oc patch scheduler cluster --type merge -p '{{"spec":{{"mastersSchedulable":{schedulable}}}}}'"#
    )
}

//! Every Machine stands for a real host.

mod effects;
mod explain;
mod facts;
mod installer_folder;
mod nodeless;
mod rules;

use noderoles_sdk::{Policy, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "machine-backing",
        env!("CARGO_PKG_VERSION"),
        "Every Machine stands for a real host",
    )
    .settings([installer_folder::upi_setting()])
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(facts::needs())
    .facts(facts::keys(), facts::facts)
    .needs_beyond_rules(explain::needs())
    .explains(explain::keys(), explain::facts)
    .needs_beyond_rules(effects::needs())
    .effects(effects::effects)
}

//! What a drain, a rollout, an outage or any other change does to each running pod.
//!
//! A forecast goes through these modules in order: [`plan`] finds the pods that must leave,
//! [`rehearsal`] plays that out against the budgets and the [`scheduler`], and [`report`] puts it in
//! words. [`cluster`] has the views of objects that they and the [`rules`] share.

mod cluster;
mod effects;
mod facts;
mod plan;
mod quorum;
mod rehearsal;
mod report;
mod room;
mod rules;
mod scheduler;
mod stranding;
mod worst_case;

use noderoles_sdk::{Policy, export_policy};

export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "availability",
        env!("CARGO_PKG_VERSION"),
        "Drains can finish, and pods and etcd outlive the loss of a node",
    )
    .rules_with_needs(rules::ALL)
    .needs_beyond_rules(facts::needs())
    .facts(facts::keys(), facts::facts)
    .needs_beyond_rules(effects::needs())
    .explains(room::keys(), room::facts)
    .effects(effects::effects)
    .builds_on(&plan::rollout::BUILT_ON)
    // The first release lacked this policy, so a role that it printed may allow none of this.
    .with_optional_needs()
}

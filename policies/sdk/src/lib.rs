//! Write policies for `oc noderoles`.
//!
//! A policy is a function that returns a [`Policy`], handed to [`export_policy!`]. Each [`Rule`] is a
//! function from a [`Cluster`] to its [`Finding`]s, and declares what it reads.
//!
//! ```
//! use noderoles_sdk::{Cluster, Finding, Node, Policy, Rule, RuleWithNeeds, Severity, Verdict};
//!
//! noderoles_sdk::export_policy!(policy);
//!
//! fn policy() -> Policy {
//!     Policy::new("ownership", "1.0.0", "Every node has an owner").rules_with_needs(&[NO_TEAM])
//! }
//!
//! const NO_TEAM: RuleWithNeeds = Rule {
//!     id: "no-team",
//!     severity: Severity::Warning,
//!     summary: "A node has no team label",
//!     documentation: "Costs are charged by the label `example.com/team`.",
//!     check: no_team,
//! }
//! .needing(|| vec![Node::need()]);
//!
//! fn no_team(cluster: &Cluster) -> Verdict {
//!     let mut findings = Vec::new();
//!     for node in Node::all(cluster)? {
//!         if node.label("example.com/team").is_none() {
//!             findings.push(Finding::new(node, "No team owns it, so nobody is charged for it."));
//!         }
//!     }
//!     Ok(findings)
//! }
//! ```
//!
//! A policy sees only the fields that it declares. Views such as [`Node`] have a `need()` to start from, and analyses
//! such as [`Profile`], [`Pools`] and [`NodeIndex`] list theirs in `needs()`.
//!
//! Everything here also runs natively: with the feature `testing`, rules are tested by plain `cargo test`.
#![deny(unsafe_code)]

pub mod codes;
pub mod evidence;
pub mod keys;
pub mod kinds;
#[cfg(feature = "testing")]
pub mod testing;
pub mod text;
pub mod wire;

mod change;
mod cluster;
mod collection;
mod consequences;
mod fact;
mod finding;
mod former_names;
mod guest;
mod json;
mod labels;
mod loaded;
mod need;
mod not_run;
mod object;
mod parser;
mod platform;
mod policy;
mod pools;
mod profile;
mod relabel;
mod rule;
mod scheduling;
mod shrinkage;
mod step;
mod time;
mod views;

pub use change::{Cause, Change, Edit};
pub use cluster::Cluster;
pub use consequences::{Consequences, Effect};
pub use fact::Fact;
pub use finding::{Finding, Fix, Patch};
pub use former_names::Fleet;
pub use guest::log;
pub use interface::{Coverage, Disruption, Grade, ObjectRef, Severity};
pub use json::{Json, segments};
pub use labels::Labels;
pub use need::{Kind, Need};
pub use not_run::{NotRun, NotRunCode};
pub use object::Object;
pub use platform::Platform;
pub use policy::{FactKey, Policy, Setting};
pub use pools::{Membership, Pools};
pub use profile::{Distribution, Profile, Topology, Version};
pub use relabel::Relabel;
pub use rule::{DefinedRule, Examination, Rule, RuleWithNeeds, Verdict};
pub use scheduling::*;
pub use serde_json::json;
pub use shrinkage::Shrinkage;
pub use step::{Foreseen, Operation};
pub use views::*;

#[doc(hidden)]
pub use guest::{Exported, Provider, bindings, refuse_definition};

/// The records of the newest interface, as they cross the sandbox's wall.
use guest::bindings::noderoles::policy::types as interface;

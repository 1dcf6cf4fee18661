//! Write policies for `oc noderoles`.
//!
//! A policy is a function that returns a [`Policy`], handed to [`export_policy!`]. Each [`Rule`] is a function from a
//! [`Cluster`] to its [`Finding`]s. Everything here also runs natively, so rules are tested with plain `cargo test`.
#![deny(unsafe_code)]

mod cluster;
mod finding;
mod forecast;
mod guest;
mod json;
mod need;
mod object;
mod policy;

pub use cluster::{Cluster, NotRun};
pub use finding::{Finding, Fix, Patch};
pub use forecast::{Consequences, Fact};
pub use guest::log;
pub use json::Json;
pub use need::{Kind, Need};
pub use object::Object;
pub use policy::{FactKey, Policy, Rule, Setting, Verdict};
pub use serde_json::json;
pub use wire::{Coverage, Disruption, Grade, ObjectRef, Severity};

#[doc(hidden)]
pub use guest::{Exported, Provider, bindings};

/// The records of the WIT interface, as they cross the sandbox's wall.
pub use guest::bindings::noderoles::policy::types as wire;

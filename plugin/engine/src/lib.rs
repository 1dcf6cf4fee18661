//! The engine of `oc noderoles`: it evaluates policies on a snapshot, forecasts changes and proves
//! repairs.
//!
//! It reads and prints nothing, and knows no rule. The plugin runs it on sandboxed policies, and the
//! SDK's `Fixture` on native ones, both through [`policy::Instance`]. Start at [`scenario::Scenario`].
#![forbid(unsafe_code)]

pub mod evaluate;
pub mod forecast;
pub mod model;
pub mod policy;
pub mod problem;
pub mod reading;
pub mod repair;
pub mod scenario;
pub mod snapshot;

mod bindings;

pub use noderoles_suggest::{suggest, unknown_key};

/// For the macros in `bindings`.
#[doc(hidden)]
pub use {anyhow, serde_json};

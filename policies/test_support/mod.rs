//! Shared by the tests of the built-in policies. The including test imports its `policy`.
//!
//! Including this module also adds the tests of [`rules`] and [`invariants`].

// Each policy uses only some of these functions.
#![allow(dead_code, unused_imports)]

mod advice;
mod case;
mod clusters;
mod expect;
mod invariants;
mod objects;
mod rules;
mod running;
mod snapshot;

pub use clusters::{demo, files, founding, live};
pub use expect::Expect;
pub use objects::{custom_pool, workload};

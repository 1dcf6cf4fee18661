//! Runs a policy natively, in the plugin's own engine, on a cluster written in YAML.
//!
//! Objects are cut down to the policy's needs, so a rule that reads an undeclared field fails its
//! test. Only the sandbox and the grants are left out.
//!
//! ```
//! use noderoles_sdk::testing::Fixture;
//! # let policy = noderoles_sdk::Policy::new("example", "1.0.0", "");
//!
//! let cluster = Fixture::yaml("{ apiVersion: v1, kind: Node, metadata: { name: a } }").live();
//! assert!(cluster.label("a", "team=web").check(&policy).findings.is_empty());
//! ```

mod answers;
mod fixture;
mod native;
mod read;
mod run;
mod source;

pub use fixture::Fixture;
pub use run::Forecast;

/// The engine itself, for tests that look beyond what a [`Fixture`] returns. It is no part of the
/// SDK's stable API.
#[doc(hidden)]
pub use noderoles_engine as engine;

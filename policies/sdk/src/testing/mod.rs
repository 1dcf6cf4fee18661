//! Runs a policy natively, as the plugin would, on a cluster written in YAML.
//!
//! Objects are cut down to the policy's needs, so a rule that reads an undeclared field fails its test.
//!
//! ```
//! use noderoles_sdk::testing::Fixture;
//! # let policy = noderoles_sdk::Policy::new("example", "1.0.0", "");
//!
//! let cluster = Fixture::yaml("{ apiVersion: v1, kind: Node, metadata: { name: a } }").live();
//! assert!(cluster.label("a", "team=web").check(&policy).findings.is_empty());
//! ```

mod edit;
mod fixture;
mod input;
mod read;
mod run;

pub use fixture::Fixture;
pub use run::Forecast;

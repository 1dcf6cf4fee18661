//! The policy's tests. The cases of its rules are data in `tests/rules`, which `support` runs.

mod causes;
mod contents;
mod effects;
mod explain;
mod facts;
mod fixes;
mod secrecy;
mod steps;
#[path = "../../../test_support/mod.rs"]
mod support;
mod waves;

use pool_exclusivity::policy;

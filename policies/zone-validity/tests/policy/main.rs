//! The policy's tests. The cases of its rules are data in `tests/rules`, which `support` runs.

mod explain;
mod facts;
#[path = "../../../test_support/mod.rs"]
mod support;

use zone_validity::policy;

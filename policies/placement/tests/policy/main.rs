//! The policy's tests. The cases of its rules are data in `tests/rules`, which `support` runs.

mod affinity;
mod effects;
mod explain;
#[path = "../../../test_support/mod.rs"]
mod support;

use placement::policy;

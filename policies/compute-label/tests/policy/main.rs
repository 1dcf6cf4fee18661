//! The policy's tests. The cases of its rules are data in `tests/rules`, which `support` runs.

mod effects;
mod explain;
mod facts;
mod fixes;
#[path = "../../../test_support/mod.rs"]
mod support;

use compute_label::policy;

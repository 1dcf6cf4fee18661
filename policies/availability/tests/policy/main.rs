//! The policy's tests. The cases of its rules and forecasts are data in `tests/rules`, which `support` runs.

mod explain;
mod odd_input;
mod secrets;
#[path = "../../../test_support/mod.rs"]
mod support;

use availability::policy;

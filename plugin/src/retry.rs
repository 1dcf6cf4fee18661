//! How often a busy server is asked again, and how that is announced.

use std::fmt::Display;
use std::time::Duration;

pub const ATTEMPTS: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(200);

/// Twice as long after each attempt.
pub fn wait_after(attempt: u32) -> Duration {
    FIRST_WAIT * 2u32.pow(attempt - 1)
}

pub fn notice(server: &str, failure: impl Display, wait: Duration, next_attempt: u32) -> String {
    format!("{server}: {failure}; retrying in {wait:?} (attempt {next_attempt} of {ATTEMPTS})")
}

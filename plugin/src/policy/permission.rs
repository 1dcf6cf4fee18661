//! Refuses a policy that asks for more than is granted, and shows how to grant it.

use crate::terminal;
use anyhow::{Result, bail};
use noderoles_engine::policy::{Policy, grants};

/// `advice` is the start of the sentence that shows what to grant.
pub fn require_grants(policy: &Policy, advice: &str) -> Result<()> {
    let missing = grants::missing(&policy.manifest, &policy.granted);
    if missing.is_empty() {
        return Ok(());
    }
    let mut cause: String = lines_beyond_grants(policy)
        .iter()
        .map(|line| format!("{line}\n"))
        .collect();
    if cause.is_empty() {
        cause = "it asks for more than is granted. ".into();
    }
    let name = policy.name();
    let entries: String = missing
        .iter()
        .map(|grant| format!("\n    - {grant}"))
        .collect();
    bail!("{cause}{advice} this in your configuration:\ngrants:\n  {name}:{entries}")
}

/// A field beyond the grants may be meant, but more often it is mistyped.
pub fn warn_beyond_grants(policy: &Policy) {
    lines_beyond_grants(policy).iter().for_each(terminal::warn);
}

/// For a definition: each of its lines that asks for too much, as `FILE:LINE: what`.
fn lines_beyond_grants(policy: &Policy) -> Vec<String> {
    let file = &policy.provenance;
    let lines = grants::lines_beyond(&policy.manifest, &policy.granted).into_iter();
    lines
        .map(|(line, what)| format!("{file}:{line}: {what}"))
        .collect()
}

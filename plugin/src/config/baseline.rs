//! A baseline: a configuration file that holds nothing but a waiver for each finding of one run.

use super::{Config, Waiver, parse_yaml};
use crate::API_VERSION;
use crate::source::files;
use anyhow::{Result, bail};
use noderoles_engine::model::Finding;
use serde::de::IgnoredAny;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;

/// A configuration file that waives exactly these findings.
pub fn baseline<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let entries: String = findings.map(baseline_entry).collect();
    let list = if entries.is_empty() { " []" } else { "" };
    format!("apiVersion: {API_VERSION}\nkind: Config\nwaivers:{list}\n{entries}")
}

fn baseline_entry(finding: &Finding) -> String {
    let lines = [
        format!("  # {}", crate::terminal::plain(&finding.object)),
        format!("  - rule: {}", finding.rule),
        format!("    fingerprint: {}", json!(finding.fingerprint)),
        format!("    severity: {}", finding.severity),
        "    reason: in the baseline".into(),
    ];
    lines.join("\n") + "\n"
}

/// Refuses to let a new baseline overwrite anything but a baseline, or one that holds rules which are now turned off.
pub fn require_replaceable_baseline(path: &Path, turned_off: &[&str]) -> Result<()> {
    let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if !has_content {
        return Ok(());
    }
    let file = path.display();
    let Some(waivers) = read_baseline(path) else {
        bail!("{file} is not a baseline, so it was not overwritten");
    };
    for rule in turned_off {
        if waivers.iter().any(|waiver| waiver.is_for(rule)) {
            bail!("{file} was not overwritten: it waives {rule}, which is turned off in this run");
        }
    }
    Ok(())
}

/// The waivers of a file that holds nothing else, if none of them was written by hand.
fn read_baseline(path: &Path) -> Option<Vec<Waiver>> {
    let text = files::read_stored_text(path).ok()?;
    let top_level: BTreeMap<String, IgnoredAny> = parse_yaml(&text, path).ok()?;
    let waivers = Config::read(path).ok()?.waivers;
    let has_only_waivers = top_level.keys().eq(["apiVersion", "kind", "waivers"]);
    let has_hand_written = waivers
        .iter()
        .any(|waiver| waiver.hand_written_rule().is_some());
    if !has_only_waivers || has_hand_written {
        return None;
    }
    Some(waivers)
}

//! The flags of `oc adm drain`. They go to the policies as data.

use crate::source::live::parse_duration;
use anyhow::{Result, ensure};
use clap::Args;
use noderoles_engine::snapshot::LabelSelector;
use serde_json::{Map, Value};
use std::time::Duration;

#[derive(Args)]
pub struct DrainFlags {
    /// Go on although DaemonSets have pods there, and leave those
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ignore_daemonsets: Option<bool>,
    /// Go on although pods keep data in an emptyDir
    #[arg(long, alias = "delete-local-data", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    delete_emptydir_data: Option<bool>,
    /// Go on although some pods have no controller
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    force: Option<bool>,
    /// Delete the pods, which bypasses their disruption budgets
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    disable_eviction: Option<bool>,
    /// Only the pods with these labels
    #[arg(long, value_name = "SELECTOR", value_parser = pod_selector)]
    pod_selector: Option<LabelSelector>,
    /// The time that each pod is given to stop; if negative, its own
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    grace_period: Option<i64>,
    /// How long to wait for a node before giving up; 0 is for ever
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Stop waiting for a pod that has been terminating for so long
    #[arg(long, value_name = "SECONDS")]
    skip_wait_for_delete_timeout: Option<u64>,
    // These two make no difference to a forecast.
    #[arg(long, hide = true)]
    chunk_size: Option<u64>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    dry_run: Option<Option<String>>,
}

fn pod_selector(text: &str) -> Result<LabelSelector> {
    let selector: LabelSelector = text.parse()?;
    ensure!(
        !selector.compares(),
        "a drain with `<` or `>` here cannot be foreseen"
    );
    Ok(selector)
}

impl DrainFlags {
    /// By their long names. Times are in seconds, and a flag that was not given is null.
    pub fn options(&self) -> Map<String, Value> {
        let selector = self.pod_selector.as_ref().map(LabelSelector::to_json);
        let timeout = self.timeout.map(|timeout| timeout.as_secs());
        let options: [(&str, Value); 8] = [
            ("ignore-daemonsets", self.ignore_daemonsets.into()),
            ("delete-emptydir-data", self.delete_emptydir_data.into()),
            ("force", self.force.into()),
            ("disable-eviction", self.disable_eviction.into()),
            ("pod-selector", selector.into()),
            ("grace-period", self.grace_period.into()),
            ("timeout", timeout.into()),
            (
                "skip-wait-for-delete-timeout",
                self.skip_wait_for_delete_timeout.into(),
            ),
        ];
        let entries = options.map(|(name, value)| (name.to_owned(), value));
        entries.into_iter().collect()
    }
}

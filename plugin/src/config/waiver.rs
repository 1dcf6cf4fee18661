//! Findings that the user has accepted.

use crate::API_VERSION;
use crate::sandbox::{Finding, Severity};
use crate::snapshot::{LabelSelector, Snapshot};
use anyhow::{Result, ensure};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::json;
use serde_saphyr::Spanned;
use std::collections::HashMap;
use std::path::Path;
use wildmatch::WildMatch;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// A rule, or a policy for all of its rules.
    rule: Spanned<String>,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    labels: Option<LabelSelector>,
    fingerprint: Option<String>,
    /// The gravest that it waives, so that a finding which gets worse is new again.
    severity: Option<Severity>,
    reason: String,
    /// The last day, in UTC, on which it holds.
    #[serde(default, deserialize_with = "date")]
    expires: Option<Date>,
    #[serde(skip)]
    pub place: String,
}

fn date<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Date>, D::Error> {
    let parse = |text: String| {
        text.parse()
            .map_err(|_| D::Error::custom("`expires` takes a date such as 2027-06-30"))
    };
    Option::deserialize(source)?.map(parse).transpose()
}

impl Waiver {
    pub(super) fn settle(&mut self, file: &Path) -> Result<()> {
        self.place = format!("{}:{}", file.display(), self.rule.referenced.line());
        ensure!(
            !self.reason.trim().is_empty(),
            "{}: a waiver needs a reason",
            self.place
        );
        let names_objects = self.name.is_some()
            || self.labels.is_some()
            || self.namespace.is_some()
            || self.fingerprint.is_some();
        ensure!(
            names_objects,
            "{}: a waiver needs `name`, `namespace`, `labels` or `fingerprint`; for all, write `name: \"*\"`",
            self.place
        );
        Ok(())
    }

    /// None for an entry of a baseline, which may outlive its rule.
    pub fn hand_written_rule(&self) -> Option<&str> {
        self.fingerprint.is_none().then_some(&self.rule.value)
    }

    pub(super) fn is_for(&self, rule: &str) -> bool {
        crate::policy::names(&self.rule.value, rule)
    }

    fn covers(&self, finding: &Finding, snapshot: &Snapshot) -> bool {
        let id = &finding.object;
        let like = |pattern: &Option<String>, text: &str| {
            pattern
                .as_ref()
                .is_none_or(|pattern| WildMatch::new(pattern).matches(text))
        };
        self.is_for(&finding.rule)
            && self
                .severity
                .is_none_or(|gravest| finding.severity <= gravest)
            && self
                .kind
                .as_ref()
                .is_none_or(|kind| kind.eq_ignore_ascii_case(&id.kind))
            && like(&self.name, &id.name)
            && like(&self.namespace, id.namespace.as_deref().unwrap_or_default())
            && self.labels.as_ref().is_none_or(|labels| {
                snapshot
                    .get(id)
                    .is_some_and(|object| labels.matches(&object.labels()))
            })
    }
}

pub struct Waivers {
    current: Vec<Waiver>,
    expired: Vec<Waiver>,
    /// Positions in `current`, so that a large baseline is not searched once for each finding.
    by_fingerprint: HashMap<Option<String>, Vec<usize>>,
}

impl Waivers {
    pub fn new(waivers: Vec<Waiver>) -> Self {
        let today = jiff::Timestamp::now().to_zoned(TimeZone::UTC).date();
        let (expired, current): (Vec<_>, Vec<_>) = waivers
            .into_iter()
            .partition(|waiver| waiver.expires.is_some_and(|last| last < today));
        let mut by_fingerprint = HashMap::<_, Vec<_>>::new();
        for (position, waiver) in current.iter().enumerate() {
            by_fingerprint
                .entry(waiver.fingerprint.clone())
                .or_default()
                .push(position);
        }
        Self {
            current,
            expired,
            by_fingerprint,
        }
    }

    fn covering<'a>(
        &'a self,
        finding: &'a Finding,
        snapshot: &'a Snapshot,
    ) -> impl Iterator<Item = usize> {
        let candidates = [None, Some(finding.fingerprint.clone())]
            .into_iter()
            .filter_map(|key| self.by_fingerprint.get(&key));
        candidates
            .flatten()
            .copied()
            .filter(|position| self.current[*position].covers(finding, snapshot))
    }

    pub fn reason(&self, finding: &Finding, snapshot: &Snapshot) -> Option<&str> {
        self.covering(finding, snapshot)
            .next()
            .map(|position| self.current[position].reason.as_str())
    }

    /// The waivers that have expired, and those that waive nothing although their rule ran.
    pub fn stale(
        &self,
        findings: &[Finding],
        checked: &[String],
        snapshot: &Snapshot,
    ) -> Vec<String> {
        let mut used = vec![false; self.current.len()];
        findings
            .iter()
            .flat_map(|finding| self.covering(finding, snapshot))
            .for_each(|position| used[position] = true);
        let unused = self
            .current
            .iter()
            .zip(used)
            .filter(|(waiver, used)| !used && checked.iter().any(|rule| waiver.is_for(rule)));
        let describe = |waiver: &Waiver, state: String| {
            format!(
                "{}: the waiver for {} {state}",
                waiver.place, waiver.rule.value
            )
        };
        let expired = self
            .expired
            .iter()
            .filter_map(|waiver| Some(describe(waiver, format!("expired on {}", waiver.expires?))));
        expired
            .chain(unused.map(|(waiver, _)| describe(waiver, "is unused".into())))
            .collect()
    }
}

/// A configuration file that waives exactly these findings.
pub fn baseline<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let entry = |finding: &Finding| {
        format!(
            "  # {}\n  - rule: {}\n    fingerprint: {}\n    severity: {}\n    reason: in the baseline\n",
            crate::terminal::plain(&finding.object),
            finding.rule,
            json!(finding.fingerprint),
            finding.severity
        )
    };
    let entries: String = findings.map(entry).collect();
    format!(
        "apiVersion: {API_VERSION}\nkind: Config\nwaivers:{}\n{entries}",
        if entries.is_empty() { " []" } else { "" }
    )
}

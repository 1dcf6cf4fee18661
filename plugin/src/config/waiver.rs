//! Findings that the user has accepted.

use crate::API_VERSION;
use anyhow::{Result, ensure};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use noderoles_engine::model::{Finding, Severity};
use noderoles_engine::snapshot::{LabelSelector, ObjectRef, Snapshot};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::json;
use serde_saphyr::Spanned;
use std::collections::{HashMap, HashSet};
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
    let Some(text) = Option::<String>::deserialize(source)? else {
        return Ok(None);
    };
    match text.parse() {
        Ok(date) => Ok(Some(date)),
        Err(_) => Err(D::Error::custom(
            "`expires` takes a date such as 2027-06-30",
        )),
    }
}

impl Waiver {
    pub(super) fn locate_and_validate(&mut self, file: &Path) -> Result<()> {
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
        noderoles_engine::policy::names(&self.rule.value, rule)
    }

    fn covers(&self, finding: &Finding, snapshot: &Snapshot) -> bool {
        let is_mild_enough = self
            .severity
            .is_none_or(|gravest| finding.severity <= gravest);
        self.is_for(&finding.rule)
            && is_mild_enough
            && self.names(&finding.object)
            && self.selects(&finding.object, snapshot)
    }

    fn names(&self, id: &ObjectRef) -> bool {
        let namespace = id.namespace.as_deref().unwrap_or_default();
        let has_kind = self
            .kind
            .as_ref()
            .is_none_or(|kind| kind.eq_ignore_ascii_case(&id.kind));
        has_kind
            && fits(self.name.as_deref(), &id.name)
            && fits(self.namespace.as_deref(), namespace)
    }

    fn selects(&self, id: &ObjectRef, snapshot: &Snapshot) -> bool {
        let Some(selector) = &self.labels else {
            return true;
        };
        snapshot
            .get(id)
            .is_some_and(|object| selector.matches(&object.labels()))
    }

    fn notice(&self, state: &str) -> String {
        format!("{}: the waiver for {} {state}", self.place, self.rule.value)
    }
}

fn fits(pattern: Option<&str>, text: &str) -> bool {
    pattern.is_none_or(|pattern| WildMatch::new(pattern).matches(text))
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
        let mut used = HashSet::new();
        for finding in findings {
            used.extend(self.covering(finding, snapshot));
        }
        let mut notices = Vec::new();
        for waiver in &self.expired {
            if let Some(last_day) = waiver.expires {
                notices.push(waiver.notice(&format!("expired on {last_day}")));
            }
        }
        for (position, waiver) in self.current.iter().enumerate() {
            if !used.contains(&position) && checked.iter().any(|rule| waiver.is_for(rule)) {
                notices.push(waiver.notice("is unused"));
            }
        }
        notices
    }
}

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

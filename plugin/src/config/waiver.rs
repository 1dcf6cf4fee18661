//! Findings that the user has accepted.

use super::waiver_index::{Clue, WaiverIndex};
use anyhow::{Result, ensure};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use noderoles_engine::model::{Finding, Severity};
use noderoles_engine::snapshot::{LabelSelector, ObjectRef, Snapshot};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use wildmatch::WildMatch;

type Labels = BTreeMap<String, String>;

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

    /// For each of its conditions, the clues of which a finding needs one to meet it.
    fn conditions(&self) -> Vec<Vec<Clue>> {
        let mut single = Vec::from_iter(self.fingerprint.clone().map(Clue::Fingerprint));
        single.extend(self.name.iter().flat_map(|name| Clue::of_name(name)));
        single.extend(
            self.namespace
                .iter()
                .flat_map(|name| Clue::of_namespace(name)),
        );
        let mut conditions: Vec<_> = single.into_iter().map(|clue| vec![clue]).collect();
        let required = self.labels.iter().flat_map(LabelSelector::required);
        conditions.extend(required.map(|(key, values)| Clue::of_label(key, values)));
        conditions
    }

    /// `labels` are those of the finding's object, if it was read.
    fn covers(&self, finding: &Finding, labels: Option<&Labels>) -> bool {
        let is_selected = self
            .labels
            .as_ref()
            .is_none_or(|selector| labels.is_some_and(|labels| selector.matches(labels)));
        let has_fingerprint = self
            .fingerprint
            .as_ref()
            .is_none_or(|fingerprint| *fingerprint == finding.fingerprint);
        let is_mild_enough = self
            .severity
            .is_none_or(|gravest| finding.severity <= gravest);
        self.is_for(&finding.rule)
            && has_fingerprint
            && is_mild_enough
            && is_selected
            && self.names(&finding.object)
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
    index: WaiverIndex,
    /// Whether any of the current ones looks at labels.
    needs_labels: bool,
}

impl Waivers {
    pub fn new(waivers: Vec<Waiver>) -> Self {
        let today = jiff::Timestamp::now().to_zoned(TimeZone::UTC).date();
        let (expired, current): (Vec<_>, Vec<_>) = waivers
            .into_iter()
            .partition(|waiver| waiver.expires.is_some_and(|last| last < today));
        Self {
            index: WaiverIndex::new(current.iter().map(Waiver::conditions).collect()),
            needs_labels: current.iter().any(|waiver| waiver.labels.is_some()),
            current,
            expired,
        }
    }

    /// Positions in `current`, those that were written by hand first.
    fn covering(&self, finding: &Finding, snapshot: &Snapshot) -> Vec<usize> {
        let object = snapshot.get(&finding.object).filter(|_| self.needs_labels);
        let labels = object.map(|object| object.labels());
        let mut positions = self.index.candidates(finding, labels.as_ref());
        positions.retain(|&position| self.current[position].covers(finding, labels.as_ref()));
        positions.sort_by_key(|&position| (self.current[position].fingerprint.is_some(), position));
        positions
    }

    pub fn reason(&self, finding: &Finding, snapshot: &Snapshot) -> Option<&str> {
        let first = *self.covering(finding, snapshot).first()?;
        Some(&self.current[first].reason)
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

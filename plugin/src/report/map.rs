//! `map` and `explain node/NAME`: what the policies know of each object.

use super::page::{Page, count};
use super::{Summary, text};
use crate::evaluate::FactTable;
use crate::problem::Problem;
use crate::sandbox::{FactKey, Finding};
use crate::snapshot::ObjectRef;
use crate::source::SourceInfo;
use crate::terminal::{BOLD, DIM, GREEN, paint, plain};
use anstyle::Style;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const NONE: &str = "<none>";
const UNKNOWN: &str = "?";

#[derive(Serialize)]
pub struct Map {
    pub complete: bool,
    pub source: SourceInfo,
    pub keys: Vec<FactKey>,
    pub items: Vec<Row>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct Row {
    pub object: ObjectRef,
    pub facts: BTreeMap<String, Option<String>>,
    pub reasons: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
}

impl Row {
    /// A finding belongs to its object, and to those that it names as related.
    pub fn all(objects: Vec<ObjectRef>, table: &mut FactTable, findings: &[Finding]) -> Vec<Self> {
        let mut concerning = BTreeMap::<&ObjectRef, Vec<&Finding>>::new();
        for finding in findings {
            let objects: BTreeSet<_> = finding.related.iter().chain([&finding.object]).collect();
            objects
                .into_iter()
                .for_each(|object| concerning.entry(object).or_default().push(finding));
        }
        let row = |object: ObjectRef| {
            let facts = table.facts.remove(&object).unwrap_or_default();
            Self {
                findings: concerning
                    .get(&object)
                    .into_iter()
                    .flatten()
                    .copied()
                    .cloned()
                    .collect(),
                reasons: facts
                    .iter()
                    .map(|(key, fact)| (key.clone(), fact.reason.clone()))
                    .collect(),
                facts: facts
                    .into_iter()
                    .map(|(key, fact)| (key, fact.value))
                    .collect(),
                object,
            }
        };
        objects.into_iter().map(row).collect()
    }

    fn shown(&self, key: &str) -> &str {
        shown(self.facts.get(key))
    }
}

pub(super) fn shown(fact: Option<&Option<String>>) -> &str {
    fact.map_or(UNKNOWN, |value| value.as_deref().unwrap_or(NONE))
}

fn title(text: &str) -> String {
    paint(BOLD, text.to_uppercase())
}

fn marks<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    text::tally(Summary::of(findings)).unwrap_or_default()
}

pub fn table(map: &Map, wide: bool) -> String {
    let is_known = |key: &&FactKey| map.items.iter().any(|row| row.facts.contains_key(&key.key));
    let keys: Vec<&str> = map
        .keys
        .iter()
        .filter(|key| wide || !key.wide)
        .filter(is_known)
        .map(|key| key.key.as_str())
        .collect();
    let header = ["name"]
        .iter()
        .chain(&keys)
        .chain(&["findings"])
        .map(|key| title(key))
        .collect();
    let row = |row: &Row| {
        let facts = keys.iter().map(|key| plain(row.shown(key)));
        [plain(&row.object.name)]
            .into_iter()
            .chain(facts)
            .chain([marks(&row.findings)])
            .collect()
    };
    let mut page = Page::new();
    page.table(0, [header].into_iter().chain(map.items.iter().map(row)));
    page.problems(&map.problems);
    page.finish()
}

/// Counts nodes by facts. With several, the last one runs across the page.
pub fn grid(map: &Map, by: &[String]) -> String {
    let (down, across) = match by {
        [down @ .., across] if !down.is_empty() => (down, Some(across)),
        _ => (by, None),
    };
    let columns: BTreeSet<&str> = across
        .iter()
        .flat_map(|key| map.items.iter().map(|row| row.shown(key)))
        .collect();
    let mut groups = BTreeMap::<Vec<&str>, Vec<&Row>>::new();
    for row in &map.items {
        groups
            .entry(down.iter().map(|key| row.shown(key)).collect())
            .or_default()
            .push(row);
    }
    let line = |labels: Vec<String>, rows: &[&Row]| {
        let cell = |column: &&str| match rows
            .iter()
            .filter(|row| across.is_some_and(|key| row.shown(key) == *column))
            .count()
        {
            0 => paint(DIM, "-"),
            number => number.to_string(),
        };
        let findings: BTreeMap<_, _> = rows
            .iter()
            .flat_map(|row| &row.findings)
            .map(|finding| (&finding.fingerprint, finding))
            .collect();
        labels
            .into_iter()
            .chain(columns.iter().map(cell))
            .chain([rows.len().to_string(), marks(findings.into_values())])
            .collect::<Vec<_>>()
    };
    let header = down
        .iter()
        .map(|key| title(key))
        .chain(columns.iter().map(|column| paint(BOLD, column)));
    let mut lines = vec![header.chain([title("nodes"), title("findings")]).collect()];
    lines.extend(
        groups
            .iter()
            .map(|(labels, rows)| line(labels.iter().map(plain).collect(), rows)),
    );
    let total = (0..down.len()).map(|position| {
        if position == 0 {
            title("total")
        } else {
            String::new()
        }
    });
    lines.push(line(total.collect(), &map.items.iter().collect::<Vec<_>>()));
    let mut page = Page::new();
    page.table(0, lines);
    page.problems(&map.problems);
    page.finish()
}

pub fn explanation(map: &Map) -> String {
    let mut page = Page::new();
    for row in &map.items {
        page.heading(&row.object);
        for key in map.keys.iter().map(|key| &key.key) {
            if let Some(reason) = row.reasons.get(key) {
                page.painted(
                    2,
                    format_args!("{}: {}", plain(key), paint(BOLD, row.shown(key))),
                );
                page.wrapped(4, Style::new(), reason);
            }
        }
        let unknown: Vec<&str> = map
            .keys
            .iter()
            .map(|key| key.key.as_str())
            .filter(|key| !row.facts.contains_key(*key))
            .collect();
        if row.object.is_node() && !unknown.is_empty() {
            page.wrapped(
                2,
                DIM,
                format_args!("Not known from this source: {}.", unknown.join(", ")),
            );
        }
        text::findings(&mut page, &row.findings);
        page.gap();
        page.painted(
            0,
            if row.findings.is_empty() {
                paint(GREEN, "No findings.")
            } else {
                count(row.findings.len(), "finding") + "."
            },
        );
    }
    page.problems(&map.problems);
    page.finish()
}

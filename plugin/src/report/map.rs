//! `map` and `explain KIND/NAME`: what the policies know of each object.

use super::page::{Page, count};
use super::{Summary, text};
use crate::report::findings;
use crate::terminal::{BOLD, DIM, GREEN, paint, plain};
use anstyle::Style;
use noderoles_engine::evaluate::FactTable;
use noderoles_engine::model::{FactKey, Finding};
use noderoles_engine::problem::Problem;
use noderoles_engine::reading::SourceInfo;
use noderoles_engine::snapshot::ObjectRef;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const NONE: &str = "<none>";
const UNKNOWN: &str = "?";
/// A finding is repeated whole in so many rows at most. It names each of them, so the cost is their square.
const MAX_WHOLE_COPIES: usize = 50;

#[derive(Serialize)]
pub struct Map {
    pub complete: bool,
    pub source: SourceInfo,
    pub keys: Vec<FactKey>,
    #[serde(rename = "explainedKeys", skip_serializing_if = "Vec::is_empty")]
    pub explained_keys: Vec<FactKey>,
    pub items: Vec<Row>,
    /// The whole of each finding that the rows hold only an excerpt of.
    #[serde(rename = "sharedFindings")]
    pub shared_findings: Vec<Finding>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct Row {
    pub object: ObjectRef,
    pub facts: BTreeMap<String, Option<String>>,
    pub reasons: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
}

/// The findings of some objects. A finding belongs to its object, and to those that it names as related.
#[derive(Default)]
pub struct Distribution {
    by_object: BTreeMap<ObjectRef, Vec<Finding>>,
    pub shared: Vec<Finding>,
}

impl Distribution {
    pub fn new(findings: Vec<Finding>, objects: &[ObjectRef]) -> Self {
        let shown: BTreeSet<&ObjectRef> = objects.iter().collect();
        let mut distribution = Self::default();
        for finding in findings {
            let named = finding.related.iter().chain([&finding.object]);
            let concerned: BTreeSet<_> = named.filter_map(|id| shown.get(id).copied()).collect();
            distribution.add(finding, concerned);
        }
        distribution
    }

    fn add(&mut self, finding: Finding, concerned: BTreeSet<&ObjectRef>) {
        let mut copy = finding.clone();
        let is_excerpt = concerned.len() > MAX_WHOLE_COPIES;
        if is_excerpt {
            copy.related.clear();
            copy.fix = None;
            self.shared.push(finding);
        }
        for object in concerned {
            let mut copy = copy.clone();
            if is_excerpt && copy.object != *object {
                copy.related.push(object.clone());
            }
            self.by_object.entry(object.clone()).or_default().push(copy);
        }
    }
}

impl Row {
    pub fn of(object: ObjectRef, table: &mut FactTable, findings: &mut Distribution) -> Self {
        let mut facts = BTreeMap::new();
        let mut reasons = BTreeMap::new();
        for (key, fact) in table.facts.remove(&object).unwrap_or_default() {
            reasons.insert(key.clone(), fact.reason);
            facts.insert(key, fact.value);
        }
        Self {
            findings: findings.by_object.remove(&object).unwrap_or_default(),
            object,
            facts,
            reasons,
        }
    }

    fn shown(&self, key: &str) -> &str {
        shown(self.facts.get(key))
    }
}

pub(super) fn shown(fact: Option<&Option<String>>) -> &str {
    match fact {
        Some(Some(value)) => value,
        Some(None) => NONE,
        None => UNKNOWN,
    }
}

fn title(text: &str) -> String {
    paint(BOLD, text.to_uppercase())
}

fn findings_cell<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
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
    let mut header = vec![title("name")];
    header.extend(keys.iter().map(|key| title(key)));
    header.push(title("findings"));
    let mut lines = vec![header];
    for row in &map.items {
        let mut cells = vec![plain(&row.object.name)];
        cells.extend(keys.iter().map(|key| plain(row.shown(key))));
        cells.push(findings_cell(&row.findings));
        lines.push(cells);
    }
    let mut page = Page::new();
    page.records(lines);
    page.problems(&map.problems);
    page.finish()
}

/// Counts nodes by facts. With several, the last one runs across the page.
pub fn grid(map: &Map, by: &[String]) -> String {
    let (down, across) = match by {
        [down @ .., across] if !down.is_empty() => (down, Some(across)),
        _ => (by, None),
    };
    let mut columns = Vec::new();
    if let Some(key) = across {
        let values: BTreeSet<&str> = map.items.iter().map(|row| row.shown(key)).collect();
        columns.extend(values.into_iter().map(|value| GridColumn { key, value }));
    }
    let mut groups = BTreeMap::<Vec<&str>, Vec<&Row>>::new();
    for row in &map.items {
        let values = down.iter().map(|key| row.shown(key)).collect();
        groups.entry(values).or_default().push(row);
    }

    let mut header: Vec<String> = down.iter().map(|key| title(key)).collect();
    header.extend(columns.iter().map(|column| paint(BOLD, column.value)));
    header.extend([title("nodes"), title("findings")]);
    let mut lines = vec![header];
    for (values, rows) in &groups {
        let labels = values.iter().map(plain).collect();
        lines.push(grid_line(labels, &columns, rows));
    }
    let mut total_labels = vec![String::new(); down.len()];
    if let Some(first) = total_labels.first_mut() {
        *first = title("total");
    }
    let all_rows: Vec<&Row> = map.items.iter().collect();
    lines.push(grid_line(total_labels, &columns, &all_rows));

    let mut page = Page::new();
    page.records(lines);
    page.problems(&map.problems);
    page.finish()
}

/// Counts the nodes that have one value of a fact.
struct GridColumn<'a> {
    key: &'a str,
    value: &'a str,
}

fn grid_line(labels: Vec<String>, columns: &[GridColumn], rows: &[&Row]) -> Vec<String> {
    let mut cells = labels;
    let mut counts = BTreeMap::<&str, usize>::new();
    if let Some(column) = columns.first() {
        for row in rows {
            *counts.entry(row.shown(column.key)).or_default() += 1;
        }
    }
    for column in columns {
        match counts.get(column.value) {
            None => cells.push(paint(DIM, "-")),
            Some(number) => cells.push(number.to_string()),
        }
    }
    cells.push(rows.len().to_string());
    // A finding that concerns several of these nodes counts once.
    let by_fingerprint: BTreeMap<_, _> = rows
        .iter()
        .flat_map(|row| &row.findings)
        .map(|finding| (&finding.fingerprint, finding))
        .collect();
    cells.push(findings_cell(by_fingerprint.into_values()));
    cells
}

pub fn explanation(map: &Map) -> String {
    let mut page = Page::new();
    for row in &map.items {
        page.heading(&row.object);
        for FactKey { key, .. } in map.keys.iter().chain(&map.explained_keys) {
            if let Some(reason) = row.reasons.get(key) {
                page.painted(
                    2,
                    format_args!("{}: {}", plain(key), paint(BOLD, row.shown(key))),
                );
                for line in reason.lines() {
                    page.wrapped(4, Style::new(), line);
                }
            }
        }
        if !row.object.is_node() && row.facts.is_empty() {
            page.wrapped(
                2,
                DIM,
                "No policy states any fact about it from this source.",
            );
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
        findings::list(&mut page, &row.findings);
        page.gap();
        match row.findings.len() {
            0 => page.painted(0, paint(GREEN, "No findings.")),
            number => page.painted(0, count(number, "finding") + "."),
        }
    }
    page.problems(&map.problems);
    page.finish()
}

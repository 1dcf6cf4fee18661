//! A forecast as a document.

use super::nodes::Marks;
use super::{Block, Document, Tone, entries, list, section};
use crate::report::forecast::{ForecastReport, Topic, alike_edits, describe_edit};
use crate::report::page::{group_by, some_of};
use crate::report::{listing, map};
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::Finding;
use noderoles_engine::snapshot::ObjectRef;

const OBJECTS_SHOWN: usize = 10;
const ROWS_SHOWN: usize = 50;

pub fn of_forecast(report: &ForecastReport) -> Document {
    let forecast = &report.forecast;
    let mut blocks = entries::problems(&forecast.problems);
    if report.topic == Topic::Runbook {
        blocks.extend(steps(report));
    } else {
        blocks.extend(consequences(report));
    }
    blocks.extend(section(
        "Findings that go away",
        resolved(&forecast.resolved),
    ));
    blocks.extend(section("Facts that change", fact_changes(forecast)));
    blocks.extend(section("Objects that change", edits(forecast)));
    if report.topic == Topic::Runbook {
        let marks = Marks::of(&forecast.introduced, &forecast.effects);
        blocks.extend(marks.grid(report.nodes.as_ref()));
    }
    match report.topic {
        Topic::Trees => blocks.extend(report.skipped_rules().map(Block::Paragraph)),
        _ => blocks.extend(entries::not_run(&forecast.not_run)),
    }

    let of_refusals = if report.refused.is_empty() {
        Tone::Fine
    } else {
        Tone::Warning
    };
    let of_findings = entries::tone_of(&forecast.introduced, &forecast.problems);
    Document {
        title: if report.topic == Topic::Dumps {
            "What changed"
        } else {
            "Forecast"
        },
        verdict: report.answer.clone(),
        tone: of_findings.max(of_refusals).max(forecast.disruptive.into()),
        blocks,
        scope: report.scope(),
        time: Some(forecast.source.time),
    }
}

fn consequences(report: &ForecastReport) -> Vec<Block> {
    let forecast = &report.forecast;
    let marks = Marks::of(&forecast.introduced, &forecast.effects);
    let tables = forecast
        .summaries
        .iter()
        .filter(|summary| !summary.rows.is_empty());
    let refused = group_by(&report.refused, |refusal| &refusal.reason);
    let refused = refused.iter().map(|group| {
        format!(
            "{}: {}",
            names(group.iter().map(|refusal| &refusal.object)),
            group[0].reason
        )
    });
    let unexamined = forecast
        .unexamined
        .iter()
        .filter(|entry| entry.object.is_none());
    let (heading, effects) = report.effects_to_show();
    let sections = [
        tables
            .map(|summary| Block::Table(summary.rows.clone()))
            .collect(),
        section("Where oc would fail", list(refused)),
        section("New findings", entries::findings(&forecast.introduced)),
        marks.timeline(&forecast.effects),
        marks.grid(report.nodes.as_ref()),
        section(heading, entries::effects(effects)),
        section("Not examined", list(unexamined)),
    ];
    sections.into_iter().flatten().collect()
}

fn steps(report: &ForecastReport) -> Vec<Block> {
    let mut blocks = vec![Block::Table(
        report.step_rows(|command| format!("`{command}`")),
    )];
    for (number, step) in (1..).zip(&report.steps) {
        if !step.report.is_quiet() {
            blocks.push(Block::Part(step.heading(number)));
            blocks.push(Block::Paragraph(step.report.answer.clone()));
            blocks.extend(consequences(&step.report));
        }
    }
    blocks.push(Block::Part("At the end".into()));
    blocks.extend(section(
        "New findings",
        entries::findings(report.left_at_the_end()),
    ));
    blocks
}

fn names<'a>(objects: impl ExactSizeIterator<Item = &'a ObjectRef>) -> String {
    some_of(objects, OBJECTS_SHOWN)
}

fn resolved(findings: &[Finding]) -> Vec<Block> {
    let groups = group_by(findings, |finding| &finding.rule);
    table(&["RULE", "OBJECTS"], &groups, |group| {
        vec![
            group[0].rule.clone(),
            names(group.iter().map(|finding| &finding.object)),
        ]
    })
}

fn fact_changes(forecast: &Forecast) -> Vec<Block> {
    table(
        &["FACT", "FROM", "TO", "OBJECTS"],
        &listing::fact_changes(forecast),
        |group| {
            let first = group[0];
            vec![
                first.fact.clone(),
                map::shown(first.from.as_ref()).into(),
                map::shown(first.to.as_ref()).into(),
                names(group.iter().map(|change| &change.object)),
            ]
        },
    )
}

fn edits(forecast: &Forecast) -> Vec<Block> {
    let groups = alike_edits(forecast);
    table(&["OBJECTS", "CHANGE"], &groups, |group| {
        vec![
            names(group.iter().map(|edit| &edit.object)),
            describe_edit(group[0]),
        ]
    })
}

/// With a row for each of the first groups.
fn table<T>(titles: &[&str], groups: &[Vec<T>], row: impl Fn(&[T]) -> Vec<String>) -> Vec<Block> {
    if groups.is_empty() {
        return Vec::new();
    }
    let (shown, hidden) = groups.split_at(groups.len().min(ROWS_SHOWN));
    let mut rows = vec![titles.iter().map(ToString::to_string).collect()];
    rows.extend(shown.iter().map(|group| row(group)));
    let mut blocks = vec![Block::Table(rows)];
    blocks.extend(
        entries::more(hidden.iter().map(Vec::len).sum(), "more object").map(Block::Paragraph),
    );
    blocks
}

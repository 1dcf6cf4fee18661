//! `undo`: what would be put back, what came of it, and the journals.

use super::forecast;
use super::page::{Page, count};
use super::plan::{DryRun, ShownWrite, made, writes};
use crate::repair::history::History;
use crate::repair::undo::{CameBack, LeftAlone};
use crate::terminal::{BOLD, RED, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::snapshot::ObjectRef;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UndoReport {
    pub journal: String,
    pub dry_run: DryRun,
    pub writes: Vec<ShownWrite>,
    pub left_alone: Vec<LeftAlone>,
    pub forecast: Forecast,
    /// How many of the writes this run made.
    pub written: usize,
    /// Someone else had made these writes.
    pub already_in_place: Vec<ObjectRef>,
    pub came_back: Vec<CameBack>,
}

pub fn preview(report: &UndoReport) -> String {
    let mut page = Page::new();
    page.heading(format_args!(
        "Undo of {} on {}",
        report.journal, report.forecast.source
    ));
    writes(&mut page, &report.writes);
    forecast::consequences(&mut page, &report.forecast);
    if !report.left_alone.is_empty() {
        page.heading("Left alone");
    }
    for left in &report.left_alone {
        let place = match &left.field {
            Some(field) => format!("{field} of {}", left.object),
            None => left.object.to_string(),
        };
        page.wrapped(2, YELLOW, format_args!("{place}: {}", left.reason));
    }
    page.gap();
    page.wrapped(
        0,
        Style::new(),
        format_args!("{} to make.", count(report.writes.len(), "write")),
    );
    page.problems(&report.forecast.problems);
    page.finish()
}

/// Empty if no write was made.
pub fn undone(report: &UndoReport) -> String {
    if report.written == 0 && report.already_in_place.is_empty() {
        return String::new();
    }
    let mut page = Page::new();
    made(
        &mut page,
        report.written,
        report.writes.len(),
        &report.already_in_place,
    );
    if !report.came_back.is_empty() {
        page.heading("Came back");
        for CameBack { object, field } in &report.came_back {
            page.wrapped(2, RED, format_args!("{field} of {object}"));
        }
        page.gap();
        page.prose(
            0,
            "Something has set these again, so the plan does not count as undone. Find what did, then undo it once more.",
        );
    }
    format!("\n{}", page.finish())
}

pub fn journals(histories: &[History]) -> String {
    let header = ["ID", "CONTEXT", "SERVER", "WRITES", "STATE"]
        .map(|title| paint(BOLD, title))
        .to_vec();
    let mut rows = vec![header];
    rows.extend(histories.iter().map(journal_row));
    let mut page = Page::new();
    page.records(rows);
    page.finish()
}

fn journal_row(history: &History) -> Vec<String> {
    let header = &history.header;
    let state = if history.has_lost_its_end {
        "damaged"
    } else if history.entries.is_empty() {
        "wrote nothing"
    } else if !history.is_undone {
        "applied"
    } else if history.left_alone == 0 {
        "undone"
    } else {
        "undone, with some left alone"
    };
    vec![
        plain(&header.id),
        plain(header.context.as_deref().unwrap_or("-")),
        plain(&header.server),
        plain(history.entries.len()),
        plain(state),
    ]
}

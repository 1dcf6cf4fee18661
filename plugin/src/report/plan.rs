//! `fix` and `undo`: what would be written, and what came of it.

use super::page::{Page, count, group_by};
use super::{Summary, data, forecast, text};
use crate::forecast::{FollowOn, Forecast};
use crate::problem::Problem;
use crate::repair::commands::Shell;
use crate::repair::journal::History;
use crate::repair::undo::LeftAlone;
use crate::repair::{PlannedFix, Status, Writes};
use crate::sandbox::{Effect, Finding};
use crate::snapshot::{Demand, Edit, ObjectRef, Snapshot};
use crate::source::SourceInfo;
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use anstyle::Style;
use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DryRun {
    /// Write for real
    None,
    /// Print the plan; needs only read rights
    Client,
    /// Also have the server check each write, storing none
    Server,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanReport {
    pub complete: bool,
    pub source: SourceInfo,
    pub dry_run: DryRun,
    pub fixes: Vec<PlannedFix>,
    pub writes: Vec<Write>,
    pub effects: Vec<Effect>,
    pub follow_ons: Vec<FollowOn>,
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Applied>,
}

#[derive(Serialize)]
pub struct Write {
    object: ObjectRef,
    edits: Vec<Edit>,
    diff: String,
    commands: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Applied {
    /// The id to give to `undo`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
    /// How many of the writes, from the first, were made.
    pub written: usize,
    pub fixed: Vec<Finding>,
    pub came_back: Vec<Finding>,
    pub remaining: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Write {
    pub fn all(writes: &Writes, demand: &Demand, shell: &Shell) -> Result<Vec<Self>> {
        let write = |step: &crate::repair::Step| {
            let object = step.patch.object.clone();
            let yaml = |snapshot: &Snapshot| {
                let mut value = snapshot
                    .get(&object)
                    .map(|object| object.value())
                    .unwrap_or_default();
                value["metadata"]
                    .as_object_mut()
                    .map(|metadata| metadata.remove("generation"));
                data::yaml(&value)
            };
            let (before, after) = (yaml(&writes.before)?, yaml(&writes.patched)?);
            let diff = similar::TextDiff::from_lines(&before, &after)
                .unified_diff()
                .context_radius(2)
                .to_string();
            Ok(Self {
                commands: shell.commands(&step.patch, &writes.before, demand),
                edits: step.patch.edits.clone(),
                diff,
                object,
            })
        };
        writes.steps.iter().map(write).collect()
    }
}

pub fn plan(report: &PlanReport) -> String {
    let mut page = Page::new();
    page.heading(format_args!("Plan for {}", report.source));
    let titles = [
        (Status::Planned, "To repair"),
        (Status::Held, "Held back until you add --allow-disruptive"),
        (Status::Dropped, "Dropped"),
        (Status::Manual, "For you to decide"),
    ];
    let with_status = |status: Status| report.fixes.iter().filter(move |fix| fix.status == status);
    for (status, title) in titles {
        let alike = group_by(with_status(status), |fix| {
            (
                &fix.finding.rule,
                fix.grade,
                fix.finding.fix.as_ref().map(|fix| &fix.summary),
                &fix.reason,
            )
        });
        if !alike.is_empty() {
            page.gap();
            page.wrapped(0, BOLD.underline(), title);
        }
        alike.iter().for_each(|group| fixes(&mut page, group));
        if status == Status::Planned {
            writes(&mut page, &report.writes);
            forecast::follow_ons(&mut page, &report.follow_ons);
            if !report.effects.is_empty() {
                page.heading("Effects");
                forecast::effects(&mut page, &report.effects);
            }
        }
    }
    page.gap();
    let [planned, held, dropped, manual] = titles.map(|(status, _)| with_status(status).count());
    let others = [
        (held, "held back"),
        (dropped, "dropped"),
        (manual, "manual"),
    ]
    .into_iter()
    .filter(|(number, _)| *number > 0);
    let others: String = others
        .map(|(number, state)| format!("; {number} {state}"))
        .collect();
    match planned {
        0 => page.painted(0, format_args!("Nothing to write{others}.")),
        _ => page.painted(
            0,
            format_args!(
                "{} in {}{others}.",
                count(planned, "fix"),
                count(report.writes.len(), "write")
            ),
        ),
    }
    page.problems(&report.problems);
    page.finish()
}

fn fixes(page: &mut Page, group: &[&PlannedFix]) {
    let (first, findings) = (
        group[0],
        group.iter().map(|fix| &fix.finding).collect::<Vec<_>>(),
    );
    page.gap();
    let style = if first.grade == crate::sandbox::Grade::Safe {
        GREEN
    } else {
        YELLOW
    };
    page.painted(
        0,
        format_args!(
            "{}  {}",
            paint(style, first.grade),
            paint(BOLD, &first.finding.rule)
        ),
    );
    text::objects(page, &findings);
    first
        .finding
        .fix
        .iter()
        .for_each(|fix| page.prose(2, &fix.summary));
    match first.status {
        Status::Planned => {}
        Status::Dropped => page.wrapped(
            2,
            RED,
            format_args!(
                "Dropped because {}",
                first.reason.as_deref().unwrap_or_default()
            ),
        ),
        Status::Held => forecast::effects(
            page,
            group
                .iter()
                .flat_map(|fix| &fix.effects)
                .collect::<std::collections::BTreeSet<_>>(),
        ),
        Status::Manual => text::help(page, &findings),
    }
    if matches!(first.status, Status::Held | Status::Manual) {
        let commands = findings
            .iter()
            .filter_map(|finding| finding.fix.as_ref())
            .flat_map(|fix| &fix.commands);
        group_by(commands, |command| command.as_str())
            .iter()
            .for_each(|same| page.command(4, same[0]));
    }
}

fn writes(page: &mut Page, writes: &[Write]) {
    for (number, write) in (1..).zip(writes) {
        page.heading(format_args!("Write {number}: {}", write.object));
        for line in write.diff.lines().skip(1) {
            let (style, line) = match line.as_bytes().first() {
                Some(b'+') => (GREEN, line),
                Some(b'-') => (RED, line),
                Some(b'@') => (DIM, "..."),
                _ => (DIM, line),
            };
            page.painted(2, paint(style, line));
        }
        write
            .commands
            .iter()
            .for_each(|command| page.command(2, command));
    }
}

pub fn applied(applied: &Applied, planned_writes: usize, shell: &Shell) -> String {
    let mut page = Page::new();
    page.heading(format_args!(
        "Made {} of {}.",
        applied.written,
        count(planned_writes, "write")
    ));
    for (title, findings) in [
        ("Fixed", &applied.fixed),
        ("Came back, or not reached", &applied.came_back),
    ] {
        if !findings.is_empty() {
            page.heading(title);
            forecast::briefly(&mut page, findings);
        }
    }
    page.gap();
    text::tally(Summary::of(&applied.remaining))
        .iter()
        .for_each(|tally| page.painted(0, format_args!("Remaining: {tally}.")));
    applied.journal.iter().for_each(|id| {
        page.prose(
            0,
            format_args!("To take it back:\n$ {}", shell.plugin(&["undo", id])),
        )
    });
    format!("\n{}", page.finish())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UndoReport {
    pub journal: String,
    pub dry_run: DryRun,
    pub writes: Vec<Write>,
    pub left_alone: Vec<LeftAlone>,
    pub forecast: Forecast,
    /// How many of the writes, from the first, were made.
    pub written: usize,
}

pub fn undo(report: &UndoReport) -> String {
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
        let field = left
            .field
            .as_ref()
            .map(|field| format!("{field} of "))
            .unwrap_or_default();
        page.wrapped(
            2,
            YELLOW,
            format_args!("{field}{}: {}", left.object, left.reason),
        );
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

pub fn journals(histories: &[History]) -> String {
    let header = ["ID", "CONTEXT", "SERVER", "WRITES", "STATE"]
        .map(|title| paint(BOLD, title))
        .to_vec();
    let row = |history: &History| {
        let header = &history.header;
        let state = match (history.is_undone, history.left_alone) {
            (false, _) => "applied",
            (true, 0) => "undone",
            (true, _) => "undone, with some left alone",
        };
        [
            &header.id,
            header.context.as_deref().unwrap_or("-"),
            &header.server,
            &history.entries.len().to_string(),
            state,
        ]
        .map(plain)
        .to_vec()
    };
    let mut page = Page::new();
    page.table(0, [header].into_iter().chain(histories.iter().map(row)));
    page.finish()
}

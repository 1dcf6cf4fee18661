//! `fix`: what would be written, and what came of it.

use super::grid::NodeGrid;
use super::page::{Page, count, group_by};
use super::{Summary, data, listing, text};
use crate::repair::commands::Shell;
use crate::report::findings;
use crate::terminal::{BOLD, DIM, GREEN, RED, paint};
use anyhow::Result;
use clap::ValueEnum;
use noderoles_engine::model::{Effect, Finding};
use noderoles_engine::problem::Problem;
use noderoles_engine::reading::SourceInfo;
use noderoles_engine::repair::{PlannedFix, Status, Write, Writes};
use noderoles_engine::scenario::FollowOn;
use noderoles_engine::snapshot::{Demand, Edit, ObjectRef, Snapshot};
use serde::Serialize;
use std::collections::BTreeSet;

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
    pub writes: Vec<ShownWrite>,
    pub effects: Vec<Effect>,
    pub follow_ons: Vec<FollowOn>,
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Applied>,
    #[serde(skip)]
    pub nodes: Option<NodeGrid>,
}

#[derive(Serialize)]
pub struct ShownWrite {
    pub(super) object: ObjectRef,
    edits: Vec<Edit>,
    pub(super) diff: String,
    pub(super) commands: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Applied {
    /// The id to give to `undo`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
    #[serde(skip)]
    pub has_something_to_undo: bool,
    /// How many of the writes this run made.
    pub written: usize,
    /// Someone else had made these writes.
    pub already_in_place: Vec<ObjectRef>,
    pub fixed: Vec<Finding>,
    /// These went away with their object, or by someone else's hand.
    pub gone: Vec<Finding>,
    pub came_back: Vec<Finding>,
    pub remaining: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ShownWrite {
    pub fn all(writes: &Writes, demand: &Demand, shell: &Shell) -> Result<Vec<Self>> {
        writes
            .in_order
            .iter()
            .map(|write| Self::of(write, writes, demand, shell))
            .collect()
    }

    fn of(write: &Write, writes: &Writes, demand: &Demand, shell: &Shell) -> Result<Self> {
        let object = &write.patch.object;
        let before = yaml_to_compare(&writes.before, object)?;
        let after = yaml_to_compare(&writes.patched, object)?;
        let diff = similar::TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(2)
            .to_string();
        Ok(Self {
            object: object.clone(),
            edits: write.patch.edits.clone(),
            diff,
            commands: shell.commands(&write.patch, &writes.before, demand),
        })
    }
}

/// Leaves out the generation, which changes with a write but is no part of it.
fn yaml_to_compare(snapshot: &Snapshot, id: &ObjectRef) -> Result<String> {
    let mut value = snapshot
        .get(id)
        .map(|object| object.value())
        .unwrap_or_default();
    if let Some(metadata) = value["metadata"].as_object_mut() {
        metadata.remove("generation");
    }
    data::yaml(&value)
}

impl PlanReport {
    fn fixes_with(&self, status: Status) -> impl Iterator<Item = &PlannedFix> {
        self.fixes.iter().filter(move |fix| fix.status == status)
    }

    /// The fixes of one status, with those that are alike together.
    pub(super) fn alike(&self, status: Status) -> Vec<Vec<&PlannedFix>> {
        group_by(self.fixes_with(status), |fix| {
            let summary = fix.finding.fix.as_ref().map(|fix| &fix.summary);
            (&fix.finding.rule, fix.grade, summary, &fix.reason)
        })
    }
}

pub fn plan(report: &PlanReport) -> String {
    let mut page = Page::new();
    page.heading(format_args!("Plan for {}", report.source));
    section(&mut page, report, Status::Planned);
    writes(&mut page, &report.writes);
    listing::follow_ons(&mut page, &report.follow_ons);
    if !report.effects.is_empty() {
        page.heading("Effects");
        listing::effects(&mut page, &report.effects);
    }
    for status in [Status::Held, Status::Dropped, Status::Manual] {
        section(&mut page, report, status);
    }
    page.gap();
    page.painted(0, plan_summary(report));
    page.problems(&report.problems);
    page.finish()
}

pub(super) fn title(status: Status) -> &'static str {
    match status {
        Status::Planned => "To repair",
        Status::Held => "Held back until you add --allow-disruptive",
        Status::Dropped => "Dropped",
        Status::Manual => "For you to decide",
    }
}

fn section(page: &mut Page, report: &PlanReport, status: Status) {
    let groups = report.alike(status);
    if groups.is_empty() {
        return;
    }
    page.gap();
    page.wrapped(0, BOLD.underline(), title(status));
    for group in &groups {
        fixes(page, group);
    }
}

pub(super) fn plan_summary(report: &PlanReport) -> String {
    let mut summary = match report.fixes_with(Status::Planned).count() {
        0 => "Nothing to write".to_owned(),
        planned => format!(
            "{} in {}",
            count(planned, "fix"),
            count(report.writes.len(), "write")
        ),
    };
    for (status, label) in [
        (Status::Held, "held back"),
        (Status::Dropped, "dropped"),
        (Status::Manual, "manual"),
    ] {
        let number = report.fixes_with(status).count();
        if number > 0 {
            summary += &format!("; {number} {label}");
        }
    }
    summary + "."
}

fn fixes(page: &mut Page, group: &[&PlannedFix]) {
    let first = group[0];
    let findings: Vec<&Finding> = group.iter().map(|fix| &fix.finding).collect();
    let grade = paint(findings::grade_style(first.grade), first.grade);
    let rule = paint(BOLD, &first.finding.rule);
    page.gap();
    page.painted(0, format_args!("{grade}  {rule}"));
    findings::objects(page, &findings);
    if let Some(fix) = &first.finding.fix {
        page.prose(2, &fix.summary);
    }
    match first.status {
        Status::Planned | Status::Dropped => {}
        Status::Held => {
            let effects: BTreeSet<_> = group.iter().flat_map(|fix| &fix.effects).collect();
            listing::effects(page, effects);
        }
        Status::Manual => findings::help(page, &findings),
    }
    if let Some(objection) = objection(first) {
        page.wrapped(2, RED, objection);
    }
    if matches!(first.status, Status::Held | Status::Manual) {
        for command in findings::commands_of(&findings) {
            page.command(4, command);
        }
    }
}

/// Why a fix, or the command that its help suggests, failed the proof.
pub(super) fn objection(fix: &PlannedFix) -> Option<String> {
    let reason = fix.reason.as_ref()?;
    Some(match fix.status {
        Status::Manual => format!("Its command is left out because {reason}"),
        _ => format!("Dropped because {reason}"),
    })
}

pub(super) fn writes(page: &mut Page, writes: &[ShownWrite]) {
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
        for command in &write.commands {
            page.command(2, command);
        }
    }
}

pub fn applied(applied: &Applied, planned_writes: usize, shell: &Shell) -> String {
    let mut page = Page::new();
    made(
        &mut page,
        applied.written,
        planned_writes,
        &applied.already_in_place,
    );
    for (title, findings) in [
        ("Fixed", &applied.fixed),
        ("Gone, but not through this plan", &applied.gone),
        ("Came back, or not reached", &applied.came_back),
    ] {
        if !findings.is_empty() {
            page.heading(title);
            listing::briefly(&mut page, findings);
        }
    }
    page.gap();
    if let Some(tally) = text::tally(Summary::of(&applied.remaining)) {
        page.painted(0, format_args!("Remaining: {tally}."));
    }
    if let Some(id) = &applied.journal
        && applied.has_something_to_undo
    {
        let command = shell.plugin(&["undo", id]);
        page.prose(0, format_args!("To take it back:\n$ {command}"));
    }
    format!("\n{}", page.finish())
}

pub(super) fn made(
    page: &mut Page,
    written: usize,
    planned: usize,
    already_in_place: &[ObjectRef],
) {
    page.heading(format_args!(
        "Made {written} of {}.",
        count(planned, "write")
    ));
    if !already_in_place.is_empty() {
        let writes = count(already_in_place.len(), "write");
        page.prose(
            0,
            format_args!("Someone else had made {writes} in the meantime."),
        );
    }
}

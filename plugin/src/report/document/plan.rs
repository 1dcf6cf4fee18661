//! `fix --dry-run` as a document.

use super::nodes::Marks;
use super::{Block, Document, Entry, Mention, Tone, entries, section};
use crate::report::findings;
use crate::report::plan::{self, PlanReport};
use noderoles_engine::model::{Finding, Grade, gravest};
use noderoles_engine::repair::{PlannedFix, Status};

pub fn of_plan(report: &PlanReport) -> Document {
    let findings: Vec<_> = report.fixes.iter().map(|fix| fix.finding.clone()).collect();
    let marks = Marks::of(&findings, &report.effects);
    let mut blocks = entries::problems(&report.problems);
    for status in [
        Status::Planned,
        Status::Held,
        Status::Dropped,
        Status::Manual,
    ] {
        let groups = report.alike(status);
        let entries = groups.iter().map(|group| Block::Entry(entry(group)));
        blocks.extend(section(plan::title(status), entries.collect()));
    }
    blocks.extend(section("Effects", entries::effects(&report.effects)));
    blocks.extend(marks.timeline(&report.effects));
    blocks.extend(marks.grid(report.nodes.as_ref()));
    for (number, write) in (1..).zip(&report.writes) {
        blocks.push(Block::Heading(format!("Write {number}: {}", write.object)));
        blocks.push(Block::Diff(write.diff.clone()));
        blocks.extend(write.commands.iter().cloned().map(Block::Command));
    }

    let mut verdict = plan::plan_summary(report);
    if !report.complete {
        verdict += " The run is incomplete.";
    }
    let of_effects = gravest(&report.effects).into();
    Document {
        title: "Repair plan",
        verdict,
        tone: entries::tone_of(&findings, &report.problems).max(of_effects),
        blocks,
        scope: format!("Plan for {}. Nothing was changed.", report.source),
        time: Some(report.source.time),
    }
}

fn entry(group: &[&PlannedFix]) -> Entry {
    let first = group[0];
    let findings: Vec<&Finding> = group.iter().map(|fix| &fix.finding).collect();
    let mut lines = vec![first.finding.message.clone()];
    lines.extend(
        first
            .finding
            .fix
            .iter()
            .map(|fix| format!("Fix: {}", fix.summary)),
    );
    match first.status {
        Status::Planned | Status::Dropped => {}
        Status::Held => lines.extend(
            first
                .effects
                .first()
                .map(|effect| format!("{}: {}", effect.object, effect.message)),
        ),
        Status::Manual => lines.push(first.finding.help.clone()),
    }
    lines.extend(plan::objection(first));
    if matches!(first.status, Status::Held | Status::Manual) {
        lines.extend(entries::command_lines(&findings::commands_of(&findings)));
    }
    Entry {
        tone: match first.grade {
            Grade::Safe => Tone::Fine,
            Grade::Disruptive => Tone::Disruptive,
            Grade::Manual => Tone::Warning,
        },
        label: first.grade.to_string(),
        id: Some(first.finding.rule.clone()),
        objects: findings.into_iter().map(Mention::of_finding).collect(),
        prose: lines.join("\n"),
    }
}

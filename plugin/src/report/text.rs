//! `check` for a person under pressure: errors first, and then what was and was not checked.

use super::page::{Page, count, group_by, severity_style, some_of};
use super::{Report, Summary, findings};
use crate::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::model::{Grade, NotRun, short_rule_id};
use std::cmp::Reverse;

const KINDS_SHOWN: usize = 3;
const PARTS_SHOWN: usize = 4;
const STALE_WAIVERS_SHOWN: usize = 10;

/// `plan_command` is how to see the repairs for this source.
pub fn report(report: &Report, plan_command: &str) -> String {
    let mut page = Page::new();
    findings::list(&mut page, &report.findings);
    page.gap();
    match tally(report.summary) {
        Some(tally) => page.painted(0, format_args!("{tally}.")),
        None if report.complete && report.unexamined.is_empty() => {
            page.painted(0, paint(GREEN, "No findings."))
        }
        None if report.checked.is_empty() => {}
        None => page.painted(0, paint(YELLOW, "No findings in what could be checked.")),
    }
    let repairable = report
        .findings
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .filter(|fix| fix.grade != Grade::Manual)
        .count();
    if repairable > 0 {
        page.prose(
            0,
            format_args!(
                "{} can be repaired. To see the plan:\n$ {plan_command}",
                count(repairable, "finding")
            ),
        );
    }
    coverage(&mut page, report);
    for notice in report.stale_waivers.iter().take(STALE_WAIVERS_SHOWN) {
        page.wrapped(0, YELLOW, notice);
    }
    let hidden = report
        .stale_waivers
        .len()
        .saturating_sub(STALE_WAIVERS_SHOWN);
    findings::more(&mut page, 0, hidden, "stale waiver");
    page.problems(&report.problems);
    page.finish()
}

pub(super) fn tally(summary: Summary) -> Option<String> {
    let mut parts = Vec::new();
    for (severity, words) in summary.in_words() {
        parts.push(paint(severity_style(severity), words));
    }
    if summary.waived > 0 {
        parts.push(format!("{} waived", summary.waived));
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join(", "))
}

fn coverage(page: &mut Page, report: &Report) {
    if !report.objects.is_empty() {
        page.wrapped(0, DIM, what_was_checked(report));
    }
    if report.source.passed_over > 0 {
        let files = count(report.source.passed_over, "file");
        let line = format!("Passed over {files} with nothing to check; -v says why.");
        page.wrapped(0, DIM, line);
    }
    if !report.parts.is_empty() {
        let objects = count(report.parts.len(), "object");
        let names = some_of(report.parts.iter(), PARTS_SHOWN);
        let line =
            format!("Of {objects} the input holds only a part, and the rest is unknown: {names}.");
        page.wrapped(0, YELLOW, line);
    }
    for line in report.replacements() {
        page.wrapped(0, YELLOW, line);
    }
    not_run(page, &report.not_run);
    // A file or an object that is unexamined is among the problems or the parts.
    for entry in &report.unexamined {
        if entry.file.is_none() && entry.object.is_none() {
            page.wrapped(0, YELLOW, format_args!("Not examined: {entry}."));
        }
    }
}

pub(super) fn what_was_checked(report: &Report) -> String {
    let rules = count(report.checked.len(), "rule");
    let objects = object_counts(report);
    format!("Checked {} with {rules}: {objects}.", report.source)
}

/// Nodes first, then the most numerous kinds, then the rest as one number.
fn object_counts(report: &Report) -> String {
    let mut kinds: Vec<_> = report.objects.iter().collect();
    kinds.sort_by_key(|(kind, number)| (*kind != "Node", Reverse(**number)));
    let mut parts = Vec::new();
    let mut others = 0;
    for (kind, number) in kinds {
        if parts.len() < KINDS_SHOWN {
            parts.push(count(*number, kind));
        } else {
            others += number;
        }
    }
    if others > 0 {
        parts.push(count(others, "other object"));
    }
    parts.join(", ")
}

/// A rule that cannot apply to such a source would be listed under every run, and teach people to skip the list.
pub(super) fn worth_listing(rules: &[NotRun]) -> Vec<&NotRun> {
    let is_shown = |rule: &&NotRun| rule.could_apply() || terminal::is_verbose();
    rules.iter().filter(is_shown).collect()
}

/// A line for each reason.
pub(super) fn reasons_not_run(rules: &[&NotRun]) -> Vec<String> {
    let line = |group: &Vec<&&NotRun>| {
        let names = group.iter().map(|skipped| short_rule_id(&skipped.rule));
        format!("{}: {}", group[0].reason, some_of(names, 4))
    };
    group_by(rules, |skipped| skipped.reason.as_str())
        .iter()
        .map(line)
        .collect()
}

pub(super) fn not_run(page: &mut Page, rules: &[NotRun]) {
    let rules = worth_listing(rules);
    if rules.is_empty() {
        return;
    }
    page.wrapped(
        0,
        DIM,
        format_args!("{} did not run:", count(rules.len(), "rule")),
    );
    for line in reasons_not_run(&rules) {
        page.wrapped(2, DIM, format_args!("- {line}"));
    }
}

/// One cluster's part of a fleet's output.
pub fn section(report: &Report, plan_command: &str) -> String {
    format!(
        "{}\n{}\n",
        paint(BOLD.underline(), report.label()),
        self::report(report, plan_command)
    )
}

pub fn fleet_table(reports: &[Report]) -> String {
    let header = ["CLUSTER", "NODES", "ERRORS", "WARNINGS", "NOTES", "STATUS"]
        .map(|title| paint(BOLD, title))
        .to_vec();
    let mut rows = vec![header];
    rows.extend(reports.iter().map(fleet_row));
    let mut page = Page::new();
    page.table(0, rows);
    page.finish()
}

fn fleet_row(report: &Report) -> Vec<String> {
    let was_checked = !report.checked.is_empty();
    let figure = |number: usize, style: Style| {
        if !was_checked {
            "-".into()
        } else if number == 0 {
            "0".into()
        } else {
            paint(style, number)
        }
    };
    let nodes = report.objects.get("Node").copied().unwrap_or_default();
    let status = if report.complete {
        plain("checked")
    } else if was_checked {
        paint(YELLOW, "incomplete")
    } else {
        paint(RED, "not checked")
    };
    vec![
        plain(report.label()),
        figure(nodes, Style::new()),
        figure(report.summary.error, RED),
        figure(report.summary.warning, YELLOW),
        figure(report.summary.note, Style::new()),
        status,
    ]
}

//! `check` for a person under pressure: errors first, and one entry for a fault that many objects share.

use super::page::{Page, count, group_by, severity_style, some_of};
use super::{Report, Summary};
use crate::source::files;
use crate::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::model::{Finding, Fix, Grade, NotRun};
use std::cmp::Reverse;

const KINDS_SHOWN: usize = 3;
const PARTS_SHOWN: usize = 4;
const OBJECTS_SHOWN: usize = 10;
const MESSAGES_SHOWN: usize = 10;
const COMMANDS_SHOWN: usize = 6;

/// `plan_command` is how to see the repairs for this source.
pub fn report(report: &Report, plan_command: &str) -> String {
    let mut page = Page::new();
    findings(&mut page, &report.findings);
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
    for notice in report.stale_waivers.iter().take(MESSAGES_SHOWN) {
        page.wrapped(0, YELLOW, notice);
    }
    let hidden = report.stale_waivers.len().saturating_sub(MESSAGES_SHOWN);
    more(&mut page, 0, hidden, "stale waiver");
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
        let names = group.iter().map(|skipped| without_policy(&skipped.rule));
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

fn without_policy(rule_id: &str) -> &str {
    rule_id.split_once('/').map_or(rule_id, |(_, rule)| rule)
}

pub(super) fn findings<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
    let by_rule = group_by(findings, |finding| {
        (finding.severity, finding.rule.as_str())
    });
    for group in by_rule {
        findings_of_rule(page, group);
    }
}

pub(super) fn heading_of_rule(page: &mut Page, findings: &[&Finding]) {
    let first = findings[0];
    let severity = paint(severity_style(first.severity), first.severity);
    let mut heading = format!("{severity}  {}", paint(BOLD, &first.rule));
    if findings.len() > 1 {
        heading += &format!(" ({})", findings.len());
    }
    page.gap();
    page.painted(0, heading);
}

fn findings_of_rule(page: &mut Page, findings: Vec<&Finding>) {
    heading_of_rule(page, &findings);
    let by_message = group_by(findings, |finding| finding.message.as_str());
    let (shown, hidden) = by_message.split_at(by_message.len().min(MESSAGES_SHOWN));
    for (position, group) in shown.iter().enumerate() {
        if position > 0 {
            page.gap();
        }
        objects(page, group);
        page.prose(2, &group[0].message);
        // Advice that the next entry would repeat is given once, after the last.
        let next = shown.get(position + 1);
        if next.is_none_or(|next| next[0].help != group[0].help) {
            help(page, group);
        }
        fix(page, group);
    }
    more(page, 2, hidden.iter().map(Vec::len).sum(), "more finding");
}

pub(super) fn objects(page: &mut Page, group: &[&Finding]) {
    for finding in group.iter().take(OBJECTS_SHOWN) {
        let mut line = paint(BOLD, &finding.object);
        if let Some(place) = place(finding) {
            line += "  ";
            line += &paint(DIM, place);
        }
        page.painted(2, line);
    }
    let hidden = group.len().saturating_sub(OBJECTS_SHOWN);
    more(page, 2, hidden, "more object");
}

pub(super) fn place(finding: &Finding) -> Option<String> {
    let location = finding.location.as_ref()?;
    // An object that stands for a file already has the file as its name.
    (location.file != finding.object.name)
        .then(|| format!("{}:{}", files::shortened(&location.file), location.line))
}

pub(super) fn help(page: &mut Page, group: &[&Finding]) {
    if let Some(line) = likewise(group) {
        page.wrapped(2, DIM, line);
    }
    page.prose(2, &group[0].help);
}

/// What goes before the first finding's help, if the others have their own.
pub(super) fn likewise(group: &[&Finding]) -> Option<String> {
    let differs = group.iter().any(|finding| finding.help != group[0].help);
    differs.then(|| format!("For {}, and likewise for the others:", group[0].object))
}

/// Fixes of one grade and summary, with their commands.
pub(super) struct AlikeFixes<'a> {
    grade: Grade,
    pub heading: String,
    pub commands: Vec<&'a String>,
}

/// The first few sorts of fix among some findings. One without commands is left out.
pub(super) fn alike_fixes<'a>(group: &[&'a Finding]) -> Vec<AlikeFixes<'a>> {
    let fixes = group
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .filter(|fix| !fix.commands.is_empty());
    let by_summary = group_by(fixes, |fix| (fix.grade, fix.summary.as_str()));
    let describe = |alike: Vec<&'a Fix>| AlikeFixes {
        grade: alike[0].grade,
        heading: format!("Fix ({}): {}", alike[0].grade, alike[0].summary),
        commands: distinct(alike.iter().flat_map(|fix| &fix.commands)),
    };
    by_summary
        .into_iter()
        .take(COMMANDS_SHOWN)
        .map(describe)
        .collect()
}

fn fix(page: &mut Page, group: &[&Finding]) {
    for AlikeFixes {
        grade,
        heading,
        commands,
    } in alike_fixes(group)
    {
        page.wrapped(2, grade_style(grade), heading);
        for command in commands.iter().take(COMMANDS_SHOWN) {
            page.command(4, command);
        }
        let hidden = commands.len().saturating_sub(COMMANDS_SHOWN);
        more(page, 4, hidden, "more command");
    }
}

/// Those of the findings' fixes, each once.
pub(super) fn commands_of<'a>(findings: &[&'a Finding]) -> Vec<&'a String> {
    let fixes = findings.iter().filter_map(|finding| finding.fix.as_ref());
    distinct(fixes.flat_map(|fix| &fix.commands))
}

pub(super) fn grade_style(grade: Grade) -> Style {
    if grade == Grade::Safe { GREEN } else { YELLOW }
}

/// Each command once, in the order in which they first appear.
fn distinct<'a>(commands: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let groups = group_by(commands, |command| command.as_str());
    groups.iter().map(|same| same[0]).collect()
}

pub(super) fn more(page: &mut Page, indent: usize, hidden: usize, noun: &str) {
    if hidden > 0 {
        page.wrapped(
            indent,
            DIM,
            format_args!("and {} (-o json has them all)", count(hidden, noun)),
        );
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

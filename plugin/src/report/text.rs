//! `check` for a person under pressure: errors first, and one entry for a fault that many objects share.

use super::page::{Page, count, group_by, severity_style, some_of};
use super::{Report, Summary};
use crate::sandbox::{Finding, Grade, NotRun, Severity};
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use anstyle::Style;
use std::collections::BTreeMap;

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
        None if report.complete => page.painted(0, paint(GREEN, "No findings.")),
        None if report.checked.is_empty() => {}
        None => page.painted(0, paint(YELLOW, "No findings in what could be checked.")),
    }
    let repairable = report
        .findings
        .iter()
        .filter(|finding| {
            finding
                .fix
                .as_ref()
                .is_some_and(|fix| fix.grade != Grade::Manual)
        })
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
    for notice in &report.stale_waivers[..report.stale_waivers.len().min(MESSAGES_SHOWN)] {
        page.wrapped(0, YELLOW, notice);
    }
    more(
        &mut page,
        0,
        report.stale_waivers.len().saturating_sub(MESSAGES_SHOWN),
        "stale waiver",
    );
    page.problems(&report.problems);
    page.finish()
}

pub(super) fn tally(summary: Summary) -> Option<String> {
    let counts = [
        (Severity::Error, summary.error),
        (Severity::Warning, summary.warning),
        (Severity::Note, summary.note),
    ];
    let parts = counts.into_iter().filter(|(_, number)| *number > 0);
    let parts = parts.map(|(severity, number)| {
        paint(
            severity_style(severity),
            count(number, &severity.to_string()),
        )
    });
    let parts: Vec<_> = parts
        .chain((summary.waived > 0).then(|| format!("{} waived", summary.waived)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn coverage(page: &mut Page, report: &Report) {
    if !report.objects.is_empty() {
        let mut kinds: Vec<_> = report.objects.iter().collect();
        kinds.sort_by_key(|(kind, number)| (*kind != "Node", std::cmp::Reverse(**number)));
        let others: usize = kinds.iter().skip(3).map(|(_, number)| **number).sum();
        let objects = kinds
            .iter()
            .take(3)
            .map(|(kind, number)| count(**number, kind));
        let objects: Vec<_> = objects
            .chain((others > 0).then(|| count(others, "other object")))
            .collect();
        let rules = count(report.checked.len(), "rule");
        page.wrapped(
            0,
            DIM,
            format_args!(
                "Checked {} with {rules}: {}.",
                report.source,
                objects.join(", ")
            ),
        );
    }
    if report.source.passed_over > 0 {
        page.wrapped(
            0,
            DIM,
            format_args!(
                "Passed over {} with nothing to check; -v says why.",
                count(report.source.passed_over, "file")
            ),
        );
    }
    for policy in report
        .policies
        .iter()
        .filter(|policy| policy.replaces_builtin)
    {
        page.wrapped(
            0,
            YELLOW,
            format_args!("{} replaces the built-in {}.", policy.source, policy.name),
        );
    }
    not_run(page, &report.not_run);
}

pub(super) fn not_run(page: &mut Page, rules: &[NotRun]) {
    if rules.is_empty() {
        return;
    }
    page.wrapped(
        0,
        DIM,
        format_args!("{} did not run:", count(rules.len(), "rule")),
    );
    for group in group_by(rules, |skipped| skipped.reason.as_str()) {
        let names = group.iter().map(|skipped| {
            skipped
                .rule
                .split_once('/')
                .map_or(skipped.rule.as_str(), |(_, rule)| rule)
        });
        page.wrapped(
            2,
            DIM,
            format_args!("- {}: {}", group[0].reason, some_of(names, 4)),
        );
    }
}

pub(super) fn findings<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
    for of_rule in group_by(findings, |finding| {
        (finding.severity, finding.rule.as_str())
    }) {
        let first = of_rule[0];
        let times = if of_rule.len() > 1 {
            format!(" ({})", of_rule.len())
        } else {
            String::new()
        };
        page.gap();
        page.painted(
            0,
            format_args!(
                "{}  {}{times}",
                paint(severity_style(first.severity), first.severity),
                paint(BOLD, &first.rule)
            ),
        );
        let alike = group_by(of_rule, |finding| finding.message.as_str());
        for (position, group) in alike.iter().take(MESSAGES_SHOWN).enumerate() {
            if position > 0 {
                page.gap();
            }
            objects(page, group);
            page.prose(2, &group[0].message);
            // Advice that the next entry would repeat is given once, after the last.
            let next = alike
                .get(position + 1)
                .filter(|_| position + 1 < MESSAGES_SHOWN);
            if next.is_none_or(|next| next[0].help != group[0].help) {
                help(page, group);
            }
            fix(page, group);
        }
        more(
            page,
            2,
            alike.iter().skip(MESSAGES_SHOWN).map(Vec::len).sum(),
            "more finding",
        );
    }
}

pub(super) fn objects(page: &mut Page, group: &[&Finding]) {
    for finding in group.iter().take(OBJECTS_SHOWN) {
        let place = finding
            .location
            .as_ref()
            .filter(|at| at.file != finding.object.name);
        let place = place
            .map(|at| format!("  {}", paint(DIM, format_args!("{}:{}", at.file, at.line))))
            .unwrap_or_default();
        page.painted(2, format_args!("{}{place}", paint(BOLD, &finding.object)));
    }
    more(
        page,
        2,
        group.len().saturating_sub(OBJECTS_SHOWN),
        "more object",
    );
}

pub(super) fn help(page: &mut Page, group: &[&Finding]) {
    if group.iter().any(|finding| finding.help != group[0].help) {
        page.wrapped(
            2,
            DIM,
            format_args!("For {}, and likewise for the others:", group[0].object),
        );
    }
    page.prose(2, &group[0].help);
}

fn fix(page: &mut Page, group: &[&Finding]) {
    let fixes = group
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .filter(|fix| !fix.commands.is_empty());
    for alike in group_by(fixes, |fix| (fix.grade, fix.summary.as_str()))
        .iter()
        .take(COMMANDS_SHOWN)
    {
        let style = if alike[0].grade == Grade::Safe {
            GREEN
        } else {
            YELLOW
        };
        page.wrapped(
            2,
            style,
            format_args!("Fix ({}): {}", alike[0].grade, alike[0].summary),
        );
        let commands = group_by(alike.iter().flat_map(|fix| &fix.commands), |command| {
            command.as_str()
        });
        commands
            .iter()
            .take(COMMANDS_SHOWN)
            .for_each(|same| page.command(4, same[0]));
        more(
            page,
            4,
            commands.len().saturating_sub(COMMANDS_SHOWN),
            "more command",
        );
    }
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
    let row = |report: &Report| {
        let figure = |number: usize, style: Style| match number {
            _ if report.checked.is_empty() => "-".into(),
            0 => "0".into(),
            _ => paint(style, number),
        };
        let nodes =
            |objects: &BTreeMap<String, usize>| objects.get("Node").copied().unwrap_or_default();
        let status = match (report.complete, report.checked.is_empty()) {
            (true, _) => plain("checked"),
            (false, false) => paint(YELLOW, "incomplete"),
            (false, true) => paint(RED, "not checked"),
        };
        let Summary {
            error,
            warning,
            note,
            ..
        } = report.summary;
        vec![
            plain(report.label()),
            figure(nodes(&report.objects), Style::new()),
            figure(error, RED),
            figure(warning, YELLOW),
            figure(note, Style::new()),
            status,
        ]
    };
    let mut page = Page::new();
    page.table(0, [header].into_iter().chain(reports.iter().map(row)));
    page.finish()
}

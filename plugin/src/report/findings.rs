//! Findings as text, for checks, forecasts, plans and maps alike: one entry for a fault that many objects share.

use super::page::{Page, count, group_by, severity_style};
use crate::source::files;
use crate::terminal::{BOLD, DIM, GREEN, YELLOW, paint};
use anstyle::Style;
use noderoles_engine::model::{Finding, Fix, Grade};

const OBJECTS_SHOWN: usize = 10;
const MESSAGES_SHOWN: usize = 10;
const COMMANDS_SHOWN: usize = 6;

pub(super) fn list<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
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

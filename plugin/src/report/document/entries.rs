//! The blocks that all documents share: findings, effects, and what limits a run.

use super::{Block, Entry, Mention, Tone, list, section};
use crate::report::findings;
use crate::report::page::{count, disruption_word, group_by};
use crate::report::{listing, text};
use noderoles_engine::model::{Disruption, Effect, Finding, NotRun, Severity};
use noderoles_engine::problem::Problem;
use noderoles_engine::snapshot::ObjectRef;

/// So that one rule with a message for each node does not crowd out the others.
const MESSAGES_SHOWN: usize = 10;
const COMMANDS_SHOWN: usize = 6;
const PROBLEMS_SHOWN: usize = 30;

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Note,
        }
    }
}

impl From<Disruption> for Tone {
    fn from(disruption: Disruption) -> Self {
        match disruption {
            Disruption::Yes => Self::Disruptive,
            Disruption::Unknown => Self::Unknown,
            Disruption::No => Self::Fine,
        }
    }
}

impl Mention {
    pub fn of(object: &ObjectRef) -> Self {
        Self {
            object: object.to_string(),
            place: None,
        }
    }

    pub fn of_finding(finding: &Finding) -> Self {
        Self {
            place: findings::place(finding),
            ..Self::of(&finding.object)
        }
    }
}

/// The gravest of some findings. An incomplete run is never fine.
pub fn tone_of(findings: &[Finding], problems: &[Problem]) -> Tone {
    let at_least = if problems.is_empty() {
        Tone::Fine
    } else {
        Tone::Warning
    };
    let alarms = findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note);
    alarms
        .map(|finding| finding.severity.into())
        .fold(at_least, Tone::max)
}

pub fn findings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for of_rule in group_by(findings, |finding| (finding.severity, &finding.rule)) {
        let by_message = group_by(of_rule, |finding| &finding.message);
        blocks.extend(first_entries(&by_message, "more finding", finding_entry));
    }
    blocks
}

fn finding_entry(group: &[&Finding]) -> Entry {
    let first = group[0];
    let mut lines = vec![first.message.clone()];
    lines.extend(findings::likewise(group));
    lines.push(first.help.clone());
    for fixes in findings::alike_fixes(group) {
        lines.push(fixes.heading);
        lines.extend(command_lines(&fixes.commands));
    }
    Entry {
        tone: first.severity.into(),
        label: first.severity.to_string(),
        id: Some(first.rule.clone()),
        objects: group
            .iter()
            .map(|finding| Mention::of_finding(finding))
            .collect(),
        prose: lines.join("\n"),
    }
}

/// The first few, as lines of an entry's prose.
pub fn command_lines(commands: &[&String]) -> Vec<String> {
    let mut lines: Vec<_> = commands
        .iter()
        .take(COMMANDS_SHOWN)
        .map(|command| format!("$ {command}"))
        .collect();
    lines.extend(more(commands.len() - lines.len(), "more command"));
    lines
}

pub fn effects<'a>(effects: impl IntoIterator<Item = &'a Effect>) -> Vec<Block> {
    let (shown, harmless) = listing::apart_from_harmless(effects);
    let mut blocks = Vec::new();
    for sort in listing::sorts(shown) {
        blocks.extend(first_entries(&sort, "more effect", effect_entry));
    }
    blocks.extend(more(harmless, "harmless effect").map(Block::Paragraph));
    blocks
}

fn effect_entry(group: &[&Effect]) -> Entry {
    let first = group[0];
    Entry {
        tone: first.disruptive.into(),
        label: disruption_word(first.disruptive).into(),
        id: first.code.clone(),
        objects: group
            .iter()
            .map(|effect| Mention::of(&effect.object))
            .collect(),
        prose: first.message.clone(),
    }
}

fn first_entries<T>(groups: &[Vec<T>], noun: &str, entry: impl Fn(&[T]) -> Entry) -> Vec<Block> {
    let (shown, hidden) = groups.split_at(groups.len().min(MESSAGES_SHOWN));
    let mut blocks: Vec<_> = shown
        .iter()
        .map(|group| Block::Entry(entry(group)))
        .collect();
    blocks.extend(more(hidden.iter().map(Vec::len).sum(), noun).map(Block::Paragraph));
    blocks
}

pub fn more(hidden: usize, noun: &str) -> Option<String> {
    (hidden > 0).then(|| format!("And {}, not listed here.", count(hidden, noun)))
}

pub fn problems(problems: &[Problem]) -> Vec<Block> {
    let shown = problems.iter().take(PROBLEMS_SHOWN);
    let mut blocks = list(shown.map(|problem| &problem.message));
    blocks.extend(
        more(problems.len().saturating_sub(PROBLEMS_SHOWN), "more cause").map(Block::Paragraph),
    );
    section("This run is incomplete", blocks)
}

pub fn not_run(rules: &[NotRun]) -> Vec<Block> {
    section(
        "Rules that did not run",
        list(text::reasons_not_run(&text::worth_listing(rules))),
    )
}

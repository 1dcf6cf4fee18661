//! `check` as a document.

use super::nodes::Marks;
use super::{Block, Document, Tone, entries, list, section};
use crate::report::page::count;
use crate::report::{Report, text};

pub fn of_check(reports: &[Report]) -> Document {
    let tones = reports.iter().map(tone);
    let mut document = Document {
        title: "Node roles",
        verdict: String::new(),
        tone: tones.clone().max().unwrap_or_default(),
        blocks: Vec::new(),
        scope: String::new(),
        time: reports.iter().map(|report| report.source.time).max(),
    };
    if let [report] = reports {
        document.verdict = verdict(report);
        document.blocks = blocks(report);
        document.scope = text::what_was_checked(report);
        return document;
    }
    let clusters = count(reports.len(), "cluster");
    document.scope = format!("Checked {clusters}.");
    document.verdict = match tones.filter(|tone| *tone > Tone::Fine).count() {
        0 => format!("No error or warning in {clusters}."),
        troubled => format!("Look at {troubled} of {clusters}."),
    };
    let mut rows = vec![vec!["CLUSTER".into(), "RESULT".into()]];
    rows.extend(
        reports
            .iter()
            .map(|report| vec![report.label(), verdict(report)]),
    );
    document.blocks.push(Block::Table(rows));
    for report in reports {
        document.blocks.push(Block::Part(report.label()));
        document
            .blocks
            .push(Block::Paragraph(text::what_was_checked(report)));
        document.blocks.extend(blocks(report));
    }
    document
}

fn tone(report: &Report) -> Tone {
    let at_least = if report.unexamined.is_empty() {
        Tone::Fine
    } else {
        Tone::Unknown
    };
    entries::tone_of(&report.findings, &report.problems).max(at_least)
}

fn verdict(report: &Report) -> String {
    let parts: Vec<_> = report.summary.in_words().map(|(_, words)| words).collect();
    let mut verdict = match tone(report) {
        _ if report.checked.is_empty() => "Nothing was checked.".into(),
        _ if !parts.is_empty() => format!("{}.", parts.join(", ")),
        Tone::Fine => "No findings.".into(),
        _ => "No findings in what could be checked.".into(),
    };
    if !report.complete {
        verdict += " The run is incomplete.";
    }
    verdict
}

fn blocks(report: &Report) -> Vec<Block> {
    let waived = report.waived.iter().map(|waived| {
        format!(
            "{} on {}: {}",
            waived.finding.rule, waived.finding.object, waived.reason
        )
    });
    let sections = [
        entries::problems(&report.problems),
        section("Findings", entries::findings(&report.findings)),
        Marks::of(&report.findings, &[]).grid(report.nodes.as_ref()),
        section("Not examined", list(&report.unexamined)),
        entries::not_run(&report.not_run),
        section("Policies", list(report.replacements())),
        section(
            "Waivers",
            list(report.stale_waivers.iter().cloned().chain(waived)),
        ),
    ];
    sections.into_iter().flatten().collect()
}

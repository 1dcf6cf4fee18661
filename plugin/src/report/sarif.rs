//! SARIF 2.1.0, as GitHub code scanning needs it.

use super::Report;
use super::check::full_text;
use crate::source::paths;
use crate::terminal::{self, plain, plain_lines};
use noderoles_engine::model::{Finding, Rule};
use noderoles_engine::policy::Catalog;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MAX_RUNS: usize = 20;
const MAX_RESULTS: usize = 25_000;
const RESULTS_KEPT: usize = 5_000;
const MAX_DESCRIPTION: usize = 1024;

pub fn log(reports: &[Report], catalog: &Catalog) -> Value {
    if reports.len() > MAX_RUNS {
        terminal::warn(format_args!(
            "GitHub refuses a SARIF file with more than {MAX_RUNS} clusters"
        ));
    }
    let most = reports.iter().map(|report| report.findings.len()).max();
    if let Some(most) = most.filter(|most| *most > RESULTS_KEPT) {
        terminal::warn(format_args!(
            "there are {most} findings. GitHub keeps {RESULTS_KEPT} of a cluster, and refuses the file above {MAX_RESULTS}"
        ));
    }
    let rules: Vec<Value> = catalog.rules().map(rule).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": reports.iter().map(|report| run(report, &rules)).collect::<Value>(),
    })
}

fn run(report: &Report, rules: &[Value]) -> Value {
    let mut notifications = Vec::new();
    for problem in &report.problems {
        notifications.push(notification("error", &problem.message));
    }
    for skipped in &report.not_run {
        let text = format!("{} did not run: {}", skipped.rule, skipped.reason);
        notifications.push(notification("note", &text));
    }
    let category = category(report);
    let results: Vec<Value> = report
        .findings
        .iter()
        .map(|finding| result(finding, &category))
        .collect();
    json!({
        "tool": {
            "driver": {"name": "oc-noderoles", "version": env!("CARGO_PKG_VERSION"), "rules": rules},
        },
        "automationDetails": {"id": format!("noderoles/{}/", plain(&category).trim_matches('/'))},
        "invocations": [{
            "executionSuccessful": report.complete,
            "toolExecutionNotifications": notifications,
        }],
        "results": results,
    })
}

/// An upload replaces the last one of its category, so that must not depend on how a path was typed.
fn category(report: &Report) -> String {
    let mut source = report.source.clone();
    for files in [&mut source.files, &mut source.with] {
        *files = files.iter().map(|file| true_path(file)).collect();
        files.sort();
        files.dedup();
    }
    source.context.clone().unwrap_or(source.to_string())
}

fn notification(level: &str, text: &str) -> Value {
    json!({"level": level, "message": {"text": as_message(&plain_lines(text))}})
}

/// GitHub refuses empty descriptions.
fn rule(rule: &Rule) -> Value {
    let summary = if rule.summary.trim().is_empty() {
        &rule.id
    } else {
        &rule.summary
    };
    let summary: String = plain(summary).chars().take(MAX_DESCRIPTION).collect();
    let help = if rule.documentation.trim().is_empty() {
        summary.clone()
    } else {
        plain_lines(&rule.documentation)
    };
    json!({
        "id": rule.id,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": help},
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn result(finding: &Finding, category: &str) -> Value {
    // A result without a file is not shown, so an object of a live cluster gets a path that names it.
    let (file, line) = match &finding.location {
        Some(at) => (true_path(&at.file), at.line),
        None => {
            let cluster = category.replace('/', "-");
            (format!("clusters/{cluster}/{}", finding.object.path()), 1)
        }
    };
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_');
    let mut uri = utf8_percent_encode(&file, RESERVED).to_string();
    if Path::new(&file).has_root() {
        // A drive keeps its colon.
        uri = format!(
            "file:///{}",
            uri.trim_start_matches('/').replacen("%3A/", ":/", 1)
        );
    }
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": as_message(&full_text(finding))},
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": uri},
                "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
            },
            "logicalLocations": [{"fullyQualifiedName": plain(finding.object.path()), "kind": "resource"}],
        }],
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
    })
}

/// From the working directory, which in a pipeline is the repository's root. What lies outside keeps its whole path.
fn true_path(file: &str) -> String {
    const STDIN: &str = "/dev/stdin";
    let path = match file {
        // It leads to the file, if it is one and no pipe.
        "-" | "<stdin>" | STDIN => match dunce::canonicalize(STDIN) {
            Ok(path) if path.is_file() => path,
            _ => return STDIN.into(),
        },
        _ => file.into(),
    };
    let root = std::env::current_dir().unwrap_or_default();
    let as_typed = PathBuf::from(paths::normalised(&paths::display(&root.join(&path))));
    let whole = if as_typed.starts_with(&root) {
        as_typed
    } else {
        // A link may lead back inside.
        dunce::canonicalize(path).unwrap_or(as_typed)
    };
    match whole.strip_prefix(&root) {
        Ok(inside) => paths::shown(&paths::display(inside)).into(),
        Err(_) => paths::display(&whole),
    }
}

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` a link.
fn as_message(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text.replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
    } else {
        text
    }
}

//! SARIF 2.1.0, as GitHub code scanning needs it.

use super::Report;
use super::check::full_text;
use crate::terminal::{self, plain, plain_lines};
use noderoles_engine::model::{Finding, Rule};
use noderoles_engine::policy::Catalog;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::path::Path;

const MAX_RUNS: usize = 20;
const MAX_RESULTS: usize = 25_000;
const MAX_DESCRIPTION: usize = 1024;

pub fn log(reports: &[Report], catalog: &Catalog) -> Value {
    let has_too_many_results = reports
        .iter()
        .any(|report| report.findings.len() > MAX_RESULTS);
    if reports.len() > MAX_RUNS || has_too_many_results {
        terminal::warn(format_args!(
            "GitHub takes at most {MAX_RUNS} clusters in a SARIF file, with {MAX_RESULTS} findings each"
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
    let label = plain(report.label());
    let results: Vec<Value> = report
        .findings
        .iter()
        .map(|finding| result(finding, report))
        .collect();
    json!({
        "tool": {
            "driver": {"name": "oc-noderoles", "version": env!("CARGO_PKG_VERSION"), "rules": rules},
        },
        "automationDetails": {"id": format!("noderoles/{}/", label.trim_end_matches('/'))},
        "invocations": [{
            "executionSuccessful": report.complete,
            "toolExecutionNotifications": notifications,
        }],
        "results": results,
    })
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

fn result(finding: &Finding, report: &Report) -> Value {
    // A result without a file is not shown, so an object of a live cluster gets a path that names it.
    let (file, line) = match &finding.location {
        Some(at) => (repository_path(&at.file), at.line),
        None => {
            let cluster = report.label().replace('/', "-");
            (format!("clusters/{cluster}/{}", finding.object), 1)
        }
    };
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_');
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": as_message(&full_text(finding))},
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&file, RESERVED).to_string()},
                "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
            },
            "logicalLocations": [{"fullyQualifiedName": plain(&finding.object), "kind": "resource"}],
        }],
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
    })
}

/// From the working directory, which in a pipeline is the repository's root.
fn repository_path(file: &str) -> String {
    let path = if let Ok(root) = std::env::current_dir()
        && let Ok(inside) = Path::new(file).strip_prefix(root)
    {
        inside.to_string_lossy().replace('\\', "/")
    } else {
        file.to_owned()
    };
    path.trim_start_matches("./").trim_start_matches('/').into()
}

/// Even a plain SARIF message can hold a `[link](target)`.
fn as_message(text: &str) -> String {
    if text.contains("](") {
        text.replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
    } else {
        text.into()
    }
}

//! A ClusterPolicyReport of the Kubernetes Policy Working Group.

use super::Report;
use crate::sandbox::{Finding, Severity};
use crate::terminal::plain_lines;
use serde_json::{Value, json};

/// etcd stores no object much over a mebibyte. The gravest results come first, and the summary counts them all.
const MAX_RESULT_BYTES: usize = 900_000;

/// The reports of a fleet get a name each, so that one cluster can hold them all.
pub fn object(report: &Report, is_of_fleet: bool) -> Value {
    let result = |rule: &str, result: &str, message: &str| {
        let (policy, rule) = rule.split_once('/').unwrap_or((rule, rule));
        json!({
            "source": "oc-noderoles",
            "policy": policy,
            "rule": rule,
            "result": result,
            "message": plain_lines(message),
            "scored": result != "skip",
            "timestamp": {"seconds": report.source.time.as_second(), "nanos": 0},
        })
    };
    let found = |finding: &Finding, outcome: &str, message: &str| {
        let mut result = result(&finding.rule, outcome, message);
        result["severity"] = match finding.severity {
            Severity::Error => "high",
            Severity::Warning => "medium",
            Severity::Note => "info",
        }
        .into();
        result["resources"] = json!([finding.object]);
        result["properties"] =
            json!({"fingerprint": finding.fingerprint, "help": plain_lines(&finding.help)});
        result
    };
    let outcome = |finding: &Finding| {
        if finding.severity == Severity::Error {
            "fail"
        } else {
            "warn"
        }
    };
    let results: Vec<Value> = (report
        .problems
        .iter()
        .map(|problem| result("oc-noderoles/complete-run", "error", &problem.message)))
    .chain(
        report
            .findings
            .iter()
            .map(|finding| found(finding, outcome(finding), &finding.message)),
    )
    .chain(report.waived.iter().map(|waived| {
        found(
            &waived.finding,
            "skip",
            &format!("waived: {}", waived.reason),
        )
    }))
    .chain(
        report
            .not_run
            .iter()
            .map(|skipped| result(&skipped.rule, "skip", &skipped.reason)),
    )
    .chain(
        report
            .clean_rules()
            .map(|rule| result(rule, "pass", "no findings")),
    )
    .collect();

    let tally = |word: &str| {
        (
            word.to_owned(),
            results
                .iter()
                .filter(|result| result["result"] == word)
                .count()
                .into(),
        )
    };
    let mut bytes = 0;
    let fits = |result: &&Value| {
        bytes += result.to_string().len();
        bytes <= MAX_RESULT_BYTES
    };
    let kept: Vec<&Value> = results.iter().take_while(fits).collect();
    let mut annotations = json!({"noderoles/source": plain_lines(&report.source)});
    if kept.len() < results.len() {
        annotations["noderoles/results-left-out"] = (results.len() - kept.len()).to_string().into();
    }
    json!({
        "apiVersion": "wgpolicyk8s.io/v1alpha2",
        "kind": "ClusterPolicyReport",
        "metadata": {"name": if is_of_fleet { fleet_name(&report.label()) } else { "noderoles".into() }, "labels": {"app.kubernetes.io/managed-by": "oc-noderoles"}, "annotations": annotations},
        "summary": Value::Object(["pass", "fail", "warn", "error", "skip"].into_iter().map(tally).collect()),
        "results": kept,
    })
}

fn fleet_name(context: &str) -> String {
    let readable: String = context
        .to_lowercase()
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(40)
        .collect();
    format!(
        "noderoles-{readable}-{}",
        &crate::digest::sha256(context.as_bytes())[..8]
    )
}

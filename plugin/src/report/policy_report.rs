//! A ClusterPolicyReport of the Kubernetes Policy Working Group.

use super::Report;
use crate::terminal::plain_lines;
use noderoles_engine::model::{Finding, Severity};
use noderoles_engine::snapshot::Resource;
use serde_json::{Value, json};

/// etcd stores no object much over a mebibyte. The gravest results come first, and the summary counts them all.
const MAX_RESULT_BYTES: usize = 900_000;

/// Of a cluster's own report.
pub const NAME: &str = "noderoles";

/// The `result` of one entry in a report.
#[derive(Clone, Copy, PartialEq)]
enum ResultStatus {
    Pass,
    Fail,
    Warn,
    Error,
    Skip,
}

impl ResultStatus {
    const ALL: [Self; 5] = [Self::Pass, Self::Fail, Self::Warn, Self::Error, Self::Skip];

    fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Warn => "warn",
            Self::Error => "error",
            Self::Skip => "skip",
        }
    }
}

pub fn resource() -> Resource {
    Resource {
        group: "wgpolicyk8s.io".into(),
        version: "v1alpha2".into(),
        kind: "ClusterPolicyReport".into(),
        plural: "clusterpolicyreports".into(),
        namespaced: false,
    }
}

/// The reports of a fleet get a name each, so that one cluster can hold them all.
pub fn object(report: &Report, is_of_fleet: bool) -> Value {
    let results = results(report);
    let mut summary = json!({});
    for status in ResultStatus::ALL {
        let with_status = results
            .iter()
            .filter(|result| result["result"] == status.name());
        summary[status.name()] = with_status.count().into();
    }
    let (kept, left_out) = results.split_at(count_that_fit(&results));
    let mut annotations = json!({"noderoles/source": plain_lines(&report.source)});
    if !left_out.is_empty() {
        annotations["noderoles/results-left-out"] = left_out.len().to_string().into();
    }
    let name = if is_of_fleet {
        fleet_name(&report.label())
    } else {
        NAME.into()
    };
    let resource = resource();
    json!({
        "apiVersion": resource.api_version(),
        "kind": resource.kind,
        "metadata": {
            "name": name,
            "labels": {"app.kubernetes.io/managed-by": "oc-noderoles"},
            "annotations": annotations,
        },
        "summary": summary,
        "results": kept,
    })
}

fn results(report: &Report) -> Vec<Value> {
    let mut results = Vec::new();
    for problem in &report.problems {
        let rule = "oc-noderoles/complete-run";
        results.push(rule_result(
            report,
            rule,
            ResultStatus::Error,
            &problem.message,
        ));
    }
    for finding in &report.findings {
        let status = match finding.severity {
            Severity::Error => ResultStatus::Fail,
            Severity::Warning | Severity::Note => ResultStatus::Warn,
        };
        results.push(finding_result(report, finding, status, &finding.message));
    }
    for waived in &report.waived {
        let message = format!("waived: {}", waived.reason);
        results.push(finding_result(
            report,
            &waived.finding,
            ResultStatus::Skip,
            &message,
        ));
    }
    for skipped in &report.not_run {
        results.push(rule_result(
            report,
            &skipped.rule,
            ResultStatus::Skip,
            &skipped.reason,
        ));
    }
    for rule in report.clean_rules() {
        results.push(rule_result(report, rule, ResultStatus::Pass, "no findings"));
    }
    results
}

fn rule_result(report: &Report, rule_id: &str, status: ResultStatus, message: &str) -> Value {
    let (policy, rule) = rule_id.split_once('/').unwrap_or((rule_id, rule_id));
    json!({
        "source": "oc-noderoles",
        "policy": policy,
        "rule": rule,
        "result": status.name(),
        "message": plain_lines(message),
        "scored": status != ResultStatus::Skip,
        "timestamp": {"seconds": report.source.time.as_second(), "nanos": 0},
    })
}

fn finding_result(
    report: &Report,
    finding: &Finding,
    status: ResultStatus,
    message: &str,
) -> Value {
    let severity = match finding.severity {
        Severity::Error => "high",
        Severity::Warning => "medium",
        Severity::Note => "info",
    };
    let mut result = rule_result(report, &finding.rule, status, message);
    result["severity"] = severity.into();
    result["resources"] = json!([finding.object]);
    result["properties"] =
        json!({"fingerprint": finding.fingerprint, "help": plain_lines(&finding.help)});
    result
}

/// How many of the results, from the first, stay within `MAX_RESULT_BYTES`.
fn count_that_fit(results: &[Value]) -> usize {
    let mut bytes = 0;
    for (count, result) in results.iter().enumerate() {
        bytes += result.to_string().len();
        if bytes > MAX_RESULT_BYTES {
            return count;
        }
    }
    results.len()
}

fn fleet_name(context: &str) -> String {
    let readable: String = context
        .to_lowercase()
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(40)
        .collect();
    let digest = crate::digest::sha256(context.as_bytes());
    format!("noderoles-{readable}-{}", &digest[..8])
}

//! JUnit XML: a suite for each cluster, and a case for each finding, clean rule, skipped rule and problem.

use super::Report;
use super::check::full_text;
use crate::terminal::{plain, plain_lines};
use anyhow::Result;
use noderoles_engine::model::{Finding, Severity};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::collections::HashSet;

pub fn xml(reports: &[Report], fail_on: Option<Severity>) -> Result<String> {
    let mut junit = quick_junit::Report::new("oc-noderoles");
    junit.add_test_suites(reports.iter().map(|report| suite(report, fail_on)));
    Ok(junit.to_string()?)
}

fn suite(report: &Report, fail_on: Option<Severity>) -> TestSuite {
    let mut suite = TestSuite::new(plain(report.label()));
    let mut names = HashSet::new();
    for finding in &report.findings {
        let name = unique_name(finding, &mut names);
        suite.add_test_case(finding_case(finding, name, fail_on));
    }
    for waived in &report.waived {
        let name = unique_name(&waived.finding, &mut names);
        let status = skipped_status(&format!("waived: {}", waived.reason));
        suite.add_test_case(case(&waived.finding.rule, name, status));
    }
    for rule in report.clean_rules() {
        suite.add_test_case(case(rule, rule.into(), TestCaseStatus::success()));
    }
    for skipped in &report.not_run {
        let status = skipped_status(&skipped.reason);
        suite.add_test_case(case(&skipped.rule, skipped.rule.clone(), status));
    }
    for (number, problem) in (1..).zip(&report.problems) {
        let first_line = problem.message.lines().next().unwrap_or_default();
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(plain(first_line));
        status.set_description(plain_lines(&problem.message));
        let name = format!("incomplete run {number}");
        suite.add_test_case(case("oc-noderoles", name, status));
    }
    suite
}

/// One rule may report one object twice, and readers of JUnit merge cases of one name.
fn unique_name(finding: &Finding, taken: &mut HashSet<String>) -> String {
    let name = plain(format_args!("{} {}", finding.rule, finding.object.path()));
    if taken.contains(&name) {
        return format!("{name} {}", &finding.fingerprint[..8]);
    }
    taken.insert(name.clone());
    name
}

/// A finding below the threshold passes, with its text as the case's output.
fn finding_case(finding: &Finding, name: String, fail_on: Option<Severity>) -> TestCase {
    if fail_on.is_some_and(|threshold| finding.severity >= threshold) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(plain(&finding.message));
        status.set_type(finding.severity.to_string());
        status.set_description(full_text(finding));
        return case(&finding.rule, name, status);
    }
    let mut passed = case(&finding.rule, name, TestCaseStatus::success());
    let output = format!("{}: {}", finding.severity, full_text(finding));
    passed.system_out = Some(output.into());
    passed
}

fn skipped_status(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(plain(reason));
    status
}

fn case(class: &str, name: String, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname(class);
    case
}

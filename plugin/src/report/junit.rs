//! JUnit XML: a suite for each cluster, and a case for each finding, clean rule, skipped rule and problem.

use super::Report;
use crate::sandbox::{Finding, Severity};
use crate::terminal::{plain, plain_lines};
use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::collections::HashSet;

pub fn xml(reports: &[Report], fail_on: Option<Severity>) -> Result<String> {
    let mut junit = quick_junit::Report::new("oc-noderoles");
    junit.add_test_suites(reports.iter().map(|report| suite(report, fail_on)));
    Ok(junit.to_string()?)
}

fn suite(report: &Report, fail_on: Option<Severity>) -> TestSuite {
    let mut suite = TestSuite::new(plain(report.label()));
    let mut add = |rule: &str, name: String, status: TestCaseStatus, output: Option<String>| {
        let mut case = TestCase::new(name, status);
        case.set_classname(rule);
        case.system_out = output.map(Into::into);
        suite.add_test_case(case);
    };
    let with_message = |mut status: TestCaseStatus, message: &str| {
        status.set_message(plain(message));
        status
    };
    // One rule may report one object twice, and readers of JUnit merge cases of one name.
    let mut names = HashSet::new();
    let mut name = |finding: &Finding| {
        let name = plain(format_args!("{} {}", finding.rule, finding.object));
        if names.insert(name.clone()) {
            name
        } else {
            format!("{name} {}", &finding.fingerprint[..8])
        }
    };
    for finding in &report.findings {
        if fail_on.is_some_and(|threshold| finding.severity >= threshold) {
            let mut status = with_message(
                TestCaseStatus::non_success(NonSuccessKind::Failure),
                &finding.message,
            );
            status
                .set_type(finding.severity.to_string())
                .set_description(finding.full_text());
            add(&finding.rule, name(finding), status, None);
        } else {
            add(
                &finding.rule,
                name(finding),
                TestCaseStatus::success(),
                Some(format!("{}: {}", finding.severity, finding.full_text())),
            );
        }
    }
    for waived in &report.waived {
        add(
            &waived.finding.rule,
            name(&waived.finding),
            with_message(
                TestCaseStatus::skipped(),
                &format!("waived: {}", waived.reason),
            ),
            None,
        );
    }
    report
        .clean_rules()
        .for_each(|rule| add(rule, rule.into(), TestCaseStatus::success(), None));
    for skipped in &report.not_run {
        add(
            &skipped.rule,
            skipped.rule.clone(),
            with_message(TestCaseStatus::skipped(), &skipped.reason),
            None,
        );
    }
    for (number, problem) in (1..).zip(&report.problems) {
        let mut status = with_message(
            TestCaseStatus::non_success(NonSuccessKind::Error),
            problem.message.lines().next().unwrap_or_default(),
        );
        status.set_description(plain_lines(&problem.message));
        add(
            "oc-noderoles",
            format!("incomplete run {number}"),
            status,
            None,
        );
    }
    suite
}

//! Runs the cases in `tests/rules/RULE/cases.yaml`, and compares what is found with the
//! `expected.snap` beside them. `UPDATE_EXPECT=1 cargo test -p POLICY` writes the snapshots.

use super::advice;
use super::case::{self, Case, Verdict};
use super::clusters::names_in;
use super::snapshot::Snapshot;
use crate::policy;
use expect_test::expect_file;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::wire::Outcome;
use noderoles_sdk::{Grade, Severity};
use std::panic::{self, AssertUnwindSafe};
use std::path;

const RULES: &str = "tests/rules";

#[test]
fn every_rule_has_a_folder_and_every_folder_a_rule() {
    let rules = rule_ids();
    let folders = names_in(RULES);
    let mut failures = Vec::new();
    for rule in rules.iter().filter(|rule| !folders.contains(rule)) {
        failures.push(format!("the rule {rule} has no folder in {RULES}"));
    }
    for folder in folders.iter().filter(|folder| !rules.contains(folder)) {
        failures.push(format!("{RULES}/{folder} is named for no rule"));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_rule_meets_its_cases_and_its_snapshot() {
    let mut failures = Vec::new();
    for rule in rule_ids() {
        for failure in failures_of(&rule) {
            failures.push(format!("{rule}: {failure}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn rule_ids() -> Vec<String> {
    let rules = policy().manifest().rules;
    rules.into_iter().map(|rule| rule.id).collect()
}

fn failures_of(rule: &str) -> Vec<String> {
    let cases = match case::read(&format!("{RULES}/{rule}/cases.yaml")) {
        Ok(cases) => cases,
        Err(error) => return vec![error],
    };

    let mut failures = Vec::new();
    for required in [Verdict::Finding, Verdict::Nothing] {
        if !cases.iter().any(|(_, case)| case.expect == required) {
            failures.push(format!("it needs a case with `expect: {required}`"));
        }
    }

    let mut sections = Vec::new();
    for (title, case) in &cases {
        match catch_panic(|| run(rule, case)) {
            Ok(snapshot) => sections.push(format!("# {title}\n{snapshot}")),
            Err(message) => failures.push(format!("{title}: {message}")),
        }
    }

    // An update must not write a snapshot from which the failed cases are missing.
    let every_case_passed = sections.len() == cases.len();
    if every_case_passed && !matches_snapshot(rule, &sections.join("\n")) {
        failures.push("expected.snap differs, as shown above".to_owned());
    }
    failures
}

/// Panics if the case fails.
fn run(rule: &str, case: &Case) -> Snapshot {
    let fixture = case.fixture();
    let mut snapshot = Snapshot::new(rule);
    let outcome = match case.changed(&fixture) {
        Some(changed) => {
            let forecast = fixture.forecast(&policy(), &changed);
            snapshot.effects(&forecast);
            Outcome {
                findings: forecast.findings,
                not_run: Vec::new(),
            }
        }
        None => fixture.check(&policy()),
    };
    snapshot.outcome(&outcome);

    let actual = verdict(rule, &outcome);
    let expected = case.expect;
    assert!(
        actual == expected,
        "expected `{expected}`, got `{actual}`\n{snapshot}"
    );
    assert_own_needs_are_enough(rule, &fixture);
    // A warning about a step itself, such as a gap that closes, is a part of being disruptive.
    let tolerated = match case.changed(&fixture) {
        Some(_) => Severity::Warning,
        None => Severity::Note,
    };
    advice::assert_works(&fixture, tolerated, |cluster| match case.changed(cluster) {
        Some(changed) => cluster.forecast(&policy(), &changed).findings,
        None => cluster.check(&policy()).findings,
    });

    if has_automatic_fix(&outcome) {
        // This panics unless the fixes converge.
        let fixed = fixture.fixed(&policy());
        snapshot.after_fixes(&fixed.check(&policy()));
    }
    snapshot
}

fn verdict(rule: &str, outcome: &Outcome) -> Verdict {
    if outcome.not_run.iter().any(|skipped| skipped.rule == rule) {
        Verdict::NotRun
    } else if outcome.findings.iter().any(|finding| finding.rule == rule) {
        Verdict::Finding
    } else {
        Verdict::Nothing
    }
}

/// A rule must not lean on a field that only another rule declares.
fn assert_own_needs_are_enough(rule: &str, fixture: &Fixture) {
    let alone = policy().alone(rule).expect("the rule declares its needs");
    assert_eq!(
        fixture.check(&alone),
        fixture.select(rule).check(&policy()),
        "given only its own needs (left), the rule answers differently"
    );
}

fn has_automatic_fix(outcome: &Outcome) -> bool {
    let mut fixes = outcome.findings.iter().flat_map(|finding| &finding.fix);
    fixes.any(|fix| fix.grade != Grade::Manual)
}

/// Prints the difference, if there is one.
fn matches_snapshot(rule: &str, actual: &str) -> bool {
    // `expect_file!` would look for a relative path beside this source file.
    let path = path::absolute(format!("{RULES}/{rule}/expected.snap"));
    let expected = expect_file![path.expect("there is a working directory")];
    catch_panic(|| expected.assert_eq(actual)).is_ok()
}

/// Turns a panic into its message, so that one failure does not hide the next.
fn catch_panic<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(action)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        formatted.or(literal).unwrap_or("it panicked").to_owned()
    })
}

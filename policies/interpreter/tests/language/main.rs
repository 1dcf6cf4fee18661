//! The language, in the plugin's engine. `tests/e2e/authoring` has it in the sandbox.

mod fixes;
mod mistakes;
mod reads;
mod rules;

use noderoles_sdk::Policy;
use noderoles_sdk::testing::Fixture;

const HEADER: &str = "apiVersion: noderoles/v1\nkind: Policy\nname: acme\n";

/// The first key of the rule's own is on line 7.
fn one_rule(keys: &str) -> String {
    let keys = keys.trim().replace('\n', "\n    ");
    format!("{HEADER}rules:\n  - id: rule\n    severity: error\n    {keys}\n")
}

#[track_caller]
fn policy(definition: &str) -> Policy {
    match interpreter::policy(Some(definition)) {
        Ok(policy) => policy,
        Err(mistake) => panic!("{mistake}\n{definition}"),
    }
}

fn cluster() -> Fixture {
    Fixture::yaml(include_str!("cluster.yaml")).live()
}

/// A line for each finding, and one if the rule did not run.
#[track_caller]
fn outcome(definition: &str, cluster: &Fixture) -> Vec<String> {
    let outcome = cluster.check(&policy(definition));
    let findings = outcome.findings.iter();
    let mut lines: Vec<_> = findings
        .map(|finding| format!("{}: {}", finding.object.name, finding.message))
        .collect();
    for skipped in &outcome.not_run {
        lines.push(format!("{}: {}", skipped.code, skipped.reason));
    }
    lines
}

//! The policies' answers to `check`, put together.

use super::Answers;
use crate::policy::{self, Catalog};
use crate::problem::{Problem, ProblemCode};
use crate::sandbox::{Finding, NotRun, Outcome};

/// What the selected rules found, as the user is to see it.
#[derive(Default)]
pub struct Verdict {
    /// With the user's severities, the gravest first.
    pub findings: Vec<Finding>,
    pub checked: Vec<String>,
    pub not_run: Vec<NotRun>,
    pub problems: Vec<Problem>,
}

impl Verdict {
    pub fn of(catalog: &Catalog, answers: &Answers<Outcome>) -> Self {
        let mut verdict = Self {
            problems: answers.problems().collect(),
            ..Self::default()
        };
        for (policy, outcome) in &answers.given {
            let is_skipped =
                |rule: &String| outcome.not_run.iter().any(|skipped| skipped.rule == *rule);
            verdict.checked.extend(
                policy
                    .selected
                    .iter()
                    .filter(|rule| !is_skipped(rule))
                    .cloned(),
            );
            verdict.not_run.extend(
                outcome
                    .not_run
                    .iter()
                    .filter(|skipped| policy.selected.contains(&skipped.rule))
                    .cloned(),
            );
            verdict.findings.extend(
                outcome
                    .findings
                    .iter()
                    .filter(|finding| policy.selected.contains(&finding.rule))
                    .cloned(),
            );
        }
        for rule in answers
            .failed
            .iter()
            .flat_map(|(policy, _)| &policy.selected)
        {
            verdict.not_run.push(NotRun {
                rule: rule.clone(),
                code: "policy-failed".into(),
                reason: "the policy was stopped".into(),
            });
        }
        for finding in &mut verdict.findings {
            finding.severity = catalog.severity(&finding.rule).unwrap_or(finding.severity);
        }
        verdict.findings.sort_by(|a, b| {
            (b.severity, &a.rule, &a.object, &a.message)
                .cmp(&(a.severity, &b.rule, &b.object, &b.message))
        });
        verdict.checked.sort();
        verdict.not_run.sort_by(|a, b| a.rule.cmp(&b.rule));
        verdict
    }

    /// What had to run and did not.
    pub fn shortfalls(&self, catalog: &Catalog) -> Vec<Problem> {
        let unmet = catalog
            .required
            .iter()
            .filter(|name| !self.checked.iter().any(|rule| policy::names(name, rule)));
        let explain = |name: &String| {
            let skipped = self
                .not_run
                .iter()
                .find(|skipped| policy::names(name, &skipped.rule));
            let reason = skipped.map_or("it is not among the rules that are on", |skipped| {
                &skipped.reason
            });
            Problem::new(
                ProblemCode::RequiredNotRun,
                format!("{name} is required and did not run: {reason}"),
            )
        };
        let nothing = self.checked.is_empty().then(|| {
            Problem::new(
                ProblemCode::NothingChecked,
                "no rule ran, so nothing was checked",
            )
        });
        unmet.map(explain).chain(nothing).collect()
    }
}

//! The policies' answers to `check`, put together.

use super::Answers;
use crate::model::{Finding, NotRun, Outcome};
use crate::policy::{self, Catalog};
use crate::problem::{Problem, ProblemCode};
use std::collections::HashSet;

/// What the selected rules found, as the user is to see it.
#[derive(Default)]
pub struct Assessment {
    /// With the user's severities, the gravest first.
    pub findings: Vec<Finding>,
    pub checked: Vec<String>,
    pub not_run: Vec<NotRun>,
    pub problems: Vec<Problem>,
}

impl Assessment {
    pub fn of(catalog: &Catalog, answers: &Answers<Outcome>) -> Self {
        let mut assessment = Self {
            problems: answers.problems().collect(),
            ..Self::default()
        };
        let mut findings = Vec::new();
        for (policy, outcome) in &answers.given {
            for rule in &policy.selected {
                match outcome.not_run.iter().find(|skipped| skipped.rule == *rule) {
                    Some(skipped) if skipped.is_failure() => assessment.add_failure(skipped),
                    Some(skipped) => assessment.not_run.push(skipped.clone()),
                    None => assessment.checked.push(rule.clone()),
                }
            }
            findings.extend(
                outcome
                    .findings
                    .iter()
                    .filter(|finding| policy.selected.contains(&finding.rule)),
            );
        }
        for rule in answers
            .failed
            .iter()
            .flat_map(|(policy, _)| &policy.selected)
        {
            let stopped = NotRun::failed(rule, "the policy was stopped");
            assessment.not_run.push(stopped);
        }
        assessment.add_findings(catalog, findings);
        assessment.checked.sort();
        assessment.not_run.sort_by(|a, b| a.rule.cmp(&b.rule));
        assessment
    }

    fn add_failure(&mut self, NotRun { rule, reason, .. }: &NotRun) {
        let message = format!("rule {rule} failed: {reason}");
        self.problems
            .push(Problem::new(ProblemCode::PolicyFailed, message));
        self.not_run.push(NotRun::failed(rule, "it failed"));
    }

    /// Of findings with one fingerprint, the first is kept.
    pub(crate) fn add_findings<'a>(
        &mut self,
        catalog: &Catalog,
        findings: impl IntoIterator<Item = &'a Finding>,
    ) {
        let mut seen: HashSet<String> = self
            .findings
            .iter()
            .map(|finding| finding.fingerprint.clone())
            .collect();
        for finding in findings {
            if !seen.insert(finding.fingerprint.clone()) {
                continue;
            }
            let severity = catalog.severity(&finding.rule).unwrap_or(finding.severity);
            self.findings.push(Finding {
                severity,
                ..finding.clone()
            });
        }
        self.findings.sort_by(|a, b| {
            let gravest_first = b.severity.cmp(&a.severity);
            gravest_first.then_with(|| {
                (&a.rule, &a.object, &a.message).cmp(&(&b.rule, &b.object, &b.message))
            })
        });
    }

    /// What had to run and did not.
    pub fn shortfalls(&self, catalog: &Catalog) -> Vec<Problem> {
        let mut problems = Vec::new();
        for name in &catalog.required {
            if self.checked.iter().any(|rule| policy::names(name, rule)) {
                continue;
            }
            let skipped = self
                .not_run
                .iter()
                .find(|skipped| policy::names(name, &skipped.rule));
            let reason = skipped.map_or("it is not among the rules that are on", |skipped| {
                &skipped.reason
            });
            let message = format!("{name} is required and did not run: {reason}");
            problems.push(Problem::new(ProblemCode::RequiredNotRun, message));
        }
        if self.checked.is_empty() {
            problems.push(Problem::new(
                ProblemCode::NothingChecked,
                "no rule ran, so nothing was checked",
            ));
        }
        problems
    }
}

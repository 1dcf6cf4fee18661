//! Stage 4: runs the policies on a snapshot, side by side. One that fails does not stop the others.

mod fact_table;
mod input;
mod verdict;
mod vet;

pub use fact_table::FactTable;
pub use verdict::Verdict;

use crate::policy::{Catalog, Policy, Purpose};
use crate::problem::Problem;
use crate::sandbox::{Consequences, Fact, Outcome};
use crate::snapshot::Snapshot;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;

/// What each policy answered, and which ones failed.
pub struct Answers<'a, T> {
    pub given: Vec<(&'a Policy, T)>,
    pub failed: Vec<(&'a Policy, Problem)>,
}

impl<T> Answers<'_, T> {
    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.failed.iter().map(|(_, problem)| problem.clone())
    }
}

fn ask<'a, T: Send>(
    catalog: &'a Catalog,
    is_asked: impl Fn(&Policy) -> bool,
    call: impl Fn(&Policy) -> Result<T> + Sync,
) -> Answers<'a, T> {
    let policies: Vec<&Policy> = catalog
        .policies
        .iter()
        .filter(|policy| is_asked(policy))
        .collect();
    let outcomes: Vec<_> = policies
        .par_iter()
        .with_max_len(1)
        .map(|policy| call(policy))
        .collect();
    let mut answers = Answers {
        given: Vec::new(),
        failed: Vec::new(),
    };
    for (policy, outcome) in policies.into_iter().zip(outcomes) {
        match outcome {
            Ok(answer) => answers.given.push((policy, answer)),
            Err(error) => answers
                .failed
                .push((policy, Problem::policy_failed(policy.name(), &error))),
        }
    }
    answers
}

/// For a proof every rule runs; otherwise the selected ones do.
pub fn check<'a>(
    catalog: &'a Catalog,
    snapshot: &Snapshot,
    purpose: Purpose,
) -> Answers<'a, Outcome> {
    let rules = |policy: &Policy| match purpose {
        Purpose::Proof => policy
            .manifest
            .rules
            .iter()
            .map(|rule| rule.id.clone())
            .collect(),
        _ => policy.selected.clone(),
    };
    ask(
        catalog,
        |policy| !rules(policy).is_empty(),
        |policy| {
            let rules = rules(policy);
            let mut outcome = policy.module.check(
                &policy.manifest,
                input::build(policy, snapshot, Some(&rules))?,
            )?;
            let mut seen = HashSet::new();
            outcome.findings.retain(|finding| {
                rules.contains(&finding.rule) && seen.insert(finding.fingerprint.clone())
            });
            outcome.not_run.retain(|skipped| {
                rules.contains(&skipped.rule) && seen.insert(skipped.rule.clone())
            });
            outcome
                .findings
                .iter_mut()
                .try_for_each(|finding| vet::finding(finding, policy, snapshot))?;
            Ok(outcome)
        },
    )
}

pub fn facts<'a>(
    catalog: &'a Catalog,
    snapshot: &Snapshot,
    purpose: Purpose,
) -> Answers<'a, Vec<Fact>> {
    ask(
        catalog,
        |policy| policy.states_facts(purpose),
        |policy| {
            let facts = policy
                .module
                .facts(&policy.manifest, input::build(policy, snapshot, None)?)?;
            vet::facts(&facts, policy).map(|()| facts)
        },
    )
}

pub fn effects<'a>(
    catalog: &'a Catalog,
    before: &Snapshot,
    after: &Snapshot,
    purpose: Purpose,
) -> Answers<'a, Consequences> {
    ask(
        catalog,
        |policy| policy.foresees_effects(purpose),
        |policy| {
            let (before, after) = (
                input::build(policy, before, None)?,
                input::build(policy, after, None)?,
            );
            if before.collections == after.collections {
                return Ok(Consequences::default());
            }
            let consequences = policy.module.effects(&policy.manifest, before, after)?;
            vet::consequences(&consequences, policy).map(|()| consequences)
        },
    )
}

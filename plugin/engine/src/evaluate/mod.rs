//! Runs the policies side by side. One that fails does not stop the others.

mod assessment;
mod caller;
mod digest;
mod fact_table;
mod memo;
mod vet;
mod view;

pub use assessment::Assessment;
pub use fact_table::{FactChange, FactTable};

use crate::model::{Consequences, Explanation, Fact, Foreseen, Operation, Outcome};
use crate::policy::{Catalog, Policy, Purpose};
use crate::problem::Problem;
use crate::snapshot::{Change, Demand, ObjectRef, Snapshot};
use anyhow::Result;
use caller::Caller;
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

/// What each policy answered, and which ones failed.
pub struct Answers<'a, T> {
    pub given: Vec<(&'a Policy, Arc<T>)>,
    pub failed: Vec<(&'a Policy, Problem)>,
}

impl<T> Default for Answers<'_, T> {
    fn default() -> Self {
        Self {
            given: Vec::new(),
            failed: Vec::new(),
        }
    }
}

impl<T> Answers<'_, T> {
    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.failed.iter().map(|(_, problem)| problem.clone())
    }
}

/// Asks the policies about one snapshot and about edited copies of it.
///
/// Each policy is handed that snapshot once, and then only what differs from it. A policy that
/// would see nothing new is not called.
pub(crate) struct Evaluator<'a> {
    pub catalog: &'a Catalog,
    pub demand: &'a Demand,
    purpose: Purpose,
    loaded: Snapshot,
    /// One for each policy of the catalog.
    callers: Vec<Mutex<Caller<'a>>>,
}

/// A snapshot, with the objects in which it differs from the one that was loaded.
pub(crate) struct Compared<'a> {
    snapshot: &'a Snapshot,
    differing: Vec<ObjectRef>,
}

/// One round of a step, as a whole. Each policy sees a part of it.
pub(crate) struct StepQuestion<'a> {
    pub before: Compared<'a>,
    pub after: Compared<'a>,
    pub changes: &'a [Change],
    pub operation: Option<&'a Operation>,
    /// The coded effects so far, each with the policy that foresaw it.
    pub foreseen: &'a [(&'a Policy, Foreseen)],
}

impl<'a> Evaluator<'a> {
    pub fn new(
        catalog: &'a Catalog,
        demand: &'a Demand,
        loaded: Snapshot,
        purpose: Purpose,
    ) -> Self {
        let caller = |policy| Mutex::new(Caller::new(policy, demand, loaded.clone(), purpose));
        let callers = catalog.policies.iter().map(caller).collect();
        Self {
            catalog,
            demand,
            purpose,
            loaded,
            callers,
        }
    }

    pub fn compare<'s>(&self, snapshot: &'s Snapshot) -> Compared<'s> {
        Compared {
            snapshot,
            differing: self.loaded.differences(snapshot),
        }
    }

    pub fn check(&self, snapshot: &Snapshot) -> Answers<'a, Outcome> {
        let now = self.compare(snapshot);
        let has_rules = |policy: &Policy| !policy.rules_for(self.purpose).is_empty();
        self.ask(has_rules, |caller| {
            let outcome = caller.check(&now);
            // Nothing follows a plain check, and keeping the instances would double its memory.
            if self.purpose == Purpose::Check {
                caller.unload();
            }
            outcome
        })
    }

    pub fn facts(&self, snapshot: &Snapshot) -> Answers<'a, Vec<Fact>> {
        let now = self.compare(snapshot);
        self.ask(
            |policy| policy.states_facts(self.purpose),
            |caller| caller.facts(&now),
        )
    }

    pub fn explain(&self, snapshot: &Snapshot, subjects: &[ObjectRef]) -> Answers<'a, Explanation> {
        let now = self.compare(snapshot);
        let is_asked = |policy: &Policy| {
            policy.explains() && subjects.iter().any(|id| policy.manifest.admits(id))
        };
        self.ask(is_asked, |caller| caller.explain(&now, subjects))
    }

    pub fn effects(&self, step: &StepQuestion) -> Answers<'a, Consequences> {
        self.ask(
            |policy| policy.foresees_effects(self.purpose),
            |caller| caller.effects(step),
        )
    }

    fn ask<T: Send + Sync>(
        &self,
        is_asked: impl Fn(&Policy) -> bool,
        call: impl Fn(&mut Caller) -> Result<Arc<T>> + Sync,
    ) -> Answers<'a, T> {
        let all = self.catalog.policies.iter().zip(&self.callers);
        let (policies, callers): (Vec<_>, Vec<_>) =
            all.filter(|(policy, _)| is_asked(policy)).unzip();
        // The last are the user's own, which may take longer than all the built-in ones together.
        let last_first: Vec<_> = callers
            .par_iter()
            .rev()
            .with_max_len(1)
            .map(|caller| call(&mut caller.lock().expect("no earlier call has panicked")))
            .collect();
        let mut answers = Answers::default();
        for (policy, result) in policies.into_iter().zip(last_first.into_iter().rev()) {
            match result {
                Ok(answer) => answers.given.push((policy, answer)),
                Err(error) => answers
                    .failed
                    .push((policy, Problem::policy_failed(policy.name(), &error))),
            }
        }
        answers
    }
}

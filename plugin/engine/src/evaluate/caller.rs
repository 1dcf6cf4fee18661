//! Calls one policy: loads an instance, tells it what differs, and vets its answers.

use super::memo::Memo;
use super::view::{self, NeedView};
use super::{Compared, StepQuestion, vet};
use crate::model::{
    Consequences, Delta, Explanation, Fact, Foreseen, Need, Outcome, State, StepView,
};
use crate::policy::{Instance, Policy, Purpose};
use crate::snapshot::{Change, Coverage, Demand, ObjectRef, Snapshot};
use anyhow::Result;
use std::sync::Arc;

pub(super) struct Caller<'a> {
    loader: Loader<'a>,
    checks: Memo<State, Outcome>,
    facts: Memo<State, Vec<Fact>>,
    effects: Memo<StepView, Consequences>,
}

/// Keeps an instance of a policy that is loaded with one snapshot.
struct Loader<'a> {
    policy: &'a Policy,
    demand: &'a Demand,
    loaded: Snapshot,
    rules: Vec<String>,
    instance: Option<Box<dyn Instance>>,
}

impl Loader<'_> {
    /// An instance that has failed is not used again.
    fn call<T>(&mut self, call: impl FnOnce(&mut dyn Instance) -> Result<T>) -> Result<T> {
        let mut instance = match self.instance.take() {
            Some(instance) => instance,
            None => {
                let input = view::input(self.policy, &self.rules, self.demand, &self.loaded)?;
                (self.policy.program.start)(&self.policy.manifest, input)?
            }
        };
        let answer = call(instance.as_mut())?;
        if !instance.is_worn_out() {
            self.instance = Some(instance);
        }
        Ok(answer)
    }

    /// The needs that are not shown count as not collected.
    fn state(&self, now: &Compared, is_shown: impl Fn(&Need) -> bool) -> Result<State> {
        let delta = |need: &Need| {
            if !is_shown(need) {
                return Ok(Delta {
                    coverage: Coverage::NotCollected,
                    splices: Vec::new(),
                });
            }
            NeedView::new(need, self.demand).delta(&self.loaded, now.snapshot, &now.differing)
        };
        self.policy.manifest.needs.iter().map(delta).collect()
    }
}

impl<'a> Caller<'a> {
    pub fn new(policy: &'a Policy, demand: &'a Demand, loaded: Snapshot, purpose: Purpose) -> Self {
        let rules = policy.rules_for(purpose);
        Self {
            loader: Loader {
                policy,
                demand,
                loaded,
                rules,
                instance: None,
            },
            checks: Memo::default(),
            facts: Memo::default(),
            effects: Memo::default(),
        }
    }

    /// Frees the instance's memory.
    pub fn unload(&mut self) {
        self.loader.instance = None;
    }

    pub fn check(&mut self, now: &Compared) -> Result<Arc<Outcome>> {
        let loader = &mut self.loader;
        let policy = loader.policy;
        let state = loader.state(now, |need| need.serves(&loader.rules))?;
        self.checks.answer(state, |state| {
            let mut outcome = loader.call(|instance| instance.check(&policy.manifest, state))?;
            vet::outcome(&mut outcome, policy, &loader.rules, now.snapshot)?;
            Ok(outcome)
        })
    }

    pub fn facts(&mut self, now: &Compared) -> Result<Arc<Vec<Fact>>> {
        let loader = &mut self.loader;
        let policy = loader.policy;
        let state = loader.state(now, |need| !need.on_demand)?;
        self.facts.answer(state, |state| {
            let mut facts = loader.call(|instance| instance.facts(&policy.manifest, state))?;
            vet::facts(&mut facts, &policy.manifest.fact_keys)?;
            Ok(facts)
        })
    }

    pub fn explain(&mut self, now: &Compared, subjects: &[ObjectRef]) -> Result<Arc<Explanation>> {
        let loader = &mut self.loader;
        let policy = loader.policy;
        let subjects = view::subjects(policy, loader.demand, now.snapshot, subjects)?;
        let state = loader.state(now, |_| true)?;
        let mut answer =
            loader.call(|instance| instance.explain(&policy.manifest, &state, &subjects))?;
        vet::explanation(&mut answer, policy)?;
        Ok(answer.into())
    }

    pub fn effects(&mut self, step: &StepQuestion) -> Result<Arc<Consequences>> {
        let view = self.view_of(step)?;
        if view.is_empty() {
            return Ok(Arc::default());
        }
        let loader = &mut self.loader;
        let policy = loader.policy;
        self.effects.answer(view, |view| {
            let mut answer = loader.call(|instance| instance.effects(&policy.manifest, view))?;
            vet::consequences(&mut answer, policy, &loader.rules, step.after.snapshot)?;
            Ok(answer)
        })
    }

    fn view_of(&self, step: &StepQuestion) -> Result<StepView> {
        let policy = self.loader.policy;
        let is_given = |change: &&Change| {
            view::is_given(policy, step.before.snapshot, &change.object)
                || view::is_given(policy, step.after.snapshot, &change.object)
        };
        let is_built_on = |(author, effect): &&(&Policy, Foreseen)| {
            author.digest() != policy.digest()
                && policy.manifest.builds_on.contains(&effect.code)
                && policy.manifest.admits(&effect.object)
        };
        let foreseen = step.foreseen.iter().filter(is_built_on);
        Ok(StepView {
            before: self.loader.state(&step.before, |_| true)?,
            after: self.loader.state(&step.after, |_| true)?,
            changes: step.changes.iter().filter(is_given).cloned().collect(),
            operation: step.operation.cloned(),
            foreseen: foreseen.map(|(_, effect)| effect.clone()).collect(),
        })
    }
}

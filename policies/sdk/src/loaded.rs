//! A policy that has been given a cluster, and answers questions about states of it.

use crate::collection::{self, Collection, LoadedCollection};
use crate::step::Step;
use crate::{Cluster, Consequences, Examination, Json, Object, Policy, interface};

/// It lives as long as the instance, so what it holds is never freed.
pub(crate) struct Loaded {
    policy: Policy,
    collections: &'static [LoadedCollection],
    rules: &'static [String],
    settings: Json,
    time: i64,
}

impl Loaded {
    pub fn new(policy: Policy, input: interface::Input) -> Result<Self, String> {
        let settings = Json::parse(input.settings)?;
        let policy = policy.following(settings)?;
        let needs = policy.needs.iter().cloned();
        let collections = needs
            .zip(input.collections)
            .map(|(need, given)| LoadedCollection::new(need, given.objects));
        Ok(Self {
            collections: collections.collect::<Vec<_>>().leak(),
            rules: input.rules.leak(),
            settings,
            time: input.time,
            policy,
        })
    }

    pub fn check(&self, state: interface::State) -> interface::Outcome {
        let cluster = self.cluster(state, Step::default());
        let mut outcome = interface::Outcome {
            findings: Vec::new(),
            not_run: Vec::new(),
        };
        for rule in &self.policy.rules {
            if !self.rules.iter().any(|id| id == rule.id) {
                continue;
            }
            let Examination { findings, not_run } = (rule.check)(&cluster);
            for finding in findings {
                outcome.findings.push(finding.of_rule(rule.id));
            }
            if let Some(why) = not_run {
                outcome.not_run.push(interface::NotRun {
                    rule: rule.id.into(),
                    code: why.code.into(),
                    reason: why.reason,
                });
            }
        }
        outcome
    }

    pub fn facts(&self, state: interface::State) -> Result<Vec<interface::Fact>, String> {
        let Some(state_facts) = &self.policy.facts else {
            return Ok(Vec::new());
        };
        let facts = state_facts(&self.cluster(state, Step::default()))?;
        Ok(facts.into_iter().map(|fact| fact.0).collect())
    }

    pub fn explain(
        &self,
        state: interface::State,
        subjects: String,
    ) -> Result<interface::Explanation, String> {
        let cluster = self.cluster(state, Step::default());
        let copies = Json::parse(subjects)?.items().iter().copied();
        let mut facts = Vec::new();
        if let Some(explain) = self.policy.explain {
            for subject in collection::merge_copies(copies.map(Object::new).collect()) {
                facts.extend(explain(&cluster, subject).into_iter().map(|fact| fact.0));
            }
        }
        Ok(interface::Explanation {
            facts,
            wants: cluster.wanted().collect(),
        })
    }

    pub fn effects(&self, step: interface::Step) -> Result<interface::Consequences, String> {
        let Some(foresee) = self.policy.effects else {
            return Ok(Consequences::default().0);
        };
        let before = self.cluster(step.before, Step::default());
        let after = self.cluster(
            step.after,
            Step::new(step.changes, step.operation, step.foreseen)?,
        );
        let mut consequences = foresee(&before, &after).0;
        consequences.wants = before.wanted().chain(after.wanted()).collect();
        Ok(consequences)
    }

    fn cluster(&self, state: interface::State, step: Step) -> Cluster {
        let collections = self.collections.iter().zip(state);
        Cluster {
            policy_name: self.policy.name,
            rules: self.rules,
            collections: collections
                .map(|(loaded, delta)| Collection::new(loaded, delta))
                .collect(),
            settings: self.settings,
            time: self.time,
            step,
            joined: Default::default(),
            derived: Default::default(),
        }
    }
}

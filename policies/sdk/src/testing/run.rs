//! Runs the engine on a fixture.

use super::{Fixture, answers, native};
use crate::{Disruption, ObjectRef, Policy, wire};
use noderoles_engine::anyhow::Result;
use noderoles_engine::evaluate::Answers;
use noderoles_engine::model::{Effect, Finding, Grade, short_rule_id};
use noderoles_engine::policy::{Catalog, Purpose, Selection};
use noderoles_engine::problem::Problem;
use noderoles_engine::repair::{Choice, Plan, Status};
use noderoles_engine::scenario::{Scenario, Step};
use noderoles_engine::snapshot::{Demand, FieldPath, Snapshot};
use std::slice;
use std::sync::Arc;

/// What follows from a change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The policy's own, the gravest first.
    pub effects: Vec<wire::Effect>,
    /// The code of each of those effects.
    pub codes: Vec<Option<String>>,
    /// The wave of each of those effects.
    pub waves: Vec<Option<u32>>,
    /// The answer of each summary, and then its rows with ` | ` between the cells.
    pub summary: Vec<String>,
    /// Harm that lies in the step itself.
    pub findings: Vec<wire::Finding>,
    /// The cluster once the controllers have reacted.
    pub settled: Fixture,
    /// The objects with a change that was neither named in an effect nor declared harmless.
    pub unexamined: Vec<ObjectRef>,
    /// What `what-if` would say, which is `Unknown` at least if anything is unexamined.
    pub disruption: Disruption,
}

/// Each method panics where the plugin would stop the policy.
impl Fixture {
    /// Whether a fix keeps to the declared `patches` is for [`Fixture::fixed`] to test.
    pub fn check(&self, policy: &Policy) -> wire::Outcome {
        let mut catalog = self.catalog(slice::from_ref(policy));
        for need in &mut catalog.policies[0].manifest.needs {
            need.patches.push(FieldPath::default());
        }
        let outcome = self.with_catalog(&catalog, Purpose::Check, |scenario, _| {
            only(scenario.check())
        });
        wire::Outcome {
            findings: outcome.findings.iter().map(answers::finding).collect(),
            not_run: outcome.not_run.iter().map(answers::not_run).collect(),
        }
    }

    pub fn facts(&self, policy: &Policy) -> Vec<wire::Fact> {
        let facts = self.in_scenario(slice::from_ref(policy), Purpose::Forecast, |scenario, _| {
            only(scenario.facts())
        });
        facts.iter().map(answers::fact).collect()
    }

    /// What the policy [explains](Policy::explains) of the object `Kind/name`.
    pub fn explain(&self, policy: &Policy, name: &str) -> Vec<wire::Fact> {
        let subjects: Vec<_> = self
            .all_named(name)
            .map(|object| object.id.as_ref().clone())
            .collect();
        assert!(!subjects.is_empty(), "the fixture has no {name}");
        let catalog = self.catalog(slice::from_ref(policy));
        let mut demand = catalog.demand(Purpose::Facts);
        catalog.demand_for_explanations(&mut demand);
        let scenario = Scenario::new(&catalog, &demand, self.snapshot(&demand), Purpose::Facts);
        let explanation = only(scenario.explain(&subjects));
        explanation.facts.iter().map(answers::fact).collect()
    }

    /// The effects of going from this cluster to another. The settings and the time are this one's.
    pub fn forecast(&self, policy: &Policy, after: &Self) -> Forecast {
        self.forecast_together(slice::from_ref(policy), after)
    }

    /// The same for several policies, which see each other's reactions.
    pub fn forecast_together(&self, policies: &[Policy], after: &Self) -> Forecast {
        self.in_scenario(policies, Purpose::Forecast, |mut scenario, demand| {
            let aftermath = scenario.play(Step {
                operation: after.operation.clone(),
                ..Step::to(after.snapshot(demand))
            });
            require_none(&aftermath.problems);
            let is_own = |effect: &&Effect| effect.code.as_deref() != Some(Effect::UNEXAMINED);
            let unexamined = aftermath
                .unexamined
                .iter()
                .filter_map(|entry| entry.object.as_ref());
            let effects = aftermath.effects.iter().filter(is_own);
            let findings = aftermath.findings.iter().map(|(_, finding)| finding);
            Forecast {
                effects: effects.clone().map(answers::effect).collect(),
                codes: effects.clone().map(|effect| effect.code.clone()).collect(),
                waves: effects.map(|effect| effect.wave).collect(),
                summary: aftermath
                    .summaries
                    .iter()
                    .flat_map(answers::summary)
                    .collect(),
                findings: findings.map(answers::finding).collect(),
                unexamined: unexamined.map(native::to_object_ref).collect(),
                disruption: native::to_disruption(aftermath.disruption()),
                settled: after.holding(aftermath.snapshot),
            }
        })
    }

    /// The cluster after every fix that is not manual, as `fix --allow-disruptive` would write them.
    ///
    /// # Panics
    /// If there is no such fix, one fails its proof, or another fix is then proposed.
    pub fn fixed(&self, policy: &Policy) -> Self {
        let plan = self.plan(policy);
        assert!(
            plan.fixes.iter().any(|fix| fix.status != Status::Manual),
            "nothing has a fix"
        );
        if let Some(fix) = plan.fixes.iter().find(|fix| fix.status == Status::Dropped) {
            panic!(
                "the fixes do not converge: {:?}: {:#?}",
                fix.reason, fix.finding
            );
        }
        let fixed = self.holding(plan.writes.patched);
        let has_fix = |finding: &&Finding| {
            finding
                .fix
                .as_ref()
                .is_some_and(|fix| fix.grade != Grade::Manual)
        };
        if let Some(left) = fixed.plan(policy).assessment.findings.iter().find(has_fix) {
            panic!("the fixes do not converge: {left:#?}");
        }
        fixed
    }

    /// Gives `run` the engine's scenario of this cluster, and what it was read with.
    #[doc(hidden)]
    pub fn in_scenario<T>(
        &self,
        policies: &[Policy],
        purpose: Purpose,
        run: impl FnOnce(Scenario, &Demand) -> T,
    ) -> T {
        self.with_catalog(&self.catalog(policies), purpose, run)
    }

    fn with_catalog<T>(
        &self,
        catalog: &Catalog,
        purpose: Purpose,
        run: impl FnOnce(Scenario, &Demand) -> T,
    ) -> T {
        let demand = catalog.demand(purpose);
        run(
            Scenario::new(catalog, &demand, self.snapshot(&demand), purpose),
            &demand,
        )
    }

    fn plan(&self, policy: &Policy) -> Plan {
        let plan = self.in_scenario(slice::from_ref(policy), Purpose::Proof, |scenario, _| {
            Plan::make(&scenario, &Choice::EVERYTHING)
        });
        let plan = valid(plan);
        require_none(&plan.assessment.problems);
        plan
    }

    fn catalog(&self, policies: &[Policy]) -> Catalog {
        let mut catalog = Catalog::default();
        for native in policies {
            let mut policy = valid(native::policy(native));
            for (key, value) in &self.settings {
                if policy
                    .manifest
                    .settings
                    .iter()
                    .any(|setting| setting.key == *key)
                {
                    valid(policy.set(key, |_| value.clone()));
                }
            }
            valid(policy.follow_settings());
            valid(catalog.add(policy));
        }
        let selected = self.selected_rule.as_deref();
        catalog.select(Selection {
            is_on: &|rule| selected.is_none_or(|selected| selected == short_rule_id(rule)),
            required: Vec::new(),
            severities: Default::default(),
        });
        catalog
    }

    /// This fixture with other objects.
    fn holding(&self, objects: Snapshot) -> Self {
        Self {
            objects,
            operation: None,
            ..self.clone()
        }
    }
}

/// The answer of the only policy, which is empty if it had nothing to be asked.
fn only<T: Default>(mut answers: Answers<T>) -> Arc<T> {
    require_none(&answers.problems().collect::<Vec<_>>());
    answers
        .given
        .pop()
        .map(|(_, answer)| answer)
        .unwrap_or_default()
}

fn valid<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("{error:#}"))
}

fn require_none(problems: &[Problem]) {
    if let Some(problem) = problems.first() {
        panic!("{}", problem.message);
    }
}

//! A snapshot, and the steps that are played on it.
//!
//! `--with`, `what-if`, the proof of a fix and `undo` are all steps: an edited copy of the cluster,
//! on which the controllers that the policies know of react until it is at rest.

mod examine;
mod settle;

pub use settle::FollowOn;

use crate::evaluate::{Answers, Assessment, Evaluator};
use crate::model::{
    Disruption, Effect, Explanation, Fact, Finding, Harmless, Operation, Outcome, Summary, gravest,
};
use crate::policy::{Catalog, Policy, Purpose};
use crate::problem::Problem;
use crate::reading::Unexamined;
use crate::snapshot::{Change, Demand, ObjectRef, Query, Snapshot};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// Something that is done to a cluster.
pub struct Step {
    /// The cluster with the step's own edits, before any controller has reacted.
    pub edited: Snapshot,
    pub operation: Option<Operation>,
    /// The parts of the step that `edited` cannot show, as no policy reads their objects.
    pub unread: Vec<Unexamined>,
}

impl Step {
    pub fn to(edited: Snapshot) -> Self {
        Self {
            edited,
            operation: None,
            unread: Vec::new(),
        }
    }
}

/// What came of a step.
pub struct Aftermath<'a> {
    /// The cluster once the controllers have reacted.
    pub snapshot: Snapshot,
    /// What the step itself changes, other than in bookkeeping.
    pub edits: Vec<Change>,
    pub follow_ons: Vec<FollowOn>,
    /// The gravest first. Each unexamined object has an `unknown` one.
    pub effects: Vec<Effect>,
    pub harmless: Vec<Harmless>,
    pub unexamined: Vec<Unexamined>,
    /// Harm that lies in the step itself, each with the policy that found it.
    pub findings: Vec<(&'a Policy, Finding)>,
    pub summaries: Vec<Summary>,
    pub problems: Vec<Problem>,
    /// Whether a policy that might have objected could not run.
    lacks_a_policy: bool,
}

impl Aftermath<'_> {
    /// `No` is a claim that all of the step was examined.
    pub fn disruption(&self) -> Disruption {
        let is_examined = self.unexamined.is_empty() && !self.lacks_a_policy;
        let at_least = if is_examined {
            Disruption::No
        } else {
            Disruption::Unknown
        };
        gravest(&self.effects).max(at_least)
    }
}

/// A cluster at one moment. Clones share the running policies, so trying a step on one is cheap.
#[derive(Clone)]
pub struct Scenario<'a> {
    evaluator: Arc<Evaluator<'a>>,
    now: Snapshot,
    wanted: Arc<Mutex<BTreeSet<Query>>>,
}

impl<'a> Scenario<'a> {
    /// `demand` is what the snapshot was read with.
    pub fn new(
        catalog: &'a Catalog,
        demand: &'a Demand,
        snapshot: Snapshot,
        purpose: Purpose,
    ) -> Self {
        let evaluator = Evaluator::new(catalog, demand, snapshot.clone(), purpose);
        Self {
            evaluator: Arc::new(evaluator),
            now: snapshot,
            wanted: Arc::default(),
        }
    }

    pub fn catalog(&self) -> &'a Catalog {
        self.evaluator.catalog
    }

    pub fn demand(&self) -> &'a Demand {
        self.evaluator.demand
    }

    pub fn now(&self) -> &Snapshot {
        &self.now
    }

    /// The same policies, on another state of the cluster.
    pub fn at(&self, now: Snapshot) -> Self {
        Self {
            now,
            ..self.clone()
        }
    }

    /// Moves on to the cluster after the step and the controllers' reactions.
    pub fn play(&mut self, step: Step) -> Aftermath<'a> {
        let (aftermath, wanted) = settle::settle(&self.evaluator, &self.now, step);
        self.note_wanted(wanted);
        self.now = aftermath.snapshot.clone();
        aftermath
    }

    fn note_wanted(&self, queries: impl IntoIterator<Item = Query>) {
        let unread = queries
            .into_iter()
            .filter(|query| !self.now.was_asked(query));
        let mut wanted = self.wanted.lock().expect("no step has panicked");
        wanted.extend(unread);
    }

    /// What policies asked for in the steps of this scenario and its clones, and was not read.
    /// Unless there is nothing, read it and play a new scenario.
    pub fn wanted(&self) -> BTreeSet<Query> {
        self.wanted.lock().expect("no step has panicked").clone()
    }

    pub fn check(&self) -> Answers<'a, Outcome> {
        self.evaluator.check(&self.now)
    }

    pub fn assess(&self) -> Assessment {
        Assessment::of(self.catalog(), &self.check())
    }

    pub fn facts(&self) -> Answers<'a, Vec<Fact>> {
        self.evaluator.facts(&self.now)
    }

    /// Like a step, it may leave something [wanted](Self::wanted).
    pub fn explain(&self, subjects: &[ObjectRef]) -> Answers<'a, Explanation> {
        let answers = self.evaluator.explain(&self.now, subjects);
        for (policy, explanation) in &answers.given {
            self.note_wanted(policy.manifest.queries_at(&explanation.wants));
        }
        answers
    }
}

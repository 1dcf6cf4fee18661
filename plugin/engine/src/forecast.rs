//! Plays a step, and compares the cluster before it with the cluster after.

use crate::evaluate::{Assessment, FactChange};
use crate::model::{Disruption, Effect, Finding, Harmless, NotRun, Summary};
use crate::problem::{Problem, ProblemCode};
use crate::reading::{Reading, SourceInfo, Unexamined};
use crate::scenario::{Aftermath, FollowOn, Scenario, Step};
use crate::snapshot::{Change, ObjectRef, Snapshot};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

/// Whether the user has accepted a finding in this cluster.
pub type IsWaived<'a> = &'a dyn Fn(&Finding, &Snapshot) -> bool;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub complete: bool,
    pub disruptive: Disruption,
    pub summaries: Vec<Summary>,
    pub source: SourceInfo,
    /// The name of the step's operation, if it is one.
    #[serde(skip)]
    pub operation: Option<String>,
    /// The objects that the step itself would change, or that its operation befalls.
    pub targets: Vec<ObjectRef>,
    /// How the step changes them.
    pub edits: Vec<Change>,
    /// Those that would be gone, by the step or by a controller.
    pub deleted: BTreeSet<ObjectRef>,
    pub introduced: Vec<Finding>,
    pub resolved: Vec<Finding>,
    pub changes: Vec<FactChange>,
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub harmless: Vec<Harmless>,
    pub unexamined: Vec<Unexamined>,
    /// Whether any of those is a part of the step, and not of the source.
    #[serde(skip)]
    is_partly_unexamined: bool,
    pub follow_ons: Vec<FollowOn>,
    pub not_run: Vec<NotRun>,
    pub problems: Vec<Problem>,
}

/// What a forecast is made with, besides its steps.
#[derive(Clone, Copy)]
pub struct Forecaster<'a> {
    /// What the scenario started from.
    pub reading: &'a Reading,
    pub is_waived: IsWaived<'a>,
}

impl Forecaster<'_> {
    /// Moves the scenario on by a step.
    pub fn play(self, scenario: &mut Scenario, step: Step) -> Forecast {
        let before = scenario.clone();
        let operation = step.operation.clone();
        let aftermath = scenario.play(step);
        let selected = aftermath
            .findings
            .iter()
            .filter(|(policy, finding)| policy.selected.contains(&finding.rule));
        let of_step: Vec<_> = selected.map(|(_, finding)| finding).collect();
        let mut forecast = self.compare(&before, scenario, &of_step);
        forecast.take_in(aftermath);
        if let Some(operation) = operation {
            let edited: BTreeSet<_> = forecast.targets.iter().cloned().collect();
            let others = operation
                .targets
                .into_iter()
                .filter(|id| !edited.contains(id));
            forecast.targets.extend(others);
            forecast.operation = Some(operation.name);
        }
        forecast
    }

    /// For a step that is over, and that led to `after`. What harm it did shows there, and its
    /// controllers have had their turn.
    pub fn look_back(self, before: &Scenario, step: Step, after: &Scenario) -> Forecast {
        let mut aftermath = before.clone().play(step);
        aftermath.summaries.clear();
        aftermath.follow_ons.clear();
        let mut forecast = self.compare(before, after, &[]);
        forecast.take_in(aftermath);
        forecast
    }

    /// All of some steps, which led from `before` to `after`. A finding that one step brings counts
    /// even if a later one mends it.
    pub fn sum_up(self, before: &Scenario, steps: &[&Forecast], after: &Scenario) -> Forecast {
        let mut whole = self.compare(before, after, &[]);
        let mut introduced = Assessment::default();
        let mut of_steps: Vec<_> = steps.iter().flat_map(|step| &step.introduced).collect();
        of_steps.sort_by_key(|finding| Reverse(finding.severity));
        introduced.add_findings(
            before.catalog(),
            of_steps.into_iter().chain(&whole.introduced),
        );
        whole.introduced = introduced.findings;
        for step in steps {
            whole.disruptive = whole.disruptive.max(step.disruptive);
            whole.is_partly_unexamined |= step.is_partly_unexamined;
            whole.targets.extend_from_slice(&step.targets);
            whole.edits.extend_from_slice(&step.edits);
            whole.effects.extend_from_slice(&step.effects);
            whole.harmless.extend_from_slice(&step.harmless);
            whole.follow_ons.extend_from_slice(&step.follow_ons);
            let is_of_step = |entry: &&Unexamined| !self.reading.unexamined.contains(entry);
            whole
                .unexamined
                .extend(step.unexamined.iter().filter(is_of_step).cloned());
            whole.add_problems(&step.problems);
        }
        whole.targets.sort();
        whole.targets.dedup();
        whole
            .effects
            .sort_by_key(|effect| Reverse(effect.disruptive));
        whole
    }

    /// Findings and facts. `of_step` is the harm that lies on the way.
    fn compare(self, before: &Scenario, after: &Scenario, of_step: &[&Finding]) -> Forecast {
        let catalog = before.catalog();
        let mut earlier = before.assess();
        let mut later = after.assess();
        // Where a rule finds the same fault in the cluster at rest, the step knows more of it.
        let at_rest = std::mem::take(&mut later.findings);
        later.add_findings(catalog, of_step.iter().copied().chain(&at_rest));
        earlier
            .findings
            .retain(|finding| !(self.is_waived)(finding, before.now()));
        later
            .findings
            .retain(|finding| !(self.is_waived)(finding, after.now()));

        let earlier_facts = before.facts();
        let later_facts = after.facts();

        let mut problems = [
            &catalog.stopped[..],
            &self.reading.problems,
            &earlier.problems,
            &later.problems,
        ]
        .concat();
        problems.extend(earlier_facts.problems().chain(later_facts.problems()));
        problems.extend(shortfalls(before, &earlier, &later));

        let mut resolved = lacking_from(&earlier.findings, &later.findings);
        // A finding whose rule can no longer run has not gone away.
        resolved.retain(|finding| later.checked.contains(&finding.rule));
        let differing = before.now().differences(after.now()).into_iter();
        let mut forecast = Forecast {
            complete: true,
            disruptive: Disruption::No,
            summaries: Vec::new(),
            source: self.reading.source.clone(),
            operation: None,
            targets: Vec::new(),
            edits: Vec::new(),
            deleted: differing
                .filter(|id| after.now().get(id).is_none())
                .collect(),
            introduced: lacking_from(&later.findings, &earlier.findings),
            resolved,
            changes: FactChange::between(&earlier_facts, &later_facts),
            effects: Vec::new(),
            harmless: Vec::new(),
            unexamined: self.reading.unexamined.clone(),
            is_partly_unexamined: false,
            follow_ons: Vec::new(),
            not_run: later.not_run,
            problems: Vec::new(),
        };
        forecast.add_problems(&problems);
        forecast
    }
}

impl Forecast {
    fn take_in(&mut self, aftermath: Aftermath) {
        self.disruptive = aftermath.disruption();
        self.add_problems(&aftermath.problems);
        self.targets = aftermath
            .edits
            .iter()
            .map(|edit| edit.object.clone())
            .collect();
        self.edits = aftermath.edits;
        self.summaries = aftermath.summaries;
        self.effects = aftermath.effects;
        self.harmless = aftermath.harmless;
        self.is_partly_unexamined = !aftermath.unexamined.is_empty();
        self.unexamined.splice(..0, aftermath.unexamined);
        self.follow_ons = aftermath.follow_ons;
    }

    /// Whether any part of it is unknown, which a disruptive part would otherwise hide.
    pub fn has_unknowns(&self) -> bool {
        let is_unknown = |effect: &Effect| effect.disruptive == Disruption::Unknown;
        self.disruptive == Disruption::Unknown
            || self.is_partly_unexamined
            || self.effects.iter().any(is_unknown)
    }

    /// For a source on which no rule is expected to run.
    pub fn excuse_idle_rules(&mut self) {
        self.problems
            .retain(|problem| problem.code != ProblemCode::NothingChecked);
        self.complete = self.problems.is_empty();
    }

    pub fn add_problems(&mut self, problems: &[Problem]) {
        self.problems.extend_from_slice(problems);
        self.problems.sort();
        self.problems.dedup();
        self.complete = self.problems.is_empty();
    }
}

/// A step that leaves nothing to check, by deleting the only object, has still been forecast.
fn shortfalls(scenario: &Scenario, earlier: &Assessment, later: &Assessment) -> Vec<Problem> {
    let mut problems = later.shortfalls(scenario.catalog());
    if !earlier.checked.is_empty() {
        problems.retain(|problem| problem.code != ProblemCode::NothingChecked);
    }
    problems
}

/// The findings that `others` do not have, or have only in a milder form.
fn lacking_from(findings: &[Finding], others: &[Finding]) -> Vec<Finding> {
    let severities: HashMap<_, _> = others
        .iter()
        .map(|finding| (&finding.fingerprint, finding.severity))
        .collect();
    let is_lacking = |finding: &&Finding| {
        let other = severities.get(&finding.fingerprint);
        other.is_none_or(|other| *other < finding.severity)
    };
    findings.iter().filter(is_lacking).cloned().collect()
}

//! Plays a step, and compares the cluster before it with the cluster after.

use crate::evaluate::{Assessment, FactChange};
use crate::model::{Disruption, Effect, Finding, Harmless, NotRun, Summary};
use crate::problem::{Problem, ProblemCode};
use crate::reading::{Reading, SourceInfo, Unexamined};
use crate::scenario::{FollowOn, Scenario, Step};
use crate::snapshot::{ObjectRef, Snapshot};
use serde::Serialize;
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
    /// Those that would be gone, by the step or by a controller.
    pub deleted: BTreeSet<ObjectRef>,
    pub introduced: Vec<Finding>,
    pub resolved: Vec<Finding>,
    pub changes: Vec<FactChange>,
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub harmless: Vec<Harmless>,
    pub unexamined: Vec<Unexamined>,
    pub follow_ons: Vec<FollowOn>,
    pub not_run: Vec<NotRun>,
    pub problems: Vec<Problem>,
}

impl Forecast {
    /// `reading` is what the scenario started from.
    pub fn of(before: &Scenario, step: Step, reading: &Reading, is_waived: IsWaived) -> Self {
        let catalog = before.catalog();
        let mut targets = before.now().differences(&step.edited);
        let mut operation = None;
        if let Some(given) = &step.operation {
            targets.extend_from_slice(&given.targets);
            operation = Some(given.name.clone());
        }
        let mut after = before.clone();
        let aftermath = after.play(step);

        let mut earlier = before.assess();
        let mut later = after.assess();
        let of_step = aftermath
            .findings
            .iter()
            .filter(|(policy, finding)| policy.selected.contains(&finding.rule));
        // Where a rule finds the same fault in the cluster at rest, the step knows more of it.
        let at_rest = std::mem::take(&mut later.findings);
        later.add_findings(catalog, of_step.map(|(_, finding)| finding).chain(&at_rest));
        earlier
            .findings
            .retain(|finding| !is_waived(finding, before.now()));
        later
            .findings
            .retain(|finding| !is_waived(finding, after.now()));

        let earlier_facts = before.facts();
        let later_facts = after.facts();

        let mut problems = [
            &catalog.stopped[..],
            &reading.problems,
            &aftermath.problems,
            &earlier.problems,
            &later.problems,
        ]
        .concat();
        problems.extend(earlier_facts.problems().chain(later_facts.problems()));
        problems.extend(shortfalls(before, &earlier, &later));
        problems.sort();
        problems.dedup();

        let mut resolved = lacking_from(&earlier.findings, &later.findings);
        // A finding whose rule can no longer run has not gone away.
        resolved.retain(|finding| later.checked.contains(&finding.rule));
        let differing = before.now().differences(after.now()).into_iter();
        Self {
            complete: problems.is_empty(),
            disruptive: aftermath.disruption(),
            summaries: aftermath.summaries,
            source: reading.source.clone(),
            operation,
            targets,
            deleted: differing
                .filter(|id| after.now().get(id).is_none())
                .collect(),
            introduced: lacking_from(&later.findings, &earlier.findings),
            resolved,
            changes: FactChange::between(&earlier_facts, &later_facts),
            effects: aftermath.effects,
            harmless: aftermath.harmless,
            unexamined: [&aftermath.unexamined[..], &reading.unexamined].concat(),
            follow_ons: aftermath.follow_ons,
            not_run: later.not_run,
            problems,
        }
    }

    /// Whether any part of it is unknown, which a disruptive part would otherwise hide.
    pub fn has_unknowns(&self) -> bool {
        let is_unknown = |effect: &Effect| effect.disruptive == Disruption::Unknown;
        self.disruptive == Disruption::Unknown || self.effects.iter().any(is_unknown)
    }

    pub fn add_problems(&mut self, problems: &[Problem]) {
        self.problems.extend_from_slice(problems);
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

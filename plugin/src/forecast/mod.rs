//! Stage 5: lays a change over the snapshot, runs the policies again, and compares.

pub mod blind_spots;
pub mod change;
mod react;
pub mod target;

pub use react::{Aftermath, FollowOn, settle};

use crate::config::Waivers;
use crate::evaluate::{self, Verdict};
use crate::policy::{Catalog, Purpose};
use crate::problem::{Problem, ProblemCode};
use crate::sandbox::{Disruption, Effect, Finding, NotRun};
use crate::snapshot::{ObjectRef, Snapshot};
use crate::source::{Reading, SourceInfo};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub complete: bool,
    pub source: SourceInfo,
    /// The objects that the command itself would change.
    pub targets: Vec<ObjectRef>,
    /// Those that would be gone, by the command or by a controller.
    pub deleted: BTreeSet<ObjectRef>,
    pub introduced: Vec<Finding>,
    pub resolved: Vec<Finding>,
    pub changes: Vec<FactChange>,
    pub effects: Vec<Effect>,
    pub follow_ons: Vec<FollowOn>,
    pub not_run: Vec<NotRun>,
    pub problems: Vec<Problem>,
}

/// `from` and `to` are null where there is none, and absent where it is unknown or the object does not exist.
#[derive(Serialize)]
pub struct FactChange {
    pub object: ObjectRef,
    pub fact: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Option<String>>,
    pub reason: String,
}

impl Forecast {
    pub fn of(catalog: &Catalog, waivers: &Waivers, reading: &Reading, changed: Snapshot) -> Self {
        let (before, purpose) = (&reading.snapshot, Purpose::Forecast);
        let targets = before.differences(&changed);
        let Aftermath {
            snapshot: after,
            follow_ons,
            effects,
            mut problems,
        } = settle(catalog, before, changed, purpose);
        let verdict = |snapshot: &Snapshot| {
            let mut verdict = Verdict::of(catalog, &evaluate::check(catalog, snapshot, purpose));
            verdict
                .findings
                .retain(|finding| waivers.reason(finding, snapshot).is_none());
            verdict
        };
        let (earlier, later) = (verdict(before), verdict(&after));
        let changes = fact_changes(catalog, before, &after, &mut problems);
        problems.extend(
            catalog
                .stopped
                .iter()
                .chain(&reading.problems)
                .chain(&earlier.problems)
                .chain(&later.problems)
                .cloned(),
        );
        problems.extend(later.shortfalls(catalog).into_iter().filter(|problem| {
            problem.code != ProblemCode::NothingChecked || earlier.checked.is_empty()
        }));
        problems.sort();
        problems.dedup();
        let mut resolved = lacking_from(&earlier.findings, &later.findings);
        // A finding whose rule can no longer run has not gone away.
        resolved.retain(|finding| later.checked.contains(&finding.rule));
        Self {
            complete: problems.is_empty(),
            source: reading.source.clone(),
            targets,
            deleted: before
                .differences(&after)
                .into_iter()
                .filter(|id| after.get(id).is_none())
                .collect(),
            introduced: lacking_from(&later.findings, &earlier.findings),
            resolved,
            changes,
            effects,
            follow_ons,
            not_run: later.not_run,
            problems,
        }
    }

    pub fn disruption(&self) -> Disruption {
        self.effects
            .iter()
            .map(|effect| effect.disruptive)
            .max()
            .unwrap_or(Disruption::No)
    }
}

/// The findings that `others` do not have, or have only in a milder form.
fn lacking_from(findings: &[Finding], others: &[Finding]) -> Vec<Finding> {
    let severities: HashMap<_, _> = others
        .iter()
        .map(|finding| (&finding.fingerprint, finding.severity))
        .collect();
    findings
        .iter()
        .filter(|finding| {
            severities
                .get(&finding.fingerprint)
                .is_none_or(|other| *other < finding.severity)
        })
        .cloned()
        .collect()
}

fn fact_changes(
    catalog: &Catalog,
    before: &Snapshot,
    after: &Snapshot,
    problems: &mut Vec<Problem>,
) -> Vec<FactChange> {
    let [mut earlier, mut later] = [before, after].map(|snapshot| {
        let answers = evaluate::facts(catalog, snapshot, Purpose::Forecast);
        problems.extend(answers.problems());
        evaluate::FactTable::of(answers).facts
    });
    let objects: BTreeSet<ObjectRef> = earlier.keys().chain(later.keys()).cloned().collect();
    let mut changes = Vec::new();
    for object in objects {
        let (mut from, mut to): (BTreeMap<_, _>, BTreeMap<_, _>) = (
            earlier.remove(&object).unwrap_or_default(),
            later.remove(&object).unwrap_or_default(),
        );
        for key in from
            .keys()
            .chain(to.keys())
            .cloned()
            .collect::<BTreeSet<_>>()
        {
            let (from, to) = (from.remove(&key).map(|fact| fact.value), to.remove(&key));
            let reason = to
                .as_ref()
                .map(|fact| fact.reason.clone())
                .unwrap_or_default();
            let to = to.map(|fact| fact.value);
            if from != to {
                changes.push(FactChange {
                    object: object.clone(),
                    fact: key,
                    from,
                    to,
                    reason,
                });
            }
        }
    }
    changes
}

//! Chooses fixes, has them proved, and says what becomes of each.

use super::blame::Objection;
use super::contradictions::ProposedEdits;
use super::proof::Prover;
use super::writes::Writes;
use super::{Candidate, advice};
use crate::evaluate::Assessment;
use crate::forecast::IsWaived;
use crate::model::{Disruption, Effect, Finding, Grade};
use crate::policy::Catalog;
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::snapshot::{ObjectRef, Patch, Snapshot};
use anyhow::Result;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Planned,
    /// Proved, but waiting for `--allow-disruptive`.
    Held,
    /// It failed its proof, or contradicts another fix.
    Dropped,
    Manual,
}

#[derive(Serialize)]
pub struct PlannedFix {
    pub status: Status,
    /// After the proof, which may have raised the policy's own.
    pub grade: Grade,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub finding: Finding,
    pub effects: Vec<Effect>,
}

impl PlannedFix {
    fn new(candidate: &Candidate, status: Status, grade: Grade) -> Self {
        let mut finding = candidate.finding.clone();
        if let Some(fix) = &mut finding.fix {
            fix.grade = grade;
        }
        Self {
            status,
            grade,
            reason: None,
            finding,
            effects: Vec::new(),
        }
    }
}

/// Which findings the user wants repaired.
pub struct Choice<'a> {
    pub is_waived: IsWaived<'a>,
    /// If there are any, only fixes that concern these nodes and no others.
    pub nodes: &'a [String],
    pub allow_disruptive: bool,
    /// What the commands in a finding's help would write.
    pub advised_patches: &'a dyn Fn(&Finding) -> Vec<Patch>,
}

impl Choice<'_> {
    /// Every fix that can be proved.
    pub const EVERYTHING: Choice<'static> = Choice {
        is_waived: &|_, _| false,
        nodes: &[],
        allow_disruptive: true,
        advised_patches: &|_| Vec::new(),
    };

    fn wants(&self, finding: &Finding, snapshot: &Snapshot) -> bool {
        finding.fix.is_some() && self.has_in_scope(finding) && !(self.is_waived)(finding, snapshot)
    }

    fn has_in_scope(&self, finding: &Finding) -> bool {
        if self.nodes.is_empty() {
            return true;
        }
        let patched = finding.patches().iter().map(|patch| &patch.object);
        let nodes: Vec<_> = patched
            .chain([&finding.object])
            .filter(|id| id.is_node())
            .collect();
        !nodes.is_empty() && nodes.iter().all(|node| self.nodes.contains(&node.name))
    }
}

pub struct Plan {
    pub fixes: Vec<PlannedFix>,
    pub writes: Writes,
    pub problems: Vec<Problem>,
    /// Of the cluster before the plan.
    pub assessment: Assessment,
}

impl Plan {
    /// The scenario has to be one for the purpose `Proof`.
    pub fn make(scenario: &Scenario, choice: &Choice) -> Result<Self> {
        let catalog = scenario.catalog();
        let answers = scenario.check();
        let assessment = Assessment::of(catalog, &answers);
        let wanted = assessment
            .findings
            .iter()
            .filter(|finding| choice.wants(finding, scenario.now()));
        let chosen = candidates(catalog, wanted);

        let mut decisions = Decisions::default();
        let (manual, automatic): (Vec<_>, Vec<_>) = chosen
            .iter()
            .partition(|fix| fix.claimed_grade() == Grade::Manual);
        let compatible = decisions.drop_contradictions(automatic);
        let (claimed_safe, mut disruptive): (Vec<_>, Vec<_>) = compatible
            .into_iter()
            .partition(|fix| fix.claimed_grade() == Grade::Safe);

        // The safe fixes are proved by themselves first, as they may be applied by themselves.
        let mut prover = Prover::new(scenario, &answers);
        let rejected = prover.admit(claimed_safe, Disruption::No);
        disruptive.extend(decisions.drop_unsound(rejected));
        let safe = prover.accepted.clone();
        decisions.accept(&safe, Status::Planned, Grade::Safe, &prover.effects);

        let rejected = prover.admit(disruptive, Disruption::Yes);
        decisions.drop_unsound(rejected);
        let status = if choice.allow_disruptive {
            Status::Planned
        } else {
            Status::Held
        };
        decisions.accept(
            &prover.accepted[safe.len()..],
            status,
            Grade::Disruptive,
            &prover.effects,
        );

        let planned = if choice.allow_disruptive {
            &prover.accepted
        } else {
            &safe
        };
        let planned: Vec<_> = planned
            .iter()
            .filter_map(|fix| fix.finding.fix.as_ref())
            .collect();
        let writes = Writes::of_fixes(scenario, &planned)?;

        let manual = left_by(&writes, scenario, manual);
        let mut objections =
            advice::objections(scenario, &answers, &manual, choice.advised_patches);
        for fix in &manual {
            decisions.leave_to_user(fix, objections.remove(&fix.finding.fingerprint));
        }

        let mut fixes: Vec<_> = chosen
            .iter()
            .filter_map(|fix| decisions.take(fix))
            .collect();
        fixes.sort_by_key(|fix| fix.status);
        let problems = [
            &catalog.stopped[..],
            &assessment.problems,
            &assessment.shortfalls(catalog),
        ]
        .concat();
        Ok(Self {
            fixes,
            writes,
            problems,
            assessment,
        })
    }
}

/// Those of the manual fixes whose findings the writes do not resolve along the way.
fn left_by<'a>(
    writes: &Writes,
    scenario: &Scenario,
    mut manual: Vec<Candidate<'a>>,
) -> Vec<Candidate<'a>> {
    if writes.in_order.is_empty() || manual.is_empty() {
        return manual;
    }
    let after = scenario.at(writes.settled.clone()).assess();
    let remaining: HashSet<_> = after
        .findings
        .iter()
        .map(|left| &left.fingerprint)
        .collect();
    manual.retain(|fix| {
        !after.checked.contains(&fix.finding.rule) || remaining.contains(&fix.finding.fingerprint)
    });
    manual
}

fn candidates<'a>(
    catalog: &'a Catalog,
    findings: impl Iterator<Item = &'a Finding>,
) -> Vec<Candidate<'a>> {
    let mut authors = HashMap::new();
    for policy in catalog.active() {
        authors.extend(policy.selected.iter().map(|rule| (rule, policy.digest())));
    }
    findings
        .map(|finding| Candidate {
            finding,
            author: authors[&finding.rule],
        })
        .collect()
}

/// What has become of each fix, by its finding's fingerprint.
#[derive(Default)]
struct Decisions(HashMap<String, PlannedFix>);

impl Decisions {
    fn record(&mut self, fix: PlannedFix) {
        self.0.insert(fix.finding.fingerprint.clone(), fix);
    }

    fn take(&mut self, fix: &Candidate) -> Option<PlannedFix> {
        self.0.remove(&fix.finding.fingerprint)
    }

    fn drop(&mut self, fix: &Candidate, reason: String) {
        let dropped = PlannedFix::new(fix, Status::Dropped, fix.claimed_grade());
        self.record(PlannedFix {
            reason: Some(reason),
            ..dropped
        });
    }

    /// Each fix gets those of the effects that touch what it patches.
    fn accept(&mut self, fixes: &[Candidate], status: Status, grade: Grade, effects: &[Effect]) {
        let mut positions_by_object = BTreeMap::<&ObjectRef, Vec<usize>>::new();
        for (position, effect) in effects.iter().enumerate() {
            for object in effect.objects() {
                positions_by_object
                    .entry(object)
                    .or_default()
                    .push(position);
            }
        }
        for fix in fixes {
            let patched = fix.finding.patches().iter().map(|patch| &patch.object);
            let positions: BTreeSet<&usize> = patched
                .filter_map(|object| positions_by_object.get(object))
                .flatten()
                .collect();
            self.record(PlannedFix {
                effects: positions
                    .into_iter()
                    .map(|&position| effects[position].clone())
                    .collect(),
                ..PlannedFix::new(fix, status, grade)
            });
        }
    }

    /// `objection` is why the commands in its help would not do.
    fn leave_to_user(&mut self, fix: &Candidate, objection: Option<String>) {
        let mut manual = PlannedFix::new(fix, Status::Manual, Grade::Manual);
        if objection.is_some() {
            manual.finding.help = advice::without_commands(&manual.finding.help);
        }
        manual.reason = objection;
        self.record(manual);
    }

    /// Returns the fixes that contradict no other.
    fn drop_contradictions<'a>(&mut self, fixes: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let edits = ProposedEdits::of(fixes.iter().map(|fix| fix.finding));
        let mut compatible = Vec::new();
        for fix in fixes {
            match edits.contradiction(fix.finding) {
                Some(reason) => self.drop(&fix, reason),
                None => compatible.push(fix),
            }
        }
        compatible
    }

    /// Returns the fixes whose only fault is to be disruptive.
    fn drop_unsound<'a>(
        &mut self,
        rejected: Vec<(Candidate<'a>, Objection)>,
    ) -> Vec<Candidate<'a>> {
        let mut disruptive = Vec::new();
        for (fix, objection) in rejected {
            match objection {
                Objection::Unsound(reason) => self.drop(&fix, reason),
                Objection::Disruptive => disruptive.push(fix),
            }
        }
        disruptive
    }
}

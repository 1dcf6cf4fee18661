//! Chooses fixes, has them proved, and says what becomes of each.

use super::proof::{Candidate, Objection, Prover};
use super::step::Writes;
use crate::config::Waivers;
use crate::evaluate::{self, Verdict};
use crate::policy::{Catalog, Purpose};
use crate::problem::Problem;
use crate::sandbox::{Effect, Finding, Grade};
use crate::snapshot::{Demand, Edit, ObjectRef, Snapshot};
use anyhow::Result;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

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

/// Which findings the user wants repaired.
pub struct Choice<'a> {
    pub waivers: &'a Waivers,
    pub nodes: &'a [String],
    pub allow_disruptive: bool,
}

impl Choice<'_> {
    fn wants(&self, finding: &Finding, snapshot: &Snapshot) -> bool {
        let patched = finding
            .fix
            .iter()
            .flat_map(|fix| &fix.patches)
            .map(|patch| &patch.object);
        let mut nodes = patched
            .chain([&finding.object])
            .filter(|id| id.is_node())
            .peekable();
        let is_in_scope = self.nodes.is_empty()
            || (nodes.peek().is_some() && nodes.all(|node| self.nodes.contains(&node.name)));
        finding.fix.is_some() && is_in_scope && self.waivers.reason(finding, snapshot).is_none()
    }
}

pub struct Plan {
    pub fixes: Vec<PlannedFix>,
    pub writes: Writes,
    pub problems: Vec<Problem>,
    pub verdict: Verdict,
}

impl Plan {
    pub fn make(
        catalog: &Catalog,
        demand: &Demand,
        snapshot: &Snapshot,
        choice: &Choice,
    ) -> Result<Self> {
        let answers = evaluate::check(catalog, snapshot, Purpose::Proof);
        let verdict = Verdict::of(catalog, &answers);
        let authors: HashMap<&str, &str> = catalog
            .active()
            .flat_map(|policy| {
                policy
                    .selected
                    .iter()
                    .map(|rule| (rule.as_str(), policy.digest.as_str()))
            })
            .collect();
        let chosen = verdict
            .findings
            .iter()
            .filter(|finding| choice.wants(finding, snapshot));
        let chosen: Vec<Candidate> = chosen
            .map(|finding| Candidate {
                finding,
                author: authors[finding.rule.as_str()],
            })
            .collect();

        let mut fates = Fates::default();
        let (manual, automatic): (Vec<_>, Vec<_>) = chosen
            .iter()
            .partition(|fix| claimed_grade(fix) == Grade::Manual);
        fates.set(&manual, Status::Manual, Grade::Manual);
        let (claimed_safe, mut disruptive): (Vec<_>, Vec<_>) = fates
            .drop_contradictions(automatic)
            .into_iter()
            .partition(|fix| claimed_grade(fix) == Grade::Safe);

        let mut prover = Prover::new(catalog, snapshot, &answers);
        let rejected = prover.admit(claimed_safe, false);
        disruptive.extend(fates.drop_unsound(rejected));
        let (safe, safe_effects) = (prover.accepted.clone(), prover.effects.clone());
        fates.set(&safe, Status::Planned, Grade::Safe);
        let rejected = prover.admit(disruptive, true);
        fates.drop_unsound(rejected);
        let status = if choice.allow_disruptive {
            Status::Planned
        } else {
            Status::Held
        };
        fates.set(&prover.accepted[safe.len()..], status, Grade::Disruptive);

        let planned = if choice.allow_disruptive {
            &prover.accepted
        } else {
            &safe
        };
        let planned = planned.iter().filter_map(|fix| fix.finding.fix.as_ref());
        let writes = Writes::of(
            planned.map(|fix| (&fix.patches[..], &fix.premises[..])),
            catalog,
            demand,
            snapshot,
        )?;
        let effects = [safe_effects, prover.effects].map(EffectIndex::new);
        let mut fixes: Vec<_> = chosen
            .iter()
            .filter_map(|fix| fates.describe(fix, &effects))
            .collect();
        fixes.sort_by_key(|fix| fix.status);
        let problems = catalog
            .stopped
            .iter()
            .chain(&verdict.problems)
            .cloned()
            .chain(verdict.shortfalls(catalog))
            .collect();
        Ok(Self {
            fixes,
            writes,
            problems,
            verdict,
        })
    }
}

fn claimed_grade(fix: &Candidate) -> Grade {
    fix.finding
        .fix
        .as_ref()
        .map_or(Grade::Manual, |fix| fix.grade)
}

#[derive(Default)]
struct Fates<'a>(HashMap<&'a str, (Status, Grade, Option<String>)>);

impl<'a> Fates<'a> {
    fn set(&mut self, fixes: &[Candidate<'a>], status: Status, grade: Grade) {
        self.0.extend(
            fixes
                .iter()
                .map(|fix| (fix.finding.fingerprint.as_str(), (status, grade, None))),
        );
    }

    fn drop(&mut self, fix: &Candidate<'a>, reason: String) {
        self.0.insert(
            &fix.finding.fingerprint,
            (Status::Dropped, claimed_grade(fix), Some(reason)),
        );
    }

    /// Returns the fixes whose only fault is to be disruptive.
    fn drop_unsound(&mut self, rejected: Vec<(Candidate<'a>, Objection)>) -> Vec<Candidate<'a>> {
        let mut disruptive = Vec::new();
        for (fix, objection) in rejected {
            match objection {
                Objection::Unsound(reason) => self.drop(&fix, reason),
                Objection::Disruptive => disruptive.push(fix),
            }
        }
        disruptive
    }

    /// Returns the fixes that contradict no other.
    fn drop_contradictions(&mut self, mut fixes: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut distinct = BTreeMap::<&ObjectRef, Vec<(&Edit, &Finding)>>::new();
        let edits_of = |fix: &Candidate<'a>| {
            let patches = fix.finding.fix.iter().flat_map(|fix| &fix.patches);
            patches.flat_map(|patch| patch.edits.iter().map(move |edit| (&patch.object, edit)))
        };
        for fix in &fixes {
            for (object, edit) in edits_of(fix) {
                let known = distinct.entry(object).or_default();
                if known.iter().all(|(other, _)| *other != edit) {
                    known.push((edit, fix.finding));
                }
            }
        }
        fixes.retain(|fix| {
            let clash = edits_of(fix).find_map(|(object, edit)| {
                let (_, rival) = distinct[object].iter().find(|(other, owner)| {
                    owner.fingerprint != fix.finding.fingerprint && edit.contradicts(other)
                })?;
                Some(format!(
                    "it contradicts the fix for {} on {}: both change {} of {object}",
                    rival.rule, rival.object, edit.field
                ))
            });
            clash.map(|reason| self.drop(fix, reason)).is_none()
        });
        fixes
    }

    fn describe(
        &mut self,
        fix: &Candidate,
        [of_safe, of_all]: &[EffectIndex; 2],
    ) -> Option<PlannedFix> {
        let (status, grade, reason) = self.0.remove(fix.finding.fingerprint.as_str())?;
        let effects = match (status, grade) {
            (Status::Dropped | Status::Manual, _) => Vec::new(),
            (_, Grade::Safe) => of_safe.touching(fix),
            _ => of_all.touching(fix),
        };
        let mut finding = fix.finding.clone();
        finding.fix.iter_mut().for_each(|fix| fix.grade = grade);
        Some(PlannedFix {
            status,
            grade,
            reason,
            finding,
            effects,
        })
    }
}

/// Effects by the objects that they befall or come from.
struct EffectIndex {
    effects: Vec<Effect>,
    positions: BTreeMap<ObjectRef, Vec<usize>>,
}

impl EffectIndex {
    fn new(effects: Vec<Effect>) -> Self {
        let mut positions = BTreeMap::<_, Vec<_>>::new();
        for (position, effect) in effects.iter().enumerate() {
            effect
                .causes
                .iter()
                .chain([&effect.object])
                .for_each(|object| positions.entry(object.clone()).or_default().push(position));
        }
        Self { effects, positions }
    }

    fn touching(&self, fix: &Candidate) -> Vec<Effect> {
        let positions = fix
            .patches()
            .iter()
            .filter_map(|patch| self.positions.get(&patch.object))
            .flatten();
        positions
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(|position| self.effects[*position].clone())
            .collect()
    }
}

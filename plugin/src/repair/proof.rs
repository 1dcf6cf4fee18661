//! Proves fixes on a copy of the cluster.
//!
//! Fixes are tried together. Only when a trial fails is the batch divided, so sound fixes cost one run of the
//! policies however many there are.

use crate::evaluate::{self, Answers};
use crate::forecast;
use crate::policy::{Catalog, Purpose};
use crate::sandbox::{Disruption, Effect, Finding, Outcome, Severity};
use crate::snapshot::{ObjectRef, Patch, Snapshot};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A finding with patches, and the digest of the policy that made it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub finding: &'a Finding,
    pub author: &'a str,
}

impl Candidate<'_> {
    pub fn patches(&self) -> &[Patch] {
        self.finding.fix.as_ref().map_or(&[], |fix| &fix.patches)
    }
}

#[derive(Clone)]
pub enum Objection {
    /// The fix does not work, or breaks something else.
    Unsound(String),
    Disruptive,
}

struct Complaint {
    objection: Objection,
    /// Fixes that patch one of these may be to blame.
    objects: Vec<ObjectRef>,
    /// The fingerprint of the one finding whose fix is to blame, if that is known.
    target: Option<String>,
}

pub struct Prover<'a> {
    catalog: &'a Catalog,
    before: &'a Snapshot,
    known: HashMap<(&'a str, &'a str), Severity>,
    skipped: BTreeSet<(&'a str, &'a str)>,
    pub accepted: Vec<Candidate<'a>>,
    /// Of everything that has been accepted.
    pub effects: Vec<Effect>,
}

impl<'a> Prover<'a> {
    pub fn new(catalog: &'a Catalog, before: &'a Snapshot, answers: &'a Answers<Outcome>) -> Self {
        let (mut known, mut skipped) = (HashMap::new(), BTreeSet::new());
        for (policy, outcome) in &answers.given {
            let author = policy.digest.as_str();
            known.extend(
                outcome
                    .findings
                    .iter()
                    .map(|finding| ((author, finding.fingerprint.as_str()), finding.severity)),
            );
            skipped.extend(
                outcome
                    .not_run
                    .iter()
                    .map(|not_run| (author, not_run.rule.as_str())),
            );
        }
        Self {
            catalog,
            before,
            known,
            skipped,
            accepted: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// Accepts what holds on top of the fixes accepted so far, and returns the rest.
    pub fn admit(
        &mut self,
        batch: Vec<Candidate<'a>>,
        allow_disruption: bool,
    ) -> Vec<(Candidate<'a>, Objection)> {
        if batch.is_empty() {
            return Vec::new();
        }
        let (complaints, effects) = self.trial(&batch, allow_disruption);
        if complaints.is_empty() {
            self.accepted.extend(batch);
            self.effects = effects;
            return Vec::new();
        }
        if let [only] = batch[..] {
            return vec![(only, complaints[0].objection.clone())];
        }
        let blame = Blame::assign(&batch, &complaints);
        if let Some(objections) = blame
            .iter()
            .map(|blame| blame.certain().cloned())
            .collect::<Option<Vec<_>>>()
        {
            return batch.into_iter().zip(objections).collect();
        }
        let suspects = blame
            .iter()
            .filter(|blame| !matches!(blame, Blame::Clear))
            .count();
        let is_second = |position: usize| match suspects {
            all_or_none if all_or_none == 0 || all_or_none == batch.len() => {
                position >= batch.len() / 2
            }
            _ => !matches!(blame[position], Blame::Clear),
        };
        let half = |second: bool| {
            batch
                .iter()
                .enumerate()
                .filter(|(position, _)| is_second(*position) == second)
                .map(|(_, fix)| *fix)
                .collect()
        };
        let mut rejected = self.admit(half(false), allow_disruption);
        rejected.extend(self.admit(half(true), allow_disruption));
        rejected
    }

    /// Complaints of unsoundness come first.
    fn trial(&self, batch: &[Candidate], allow_disruption: bool) -> (Vec<Complaint>, Vec<Effect>) {
        let unsound =
            |reason: String, objects: Vec<ObjectRef>, target: Option<&String>| Complaint {
                objection: Objection::Unsound(reason),
                objects,
                target: target.cloned(),
            };
        let fixes = || self.accepted.iter().chain(batch);
        let mut patched = self.before.clone();
        for patch in fixes().flat_map(|fix| fix.patches()) {
            if let Err(error) = patched.apply(patch) {
                return (
                    vec![unsound(
                        format!("{error:#}"),
                        vec![patch.object.clone()],
                        None,
                    )],
                    Vec::new(),
                );
            }
        }
        let aftermath = forecast::settle(self.catalog, self.before, patched, Purpose::Proof);
        let answers = evaluate::check(self.catalog, &aftermath.snapshot, Purpose::Proof);
        let failures = aftermath.problems.iter().cloned().chain(answers.problems());
        let mut complaints: Vec<_> = failures
            .map(|problem| unsound(problem.message, Vec::new(), None))
            .collect();

        let targets: BTreeSet<_> = fixes()
            .map(|fix| (fix.author, fix.finding.fingerprint.as_str()))
            .collect();
        for (policy, outcome) in &answers.given {
            let author = policy.digest.as_str();
            for finding in &outcome.findings {
                let key = (author, finding.fingerprint.as_str());
                if targets.contains(&key) {
                    complaints.push(unsound(
                        "the finding would remain, or come back".into(),
                        vec![finding.object.clone()],
                        Some(&finding.fingerprint),
                    ));
                } else if finding.severity > self.known.get(&key).copied().unwrap_or(Severity::Note)
                {
                    let reason = format!(
                        "it would cause {} on {}: {}",
                        finding.rule, finding.object, finding.message
                    );
                    complaints.push(unsound(
                        reason,
                        finding
                            .related
                            .iter()
                            .chain([&finding.object])
                            .cloned()
                            .collect(),
                        None,
                    ));
                }
            }
            // Silence from a rule that can no longer run proves nothing.
            for not_run in outcome
                .not_run
                .iter()
                .filter(|not_run| !self.skipped.contains(&(author, not_run.rule.as_str())))
            {
                if fixes().any(|fix| fix.author == author && fix.finding.rule == not_run.rule) {
                    complaints.push(unsound(
                        format!("{} could no longer run: {}", not_run.rule, not_run.reason),
                        Vec::new(),
                        None,
                    ));
                }
            }
        }
        for effect in aftermath
            .effects
            .iter()
            .filter(|effect| !allow_disruption && effect.disruptive > Disruption::No)
        {
            let objects = effect
                .causes
                .iter()
                .chain([&effect.object])
                .cloned()
                .collect();
            complaints.push(Complaint {
                objection: Objection::Disruptive,
                objects,
                target: None,
            });
        }
        (complaints, aftermath.effects)
    }
}

#[derive(Clone)]
enum Blame {
    Clear,
    Suspected,
    Certain(Objection),
}

impl Blame {
    /// A fix is surely to blame if it alone, or with fixes that do the very same, touches what a complaint is about.
    fn assign(batch: &[Candidate], complaints: &[Complaint]) -> Vec<Self> {
        let mut patchers = BTreeMap::<&ObjectRef, Vec<(usize, &Patch)>>::new();
        for (position, fix) in batch.iter().enumerate() {
            fix.patches().iter().for_each(|patch| {
                patchers
                    .entry(&patch.object)
                    .or_default()
                    .push((position, patch))
            });
        }
        let by_target: HashMap<_, _> = batch
            .iter()
            .enumerate()
            .map(|(position, fix)| (&fix.finding.fingerprint, position))
            .collect();
        let mut blame = vec![Self::Clear; batch.len()];
        for complaint in complaints {
            let touching: Vec<_> = complaint
                .objects
                .iter()
                .filter_map(|object| patchers.get(object))
                .flatten()
                .collect();
            let is_sure = touching
                .iter()
                .all(|(position, patch)| *position == touching[0].0 || *patch == touching[0].1);
            let owner = complaint
                .target
                .as_ref()
                .and_then(|target| by_target.get(target));
            for position in touching.iter().map(|(position, _)| position).chain(owner) {
                if blame[*position].certain().is_none() {
                    let is_certain = is_sure && owner.is_none_or(|owner| owner == position);
                    blame[*position] = if is_certain {
                        Self::Certain(complaint.objection.clone())
                    } else {
                        Self::Suspected
                    };
                }
            }
        }
        blame
    }

    fn certain(&self) -> Option<&Objection> {
        if let Self::Certain(objection) = self {
            Some(objection)
        } else {
            None
        }
    }
}

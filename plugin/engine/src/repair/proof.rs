//! Proves fixes on a copy of the cluster.
//!
//! Fixes are tried together. Only when a trial fails is the batch divided, so sound fixes cost one
//! run of the policies however many there are.

use super::Candidate;
use super::blame::{Blame, Complaint, Objection};
use crate::evaluate::Answers;
use crate::model::{Disruption, Effect, Finding, Outcome, Severity};
use crate::scenario::{Scenario, Step};
use std::collections::{HashMap, HashSet};

/// A policy's digest, and a fingerprint or a rule's id. A policy that replaces a built-in one has
/// the same fingerprints and ids as that one.
type Authored<'a> = (&'a str, &'a str);

pub(super) struct Prover<'a, 'catalog> {
    before: &'a Scenario<'catalog>,
    /// The findings that are there before any fix.
    known: HashMap<Authored<'a>, Severity>,
    /// The rules that could not run before any fix.
    skipped: HashSet<Authored<'a>>,
    pub accepted: Vec<Candidate<'a>>,
    /// Of everything that has been accepted.
    pub effects: Vec<Effect>,
}

struct Trial {
    /// Those of unsoundness come first.
    complaints: Vec<Complaint>,
    effects: Vec<Effect>,
}

impl<'a, 'catalog> Prover<'a, 'catalog> {
    pub fn new(before: &'a Scenario<'catalog>, answers: &'a Answers<Outcome>) -> Self {
        let mut known = HashMap::new();
        let mut skipped = HashSet::new();
        for (policy, outcome) in &answers.given {
            for finding in &outcome.findings {
                known.insert(
                    (policy.digest(), finding.fingerprint.as_str()),
                    finding.severity,
                );
            }
            for not_run in &outcome.not_run {
                skipped.insert((policy.digest(), not_run.rule.as_str()));
            }
        }
        Self {
            before,
            known,
            skipped,
            accepted: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// Accepts what holds on top of the fixes accepted so far, and returns the rest. `allowed` is
    /// the gravest effect that a fix may have.
    pub fn admit(
        &mut self,
        batch: Vec<Candidate<'a>>,
        allowed: Disruption,
    ) -> Vec<(Candidate<'a>, Objection)> {
        if batch.is_empty() {
            return Vec::new();
        }
        let Trial {
            complaints,
            effects,
        } = self.trial(&batch, allowed);
        let Some(first_complaint) = complaints.first() else {
            self.accepted.extend(batch);
            self.effects = effects;
            return Vec::new();
        };
        if let [only] = batch[..] {
            return vec![(only, first_complaint.objection.clone())];
        }
        let blames = Blame::assign(&batch, &complaints);
        let certain: Option<Vec<_>> = blames
            .iter()
            .map(|blame| blame.certain().cloned())
            .collect();
        if let Some(objections) = certain {
            return batch.into_iter().zip(objections).collect();
        }
        let (first, second) = divide(batch, &blames);
        let mut rejected = self.admit(first, allowed);
        rejected.extend(self.admit(second, allowed));
        rejected
    }

    fn trial(&self, batch: &[Candidate<'a>], allowed: Disruption) -> Trial {
        let fixes = [&self.accepted, batch].concat();
        let mut patched = self.before.now().clone();
        for patch in fixes.iter().flat_map(|fix| fix.finding.patches()) {
            if let Err(error) = patched.apply(patch) {
                let complaint =
                    Complaint::unsound(format!("{error:#}"), vec![patch.object.clone()]);
                return Trial {
                    complaints: vec![complaint],
                    effects: Vec::new(),
                };
            }
        }
        let mut after = self.before.clone();
        let aftermath = after.play(Step::to(patched));
        let answers = after.check();

        let mut complaints = Vec::new();
        for problem in aftermath.problems.into_iter().chain(answers.problems()) {
            complaints.push(Complaint::unsound(problem.message, Vec::new()));
        }
        let targets: HashSet<Authored> = fixes
            .iter()
            .map(|fix| (fix.author, fix.finding.fingerprint.as_str()))
            .collect();
        for (policy, outcome) in &answers.given {
            for finding in &outcome.findings {
                complaints.extend(self.complaint_about(finding, policy.digest(), &targets));
            }
            complaints.extend(self.silenced_rules(outcome, policy.digest(), &fixes));
        }
        // A warning about the step itself, such as a gap that closes, is a part of being disruptive.
        let (harms, costs): (Vec<_>, Vec<_>) = aftermath
            .findings
            .iter()
            .partition(|(_, finding)| finding.severity == Severity::Error);
        for (policy, finding) in harms {
            complaints.extend(self.complaint_about(finding, policy.digest(), &targets));
        }
        for (policy, finding) in costs.iter().filter(|_| allowed < Disruption::Yes) {
            let complaint = self.complaint_about(finding, policy.digest(), &targets);
            complaints.extend(complaint.map(|complaint| Complaint {
                objection: Objection::Disruptive,
                ..complaint
            }));
        }
        for effect in aftermath
            .effects
            .iter()
            .filter(|effect| effect.disruptive > allowed)
        {
            complaints.push(Complaint {
                objection: Objection::Disruptive,
                objects: effect.objects().cloned().collect(),
                fingerprint: None,
            });
        }
        Trial {
            complaints,
            effects: aftermath.effects,
        }
    }

    /// None if the finding was there before, is no graver, and was not to be fixed.
    fn complaint_about(
        &self,
        finding: &Finding,
        author: &str,
        targets: &HashSet<Authored>,
    ) -> Option<Complaint> {
        let key = (author, finding.fingerprint.as_str());
        if targets.contains(&key) {
            let reason = "the finding would remain, or come back".into();
            return Some(Complaint {
                fingerprint: Some(finding.fingerprint.clone()),
                ..Complaint::unsound(reason, vec![finding.object.clone()])
            });
        }
        // A new note is no harm.
        let tolerated = self.known.get(&key).copied().unwrap_or(Severity::Note);
        if finding.severity <= tolerated {
            return None;
        }
        let reason = format!(
            "it would cause {} on {}: {}",
            finding.rule, finding.object, finding.message
        );
        let objects = finding.related.iter().chain([&finding.object]);
        Some(Complaint::unsound(reason, objects.cloned().collect()))
    }

    /// A finding has not gone away just because its rule can no longer run, and no fix may make
    /// any rule fail.
    fn silenced_rules(
        &self,
        outcome: &Outcome,
        author: &str,
        fixes: &[Candidate],
    ) -> Vec<Complaint> {
        let mut complaints = Vec::new();
        for not_run in &outcome.not_run {
            let ran_before = !self.skipped.contains(&(author, not_run.rule.as_str()));
            let has_fix = fixes
                .iter()
                .any(|fix| fix.author == author && fix.finding.rule == not_run.rule);
            if ran_before && (has_fix || not_run.is_failure()) {
                let reason = format!("{} could no longer run: {}", not_run.rule, not_run.reason);
                complaints.push(Complaint::unsound(reason, Vec::new()));
            }
        }
        complaints
    }
}

/// Into the fixes that are clear and the suspects, or into halves where that would part nothing.
fn divide<'a>(
    mut batch: Vec<Candidate<'a>>,
    blames: &[Blame],
) -> (Vec<Candidate<'a>>, Vec<Candidate<'a>>) {
    let clear_count = blames.iter().filter(|blame| blame.is_clear()).count();
    if clear_count == 0 || clear_count == batch.len() {
        let second_half = batch.split_off(batch.len() / 2);
        return (batch, second_half);
    }
    let mut clear = Vec::new();
    let mut suspects = Vec::new();
    for (fix, blame) in batch.into_iter().zip(blames) {
        if blame.is_clear() {
            clear.push(fix)
        } else {
            suspects.push(fix)
        }
    }
    (clear, suspects)
}

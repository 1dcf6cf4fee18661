//! Holds the commands that a finding's help suggests to the proof of a fix.

use super::Candidate;
use super::blame::Objection;
use super::proof::Prover;
use crate::evaluate::Answers;
use crate::model::{Disruption, Finding, Outcome};
use crate::scenario::Scenario;
use crate::snapshot::Patch;
use std::collections::HashMap;

/// Why the advice of some findings would not work, by fingerprint. It may be disruptive: the user
/// decides on it.
pub(super) fn objections(
    scenario: &Scenario,
    answers: &Answers<Outcome>,
    manual: &[Candidate],
    advised_patches: &dyn Fn(&Finding) -> Vec<Patch>,
) -> HashMap<String, String> {
    let mut advised = Vec::new();
    for candidate in manual {
        let mut finding = candidate.finding.clone();
        let patches = advised_patches(&finding);
        if let Some(fix) = finding.fix.as_mut().filter(|_| !patches.is_empty()) {
            fix.patches = patches;
            advised.push((finding, candidate.author));
        }
    }
    let batch = advised
        .iter()
        .map(|(finding, author)| Candidate { finding, author });
    let rejected = Prover::new(scenario, answers).admit(batch.collect(), Disruption::Yes);
    let mut objections = HashMap::new();
    for (candidate, objection) in rejected {
        if let Objection::Unsound(reason) = objection {
            objections.insert(candidate.finding.fingerprint.clone(), reason);
        }
    }
    objections
}

pub(super) fn without_commands(help: &str) -> String {
    let prose: Vec<_> = help
        .lines()
        .filter(|line| !line.starts_with("$ "))
        .collect();
    prose.join("\n")
}

//! Lets the controllers that the policies know of react to a step, until the cluster is at rest.

use super::examine::{self, Examination, HarmlessByPolicy};
use super::{Aftermath, Step};
use crate::evaluate::{Answers, Evaluator, StepQuestion};
use crate::model::{Consequences, Effect, Finding, Foreseen, Reaction, Summary, gravest};
use crate::policy::Policy;
use crate::problem::{Problem, ProblemCode};
use crate::reading::Unexamined;
use crate::snapshot::{Change, ObjectRef, Patch, Query, Snapshot};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const MAX_ROUNDS: usize = 8;

/// Something that a controller would do.
#[derive(Clone, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum FollowOn {
    Patch(Patch),
    Delete { object: ObjectRef },
    Create { object: ObjectRef },
}

impl FollowOn {
    pub fn object(&self) -> &ObjectRef {
        match self {
            Self::Patch(patch) => &patch.object,
            Self::Delete { object } | Self::Create { object } => object,
        }
    }
}

/// Also returns the on-demand queries that policies asked for.
pub(super) fn settle<'a>(
    evaluator: &Evaluator<'a>,
    before: &Snapshot,
    step: Step,
) -> (Aftermath<'a>, BTreeSet<Query>) {
    let own_changes = Change::between(before, &step.edited);
    let mut changes = own_changes.clone();
    let mut rounds = Rounds::new(step.edited);
    let mut foreseen = Vec::new();
    let mut roots = Roots::new();
    for round in 1.. {
        let answers = evaluator.effects(&StepQuestion {
            before: evaluator.compare(before),
            after: evaluator.compare(&rounds.snapshot),
            changes: &changes,
            operation: step.operation.as_ref(),
            foreseen: &foreseen,
        });
        let followed = rounds.follow_ons.len();
        rounds.take_in(answers);

        let has_reacted = rounds.follow_ons.len() > followed;
        if has_reacted {
            changes = Change::between(before, &rounds.snapshot);
        }
        let told = std::mem::replace(&mut foreseen, rounds.built_on(&evaluator.catalog.policies));
        if round == 1 {
            let built_on = foreseen.iter().map(|(_, effect)| effect);
            roots.extend(built_on.map(|effect| (effect.object.clone(), effect.code.clone())));
        }
        let has_news = !told
            .iter()
            .map(|(_, effect)| effect)
            .eq(foreseen.iter().map(|(_, effect)| effect));
        if !(has_reacted || has_news) || !rounds.problems.is_empty() {
            break;
        }
        if round == MAX_ROUNDS {
            let message = "the reactions that the policies foresee never come to rest";
            rounds
                .problems
                .push(Problem::new(ProblemCode::PolicyFailed, message));
            break;
        }
    }

    let examination = Examination::of(evaluator.demand, rounds.effects(), &rounds.harmless);
    let mut unexamined = step.unread;
    unexamined.extend(examine::edited_parts(before, &own_changes));
    // A controller may take an edit back, but the cluster still passes through it.
    changes.extend_from_slice(&own_changes);
    unexamined.extend(examination.unexamined(&changes));
    for (object, reason) in &rounds.unfollowed {
        unexamined.push(Unexamined::object(object.clone(), reason.clone()));
    }
    if let Some(operation) = step.operation.filter(|_| !rounds.examines_operation) {
        unexamined.push(examine::unexamined_operation(&operation));
    }
    let mut effects: Vec<Effect> = rounds.effects().map(|(_, effect)| effect.clone()).collect();
    effects.extend(unexamined.iter().filter_map(examine::unknown_effect));
    sort_for_reading(&mut effects, &roots);
    effects.dedup();

    let aftermath = Aftermath {
        lacks_a_policy: !rounds.problems.is_empty() || !evaluator.catalog.stopped.is_empty(),
        snapshot: rounds.snapshot,
        edits: own_changes
            .into_iter()
            .filter(|change| !change.is_empty())
            .collect(),
        follow_ons: rounds.follow_ons,
        harmless: examine::truly_harmless(rounds.harmless, &changes, &effects),
        effects,
        unexamined,
        findings: rounds.findings,
        summaries: rounds.summaries,
        problems: rounds.problems,
    };
    (aftermath, rounds.wanted)
}

/// The effects that others first build on, each as its object and code.
type Roots = BTreeSet<(ObjectRef, String)>;

/// The gravest come first, and an object's reboot before what follows from it.
fn sort_for_reading(effects: &mut [Effect], roots: &Roots) {
    let is_root = |effect: &Effect| {
        let code = effect.code.clone();
        code.is_some_and(|code| roots.contains(&(effect.object.clone(), code)))
    };
    effects.sort_by(|a, b| {
        let gravest_first = b.disruptive.cmp(&a.disruptive);
        gravest_first
            .then_with(|| a.object.cmp(&b.object))
            .then_with(|| is_root(b).cmp(&is_root(a)))
            .then_with(|| a.cmp(b))
    });
}

/// A policy's effects on one object are keyed by its digest and that object.
type EffectsByObject<'a> = BTreeMap<(&'a str, ObjectRef), (&'a Policy, Vec<Effect>)>;

/// What the rounds of a step have brought so far.
struct Rounds<'a> {
    snapshot: Snapshot,
    follow_ons: Vec<FollowOn>,
    /// The objects that are too malformed to take a reaction, each with the cause.
    unfollowed: BTreeMap<ObjectRef, String>,
    effects: EffectsByObject<'a>,
    harmless: HarmlessByPolicy<'a>,
    findings: Vec<(&'a Policy, Finding)>,
    summaries: Vec<Summary>,
    examines_operation: bool,
    wanted: BTreeSet<Query>,
    problems: Vec<Problem>,
}

impl<'a> Rounds<'a> {
    fn new(snapshot: Snapshot) -> Self {
        Self {
            snapshot,
            follow_ons: Vec::new(),
            unfollowed: BTreeMap::new(),
            effects: BTreeMap::new(),
            harmless: BTreeMap::new(),
            findings: Vec::new(),
            summaries: Vec::new(),
            examines_operation: false,
            wanted: BTreeSet::new(),
            problems: Vec::new(),
        }
    }

    fn take_in(&mut self, answers: Answers<'a, Consequences>) {
        self.problems.extend(answers.problems());
        self.keep_effects(&answers);
        self.findings.clear();
        self.summaries.clear();
        for (policy, answer) in answers.given {
            let (_, harmless) = self
                .harmless
                .entry(policy.digest())
                .or_insert((policy, BTreeSet::new()));
            harmless.extend(answer.harmless.iter().cloned());
            self.findings.extend(
                answer
                    .findings
                    .iter()
                    .map(|finding| (policy, finding.clone())),
            );
            self.summaries.extend(answer.summary.clone());
            self.examines_operation |= answer.examines_operation;
            self.wanted
                .extend(policy.manifest.queries_at(&answer.wants));
            for reaction in &answer.reactions {
                self.follow(reaction);
            }
        }
    }

    /// A policy's latest effects on an object replace its earlier ones, unless those were graver:
    /// the cluster really passes through each round, so no reaction may hide a cost.
    fn keep_effects(&mut self, answers: &Answers<'a, Consequences>) {
        let mut latest = EffectsByObject::new();
        for (policy, answer) in &answers.given {
            for effect in &answer.effects {
                let key = (policy.digest(), effect.object.clone());
                let (_, effects) = latest.entry(key).or_insert((policy, Vec::new()));
                effects.push(effect.clone());
            }
        }
        for (key, (policy, effects)) in latest {
            let was_graver = self
                .effects
                .get(&key)
                .is_some_and(|(_, earlier)| gravest(earlier) > gravest(&effects));
            if !was_graver {
                self.effects.insert(key, (policy, effects));
            }
        }
    }

    /// A reaction that would change nothing is passed over.
    fn follow(&mut self, reaction: &Reaction) {
        match reaction {
            Reaction::Patch(patch) if self.snapshot.get(&patch.object).is_none() => {}
            Reaction::Patch(patch) => match self.snapshot.apply(patch) {
                Ok(true) => self.follow_ons.push(FollowOn::Patch(patch.clone())),
                Ok(false) => {}
                Err(error) => {
                    let reason = format!(
                        "a controller's reaction cannot be followed, as {}",
                        error.root_cause()
                    );
                    self.unfollowed.insert(patch.object.clone(), reason);
                }
            },
            Reaction::Delete(object) => {
                if self.snapshot.remove(object) {
                    self.follow_ons.push(FollowOn::Delete {
                        object: object.clone(),
                    });
                }
            }
            Reaction::Create(created) => {
                if self.snapshot.get(&created.id).is_none() {
                    self.snapshot.introduce(created.clone());
                    let object = created.id.as_ref().clone();
                    self.follow_ons.push(FollowOn::Create { object });
                }
            }
        }
    }

    fn effects(&self) -> impl Iterator<Item = (&'a Policy, &Effect)> {
        let of_each = self.effects.values();
        of_each.flat_map(|(policy, effects)| effects.iter().map(|effect| (*policy, effect)))
    }

    /// The effects that one of these policies builds on.
    fn built_on(&self, policies: &[Policy]) -> Vec<(&'a Policy, Foreseen)> {
        let mut foreseen = Vec::new();
        for (author, effect) in self.effects() {
            if let Some(code) = &effect.code
                && policies
                    .iter()
                    .any(|policy| policy.manifest.builds_on.contains(code))
            {
                let told = Foreseen {
                    object: effect.object.clone(),
                    disruptive: effect.disruptive,
                    code: code.clone(),
                    wave: effect.wave,
                    series: effect.series.clone(),
                };
                foreseen.push((author, told));
            }
        }
        foreseen
    }
}

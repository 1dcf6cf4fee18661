//! Which budget blocks a pod, and what would free it.

use super::TIGHT;
use crate::cluster::budget::{HOW_TO_COUNT, HOW_TO_SEPARATE};
use crate::cluster::pod::Pod;
use crate::plan::Plan;
use crate::rehearsal::{Actor, Allowance, Fate, Harm, Rehearsal, Sequel};
use crate::rules::in_forecasts::DRAIN_BLOCKED;
use noderoles_sdk::{Consequences, Finding, Severity, text};
use std::collections::HashMap;

/// Why a budget lets no more pods go.
#[derive(PartialEq)]
enum Obstacle {
    Overlap,
    Stale,
    Uncountable,
    /// It allows nothing even at full health.
    TooStrict,
    CephHeals,
    /// Its allowance has run out, and nothing refills it.
    Spent,
}

impl Obstacle {
    fn of(allowances: &[&Allowance]) -> Self {
        match allowances {
            [only]
                if only.budget.is_rooks_hold()
                    || (only.budget.is_rooks() && only.desired < only.expected) =>
            {
                Self::CephHeals
            }
            [only] if only.is_stale => Self::Stale,
            [only] if only.expected == 0 => Self::Uncountable,
            [only] if only.desired >= only.expected => Self::TooStrict,
            [_] => Self::Spent,
            _ => Self::Overlap,
        }
    }
}

fn allowances_of<'a>(rehearsal: &'a Rehearsal, actor: &Actor) -> Vec<&'a Allowance> {
    actor
        .allowances
        .iter()
        .map(|&number| &rehearsal.cast.allowances[number])
        .collect()
}

/// One sentence, for an actor that is blocked.
pub fn headline(rehearsal: &Rehearsal, actor: &Actor) -> String {
    let allowances = allowances_of(rehearsal, actor);
    let names = text::list(allowances.iter().map(|allowance| allowance.budget));
    let needs = || {
        format!(
            "The budget {names} needs {} of {} pods",
            allowances[0].desired, allowances[0].expected
        )
    };
    match Obstacle::of(&allowances) {
        Obstacle::Overlap => format!(
            "The budgets {names} all select it, and a pod with several can never be evicted."
        ),
        Obstacle::Stale => format!(
            "The budget {names} allows no eviction. As it shares pods with another, its status may never catch up."
        ),
        Obstacle::Uncountable => format!(
            "The budget {names} cannot count its replicas, so this pod can never be evicted."
        ),
        Obstacle::TooStrict => format!("{}, so this pod can never be evicted.", needs()),
        Obstacle::CephHeals => format!(
            "Rook's budget {names} holds it while other OSDs are down, and until Ceph has healed."
        ),
        Obstacle::Spent => format!("{}, and will have none to spare.", needs()),
    }
}

pub fn write(plan: &Plan, rehearsal: &Rehearsal, consequences: &mut Consequences) {
    let absences = Absences::new(rehearsal);
    for (number, actor) in rehearsal.cast.actors.iter().enumerate() {
        let (Some(pod), Some(occasion)) = (actor.pod, rehearsal.occasion_of[number]) else {
            continue;
        };
        let finding = match rehearsal.fates[number] {
            Fate::Blocked => Some(blocked(rehearsal, &absences, actor, pod)),
            _ => at_risk(rehearsal, number, pod),
        };
        if let Some(finding) = finding {
            let budgets = allowances_of(rehearsal, actor)
                .into_iter()
                .map(|allowance| allowance.budget.0);
            let finding = finding
                .related(budgets)
                .related([plan.occasions[occasion].subject]);
            consequences.finding(&DRAIN_BLOCKED, finding);
        }
    }
}

fn blocked(rehearsal: &Rehearsal, absences: &Absences, actor: &Actor, pod: Pod) -> Finding {
    let allowances = allowances_of(rehearsal, actor);
    let obstacle = Obstacle::of(&allowances);
    let mut message = headline(rehearsal, actor);
    let budget = allowances[0].budget;
    let help = match obstacle {
        Obstacle::Overlap | Obstacle::Stale => HOW_TO_SEPARATE.into(),
        Obstacle::Uncountable => HOW_TO_COUNT.into(),
        Obstacle::CephHeals => {
            "Drain one failure domain at a time, and wait for Ceph to be healthy between them."
                .into()
        }
        _ if pod.is_ailing() && !pod.belongs_to_its_node() => budget.how_to_release_unready_pods(),
        Obstacle::TooStrict if !pod.belongs_to_its_node() => {
            let owner = pod.controller().map(|controller| controller.kind);
            let is_scaled = matches!(
                owner,
                Some("ReplicaSet" | "ReplicationController" | "StatefulSet")
            );
            budget.how_to_loosen(allowances[0].expected, is_scaled)
        }
        _ if pod.belongs_to_its_node() => {
            "Take away one master at a time, and only while the others are Ready.".into()
        }
        _ => "Make those pods Ready or make room for them, or drain fewer nodes at once.".into(),
    };
    if obstacle == Obstacle::Spent {
        message += &format!(
            " Nothing refills it, as {}.",
            absences.in_words[&actor.allowances[0]]
        );
    }
    if rehearsal.doubts.is_tight(actor.cohort) {
        message = format!("{message} {TIGHT}");
    }
    let severity = if is_for_good(rehearsal, actor) {
        Severity::Error
    } else {
        Severity::Warning
    };
    Finding::new(pod, message).severity(severity).help(help)
}

/// For an actor that is blocked.
pub fn is_for_good(rehearsal: &Rehearsal, actor: &Actor) -> bool {
    let budget = rehearsal.cast.allowances[actor.allowances[0]].budget;
    !budget.is_rooks_hold() && rehearsal.doubts.is_inevitable(Harm::Blocked)
}

/// Whether an actor that gets away might not.
pub fn is_at_risk(rehearsal: &Rehearsal, number: usize) -> bool {
    let (doubts, cohort) = (&rehearsal.doubts, rehearsal.cast.actors[number].cohort);
    doubts.threatens(Harm::Blocked, cohort, number) || doubts.needs_healing[number]
}

/// For a pod that gets away in the usual order of events.
fn at_risk(rehearsal: &Rehearsal, number: usize, pod: Pod) -> Option<Finding> {
    let actor = &rehearsal.cast.actors[number];
    let budget = rehearsal.cast.allowances[*actor.allowances.first()?].budget;
    let (message, help) = if rehearsal
        .doubts
        .threatens(Harm::Blocked, actor.cohort, number)
    {
        (
            format!("The budget {budget} may never let it go. {TIGHT}"),
            "Make more room first, or drain fewer nodes at once.",
        )
    } else if rehearsal.doubts.needs_healing[number] {
        (
            format!(
                "The budget {budget} lets it go only if the replacement of a pod that is not Ready does better."
            ),
            "Make that pod Ready first.",
        )
    } else {
        return None;
    };
    Some(
        Finding::new(pod, message)
            .severity(Severity::Warning)
            .help(help),
    )
}

/// The pods that each budget with a blocked pod is short of.
struct Absences {
    in_words: HashMap<usize, String>,
}

impl Absences {
    fn new(rehearsal: &Rehearsal) -> Self {
        let actors = rehearsal
            .cast
            .actors
            .iter()
            .zip(rehearsal.fates.iter().copied());
        let by_pod: HashMap<_, _> = actors
            .clone()
            .filter_map(|(actor, fate)| Some((actor.pod?.position, (actor, fate))))
            .collect();
        let mut in_words = HashMap::new();
        for (actor, _) in actors.filter(|(_, fate)| *fate == Fate::Blocked) {
            let number = actor.allowances[0];
            in_words.entry(number).or_insert_with(|| {
                let pods = rehearsal.cast.allowances[number].pods.iter();
                let absent = text::list(
                    pods.filter_map(|&pod| absence(pod, by_pod.get(&pod.position).copied())),
                );
                if absent.is_empty() {
                    "some of its pods are missing".into()
                } else {
                    absent
                }
            });
        }
        Self { in_words }
    }
}

/// None for a pod that is Ready in the end, or whose replacement is.
fn absence(pod: Pod, part: Option<(&Actor, Fate)>) -> Option<String> {
    let name = pod.name();
    let Some((actor, fate)) = part.filter(|(_, fate)| !matches!(fate, Fate::Blocked | Fate::Stays))
    else {
        return (pod.is_active() && !pod.is_healthy()).then(|| format!("{name} is not Ready"));
    };
    match (fate, &actor.sequel) {
        (Fate::Moves(_) | Fate::ComesBack | Fate::AwaitsReturn, _) | (_, Sequel::Restarts(_)) => {
            None
        }
        (Fate::HasNoNode, _) if actor.occasion.is_none() => Some(format!("{name} has no node")),
        (Fate::HasNoNode, _) => Some(format!("the replacement of {name} has no node")),
        (_, Sequel::Returns(_)) => Some(format!("{name} is away with its node")),
        _ => Some(format!("{name} is not replaced")),
    }
}

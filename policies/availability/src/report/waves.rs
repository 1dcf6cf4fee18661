//! Whether each drain of a rollout finishes, as one effect on its node.

use super::{blocked, summary};
use crate::plan::Plan;
use crate::rehearsal::{Fate, Progress, Rehearsal};
use noderoles_sdk::{Consequences, Disruption, Effect, codes};

/// `codes` has each actor's. A node gets a code only where its outcome is certain, for which the
/// input has to be whole.
pub fn write(
    plan: &Plan,
    rehearsal: &Rehearsal,
    codes: &[Option<&str>],
    is_input_whole: bool,
    consequences: &mut Consequences,
) {
    let updates = plan.occasions.iter().enumerate();
    let updates: Vec<_> = updates
        .filter_map(|(number, occasion)| Some((number, occasion, occasion.turn()?)))
        .collect();
    let numbers = || updates.iter().map(|&(number, ..)| number);
    let finished = numbers().filter(|&number| rehearsal.progress[number] == Progress::Finished);
    let shared = summary::tally(rehearsal, codes, finished);

    let mut hangs_for_certain: Vec<_> = plan
        .occasions
        .iter()
        .map(|occasion| occasion.is_endless)
        .collect();
    let mut is_in_doubt = vec![!is_input_whole; plan.occasions.len()];
    for (number, actor) in rehearsal.cast.actors.iter().enumerate() {
        let Some(occasion) = rehearsal.occasion_of[number] else {
            continue;
        };
        let may_hold_its_budget = codes[number].is_none() && !actor.allowances.is_empty();
        is_in_doubt[occasion] |= may_hold_its_budget || blocked::is_at_risk(rehearsal, number);
        hangs_for_certain[occasion] |=
            rehearsal.fates[number] == Fate::Blocked && blocked::is_for_good(rehearsal, actor);
    }
    let is_stop_certain = numbers()
        .any(|number| rehearsal.progress[number] == Progress::Hangs && hangs_for_certain[number]);

    for &(number, occasion, turn) in &updates {
        let tally = match rehearsal.cast.by_occasion[number].is_empty() {
            true => summary::NO_POD_LEAVES,
            false => &shared,
        };
        let (code, message) = match rehearsal.progress[number] {
            _ if !plan.shows_pods_of(occasion)
                && rehearsal.progress[number] == Progress::Finished =>
            {
                continue;
            }
            Progress::Finished if is_in_doubt[number] => (
                None,
                format!("Its drain finishes, as far as is known. {tally}"),
            ),
            Progress::Finished => (
                Some(codes::DRAIN_FINISHES),
                format!("Its drain finishes. {tally}"),
            ),
            Progress::Hangs if hangs_for_certain[number] => {
                (Some(codes::DRAIN_HANGS), "Its drain never finishes.".into())
            }
            Progress::Hangs => (None, "Its drain may not finish.".into()),
            Progress::NotStarted if is_stop_certain => (
                Some(codes::DRAIN_NEVER_STARTS),
                "Its drain never starts, as an earlier one hangs.".into(),
            ),
            Progress::NotStarted => (
                None,
                "Its drain was not played, as an earlier one may hang.".into(),
            ),
        };
        let effect = Effect::new(occasion.subject, Disruption::Yes, message)
            .wave(turn.wave)
            .series(turn.series);
        consequences.add(match code {
            Some(code) => effect.code(code),
            None => effect,
        });
    }
}

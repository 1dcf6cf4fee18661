//! Puts a rehearsal in words: effects for what happens, and findings for what does harm.

mod aftermath;
mod blocked;
mod caveats;
mod pods;
mod summary;
mod waves;
mod workloads;

use crate::plan::{Event, Occasion, Plan};
use crate::rehearsal::Rehearsal;
use noderoles_sdk::{Consequences, Disruption, Effect};

const TIGHT: &str = "This is tight: the order of packing decides.";

pub fn write(plan: &Plan, consequences: &mut Consequences) {
    let has_caveats = caveats::write(plan, consequences);
    for occasion in plan
        .occasions
        .iter()
        .filter(|occasion| !plan.shows_pods_of(occasion))
    {
        without_pods(occasion, consequences);
    }
    if !plan.pods().are_known() {
        return;
    }
    let rehearsal = Rehearsal::of(plan);
    let codes = pods::write(plan, &rehearsal, consequences);
    blocked::write(plan, &rehearsal, consequences);
    summary::write(plan, &rehearsal, &codes, consequences);
    waves::write(plan, &rehearsal, &codes, !has_caveats, consequences);
    aftermath::move_pods(plan, &rehearsal, consequences);
    workloads::write(plan, &rehearsal, consequences);
}

/// What holds whichever pods there are.
fn without_pods(occasion: &Occasion, consequences: &mut Consequences) {
    let message = match occasion.event {
        Event::Taint(taint) => {
            format!("Every pod that does not tolerate the taint {taint} is evicted.")
        }
        Event::Rollout => "It rolls out new pods.".into(),
        _ => return,
    };
    let effect = Effect::new(occasion.subject, Disruption::Yes, message);
    consequences.add(effect.caused_by(occasion.causes.clone()));
}

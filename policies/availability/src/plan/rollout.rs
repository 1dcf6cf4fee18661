//! Nodes that are drained for a new config, in the waves that another policy has foreseen.

use super::{Event, Exit, Occasion, Plan, drain};
use noderoles_sdk::{Consequences, Foreseen, Node, Profile, Topology, codes, kinds};
use std::collections::BTreeMap;

pub const BUILT_ON: [&str; 2] = [codes::NODE_DRAINS, codes::NODE_REBOOTS];

/// When a node is drained.
#[derive(Clone, Copy, PartialEq)]
pub struct Turn {
    pub series: &'static str,
    pub wave: u32,
    pub reboots: bool,
}

pub fn add(plan: &mut Plan, consequences: &mut Consequences) {
    // There a node reboots with its pods on it.
    if Profile::of(plan.after).control_plane == Topology::SingleReplica {
        return;
    }
    // A node that waits has no wave, and the step does not drain it.
    let has_a_wave =
        |effect: &&Foreseen| effect.wave.is_some() && effect.object.kind == kinds::NODE.name;
    let mut effects: Vec<_> = plan.after.foreseen().iter().filter(has_a_wave).collect();
    effects.sort_by_key(|effect| (effect.wave, &effect.object.name));
    effects.dedup_by_key(|effect| &effect.object.name);
    for effect in effects {
        let (Ok(Some(node)), Some(wave)) = (
            plan.after.named(kinds::NODE, &effect.object.name),
            effect.wave,
        ) else {
            continue;
        };
        let turn = Turn {
            series: effect.series.clone().unwrap_or_default().leak(),
            wave,
            reboots: effect.code == codes::NODE_REBOOTS,
        };
        add_node(plan, Node(node), turn, consequences);
    }
}

/// The operator drains with every flag that overrides an objection.
fn add_node(plan: &mut Plan, node: Node, turn: Turn, consequences: &mut Consequences) {
    let is_endless = drain::operator_meets_finalizers(plan, node, consequences);
    let occasion = Occasion::new(
        Event::Update(turn),
        *node,
        Exit::Eviction,
        plan.guests_on(node),
    );
    plan.add(Occasion {
        is_endless,
        ..occasion
    });
}

/// For each series, the numbers of the occasions of each of its waves, in order.
pub fn waves(plan: &Plan) -> Vec<Vec<Vec<usize>>> {
    let mut by_series = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (number, occasion) in plan.occasions.iter().enumerate() {
        if let Some(turn) = occasion.turn() {
            by_series
                .entry(turn.series)
                .or_default()
                .entry(turn.wave)
                .or_default()
                .push(number);
        }
    }
    let in_order = |waves: BTreeMap<_, _>| waves.into_values().collect();
    by_series.into_values().map(in_order).collect()
}

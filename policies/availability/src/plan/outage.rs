//! Nodes that go dark, and whether anything then moves their pods.

use super::{Event, Exit, Occasion, Plan};
use crate::cluster::is_down;
use crate::quorum;
use noderoles_sdk::{Consequences, Disruption, Effect, Node, codes};
use std::collections::{HashMap, HashSet};

/// In a zone of more nodes, a wide outage only slows evictions down.
const LARGE_ZONE: usize = 50;

const NO_QUORUM: &str = "Without etcd, nothing moves it.";
const ALL_ZONES: &str = "With every node down, Kubernetes moves no pod.";
const MOST_OF_A_ZONE: &str =
    "Kubernetes moves no pod while most of a small zone's nodes are down, but not all.";

pub fn add(plan: &mut Plan, consequences: &mut Consequences) {
    let Some(nodes) = plan.targets_of("outage") else {
        return;
    };
    consequences.examined_operation();
    plan.closed.extend(&nodes);
    plan.dark.extend(&nodes);
    let zones = Zone::all(plan);
    let everywhere = if quorum::is_lost(plan) {
        Some(NO_QUORUM)
    } else {
        zones.values().all(Zone::is_dead).then_some(ALL_ZONES)
    };
    for node in nodes {
        let effect = Effect::new(node, Disruption::Yes, "It goes dark.");
        consequences.add(effect.code(codes::NODE_DOWN));

        let is_halted = zones
            .get(&Zone::name_of(node))
            .is_some_and(Zone::halts_evictions);
        let standstill = everywhere.or(is_halted.then_some(MOST_OF_A_ZONE));
        let exit = standstill.map_or(Exit::Deletion, Exit::None);
        plan.add(Occasion {
            lingers: true,
            ..Occasion::new(Event::Outage, *node, exit, plan.guests_on(node))
        });
    }
}

/// As the node controller counts it. Nodes with no zone label make up one zone.
#[derive(Default)]
struct Zone {
    nodes: usize,
    down: usize,
}

type ZoneName = (Option<&'static str>, Option<&'static str>);

impl Zone {
    fn name_of(node: Node) -> ZoneName {
        (node.region(), node.zone())
    }

    fn all(plan: &Plan) -> HashMap<ZoneName, Self> {
        let dark: HashSet<_> = plan.dark.iter().map(|node| node.name()).collect();
        let mut zones = HashMap::<_, Self>::new();
        for node in Node::seen(plan.after) {
            let zone = zones.entry(Self::name_of(node)).or_default();
            zone.nodes += 1;
            zone.down += usize::from(dark.contains(node.name()) || is_down(node));
        }
        zones
    }

    fn is_dead(&self) -> bool {
        self.down == self.nodes
    }

    fn halts_evictions(&self) -> bool {
        let is_mostly_down = self.down >= 3 && 100 * self.down >= 55 * self.nodes;
        is_mostly_down && !self.is_dead() && self.nodes <= LARGE_ZONE
    }
}

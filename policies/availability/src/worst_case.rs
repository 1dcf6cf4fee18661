//! The Machines whose loss would hurt most, where a MachineSet may give up any of several.

use crate::plan::{Plan, removal};
use crate::rehearsal;
use noderoles_sdk::{Machine, Shrinkage};
use std::cmp::Reverse;

/// Each node is tried by itself. Trying every combination would take for ever.
pub fn machines(plan: &Plan, shrinkage: &Shrinkage) -> Vec<Machine> {
    let mut scouting = Plan::new(plan.before, plan.after);
    let mut with_nodes = Vec::new();
    let mut without_nodes = Vec::new();
    for &machine in &shrinkage.candidates {
        let Some(node) = removal::node_of(plan.before, machine) else {
            without_nodes.push(machine);
            continue;
        };
        // It bypasses `add`: while one node is tried, the pods of the others still take up room.
        scouting
            .occasions
            .push(removal::occasion(plan, node, removal::exit_of(machine)));
        with_nodes.push(machine);
    }
    let mut ranked: Vec<_> = rehearsal::cost_of_each(&scouting)
        .into_iter()
        .zip(with_nodes)
        .collect();
    ranked.sort_by_key(|&(cost, _)| Reverse(cost));
    let worst_first = ranked
        .into_iter()
        .map(|(_, machine)| machine)
        .chain(without_nodes);
    worst_first.take(shrinkage.undecided).collect()
}

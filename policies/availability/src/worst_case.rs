//! The Machines whose loss would hurt most, where a MachineSet may give up any of several.

use crate::plan::{Plan, removal};
use crate::rehearsal;
use noderoles_sdk::{Machine, Shrinkage};
use std::cmp::Reverse;

/// If all combinations together hold more nodes than this, each node is judged alone.
const MOST_NODES_TRIED: usize = 1000;

pub fn machines(plan: &Plan, shrinkage: &Shrinkage) -> Vec<Machine> {
    let mut scouting = Plan::new(plan.before, plan.after);
    let mut with_nodes = Vec::new();
    let mut without_nodes = Vec::new();
    for &machine in &shrinkage.candidates {
        let Some(node) = removal::node_of(plan.before, machine) else {
            without_nodes.push(machine);
            continue;
        };
        // It bypasses `add`: while some nodes are tried, the pods of the others still take up room.
        scouting
            .occasions
            .push(removal::occasion(plan, node, removal::exit_of(machine)));
        with_nodes.push(machine);
    }
    let singles = || (0..with_nodes.len()).map(|node| vec![node]).collect();
    let choices = combinations(with_nodes.len(), shrinkage.undecided.min(with_nodes.len()))
        .unwrap_or_else(singles);
    let mut ranked: Vec<_> = rehearsal::cost_of_each(&scouting, &choices)
        .into_iter()
        .zip(choices)
        .collect();
    ranked.sort_by_key(|&(cost, _)| Reverse(cost));
    let worst_first = ranked
        .into_iter()
        .flat_map(|(_, choice)| choice)
        .map(|node| with_nodes[node]);
    worst_first
        .chain(without_nodes)
        .take(shrinkage.undecided)
        .collect()
}

/// Every way to choose `size` of the numbers below `count`. None if there are too many.
fn combinations(count: usize, size: usize) -> Option<Vec<Vec<usize>>> {
    let mut all = vec![Vec::new()];
    for still_to_choose in (0..size).rev() {
        let mut longer = Vec::new();
        for chosen in all {
            let lowest = chosen.last().map_or(0, |last| last + 1);
            longer.extend(
                (lowest..count - still_to_choose).map(|next| [&chosen[..], &[next]].concat()),
            );
            if longer.len() * size > MOST_NODES_TRIED {
                return None;
            }
        }
        all = longer;
    }
    Some(all)
}

#[test]
fn combinations_are_all_there_or_too_many() {
    assert_eq!(combinations(3, 2).unwrap(), [[0, 1], [0, 2], [1, 2]]);
    assert_eq!(combinations(10, 4).unwrap().len(), 210);
    assert_eq!(combinations(10, 5), None);
}

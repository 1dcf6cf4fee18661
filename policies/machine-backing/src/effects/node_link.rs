//! A Machine's labels and taints are copied to its Node whenever either changes, and are never taken away.

use noderoles_sdk::{
    Change, Cluster, Consequences, Coverage, Disruption, Machine, Node, Patch, Taint, kinds, text,
};
use std::collections::HashMap;

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let edited = |kind| -> HashMap<_, _> {
        let was = |change| {
            if let Change::Edited { before, .. } = change {
                Some((before.name(), before))
            } else {
                None
            }
        };
        Change::all(before, after, kind)
            .into_iter()
            .filter_map(was)
            .collect()
    };
    let (nodes, machines) = (edited(kinds::NODE), edited(kinds::MACHINE));
    if nodes.is_empty() && machines.is_empty() {
        return;
    }
    for node in Node::seen(after) {
        let earlier = nodes.get(node.name()).copied().map(Node);
        let Some(machine) = Machine::of_node(after, node) else {
            let is_unseen =
                node.machine_name().is_some() && after.coverage(kinds::MACHINE) != Coverage::Whole;
            if is_unseen && earlier.is_some_and(|was| has_lost_something(was, node)) {
                let message = "Whether its Machine puts the label or taint back cannot be known: it was not read.";
                consequences.effect(node, Disruption::Unknown, message);
            }
            continue;
        };
        let earlier_machine = machines.get(machine.name()).copied().map(Machine);
        if earlier.is_none() && earlier_machine.is_none() {
            continue;
        }
        let (patch, copied) = copy(machine, node);
        consequences.then_patch(patch);
        if let Some(was) = earlier_machine {
            // Against the node as it was, so that this is still said once the copy has been made.
            let (_, gained) = copy(machine, earlier.unwrap_or(node));
            if !gained.is_empty() {
                let message = format!("It gets {gained} from its Machine.");
                consequences.effect_of(vec![machine.into()], node, Disruption::No, message);
            }
            linger(was, machine, node, consequences);
        } else if !copied.is_empty() {
            let message = format!(
                "Its Machine puts {copied} back. To make the change last, edit the Machine first."
            );
            consequences.effect(node, Disruption::No, message);
        }
    }
}

fn has_lost_something(was: Node, node: Node) -> bool {
    !was.labels().is_within(node.labels()) || was.taints().any(|taint| !has_taint(node, taint))
}

fn has_taint(node: Node, taint: Taint) -> bool {
    node.taints().any(|present| present.takes_place_of(taint))
}

/// The patch that gives the node what it lacks of its Machine's, and that in words.
fn copy(machine: Machine, node: Node) -> (Patch, String) {
    let (mut patch, mut copied) = (Patch::of(node), Vec::new());
    for (key, value) in machine
        .node_labels()
        .iter()
        .filter(|&(key, value)| node.label(key) != Some(value))
    {
        patch = patch.set_label(key, value);
        copied.push(format!("the label {key}={value}"));
    }
    for taint in machine
        .node_taints()
        .filter(|taint| !has_taint(node, *taint))
    {
        patch = patch.add_item("spec.taints", taint.to_json());
        copied.push(format!("the taint {taint}"));
    }
    (patch, text::list(copied))
}

fn linger(was: Machine, machine: Machine, node: Node, consequences: &mut Consequences) {
    let labels = was
        .node_labels()
        .iter()
        .filter(|(key, _)| !machine.node_labels().has(key) && node.labels().has(key));
    let is_dropped = |taint: &Taint| {
        machine.node_taints().all(|kept| kept != *taint) && node.taints().any(|it| it == *taint)
    };
    let labels = labels.map(|(key, _)| format!("the label {key}"));
    let left: Vec<_> = labels
        .chain(
            was.node_taints()
                .filter(is_dropped)
                .map(|it| format!("the taint {it}")),
        )
        .collect();
    if !left.is_empty() {
        let message = format!(
            "It keeps {}: a Machine never takes anything off its node.",
            text::list(left)
        );
        consequences.effect_of(vec![machine.into()], node, Disruption::No, message);
    }
}

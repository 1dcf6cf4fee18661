//! A Machine's labels and taints are copied to its Node whenever either changes, and are never taken away.

use noderoles_sdk::{Change, Cluster, Consequences, Coverage, Disruption, Machine, Node, Patch, Taint, kinds, text};
use std::collections::HashMap;

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let edited = |kind| -> HashMap<_, _> {
        let was =
            |change| if let Change::Edited { before, .. } = change { Some((before.name(), before)) } else { None };
        Change::all(before, after, kind).into_iter().filter_map(was).collect()
    };
    let (nodes, machines) = (edited(kinds::NODE), edited(kinds::MACHINE));
    if nodes.is_empty() && machines.is_empty() {
        return;
    }
    for node in Node::seen(after) {
        let earlier = nodes.get(node.name()).copied().map(Node);
        let Some(machine) = Machine::of_node(after, node) else {
            let is_unseen = node.machine_name().is_some() && after.coverage(kinds::MACHINE) != Coverage::Whole;
            if is_unseen && earlier.is_some_and(|was| has_lost_something(was, node)) {
                let message = "Whether its Machine puts the label or taint back cannot be known: it was not read.";
                consequences.effect(node, Disruption::Unknown, message);
            }
            continue;
        };
        let earlier_machine = machines.get(machine.name()).copied().map(Machine);
        if earlier.is_some() || earlier_machine.is_some() {
            copy(machine, node, earlier_machine.is_some(), consequences);
        }
        if let Some(was) = earlier_machine {
            linger(was, machine, node, consequences);
        }
    }
}

fn has_lost_something(was: Node, node: Node) -> bool {
    was.labels().iter().any(|(key, value)| node.label(key) != Some(value))
        || was.taints().any(|taint| !has_taint(node, taint))
}

fn has_taint(node: Node, taint: Taint) -> bool {
    node.taints().any(|present| present.takes_place_of(taint))
}

fn copy(machine: Machine, node: Node, is_machine_edited: bool, consequences: &mut Consequences) {
    let (mut patch, mut copied) = (Patch::of(node), Vec::new());
    for (key, value) in machine.node_labels().iter().filter(|&(key, value)| node.label(key) != Some(value)) {
        patch = patch.set_label(key, value);
        copied.push(format!("the label {key}={value}"));
    }
    for taint in machine.node_taints().filter(|taint| !has_taint(node, *taint)) {
        patch = patch.add_item("spec.taints", taint.to_json());
        copied.push(format!("the taint {taint}"));
    }
    if copied.is_empty() {
        return;
    }
    let copied = text::list(copied);
    if is_machine_edited {
        consequences.effect_of(
            vec![machine.into()],
            node,
            Disruption::No,
            format!("It gets {copied} from its Machine."),
        );
    } else {
        let message = format!("Its Machine puts {copied} back. To make the change last, edit the Machine first.");
        consequences.effect(node, Disruption::No, message);
    }
    consequences.then_patch(patch);
}

fn linger(was: Machine, machine: Machine, node: Node, consequences: &mut Consequences) {
    let labels = was.node_labels().iter().filter(|(key, _)| !machine.node_labels().has(key) && node.labels().has(key));
    let is_dropped =
        |taint: &Taint| machine.node_taints().all(|kept| kept != *taint) && node.taints().any(|it| it == *taint);
    let labels = labels.map(|(key, _)| format!("the label {key}"));
    let left: Vec<_> = labels.chain(was.node_taints().filter(is_dropped).map(|it| format!("the taint {it}"))).collect();
    if !left.is_empty() {
        let message = format!("It keeps {}: a Machine never takes anything off its node.", text::list(left));
        consequences.effect_of(vec![machine.into()], node, Disruption::No, message);
    }
}

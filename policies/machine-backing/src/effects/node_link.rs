//! A Machine's labels and taints are copied to its Node whenever either changes, and are never taken
//! away.

use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Coverage, Disruption, Effect, Kind, Machine, Node,
    Object, Patch, Taint, kinds, text,
};
use std::collections::HashMap;

const COPIED_FIELDS: [&str; 2] = [Machine::NODE_LABELS, Machine::NODE_TAINTS];

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let earlier_nodes = edited_as_they_were(before, after, kinds::NODE);
    let earlier_machines = edited_as_they_were(before, after, kinds::MACHINE);
    if earlier_nodes.is_empty() && earlier_machines.is_empty() {
        return;
    }
    for &machine in earlier_machines.values() {
        if Machine(machine).node_name().is_none() {
            consequences.harmless(
                Cause::fields(machine, &COPIED_FIELDS),
                "It has no node yet.",
            );
        }
    }
    for node in Node::seen(after) {
        let earlier_node = earlier_nodes.get(node.name()).copied().map(Node);
        // With no Machine edited, only the edited nodes can be out of step.
        if earlier_node.is_none() && earlier_machines.is_empty() {
            continue;
        }
        let Some(machine) = Machine::of_node(after, node) else {
            if let Some(was) = earlier_node {
                without_machine(after, was, node, consequences);
            }
            continue;
        };
        if let Some(&was) = earlier_machines.get(machine.name()) {
            consequences.then_patch(Missing::of(machine, node).patch);
            // Against the node as it was, so that this is still said once the copy has been made.
            let gained = Missing::of(machine, earlier_node.unwrap_or(node)).items;
            edited_machine(Machine(was), machine, node, gained, consequences);
        } else if earlier_node.is_some() {
            edited_node(machine, node, consequences);
        }
    }
}

/// By name.
fn edited_as_they_were(
    before: &Cluster,
    after: &Cluster,
    kind: Kind,
) -> HashMap<&'static str, Object> {
    let mut edited = HashMap::new();
    for change in Change::all(before, after, kind) {
        if let Change::Edited { before, .. } = change {
            edited.insert(before.name(), before);
        }
    }
    edited
}

fn without_machine(after: &Cluster, was: Node, node: Node, consequences: &mut Consequences) {
    let is_unread =
        node.machine_name().is_some() && after.coverage(kinds::MACHINE) != Coverage::Whole;
    let has_lost_label = !was.labels().is_within(node.labels());
    let has_lost_taint = was.taints().any(|taint| !has_taint(node, taint));
    if is_unread && (has_lost_label || has_lost_taint) {
        let message =
            "Whether its Machine puts the label or taint back cannot be known: it was not read.";
        consequences.add(Effect::new(node, Disruption::Unknown, message));
    }
}

fn edited_node(machine: Machine, node: Node, consequences: &mut Consequences) {
    let Missing { patch, items } = Missing::of(machine, node);
    consequences.then_patch(patch);
    if !items.is_empty() {
        let message = format!(
            "Its Machine puts {} back. To make the change last, edit the Machine first.",
            text::list(items)
        );
        consequences.add(Effect::new(node, Disruption::No, message));
    }
}

fn edited_machine(
    was: Machine,
    machine: Machine,
    node: Node,
    gained: Vec<String>,
    consequences: &mut Consequences,
) {
    let causes = Cause::fields(machine, &COPIED_FIELDS);
    if !gained.is_empty() {
        let message = format!("It gets {} from its Machine.", text::list(gained));
        consequences.add(Effect::new(node, Disruption::No, message).caused_by(causes.clone()));
    }
    let left_behind = left_behind(was, machine, node);
    if !left_behind.is_empty() {
        let message = format!(
            "It keeps {}: a Machine never takes anything off its node.",
            text::list(left_behind)
        );
        consequences.add(Effect::new(node, Disruption::No, message).caused_by(causes.clone()));
    }
    consequences.harmless(causes, "Its node stays as it is.");
}

fn has_taint(node: Node, taint: Taint) -> bool {
    node.taints().any(|present| present.takes_place_of(taint))
}

/// What a node lacks of its Machine's labels and taints.
struct Missing {
    patch: Patch,
    /// In words.
    items: Vec<String>,
}

impl Missing {
    fn of(machine: Machine, node: Node) -> Self {
        let mut patch = Patch::of(node);
        let mut items = Vec::new();
        for (key, value) in machine.node_labels().iter() {
            if node.label(key) != Some(value) {
                patch = patch.set_label(key, value);
                items.push(format!("the label {key}={value}"));
            }
        }
        for taint in machine.node_taints() {
            if !has_taint(node, taint) {
                patch = patch.add_item("spec.taints", taint.to_json());
                items.push(format!("the taint {taint}"));
            }
        }
        Self { patch, items }
    }
}

/// What was taken off the Machine and stays on the node, in words.
fn left_behind(was: Machine, machine: Machine, node: Node) -> Vec<String> {
    let mut items = Vec::new();
    for (key, _) in was.node_labels().iter() {
        if !machine.node_labels().has(key) && node.labels().has(key) {
            items.push(format!("the label {key}"));
        }
    }
    for taint in was.node_taints() {
        let is_dropped = machine.node_taints().all(|kept| kept != taint);
        if is_dropped && node.taints().any(|present| present == taint) {
            items.push(format!("the taint {taint}"));
        }
    }
    items
}

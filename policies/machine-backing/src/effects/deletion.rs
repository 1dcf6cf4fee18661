//! Deleting a Machine or a Node.

use super::REPLICAS;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Effect, Kind,
    Machine, MachineSet, Node, Object, Patch, codes, kinds,
};
use std::collections::HashMap;

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let machines: Vec<_> = deleted(before, after, kinds::MACHINE)
        .map(Machine)
        .collect();
    let mut by_node_name = HashMap::new();
    for &machine in &machines {
        consequences.add(on_deleted_machine(before, after, machine));
        if let Some(name) = machine.node_name() {
            by_node_name.insert(name, machine);
        }
    }
    for node in Node::seen(after) {
        if by_node_name.contains_key(node.name()) {
            consequences.then_delete(node);
        }
    }
    await_replacements(before, after, &machines, consequences);

    for node in deleted(before, after, kinds::NODE).map(Node) {
        if let Some(&machine) = by_node_name.get(node.name()) {
            let effect = Effect::new(
                node,
                Disruption::Yes,
                "It is drained and deleted with its Machine.",
            );
            let causes = [Cause::existence(node), Cause::existence(machine)];
            consequences.add(effect.code(codes::NODE_DOWN).caused_by(causes));
            continue;
        }
        let message = "Its pods are deleted without a drain. The host keeps running and, when its \
            kubelet restarts, registers again without the labels and taints that were added by hand.";
        consequences
            .add(Effect::new(node, Disruption::Yes, message).caused_by([Cause::existence(node)]));
        // A link to a node that is gone would suggest that the input lacks nodes.
        if let Some(machine) = Machine::of_node(after, node) {
            consequences.then_patch(Patch::of(machine).remove("status.nodeRef.name"));
        }
    }
}

fn deleted(before: &Cluster, after: &Cluster, kind: Kind) -> impl Iterator<Item = Object> {
    let changes = Change::all(before, after, kind).into_iter();
    changes.filter_map(|change| match change {
        Change::Deleted(object) => Some(object),
        _ => None,
    })
}

fn replacing_set(cluster: &Cluster, machine: Machine) -> Option<MachineSet> {
    MachineSet::of_machine(cluster, machine).filter(|set| set.replicas() > 0)
}

fn on_deleted_machine(before: &Cluster, after: &Cluster, machine: Machine) -> Effect {
    let mut causes = vec![Cause::existence(machine)];
    let mut message = match machine.node_name() {
        Some(node) => format!("Node {node} is drained and deleted, and its host is destroyed."),
        None => "It has no node, but any host that the provider finds under its name is destroyed."
            .into(),
    };
    if machine.is_control_plane() {
        message += " Losing a master can cost etcd its quorum.";
        if ControlPlaneMachineSet::seen(after)
            .iter()
            .any(|set| set.is_active())
        {
            message += " The ControlPlaneMachineSet makes a replacement.";
        }
    }
    if let Some(set) = replacing_set(after, machine) {
        message += &format!(" MachineSet {} makes a replacement.", set.name());
    } else if let Some(emptied_set) = MachineSet::of_machine(before, machine) {
        causes.push(Cause::field(emptied_set, REPLICAS));
    }
    let effect = Effect::new(machine, Disruption::Yes, message);
    effect.code(codes::HOST_DESTROYED).caused_by(causes)
}

/// Lowers each set's count of ready replicas, so that its replacements are seen as nodes on their
/// way.
fn await_replacements(
    before: &Cluster,
    after: &Cluster,
    deleted: &[Machine],
    consequences: &mut Consequences,
) {
    let mut lost_by_set = HashMap::<_, usize>::new();
    for &machine in deleted {
        if let Some(set) = replacing_set(after, machine)
            && machine.node_name().is_some()
        {
            *lost_by_set.entry(set.name()).or_default() += 1;
        }
    }
    for set in MachineSet::seen(before) {
        if let Some(&lost) = lost_by_set.get(set.name()) {
            let ready = set.ready_replicas().saturating_sub(lost);
            consequences.then_patch(Patch::of(set).set("status.readyReplicas", ready));
        }
    }
}

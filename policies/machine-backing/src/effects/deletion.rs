//! Deleting a Machine or a Node.

use noderoles_sdk::{
    Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Machine, MachineSet, Node,
    Patch, kinds,
};
use std::collections::{HashMap, HashSet};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let deleted = |kind| {
        Change::all(before, after, kind)
            .into_iter()
            .filter(|it| matches!(it, Change::Deleted(_)))
            .map(Change::object)
    };
    let machines: Vec<_> = deleted(kinds::MACHINE).map(Machine).collect();
    let doomed: HashSet<_> = machines
        .iter()
        .filter_map(|machine| machine.node_name())
        .collect();
    for &machine in &machines {
        let causes = MachineSet::of_machine(before, machine)
            .filter(|_| replacing_set(after, machine).is_none());
        consequences.effect_of(
            causes.into_iter().map(Into::into).collect(),
            machine,
            Disruption::Yes,
            cost(after, machine),
        );
    }
    Node::seen(after)
        .into_iter()
        .filter(|node| doomed.contains(node.name()))
        .for_each(|node| consequences.then_delete(node));
    await_replacements(before, after, &machines, consequences);

    for node in deleted(kinds::NODE).filter(|node| !doomed.contains(node.name())) {
        let message = "Its pods are deleted without a drain. The host keeps running and, when its kubelet restarts, \
                       registers again without the labels and taints that were added by hand.";
        consequences.effect(node, Disruption::Yes, message);
        // A link to a node that is gone would suggest that the input lacks nodes.
        if let Some(machine) = Machine::of_node(after, Node(node)) {
            consequences.then_patch(Patch::of(machine).remove("status.nodeRef.name"));
        }
    }
}

fn replacing_set(cluster: &Cluster, machine: Machine) -> Option<MachineSet> {
    MachineSet::of_machine(cluster, machine).filter(|set| set.replicas() > 0)
}

fn cost(after: &Cluster, machine: Machine) -> String {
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
    message.extend(
        replacing_set(after, machine)
            .map(|set| format!(" MachineSet {} makes a replacement.", set.name())),
    );
    message
}

/// Lowers each set's count of ready replicas, so that its replacements are seen as nodes on their way.
fn await_replacements(
    before: &Cluster,
    after: &Cluster,
    deleted: &[Machine],
    consequences: &mut Consequences,
) {
    let mut lost: HashMap<_, usize> = HashMap::new();
    for set in deleted
        .iter()
        .filter(|machine| machine.node_name().is_some())
        .filter_map(|it| replacing_set(after, *it))
    {
        *lost.entry(set.name()).or_default() += 1;
    }
    for set in MachineSet::seen(before) {
        if let Some(&lost) = lost.get(set.name()) {
            consequences.then_patch(Patch::of(set).set(
                "status.readyReplicas",
                set.ready_replicas().saturating_sub(lost),
            ));
        }
    }
}

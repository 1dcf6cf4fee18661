//! Deleting a Machine or a Node.

use super::REPLICAS;
use super::health_check::Remedy;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Effect, Machine,
    MachineSet, Node, Patch, Shrinkage, codes, kinds, text,
};
use std::collections::{HashMap, HashSet};

pub const HOOKS: &str = "spec.lifecycleHooks";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let machines: Vec<_> = Change::deleted(before, after, kinds::MACHINE)
        .into_iter()
        .map(Machine)
        .collect();
    let shrinkages = Shrinkage::all(before, after);
    let surplus = shrinkages.iter().flat_map(|shrinkage| &shrinkage.certain);
    let surplus: HashSet<_> = surplus.map(|machine| machine.name()).collect();
    let mut by_node_name = HashMap::new();
    let mut lost_by_set = HashMap::<_, usize>::new();
    for &machine in &machines {
        let set = MachineSet::of_machine(after, machine).filter(|set| set.replicas() > 0);
        if let Some(set) = set.filter(|_| machine.node_name().is_some()) {
            *lost_by_set.entry(set.name()).or_default() += 1;
        }
        let replacing_set = set.filter(|_| !surplus.contains(machine.name()));
        consequences.add(on_deleted_machine(before, after, machine, replacing_set));
        if let Some(name) = machine.node_name() {
            by_node_name.insert(name, machine);
        }
    }
    for node in Node::seen(after) {
        if by_node_name.contains_key(node.name()) {
            consequences.then_delete(node);
        }
    }

    let mut alone = Vec::new();
    for node in Change::deleted(before, after, kinds::NODE)
        .into_iter()
        .map(Node)
    {
        if let Some(&machine) = by_node_name.get(node.name()) {
            let effect = Effect::new(
                node,
                Disruption::Yes,
                format!("It is {} with its Machine.", end_of_node(machine)),
            );
            let causes = [Cause::existence(node), Cause::existence(machine)];
            consequences.add(effect.code(codes::NODE_DOWN).caused_by(causes));
            continue;
        }
        alone.push(node);
    }
    for machine in deleted_alone(before, after, &alone, consequences) {
        // It stays, so that its end is not taken for a deletion that drains its node.
        consequences.then_patch(Patch::of(machine).set("status.phase", "Deleting"));
        if let Some(set) = MachineSet::of_machine(after, machine) {
            *lost_by_set.entry(set.name()).or_default() += 1;
        }
    }
    await_replacements(before, &lost_by_set, consequences);
}

/// Nodes that are deleted without their Machines. Returns the Machines that health checks delete.
fn deleted_alone(
    before: &Cluster,
    after: &Cluster,
    nodes: &[Node],
    consequences: &mut Consequences,
) -> Vec<Machine> {
    const UNDRAINED: &str = "Its pods are deleted without a drain.";
    const SURVIVES: &str = "host keeps running and, when its kubelet restarts, registers again \
        without the labels and taints that were added by hand.";
    let orphans: Vec<_> = nodes
        .iter()
        .filter_map(|&node| Machine::of_node(before, node))
        .collect();
    let mut remediated = Vec::new();
    for &node in nodes {
        let machine = Machine::of_node(before, node);
        let remedy = machine.map_or(Remedy::Nothing, |machine| {
            Remedy::of(before, machine, &orphans)
        });
        let message = match remedy {
            Remedy::Nothing => format!("{UNDRAINED} The {SURVIVES}"),
            Remedy::Unknown => format!(
                "{UNDRAINED} A health check would then destroy its host, and none was read. Otherwise the {SURVIVES}"
            ),
            Remedy::Other(check) => {
                format!("{UNDRAINED} MachineHealthCheck {check} then has its host remediated.")
            }
            Remedy::Deletion(check) => format!(
                "MachineHealthCheck {check} deletes its Machine, and the host with it. {UNDRAINED}"
            ),
        };
        consequences
            .add(Effect::new(node, Disruption::Yes, message).caused_by([Cause::existence(node)]));
        if let (Remedy::Deletion(check), Some(machine)) = (remedy, machine) {
            consequences.add(on_remediation(after, machine, node, check));
            remediated.push(machine);
        }
        // A link to a node that is gone would suggest that the input lacks nodes.
        if let Some(machine) = Machine::of_node(after, node) {
            consequences.then_patch(Patch::of(machine).remove("status.nodeRef.name"));
        }
    }
    remediated
}

fn on_remediation(after: &Cluster, machine: Machine, node: Node, check: &str) -> Effect {
    let mut message = format!(
        "MachineHealthCheck {check} deletes it for want of a node, and its host is destroyed."
    );
    message += &holding_hooks(machine);
    if let Some(set) = MachineSet::of_machine(after, machine) {
        message += &replacement(set, Some(node));
    }
    let effect = Effect::new(machine, Disruption::Yes, message);
    effect
        .code(codes::HOST_DESTROYED)
        .caused_by([Cause::existence(node)])
}

/// A sentence, after a space. It is empty if the Machine has no hooks.
fn holding_hooks(machine: Machine) -> String {
    let mut waits = Vec::new();
    for (list, held) in [("preDrain", "drain"), ("preTerminate", "host's end")] {
        let hooks = machine.get(HOOKS).key(list).items().iter();
        let names: Vec<_> = hooks.filter_map(|hook| hook.key("name").text()).collect();
        if !names.is_empty() {
            waits.push(format!(
                "the {held} waits for the hook {}",
                text::list(names)
            ));
        }
    }
    if waits.is_empty() {
        return String::new();
    }
    format!(" It stays Deleting while {}.", waits.join(", and "))
}

/// A sentence, after a space.
fn replacement(set: MachineSet, node: Option<Node>) -> String {
    match node.and_then(|node| set.set_by_hand(node)) {
        Some(lost) => format!(
            " MachineSet {} makes a replacement, which lacks what was set by hand: {lost}.",
            set.name()
        ),
        None => format!(" MachineSet {} makes a replacement.", set.name()),
    }
}

fn end_of_node(machine: Machine) -> &'static str {
    if machine.is_drained() {
        "drained and deleted"
    } else {
        "deleted undrained"
    }
}

fn on_deleted_machine(
    before: &Cluster,
    after: &Cluster,
    machine: Machine,
    replacing_set: Option<MachineSet>,
) -> Effect {
    let mut causes = vec![Cause::existence(machine)];
    let mut message = match machine.node_name() {
        Some(node) => format!(
            "Node {node} is {}, and its host is destroyed.",
            end_of_node(machine)
        ),
        None => "It has no node, but any host that the provider finds under its name is destroyed."
            .into(),
    };
    message += &holding_hooks(machine);
    if machine.is_control_plane() {
        message += " Losing a master can cost etcd its quorum.";
        if ControlPlaneMachineSet::seen(after)
            .iter()
            .any(|set| set.is_active())
        {
            message += " The ControlPlaneMachineSet makes a replacement.";
        }
    }
    if let Some(set) = replacing_set {
        let node = machine
            .node_name()
            .and_then(|name| before.named(kinds::NODE, name).ok()?);
        message += &replacement(set, node.map(Node));
    } else if let Some(shrunk_set) = MachineSet::of_machine(before, machine) {
        causes.push(Cause::field(shrunk_set, REPLICAS));
    }
    let effect = Effect::new(machine, Disruption::Yes, message);
    effect.code(codes::HOST_DESTROYED).caused_by(causes)
}

/// Lowers each set's count of ready replicas, so that its replacements are seen as nodes on their
/// way.
fn await_replacements(
    before: &Cluster,
    lost_by_set: &HashMap<&str, usize>,
    consequences: &mut Consequences,
) {
    for set in MachineSet::seen(before) {
        if let Some(&lost) = lost_by_set.get(set.name()) {
            let ready = set.ready_replicas().saturating_sub(lost);
            consequences.then_patch(Patch::of(set).set("status.readyReplicas", ready));
        }
    }
}

//! Nodes that are deleted: by themselves, with their Machines, or as a MachineSet shrinks.

use super::{Event, Exit, Occasion, Plan, drain};
use crate::rules::in_forecasts::DRAIN_BLOCKED;
use noderoles_sdk::{
    Change, Cluster, Consequences, ControlPlaneMachineSet, Disruption, Effect, Finding, Machine,
    Need, Node, Shrinkage, kinds, text,
};
use std::collections::HashSet;

const HOOKS: &str = "spec.lifecycleHooks.preDrain";
/// It holds a master's Machine until another etcd member has taken its place.
const ETCD_HOOK: &str = "EtcdQuorumOperator";

pub fn needs() -> Vec<Need> {
    let mut needs = Shrinkage::needs();
    needs.push(Machine::need().fields(&[Machine::SKIPS_DRAIN, &format!("{HOOKS}[*].name")]));
    needs.push(ControlPlaneMachineSet::need());
    needs
}

/// `choose` picks the Machines that go, where their set's controller is free to choose.
pub fn add(
    plan: &mut Plan,
    choose: fn(&Plan, &Shrinkage) -> Vec<Machine>,
    consequences: &mut Consequences,
) {
    let mut machines = Vec::new();
    for shrinkage in Shrinkage::all(plan.before, plan.after) {
        let set = shrinkage.machine_set;
        if shrinkage.lacks_machines && set.ready_replicas() > 0 {
            let message = "What becomes of the pods cannot be known in full: the input lacks some of its Machines.";
            consequences.add(Effect::new(set, Disruption::Unknown, message));
        }
        machines.extend(shrinkage.certain.iter().map(|&machine| (machine, None)));
        if shrinkage.undecided > 0 {
            let chosen = choose(plan, &shrinkage).into_iter();
            machines.extend(chosen.map(|machine| (machine, Some(set.name()))));
        }
    }
    let deleted_machines = Change::deleted(plan.before, plan.after, kinds::MACHINE).into_iter();
    machines.extend(deleted_machines.map(|machine| (Machine(machine), None)));

    let mut removed = HashSet::new();
    for (machine, worst_case_of) in machines {
        plan.departing_machines.insert(machine.name());
        if let Some(node) = node_of(plan.before, machine).filter(|node| removed.insert(node.name()))
        {
            add_machine(plan, machine, node, worst_case_of, consequences);
        }
    }
    let nodes = Change::deleted(plan.before, plan.after, kinds::NODE);
    for node in nodes
        .into_iter()
        .map(Node)
        .filter(|node| !removed.contains(node.name()))
    {
        plan.closed.push(node);
        plan.add(occasion(plan, node, Exit::Deletion));
    }
}

pub fn node_of(cluster: &Cluster, machine: Machine) -> Option<Node> {
    cluster
        .named(kinds::NODE, machine.node_name()?)
        .ok()?
        .map(Node)
}

pub fn exit_of(machine: Machine) -> Exit {
    match machine.is_drained() {
        true => Exit::Eviction,
        false => Exit::Deletion,
    }
}

pub fn occasion(plan: &Plan, node: Node, exit: Exit) -> Occasion {
    let mut pods = plan.guests_on(node);
    pods.extend(
        plan.pods()
            .on(node.name())
            .filter(|pod| pod.is_held_stateful_pod()),
    );
    Occasion::new(Event::Removal, *node, exit, pods)
}

fn add_machine(
    plan: &mut Plan,
    machine: Machine,
    node: Node,
    worst_case_of: Option<&'static str>,
    consequences: &mut Consequences,
) {
    let hooks = machine.get(HOOKS).items().iter();
    let hooks = hooks.filter_map(|hook| hook.key("name").text());
    let (of_etcd, others): (Vec<_>, Vec<_>) = hooks.partition(|&name| name == ETCD_HOOK);
    if !others.is_empty() {
        let hooks = text::list(others);
        let message = format!(
            "Its drain begins only once the hook {hooks} is lifted, which cannot be foreseen."
        );
        consequences.add(Effect::new(machine, Disruption::Unknown, message));
    }
    if of_etcd.is_empty() {
        plan.destroyed.push(node);
    } else {
        plan.replaced_masters.push(node);
        await_new_master(plan.after, machine, consequences);
    }
    if machine.is_drained() {
        endless_waits(plan, machine, node, consequences);
    }
    plan.closed.push(node);
    plan.add(Occasion {
        worst_case_of,
        ..occasion(plan, node, exit_of(machine))
    });
}

fn endless_waits(plan: &Plan, machine: Machine, node: Node, consequences: &mut Consequences) {
    // The Machine API does not wait for the pods of an unreachable node.
    if !node.is_unreachable() {
        drain::operator_meets_finalizers(plan, node, consequences);
    }
    if !node.is_control_plane() {
        return;
    }
    let mut cordoned = Node::seen(plan.before);
    cordoned.retain(|other| {
        other.is_control_plane() && other.is_cordoned() && other.name() != node.name()
    });
    if !cordoned.is_empty() {
        let names = text::list(cordoned.iter().map(|other| other.name()));
        let finding = Finding::new(
            machine,
            format!("Its drain does not begin while the master {names} is cordoned."),
        );
        let finding = finding
            .discriminator("cordon")
            .related(cordoned)
            .help("Uncordon that master first.");
        consequences.finding(&DRAIN_BLOCKED, finding);
    }
}

fn await_new_master(cluster: &Cluster, machine: Machine, consequences: &mut Consequences) {
    if ControlPlaneMachineSet::seen(cluster)
        .iter()
        .any(|set| set.is_active())
    {
        return;
    }
    let message = format!(
        "The hook {ETCD_HOOK} holds its drain until another master has joined etcd, and no active \
         ControlPlaneMachineSet was found to make one."
    );
    let finding = Finding::new(machine, message).help("Make the Machine of the new master first.");
    consequences.finding(&DRAIN_BLOCKED, finding);
}

//! The Machines of a MachineSet.

use noderoles_sdk::{
    Cluster, Coverage, Fact, FactKey, Machine, MachineSet, Need, NotRun, Object, kinds, text,
};

const MACHINES: &str = "machines";

pub fn needs() -> Vec<Need> {
    vec![
        MachineSet::need().fields(MachineSet::SCALE),
        Machine::need(),
    ]
}

pub fn keys() -> [FactKey; 1] {
    [FactKey::new(
        MACHINES,
        "How many Machines a MachineSet has, of those that it wants",
    )]
}

pub fn facts(cluster: &Cluster, object: Object) -> Vec<Fact> {
    if object.kind() != kinds::MACHINE_SET.name || object.is_part() {
        return Vec::new();
    }
    let set = MachineSet(object);
    let mut lines = Vec::new();
    let value = match members(cluster, set) {
        Ok(machines) => {
            lines.extend(members_in_words(&machines));
            format!("{} of {}", machines.len(), set.replicas())
        }
        Err(why) => {
            lines.push(format!("Which it has is not known: {}.", why.reason));
            format!("{} wanted", set.replicas())
        }
    };
    if let maximum @ 1.. = set.autoscaler_maximum() {
        lines.push(format!("An autoscaler may grow it to {maximum}."));
    }
    vec![Fact::new(set, MACHINES, value, lines.join("\n"))]
}

fn members(cluster: &Cluster, set: MachineSet) -> Result<Vec<Machine>, NotRun> {
    let mut machines = Machine::all(cluster)?;
    let is_ours = |of: MachineSet| of.name() == set.name();
    machines.retain(|&machine| MachineSet::of_machine(cluster, machine).is_some_and(is_ours));
    if cluster.coverage(kinds::MACHINE) != Coverage::Whole && machines.len() < set.ready_replicas()
    {
        return Err(NotRun::partial(
            "it counts more ready Machines than the input holds",
        ));
    }
    Ok(machines)
}

fn members_in_words(machines: &[Machine]) -> Vec<String> {
    let mut lines = Vec::new();
    let nodes: Vec<_> = machines
        .iter()
        .filter_map(|machine| machine.node_name())
        .collect();
    lines.push(match nodes.is_empty() {
        true => "It has no node.".into(),
        false => format!("Its nodes: {}.", text::list(nodes)),
    });
    let nodeless = machines
        .iter()
        .filter(|machine| machine.node_name().is_none());
    let with_phase = |machine: &Machine| {
        format!(
            "{} ({})",
            machine.name(),
            machine.phase().unwrap_or("no phase")
        )
    };
    let nodeless: Vec<_> = nodeless.map(with_phase).collect();
    if !nodeless.is_empty() {
        lines.push(format!("Machines with no node: {}.", text::list(nodeless)));
    }
    lines
}

//! Each node's Machine.

use noderoles_sdk::{Cluster, Coverage, Fact, FactKey, Machine, MachineSet, Need, Node, kinds};

const MACHINE: &str = "machine";

pub fn needs() -> Vec<Need> {
    vec![
        Node::need().fields(Node::MACHINE),
        Machine::need(),
        MachineSet::need(),
    ]
}

pub fn keys() -> [FactKey; 1] {
    [FactKey::new(
        MACHINE,
        "The Machine that stands for the node",
    )]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    Node::seen(cluster)
        .into_iter()
        .filter_map(|node| fact(cluster, node))
        .collect()
}

fn fact(cluster: &Cluster, node: Node) -> Option<Fact> {
    if let Some(machine) = Machine::of_node(cluster, node) {
        let set = MachineSet::of_machine(cluster, machine)
            .map(|set| format!("; it belongs to MachineSet {}", set.name()));
        let reason = format!(
            "that Machine's nodeRef names this node{}",
            set.unwrap_or_default()
        );
        return Some(Fact::new(node, MACHINE, machine.name(), reason));
    }
    match (cluster.coverage(kinds::MACHINE), node.machine_name()) {
        (Coverage::NotServed, _) => {
            Some(Fact::none(node, MACHINE, "the cluster has no Machine API"))
        }
        (Coverage::Whole, Some(name)) => Some(Fact::none(
            node,
            MACHINE,
            format!("its annotation names {name}, but no Machine is linked to it"),
        )),
        (_, Some(name)) => Some(Fact::new(
            node,
            MACHINE,
            name,
            "from its annotation machine.openshift.io/machine",
        )),
        (Coverage::Whole | Coverage::Partial, None) => Some(Fact::none(
            node,
            MACHINE,
            "no Machine is linked to it, which is normal for a host added by hand",
        )),
        _ => None,
    }
}

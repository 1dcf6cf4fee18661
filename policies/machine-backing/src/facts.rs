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
        let mut reason = String::from("that Machine's nodeRef names this node");
        if let Some(set) = MachineSet::of_machine(cluster, machine) {
            reason += &format!("; it belongs to MachineSet {}", set.name());
        }
        return Some(Fact::new(node, MACHINE, machine.name(), reason));
    }
    let fact = match (cluster.coverage(kinds::MACHINE), node.machine_name()) {
        (Coverage::NotServed, _) => Fact::none(node, MACHINE, "the cluster has no Machine API"),
        (Coverage::Whole, Some(name)) => {
            let reason = format!("its annotation names {name}, but no Machine is linked to it");
            Fact::none(node, MACHINE, reason)
        }
        (_, Some(name)) => {
            let reason = "from its annotation machine.openshift.io/machine";
            Fact::new(node, MACHINE, name, reason)
        }
        (Coverage::Whole | Coverage::Partial, None) => {
            let reason = "no Machine is linked to it, which is normal for a host added by hand";
            Fact::none(node, MACHINE, reason)
        }
        _ => return None,
    };
    Some(fact)
}

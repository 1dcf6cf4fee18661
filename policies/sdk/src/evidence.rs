//! Whether a collection is whole. A finding that rests on something being absent must ask first.

use crate::{Cluster, Coverage, Machine, Need, Node, NotRun, Pool, kinds};
use std::collections::HashSet;

pub fn needs() -> Vec<Need> {
    vec![
        Node::need(),
        Pool::need().fields(&[Pool::MACHINE_COUNT]),
        Machine::need(),
    ]
}

/// The nodes, if there are any and they can be taken to be all. Nodes from files are, unless a pool counts more or a
/// Machine names one that is missing.
pub fn every_node(cluster: &Cluster) -> Result<Vec<Node>, NotRun> {
    struct Checked(Result<(), NotRun>);
    let nodes = Node::all(cluster)?;
    let Checked(outcome) = cluster.derived(|cluster| Checked(check_nodes(cluster, &nodes)));
    outcome.clone()?;
    Ok(nodes)
}

/// Whether [`every_node`] succeeds. It is quick to ask again.
pub fn has_every_node(cluster: &Cluster) -> bool {
    struct HasEveryNode(bool);
    let HasEveryNode(answer) = cluster.derived(|cluster| HasEveryNode(every_node(cluster).is_ok()));
    *answer
}

fn check_nodes(cluster: &Cluster, nodes: &[Node]) -> Result<(), NotRun> {
    if nodes.is_empty() {
        return Err(NotRun::not_applicable("there are no nodes"));
    }
    if cluster.coverage(kinds::NODE) == Coverage::Whole {
        return Ok(());
    }
    let counted_by_pools = Pool::seen(cluster)
        .into_iter()
        .filter_map(Pool::machine_count)
        .fold(0, usize::saturating_add);
    let linux_nodes = nodes.iter().filter(|node| !node.is_windows()).count();
    if counted_by_pools > linux_nodes {
        return Err(NotRun::partial(
            "the pools count more nodes than the input holds",
        ));
    }
    let names: HashSet<_> = nodes.iter().map(|node| node.name()).collect();
    for machine in Machine::seen(cluster) {
        // The node of a failed or departing Machine is expected to be gone.
        if !machine.has_ended()
            && let Some(name) = machine.node_name()
            && !names.contains(name)
        {
            return Err(NotRun::partial("Machines name nodes that the input lacks"));
        }
    }
    Ok(())
}

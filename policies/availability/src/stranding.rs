//! Pods that keep running, but that a taint or a label cuts off from every node with their volume.

use crate::cluster::pod::Pod;
use crate::plan::Plan;
use crate::rules::in_forecasts::POD_HAS_NO_NODE;
use crate::scheduler::Newcomer;
use noderoles_sdk::{
    Cluster, Consequences, Coverage, Disruption, Edit, Effect, Finding, Node, NodeIndex, NodeSet,
    Reach, Severity, kinds, text,
};
use std::collections::HashSet;

pub fn foresee(plan: &Plan, consequences: &mut Consequences) {
    let edits = Edit::all(plan.before, plan.after, kinds::NODE).into_iter();
    let narrowed: Vec<_> = edits
        .filter(|edit| may_shut_out_pods(*edit))
        .map(|edit| Node(edit.before))
        .collect();
    if narrowed.is_empty() {
        return;
    }
    if plan.before.coverage(kinds::PERSISTENT_VOLUME) == Coverage::Refused {
        return caveat(&narrowed, "volumes could not be read", consequences);
    }
    // Listing pods is costly, and few edits are to a node that a volume is tied to.
    let with_volumes = holding_volumes(plan.before, narrowed);
    if with_volumes.is_empty() {
        return;
    }
    if !plan.pods().are_known() {
        return caveat(&with_volumes, "no running pods were read", consequences);
    }
    let [earlier, later] =
        [plan.before, plan.after].map(|cluster| NodeIndex::new(Node::seen(cluster)));
    for node in with_volumes {
        for pod in plan.guests_on(node) {
            let Some(owner) = plan
                .owners
                .of(pod)
                .filter(|_| !plan.leaving.contains(&pod.position))
            else {
                continue;
            };
            let newcomer = Newcomer::replacing(plan.after, pod, owner.template);
            // Where the selector alone leaves no node, `placement` says so.
            let is_for_volumes = !later.fitting(&newcomer.placement).is_empty();
            if is_for_volumes && !has_node(&later, &newcomer) && has_node(&earlier, &newcomer) {
                consequences.finding(&POD_HAS_NO_NODE, finding(pod, node, &newcomer));
            }
        }
    }
}

/// A cordon is left out, as it is lifted again.
fn may_shut_out_pods(edit: Edit) -> bool {
    let (was, node) = (Node(edit.before), Node(edit.after));
    let has_new_barrier = node
        .taints_new_since(was)
        .any(|taint| taint.blocks() && !taint.is_automatic());
    has_new_barrier || !was.labels().is_within(node.labels())
}

fn holding_volumes(cluster: &Cluster, nodes: Vec<Node>) -> Vec<Node> {
    let volumes = cluster.seen(kinds::PERSISTENT_VOLUME).iter();
    let reaches: HashSet<_> = volumes
        .flat_map(|&volume| Reach::of_volume(volume))
        .collect();
    let index = NodeIndex::new(nodes);
    let holding: Vec<_> = reaches.iter().map(|reach| reach.nodes(&index)).collect();
    let holding = NodeSet::new(holding.iter().flat_map(NodeSet::positions));
    index.nodes(&holding).collect()
}

fn has_node(index: &NodeIndex, newcomer: &Newcomer) -> bool {
    let mut nodes = index.fitting(&newcomer.placement);
    for reach in &newcomer.volumes.reaches {
        nodes.keep(&reach.nodes(index));
    }
    !nodes.is_empty()
}

fn finding(pod: Pod, node: Node, newcomer: &Newcomer) -> Finding {
    let needs = text::list(newcomer.volumes.reaches.iter().map(Reach::in_words));
    let message = format!(
        "It keeps running on {}, but could never be scheduled again: its volume needs {needs}, and no such node would take it.",
        node.name()
    );
    Finding::new(pod, message)
        .severity(Severity::Warning)
        .related([node])
        .help(
            "Let its workload tolerate and select the node as it will be, or move its data first.",
        )
}

/// No pod stops for such an edit, so this is no cost.
fn caveat(nodes: &[Node], why: &str, consequences: &mut Consequences) {
    let message = format!("Whether this cuts a pod off from its volume was not examined: {why}.");
    for &node in nodes {
        consequences.add(Effect::new(node, Disruption::No, &message));
    }
}

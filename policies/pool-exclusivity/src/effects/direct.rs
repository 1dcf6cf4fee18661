//! Edits by hand to the fields in which the operator says what a node is to run.

use super::reboot;
use crate::members;
use noderoles_sdk::{Cause, Cluster, Consequences, Disruption, Edit, Effect, Node, Pool, kinds};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for edit in Edit::all(before, after, kinds::MACHINE_CONFIG_POOL) {
        let pool = Pool(edit.after);
        if Pool(edit.before).target() != pool.target() && members::may_have_nodes(after, pool) {
            let message = "Its target is the operator's to set. Whether nodes reboot before it does cannot be known.";
            let cause = Cause::field(pool, Pool::TARGET);
            consequences.add(Effect::new(pool, Disruption::Unknown, message).caused_by([cause]));
        }
    }
    for edit in Edit::all(before, after, kinds::NODE) {
        if let Some(effect) = on_node(Node(edit.before), Node(edit.after)) {
            consequences.add(effect.caused_by(Cause::fields(edit.after, Node::CONFIG)));
        }
    }
}

/// The daemon acts on the node's annotations, whoever wrote them.
fn on_node(was: Node, node: Node) -> Option<Effect> {
    if was.desired_image() != node.desired_image() {
        return Some(reboot(
            node,
            "It is drained and rebooted into another OS image.",
        ));
    }
    let current = node.current_config();
    let desired = node.desired_config();
    if current == was.current_config() && desired == was.desired_config() {
        return None;
    }
    if let (Some(current), Some(desired)) = (current, desired)
        && !current.has_content_of(desired)
    {
        return Some(reboot(
            node,
            format!("It is drained and rebooted into {desired}."),
        ));
    }
    let message = "What its daemon makes of the edited config cannot be known.";
    Some(Effect::new(node, Disruption::Unknown, message))
}

//! Edits by hand to the fields in which the operator says what a node is to run.

use super::news::is_redirected;
use super::{nodes, reactions};
use crate::members;
use crate::operator::Planner;
use noderoles_sdk::{Cause, Consequences, Disruption, Edit, Effect, Node, Pool, kinds};

pub fn foresee(planner: &Planner, consequences: &mut Consequences) {
    let (before, after) = (planner.before(), planner.cluster());
    for edit in Edit::all(before, after, kinds::MACHINE_CONFIG_POOL) {
        let pool = Pool(edit.after);
        let is_by_hand =
            Pool(edit.before).target() != pool.target() && !reactions::has_next_target(pool);
        if is_by_hand && members::may_have_nodes(after, pool) {
            let message = "Its target is the operator's to set. Whether nodes reboot before it does cannot be known.";
            let cause = Cause::field(pool, Pool::TARGET);
            consequences.add(Effect::new(pool, Disruption::Unknown, message).caused_by([cause]));
        }
    }
    for edit in Edit::all(before, after, kinds::NODE) {
        let (was, node) = (Node(edit.before), Node(edit.after));
        if is_redirected(was, node) {
            consequences
                .add(on_node(planner, was, node).caused_by(Cause::fields(node, Node::CONFIG)));
        }
    }
}

/// The daemon acts on the node's annotations at once, whoever wrote them.
fn on_node(planner: &Planner, was: Node, node: Node) -> Effect {
    let cluster = planner.cluster();
    if was.desired_image() != node.desired_image() {
        return nodes::effect(
            cluster,
            node,
            &planner.to_another_image(),
            "It is sent to another OS image.",
            "",
        );
    }
    match node.current_config().zip(node.desired_config()) {
        Some((current, desired)) if !current.has_content_of(desired) => {
            let opening = format!("It is sent to {desired}.");
            nodes::effect(
                cluster,
                node,
                &planner.between(current, desired),
                &opening,
                "",
            )
        }
        _ => Effect::new(
            node,
            Disruption::Unknown,
            "What its daemon makes of the edited config cannot be known.",
        ),
    }
}

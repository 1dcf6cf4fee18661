//! Nodes that join or leave a pool without taking a config.

use super::moves::{Moves, custom_pool_names, movement};
use super::news::News;
use super::{LABELS, nodes};
use crate::facts;
use crate::members::Member;
use crate::operator::Planner;
use crate::rules::config_stuck;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Machine, Need, Node, Pool,
    Pools, Profile, Version, evidence, kinds,
};
use std::collections::HashSet;

pub fn needs() -> Vec<Need> {
    vec![
        Node::need().fields(Node::MACHINE),
        Machine::need().fields(&[Machine::NODE_LABELS]),
    ]
}

/// Whether a Machine is about to put back a label that decides its node's pool. It does so before
/// the operator looks, and the step is then asked about again.
pub fn awaits_a_machine(
    before: &Cluster,
    after: &Cluster,
    pools: &Pools,
    consequences: &mut Consequences,
) -> bool {
    let is_put_back = |&node: &Node| {
        let given = Machine::of_node(after, node)
            .into_iter()
            .flat_map(|machine| machine.node_labels().iter());
        let restored = given.fold(node.labels(), |labels, (key, value)| {
            labels.with(key, Some(value))
        });
        pools.membership(restored) != pools.membership(node.labels())
    };
    let put_back: Vec<_> = relabelled_nodes(before, after)
        .filter(is_put_back)
        .collect();
    let causes = put_back.iter().map(|&node| Cause::field(node, LABELS));
    consequences.harmless(
        causes,
        "Its Machine puts the label back before it changes pool.",
    );
    !put_back.is_empty()
}

/// For the nodes that take no config.
pub fn foresee<'a>(
    planner: &Planner<'a>,
    pools: &Pools,
    news: &[News],
    consequences: &mut Consequences,
) -> Moves<'a> {
    let (before, after) = (planner.before(), planner.cluster());
    let moves = Moves::new(before, after);
    let updated: HashSet<_> = news
        .iter()
        .flat_map(|pool| &pool.nodes)
        .map(|news| news.turn.node.name())
        .collect();
    for member in Member::all(after).unwrap_or_default() {
        let node = member.node;
        let Some(was) =
            Member::named(before, node.name()).filter(|_| !updated.contains(node.name()))
        else {
            continue;
        };
        let Some(message) = without_update(pools, was, member) else {
            continue;
        };
        let effect = match planner.loss_of_config(node) {
            // No pool hands it anything, so it fails only when its daemon next starts.
            Some(loss) => {
                consequences.finding(&config_stuck::RULE, nodes::stuck_finding(node, &loss));
                Effect::new(
                    node,
                    Disruption::Yes,
                    format!("{message} {}", nodes::why_stuck(&loss)),
                )
            }
            None => Effect::new(node, Disruption::No, message),
        };
        consequences.add(effect.caused_by(moves.causes(node)));
    }
    for node in relabelled_nodes(before, after) {
        consequences.harmless(
            [Cause::field(node, LABELS)],
            "The labels move it to no other pool.",
        );
    }
    for &change in &moves.reselections {
        reselected(before, change, consequences);
    }
    moves
}

/// None if the node matches the same pools as before.
fn without_update(pools: &Pools, was: &Member, member: &Member) -> Option<String> {
    match (was.pool_name(), member.membership.pool()) {
        (from, Some(to)) if from != Some(to.name()) => {
            let has_it = to.target().is_some();
            let why = if has_it {
                "whose config it has"
            } else {
                "which cannot render a config"
            };
            Some(format!(
                "{}, {why}. It is not drained or rebooted.",
                movement(from, to.name())
            ))
        }
        (Some(from), None) => {
            let why = facts::reason(pools, member);
            Some(format!(
                "Leaves pool {from} for none ({why}). It is not rebooted, and misses upgrades."
            ))
        }
        (_, Some(pool)) if !custom_pool_names(was).eq(custom_pool_names(member)) => Some(format!(
            "Stays in pool {}, and is not drained or rebooted.",
            pool.name()
        )),
        _ => None,
    }
}

pub fn relabelled_nodes(before: &Cluster, after: &Cluster) -> impl Iterator<Item = Node> {
    let edits = Edit::all(before, after, kinds::NODE).into_iter();
    edits
        .filter(|edit| edit.touches(LABELS))
        .map(|edit| Node(edit.after))
}

fn reselected(before: &Cluster, change: Change, consequences: &mut Consequences) {
    let pool = Pool(change.object());
    if !pool.is_custom() && Profile::of(before).is_before(Version(4, 22)) {
        let message = "Up to 4.21 the operator puts a built-in pool's selector back, so the change will not last.";
        consequences.add(Effect::new(pool, Disruption::No, message));
    }
    let cause = change.cause(Pool::NODE_SELECTOR);
    if evidence::has_every_node(before) {
        consequences.harmless([cause], "No node joins or leaves the pool.");
    } else {
        let message =
            "Which nodes change pool and reboot cannot be known: not all of them were read.";
        consequences.add(Effect::new(pool, Disruption::Unknown, message).caused_by([cause]));
    }
}

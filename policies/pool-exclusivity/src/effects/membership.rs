//! Nodes that join or leave a pool.

use super::{LABELS, has_pools, may_be_managed, reboot, reboot_in_words, rendering};
use crate::facts;
use crate::members::Member;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Node, Patch, Pool, Pools,
    Profile, Version, evidence, kinds,
};
use std::collections::{HashMap, HashSet};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let Ok(pools) = Pools::whole(after) else {
        return without_pools(before, after, consequences);
    };
    let reselections = reselections(before, after);
    let relabelled: HashSet<_> = relabelled_nodes(before, after)
        .map(|node| node.name())
        .collect();
    let rerendered = rendering::rerenderings(before, after)
        .into_iter()
        .map(|rerendering| rerendering.pool.name())
        .collect();
    let moves = Moves {
        after,
        pools,
        rerendered,
    };

    let earlier = Member::all(before).unwrap_or_default().iter();
    let mut earlier: HashMap<_, _> = earlier.map(|member| (member.node.name(), member)).collect();
    for member in Member::all(after).unwrap_or_default() {
        let Some(was) = earlier.remove(member.node.name()) else {
            continue;
        };
        if let Some(effect) = moves.effect(was, member) {
            consequences.add(effect.caused_by(causes(was, member, &reselections)));
        } else if relabelled.contains(member.node.name()) {
            consequences.harmless(
                [Cause::field(member.node, LABELS)],
                "The labels move it to no other pool.",
            );
        }
    }
    for change in reselections {
        reselected(after, change, consequences);
    }
    let deleted: Vec<_> = earlier.into_values().collect();
    uncount(before, after, &deleted, consequences);
}

/// The cluster after a step, in which nodes may have changed pools.
struct Moves<'a> {
    after: &'a Cluster,
    pools: &'a Pools,
    /// The pools that are about to render another config.
    rerendered: HashSet<&'static str>,
}

impl Moves<'_> {
    /// None if the node matches the same pools as before.
    fn effect(&self, was: &Member, member: &Member) -> Option<Effect> {
        let message = match (was.pool_name(), member.membership.pool()) {
            (from, Some(to)) if from != Some(to.name()) => {
                return Some(self.joining(member.node, from, to));
            }
            (Some(from), None) => {
                let why = facts::reason(self.pools, member);
                format!(
                    "Leaves pool {from} for none ({why}). It is not rebooted, and misses upgrades."
                )
            }
            (_, Some(pool)) if !custom_pool_names(was).eq(custom_pool_names(member)) => {
                format!(
                    "Stays in pool {}, and is not drained or rebooted.",
                    pool.name()
                )
            }
            _ => return None,
        };
        Some(Effect::new(member.node, Disruption::No, message))
    }

    fn joining(&self, node: Node, from: Option<&str>, to: Pool) -> Effect {
        let movement = match from {
            Some(from) => format!("Moves from pool {from} to {}", to.name()),
            None => format!("Joins pool {}", to.name()),
        };
        let unknown = |why| {
            let message = format!("{movement}. Whether it reboots cannot be known yet: {why}.");
            Effect::new(node, Disruption::Unknown, message)
        };
        match self.pools.joining_reboots(self.after, node, to) {
            None if to.target().is_none() => unknown("the pool has not rendered a config"),
            None if node.desired_config().is_none() => unknown("the node reports no config"),
            None => {
                unknown("the node runs a custom OS image, and the pool has no node to show its own")
            }
            Some(_) if self.rerendered.contains(to.name()) => {
                unknown("the pool is about to render a new config")
            }
            Some(true) => {
                let cost = reboot_in_words(self.after, to);
                reboot(
                    node,
                    format!("{movement}, whose config differs. It is {cost}."),
                )
            }
            Some(false) => {
                let message =
                    format!("{movement}, whose config it has. It is not drained or rebooted.");
                Effect::new(node, Disruption::No, message)
            }
        }
    }
}

fn custom_pool_names(member: &Member) -> impl Iterator<Item = &'static str> {
    member.custom_pools.iter().map(|pool| pool.name())
}

fn is_concerned_with(member: &Member, pool: &str) -> bool {
    member.pool_name() == Some(pool) || custom_pool_names(member).any(|name| name == pool)
}

/// Why a node's pools differ: its own labels, or the selectors of pools.
fn causes(was: &Member, member: &Member, reselections: &[Change]) -> Vec<Cause> {
    let has_same_labels = was.node.labels() == member.node.labels();
    let mut causes = vec![Cause::field(member.node, LABELS)];
    for change in reselections {
        let pool = change.object().name();
        if has_same_labels || is_concerned_with(was, pool) || is_concerned_with(member, pool) {
            causes.push(change.cause(Pool::NODE_SELECTOR));
        }
    }
    causes
}

fn relabelled_nodes(before: &Cluster, after: &Cluster) -> impl Iterator<Item = Node> {
    let edits = Edit::all(before, after, kinds::NODE).into_iter();
    edits
        .filter(|edit| edit.touches(LABELS))
        .map(|edit| Node(edit.after))
}

/// The pools that were made, deleted or given another node selector.
fn reselections(before: &Cluster, after: &Cluster) -> Vec<Change> {
    let mut changes = Change::all(before, after, kinds::MACHINE_CONFIG_POOL);
    changes.retain(|change| match change {
        Change::Edited { before, after } => {
            before.get(Pool::NODE_SELECTOR) != after.get(Pool::NODE_SELECTOR)
        }
        _ => true,
    });
    changes
}

fn reselected(after: &Cluster, change: Change, consequences: &mut Consequences) {
    let pool = Pool(change.object());
    if !pool.is_custom() && Profile::of(after).is_before(Version(4, 22)) {
        let message = "Up to 4.21 the operator puts a built-in pool's selector back, so the change will not last.";
        consequences.add(Effect::new(pool, Disruption::No, message));
    }
    let cause = change.cause(Pool::NODE_SELECTOR);
    if evidence::has_every_node(after) {
        consequences.harmless([cause], "No node joins or leaves the pool.");
    } else {
        let message =
            "Which nodes change pool and reboot cannot be known: not all of them were read.";
        consequences.add(Effect::new(pool, Disruption::Unknown, message).caused_by([cause]));
    }
}

/// Takes deleted nodes off their pools' counts, which would otherwise suggest that the input lacks
/// nodes.
fn uncount(
    before: &Cluster,
    after: &Cluster,
    deleted: &[&Member],
    consequences: &mut Consequences,
) {
    let mut gone_by_pool = HashMap::<_, usize>::new();
    for name in deleted.iter().filter_map(|member| member.pool_name()) {
        *gone_by_pool.entry(name).or_default() += 1;
    }
    for pool in Pool::seen(before) {
        let remains = matches!(
            after.named(kinds::MACHINE_CONFIG_POOL, pool.name()),
            Ok(Some(_))
        );
        if let Some(count) = pool.machine_count()
            && let Some(&gone) = gone_by_pool.get(pool.name())
            && remains
        {
            let patch = Patch::of(pool).set(Pool::MACHINE_COUNT, count.saturating_sub(gone));
            consequences.then_patch(patch);
        }
    }
}

fn without_pools(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for node in relabelled_nodes(before, after) {
        let cause = Cause::field(node, LABELS);
        if may_be_managed(after, node) {
            let message =
                "Whether it changes pool and reboots cannot be known: not all the pools were read.";
            consequences.add(Effect::new(node, Disruption::Unknown, message).caused_by([cause]));
        } else {
            consequences.harmless([cause], "No pool manages it, so no label makes it reboot.");
        }
    }
    if !has_pools(after) {
        return;
    }
    for change in reselections(before, after) {
        let message =
            "Which nodes change pool and reboot cannot be known: not all the pools are there.";
        let effect = Effect::new(change.object(), Disruption::Unknown, message);
        consequences.add(effect.caused_by([change.cause(Pool::NODE_SELECTOR)]));
    }
}

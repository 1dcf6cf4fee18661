//! Nodes that join or leave a pool.

use super::{reboot, rendering};
use crate::facts;
use crate::members::Member;
use noderoles_sdk::{
    Change, Cluster, Consequences, Disruption, Node, ObjectRef, Patch, Pool, Pools, Profile,
    Version, kinds,
};
use std::collections::HashMap;

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let Ok(pools) = Pools::whole(after) else {
        return without_pools(before, after, consequences);
    };
    let earlier = Member::all(before).unwrap_or_default().iter();
    let mut earlier: HashMap<_, _> = earlier.map(|member| (member.node.name(), member)).collect();
    let reselecting = reselecting_pools(before, after);
    let rerendering = rendering::changed_pools(before, after);
    for member in Member::all(after).unwrap_or_default() {
        let Some(was) = earlier.remove(member.node.name()) else {
            continue;
        };
        let (disruption, message) = match (was.pool_name(), member.membership.pool()) {
            (from, Some(to)) if from != Some(to.name()) => {
                let is_rerendered = rerendering.iter().any(|(pool, _)| *pool == to);
                joining(after, pools, member.node, from, to, is_rerendered)
            }
            (Some(from), None) => {
                let why = facts::reason(pools, member);
                (
                    Disruption::No,
                    format!(
                        "Leaves pool {from} for none ({why}). It is not rebooted, and misses upgrades."
                    ),
                )
            }
            (_, Some(pool)) if !names(was).eq(names(member)) => (
                Disruption::No,
                format!(
                    "Stays in pool {}, and is not drained or rebooted.",
                    pool.name()
                ),
            ),
            _ => continue,
        };
        let concerns = |pool: &&Pool| {
            let mut its_pools = names(was)
                .chain(names(member))
                .chain(was.pool_name())
                .chain(member.pool_name());
            its_pools.any(|name| name == pool.name()) || was.node.labels() == member.node.labels()
        };
        let causes: Vec<ObjectRef> = reselecting
            .iter()
            .filter(concerns)
            .map(|&pool| pool.into())
            .collect();
        consequences.effect_of(causes, member.node, disruption, message);
    }
    reselecting
        .into_iter()
        .for_each(|pool| built_in_selector(after, pool, consequences));
    uncount(before, after, earlier.into_values().collect(), consequences);
}

fn names(member: &Member) -> impl Iterator<Item = &'static str> {
    member.custom_pools.iter().map(|pool| pool.name())
}

fn joining(
    cluster: &Cluster,
    pools: &Pools,
    node: Node,
    from: Option<&str>,
    to: Pool,
    is_rerendered: bool,
) -> (Disruption, String) {
    let name = to.name();
    let movement = from.map_or(format!("Joins pool {name}"), |from| {
        format!("Moves from pool {from} to {name}")
    });
    let unknown = |why| {
        (
            Disruption::Unknown,
            format!("{movement}. Whether it reboots cannot be known yet: {why}."),
        )
    };
    match pools.joining_reboots(cluster, node, to) {
        None if to.target().is_none() => unknown("the pool has not rendered a config"),
        None if node.desired_config().is_none() => unknown("the node reports no config"),
        None => {
            unknown("the node runs a custom OS image, and the pool has no node to show its own")
        }
        _ if is_rerendered => unknown("the pool is about to render a new config"),
        Some(true) => (
            Disruption::Yes,
            format!(
                "{movement}, whose config differs. It is {}.",
                reboot(cluster, to)
            ),
        ),
        Some(false) => (
            Disruption::No,
            format!("{movement}, whose config it has. It is not drained or rebooted."),
        ),
    }
}

/// The pools that were made, deleted or given another node selector.
fn reselecting_pools(before: &Cluster, after: &Cluster) -> Vec<Pool> {
    let reselects = |change: &Change| match change {
        Change::Edited { before, after } => {
            before.get(Pool::NODE_SELECTOR) != after.get(Pool::NODE_SELECTOR)
        }
        _ => true,
    };
    let changes = Change::all(before, after, kinds::MACHINE_CONFIG_POOL).into_iter();
    changes
        .filter(reselects)
        .map(|change| Pool(change.object()))
        .collect()
}

fn built_in_selector(cluster: &Cluster, pool: Pool, consequences: &mut Consequences) {
    if !pool.is_custom() && Profile::of(cluster).is_before(Version(4, 22)) {
        let message = "Up to 4.21 the operator puts a built-in pool's selector back, so the change will not last.";
        consequences.effect(pool, Disruption::No, message);
    }
}

/// Takes deleted nodes off their pools' counts, which would otherwise suggest that the input lacks nodes.
fn uncount(
    before: &Cluster,
    after: &Cluster,
    deleted: Vec<&Member>,
    consequences: &mut Consequences,
) {
    for pool in Pool::seen(before) {
        let gone = deleted
            .iter()
            .filter(|member| member.pool_name() == Some(pool.name()))
            .count();
        let remains = after
            .named(kinds::MACHINE_CONFIG_POOL, pool.name())
            .is_ok_and(|pool| pool.is_some());
        if let Some(count) = pool.machine_count().filter(|_| gone > 0 && remains) {
            consequences
                .then_patch(Patch::of(pool).set(Pool::MACHINE_COUNT, count.saturating_sub(gone)));
        }
    }
}

/// Says so when the pools are out of sight and a managed node, or a pool, changes.
fn without_pools(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    if Pools::whole(after).is_err_and(|why| matches!(why.code, "not-served" | "not-applicable")) {
        return;
    }
    for change in Change::all(before, after, kinds::NODE) {
        if let Change::Edited { before, after } = change
            && before.labels() != after.labels()
            && Node(after).current_config().is_some()
        {
            let message =
                "Whether it changes pool and reboots cannot be known: not all the pools were read.";
            consequences.effect(after, Disruption::Unknown, message);
        }
    }
    for pool in reselecting_pools(before, after) {
        let message =
            "Which nodes change pool and reboot cannot be known: not all the pools are there.";
        consequences.effect(pool, Disruption::Unknown, message);
    }
}

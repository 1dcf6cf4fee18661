//! Each node's pool, the config that it runs, and the one that it will run.

use crate::members::{self, Member};
use noderoles_sdk::{Cluster, Fact, FactKey, Labels, Membership, Need, Node, Pools};

const POOL: &str = "pool";
const RUNNING_CONFIG: &str = "running-config";
const CONFIG: &str = "config";

pub fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.push(Node::need().fields(Node::CONFIG));
    needs
}

pub fn keys() -> [FactKey; 3] {
    [
        FactKey::new(POOL, "The MachineConfigPool that configures the node"),
        FactKey::new(RUNNING_CONFIG, "The rendered config that the node runs now").wide(),
        FactKey::new(
            CONFIG,
            "The rendered config that the node will run: its target",
        )
        .wide(),
    ]
}

pub fn facts(cluster: &Cluster) -> Vec<Fact> {
    let mut facts: Vec<_> = Node::seen(cluster)
        .into_iter()
        .filter_map(running_config)
        .collect();
    let (Ok(pools), Ok(members)) = (Pools::whole(cluster), Member::all(cluster)) else {
        return facts;
    };
    for member in members {
        facts.push(pool(pools, member));
        facts.extend(config(member));
    }
    facts
}

fn pool(pools: &Pools, member: &Member) -> Fact {
    let reason = reason(pools, member);
    match member.pool_name() {
        Some(name) => Fact::new(member.node, POOL, name, reason),
        None => Fact::none(member.node, POOL, reason),
    }
}

/// Why the node is in its pool, or in none.
pub fn reason(pools: &Pools, member: &Member) -> String {
    reason_for(pools, member.node.labels(), &member.membership)
}

/// The same for a node that will have these labels.
pub fn reason_for(pools: &Pools, labels: Labels, membership: &Membership) -> String {
    let matched: Vec<_> = pools.matching(labels).collect();
    let names = members::names(&matched);
    match membership {
        Membership::In(pool) if matched.len() == 1 => {
            let selector = pools
                .named(pool.name())
                .map(|(_, selector)| selector.to_string())
                .unwrap_or_default();
            format!("matches only this pool, which selects {selector}")
        }
        Membership::In(pool) if pool.is_custom() => format!("matches {names}; a custom pool wins"),
        Membership::In(_) => format!("matches {names}; master wins"),
        Membership::MasterDespite { .. } => {
            format!("matches {names}; master wins, and the custom config is ignored")
        }
        Membership::MasterRefused { .. } => {
            format!("matches {names}; up to 4.13 a master in a custom pool gets neither")
        }
        Membership::Contested(_) => {
            format!("matches {names}; with two custom pools it gets neither")
        }
        Membership::Halted(pool) => {
            format!(
                "the node selector of pool {} is invalid, which stops them all",
                pool.name()
            )
        }
        Membership::Windows => "pools do not manage Windows nodes".into(),
        _ => "no pool selects it".into(),
    }
}

fn running_config(node: Node) -> Option<Fact> {
    if node.is_windows() {
        return Some(Fact::none(
            node,
            RUNNING_CONFIG,
            "pools do not manage Windows nodes",
        ));
    }
    let current = node.current_config()?;
    let reason = match node.desired_config().filter(|&desired| desired != current) {
        Some(desired) => format!("as its daemon reports it; it has been handed {desired}"),
        None => "as its daemon reports it".into(),
    };
    Some(Fact::new(node, RUNNING_CONFIG, current.name(), reason))
}

fn config(member: &Member) -> Option<Fact> {
    let node = member.node;
    if member.membership == Membership::Windows {
        return Some(Fact::none(
            node,
            CONFIG,
            "pools do not manage Windows nodes",
        ));
    }
    let Some(pool) = member.membership.pool() else {
        return kept_config(node, "it is in no pool");
    };
    if members::is_paused(pool) {
        return kept_config(node, &format!("pool {} is paused", pool.name()));
    }
    let target = pool.target()?;
    let progress = match node.current_config() {
        Some(current) if current == target => "it runs it already".into(),
        Some(current) => format!("it still runs {current}"),
        None => "it reports no config yet".into(),
    };
    let reason = format!("the target of pool {}; {progress}", pool.name());
    Some(Fact::new(node, CONFIG, target.name(), reason))
}

fn kept_config(node: Node, why: &str) -> Option<Fact> {
    let config = node.desired_config()?;
    let reason = format!("{why}, so it keeps what it has");
    Some(Fact::new(node, CONFIG, config.name(), reason))
}

//! What `explain` says of a MachineConfig, a pool or a MachineSet.

mod config;
mod pool;

use crate::{blockage, configs};
use noderoles_sdk::{
    Cluster, Fact, FactKey, Kind, MachineSet, Need, Object, Pool, Pools, evidence, kinds, text,
};
use std::collections::BTreeMap;

const NEW_POOL: &str = "new-pool";

pub fn needs() -> Vec<Need> {
    let mut needs = blockage::needs();
    needs.extend(evidence::needs());
    needs.extend(configs::needs());
    needs.extend(configs::tuning_needs());
    needs.extend([config::need(), pool::need()]);
    needs.push(MachineSet::need().fields(MachineSet::NODE_TEMPLATE));
    needs
}

pub fn keys() -> Vec<FactKey> {
    let mut keys = Vec::from(config::keys());
    keys.extend(pool::keys());
    keys.push(FactKey::new(
        NEW_POOL,
        "The pool that a MachineSet's new nodes join",
    ));
    keys
}

pub fn facts(cluster: &Cluster, object: Object) -> Vec<Fact> {
    let is = |kind: Kind| object.kind() == kind.name;
    let with_pools = |main_key, explain: &dyn Fn(&Pools) -> Vec<Fact>| match Pools::whole(cluster) {
        Ok(pools) => explain(pools),
        Err(why) => vec![Fact::unknown(object, main_key, why)],
    };
    if is(kinds::MACHINE_CONFIG) {
        with_pools(config::POOLS, &|pools| {
            config::facts(cluster, pools, object)
        })
    } else if is(kinds::MACHINE_CONFIG_POOL) {
        with_pools(pool::NODES, &|pools| {
            pool::facts(cluster, pools, Pool(object))
        })
    } else if is(kinds::MACHINE_SET) && !object.is_part() {
        with_pools(NEW_POOL, &|pools| vec![new_pool(pools, MachineSet(object))])
    } else {
        Vec::new()
    }
}

fn new_pool(pools: &Pools, set: MachineSet) -> Fact {
    let labels = set.labels_at_birth();
    let membership = pools.membership(labels);
    let reason = crate::facts::reason_for(pools, labels, &membership);
    match membership.pool() {
        Some(pool) => Fact::new(set, NEW_POOL, pool.name(), format!("a new node {reason}")),
        None => Fact::none(set, NEW_POOL, reason),
    }
}

/// A line for each reason, which names the nodes that it holds for.
fn by_reason(nodes: impl IntoIterator<Item = (String, &'static str)>) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (reason, node) in nodes {
        groups.entry(reason).or_default().push(node);
    }
    let line = |(reason, nodes)| format!("- {}: {reason}", text::list(nodes));
    groups.into_iter().map(line).collect()
}

//! A pool that would select a node, but for the spelling of one role label.

use noderoles_sdk::{Cluster, Node, Pool, Pools, Selector, keys};
use std::collections::{BTreeSet, HashMap};

pub struct NearMiss {
    pub pool: Pool,
    /// What the node has, and what the pool wants.
    pub sentence: String,
}

impl NearMiss {
    /// The first by the pool's name.
    pub fn of(cluster: &Cluster, pools: &Pools, node: Node) -> Option<Self> {
        let WantedRoles(wanted_roles) = cluster.derived(WantedRoles::of);
        let mut near_misses = Vec::new();
        for (key, value) in node.labels().iter() {
            let roles = roles_meant_by(key, value).into_iter().flatten();
            for &(wanted_key, wanted_value) in
                roles.filter_map(|role| wanted_roles.get(role)).flatten()
            {
                let respelt = node.labels().with(wanted_key, Some(wanted_value));
                for (pool, selector) in pools.selectors_matching(respelt) {
                    near_misses.extend(Self::new(node, (key, value), pool, selector));
                }
            }
        }
        near_misses.into_iter().min_by_key(|miss| miss.pool.name())
    }

    fn new(node: Node, label: (&str, &str), pool: Pool, selector: &Selector) -> Option<Self> {
        let unmet: Vec<_> = selector.unmet(node.labels()).collect();
        let [wanted] = unmet[..] else {
            return None;
        };
        let wants_label_absent = wanted.accepts(None);
        if wants_label_absent {
            return None;
        }
        let (key, value) = label;
        let sentence = format!(
            " It has {key}={value}, but pool {} selects {wanted}.",
            pool.name()
        );
        Some(Self { pool, sentence })
    }
}

fn roles_meant_by(key: &'static str, value: &'static str) -> [Option<&'static str>; 2] {
    let older_name = match key {
        keys::LEGACY_ROLE => Some(value),
        keys::CONTROL_PLANE => Some("master"),
        _ => None,
    };
    [key.strip_prefix(keys::ROLE_PREFIX), older_name]
}

/// For each role, the labels by which pools select it.
struct WantedRoles(HashMap<&'static str, BTreeSet<(&'static str, &'static str)>>);

impl WantedRoles {
    fn of(cluster: &Cluster) -> Self {
        let mut by_role = HashMap::<_, BTreeSet<_>>::new();
        for (_, selector) in Pools::of(cluster).into_iter().flat_map(Pools::selectors) {
            for wanted in &selector.requirements {
                if let Some(role) = wanted.key.strip_prefix(keys::ROLE_PREFIX) {
                    let value = wanted.values.first().copied().unwrap_or("");
                    by_role.entry(role).or_default().insert((wanted.key, value));
                }
            }
        }
        Self(by_role)
    }
}

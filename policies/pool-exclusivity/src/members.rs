//! Each node with the pools that it matches, worked out once for all rules.

use noderoles_sdk::{
    Cluster, Membership, Need, Node, NotRun, Pool, Pools, Relabel, Selector, evidence, keys, text,
};
use std::collections::HashMap;

pub const PAUSED: &str = "spec.paused";
const BUILT_IN_ROLES: [&str; 4] = [
    keys::MASTER,
    keys::CONTROL_PLANE,
    keys::WORKER,
    keys::ARBITER,
];

pub fn needs() -> Vec<Need> {
    let mut needs = Pools::needs();
    needs.push(Pool::need().fields(&[PAUSED]));
    needs
}

pub struct Member {
    pub node: Node,
    pub membership: Membership,
    /// The custom pools that select it, whatever comes of that.
    pub custom_pools: Vec<Pool>,
    /// Whether the master pool selects it or, where that pool was not read, would by default.
    pub is_master: bool,
}

impl Member {
    pub fn all(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        cluster
            .derived(Self::find_all)
            .as_deref()
            .map_err(Clone::clone)
    }

    fn find_all(cluster: &Cluster) -> Result<Vec<Self>, NotRun> {
        let pools = Pools::of(cluster)?;
        let nodes = Node::all(cluster)?;
        Ok(nodes
            .into_iter()
            .map(|node| Self::new(pools, node))
            .collect())
    }

    /// The nodes that a pool configures.
    pub fn of(cluster: &Cluster, pool: Pool) -> impl Iterator<Item = Node> {
        let name = Some(pool.name());
        Self::concerned_with(cluster, pool)
            .iter()
            .filter(move |member| member.pool_name() == name)
            .map(|member| member.node)
    }

    pub fn named(cluster: &Cluster, node: &str) -> Option<&'static Self> {
        let all = Self::all(cluster).ok()?;
        let place = all.binary_search_by_key(&node, |member| member.node.name());
        Some(&all[place.ok()?])
    }

    /// The pool that configures the node of this name.
    pub fn pool_of(cluster: &Cluster, node: &str) -> Option<Pool> {
        Self::named(cluster, node)?.membership.pool()
    }

    /// Those that a pool configures or, if it is a custom one, selects.
    pub fn concerned_with(cluster: &Cluster, pool: Pool) -> &'static [&'static Self] {
        let members = cluster.derived(Self::by_pool).get(pool.name());
        members.map_or(&[], Vec::as_slice)
    }

    fn by_pool(cluster: &Cluster) -> HashMap<&'static str, Vec<&'static Self>> {
        let mut by_pool = HashMap::<_, Vec<_>>::new();
        for member in Self::all(cluster).unwrap_or_default() {
            let built_in = member.membership.pool().filter(|pool| !pool.is_custom());
            for pool in member.custom_pools.iter().chain(&built_in) {
                by_pool.entry(pool.name()).or_default().push(member);
            }
        }
        by_pool
    }

    fn new(pools: &Pools, node: Node) -> Self {
        let labels = node.labels();
        let membership = pools.membership(labels);
        let custom_pools = match &membership {
            Membership::Windows | Membership::Unmatched => Vec::new(),
            Membership::In(pool) if !pool.is_custom() => Vec::new(),
            _ => pools
                .matching(labels)
                .filter(|pool| pool.is_custom())
                .collect(),
        };
        let is_master = match pools.named("master") {
            Some((_, selector)) => selector.matches(labels),
            None => labels.get(keys::MASTER) == Some(""),
        };
        Self {
            node,
            membership,
            custom_pools,
            is_master,
        }
    }

    pub fn pool_name(&self) -> Option<&'static str> {
        self.membership.pool().map(|pool| pool.name())
    }

    pub fn is_master_in_custom_pool(&self) -> bool {
        self.is_master && !self.custom_pools.is_empty()
    }

    /// The removal of labels that takes the node out of some pools and no others, with the keys that it removes.
    /// None if that needs a label that defines the node, or one that a controller would put back.
    pub fn relabel_to_leave(
        &self,
        pools: &Pools,
        leaving: &[Pool],
    ) -> Option<(Relabel, Vec<&'static str>)> {
        let mut staying = Vec::new();
        for (pool, selector) in pools.selectors_matching(self.node.labels()) {
            if !leaving.contains(&pool) {
                staying.push(selector);
            }
        }
        let mut removed = Vec::new();
        for pool in leaving {
            let (_, selector) = pools.named(pool.name())?;
            removed.push(label_to_remove(selector, &staying)?);
        }
        let removed = text::sorted(removed);
        let mut relabel = Relabel::default();
        for key in &removed {
            relabel = relabel.remove(key);
        }
        Some((relabel, removed))
    }
}

/// The key of a label without which a node fails this selector, and still meets those that it is to
/// stay in. A role is preferred to any other label.
fn label_to_remove(selector: &Selector, staying: &[&Selector]) -> Option<&'static str> {
    let mut removable = Vec::new();
    for requirement in &selector.requirements {
        if !requirement.accepts(None) && can_lose(requirement.key, staying) {
            removable.push(requirement.key);
        }
    }
    let role = removable
        .iter()
        .find(|key| key.starts_with(keys::ROLE_PREFIX));
    role.or(removable.first()).copied()
}

fn can_lose(key: &str, staying: &[&Selector]) -> bool {
    if !keys::is_administrators(key) || BUILT_IN_ROLES.contains(&key) {
        return false;
    }
    let mut requirements = staying.iter().flat_map(|selector| &selector.requirements);
    requirements.all(|requirement| requirement.key != key || requirement.accepts(None))
}

pub fn is_paused(pool: Pool) -> bool {
    pool.get(PAUSED).bool() == Some(true)
}

/// The cluster's version does not change until such a pool is updated.
pub fn is_required_for_upgrade(pool: Pool) -> bool {
    matches!(pool.name(), "master" | "arbiter")
}

pub fn names(pools: &[Pool]) -> String {
    text::list(pools.iter().map(|pool| pool.name()))
}

/// `pool a`, or `pools a and b`.
pub fn described(pools: &[Pool]) -> String {
    let noun = if pools.len() == 1 { "pool" } else { "pools" };
    format!("{noun} {}", names(pools))
}

/// Whether a pool has nodes, or may have some that were not read.
pub fn may_have_nodes(cluster: &Cluster, pool: Pool) -> bool {
    Member::of(cluster, pool).next().is_some() || !evidence::has_every_node(cluster)
}

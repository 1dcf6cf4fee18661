//! Each node with the pools that it matches, worked out once for all rules.

use noderoles_sdk::{Cluster, Membership, Need, Node, NotRun, Pool, Pools, Relabel, keys, text};

pub const PAUSED: &str = "spec.paused";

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
        let members = cluster.derived(|cluster| -> Result<Vec<Self>, NotRun> {
            let pools = Pools::of(cluster)?;
            Ok(Node::all(cluster)?
                .into_iter()
                .map(|node| Self::new(pools, node))
                .collect())
        });
        members.as_deref().map_err(Clone::clone)
    }

    /// The nodes that a pool configures.
    pub fn of(cluster: &Cluster, pool: Pool) -> impl Iterator<Item = Node> {
        let members = Self::all(cluster).unwrap_or_default().iter();
        members
            .filter(move |member| member.pool_name() == Some(pool.name()))
            .map(|member| member.node)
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

    /// The removal of labels that takes the node out of some pools and no others, with the keys that it removes.
    /// None if that needs a label that defines the node, or one that a controller would put back.
    pub fn way_out(&self, pools: &Pools, leaving: &[Pool]) -> Option<(Relabel, Vec<&'static str>)> {
        let labels = self.node.labels();
        let staying: Vec<_> = pools
            .matching(labels)
            .filter(|pool| !leaving.contains(pool))
            .collect();
        let is_removable = |key: &&'static str| {
            keys::is_administrators(key)
                && ![
                    keys::MASTER,
                    keys::CONTROL_PLANE,
                    keys::WORKER,
                    keys::ARBITER,
                ]
                .contains(key)
                && pools
                    .matching(labels.with(key, None))
                    .filter(|pool| staying.contains(pool))
                    .count()
                    == staying.len()
        };
        let key_for = |pool: &Pool| {
            let needed = pools
                .named(pool.name())?
                .1
                .requirements
                .iter()
                .filter(|it| !it.accepts(None));
            needed
                .map(|it| it.key)
                .filter(is_removable)
                .min_by_key(|key| !key.starts_with(keys::ROLE_PREFIX))
        };
        let removed = text::sorted(leaving.iter().map(key_for).collect::<Option<Vec<_>>>()?);
        Some((
            removed
                .iter()
                .fold(Relabel::default(), |change, key| change.remove(key)),
            removed,
        ))
    }
}

pub fn is_paused(pool: Pool) -> bool {
    pool.get(PAUSED).bool() == Some(true)
}

pub fn names(pools: &[Pool]) -> String {
    text::list(pools.iter().map(|pool| pool.name()))
}

/// `pool a`, or `pools a and b`.
pub fn described(pools: &[Pool]) -> String {
    format!(
        "{} {}",
        if pools.len() == 1 { "pool" } else { "pools" },
        names(pools)
    )
}

//! Which pool the machine-config operator puts a node in.

use crate::{
    Cluster, Coverage, Labels, Need, Node, NotRun, Pool, Profile, Selector, SelectorIndex, Version,
    keys, kinds, text,
};
use std::collections::HashMap;

/// What the operator makes of a node's labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Membership {
    In(Pool),
    /// A master that also matches this custom pool, from 4.14: it stays in `master`.
    MasterDespite {
        master: Pool,
        custom: Pool,
    },
    /// The same up to 4.13: it is in no pool.
    MasterRefused {
        custom: Pool,
    },
    /// It matches these custom pools, and so is in none.
    Contested(Vec<Pool>),
    /// This pool's selector is invalid, which stops the operator for every node.
    Halted(Pool),
    Unmatched,
    /// The operator leaves Windows nodes alone.
    Windows,
}

impl Membership {
    pub fn pool(&self) -> Option<Pool> {
        match self {
            Self::In(pool) | Self::MasterDespite { master: pool, .. } => Some(*pool),
            _ => None,
        }
    }
}

/// The MachineConfigPools, with their node selectors parsed.
pub struct Pools {
    /// Sorted by name.
    selectors: SelectorIndex<Pool>,
    /// The label keys that any of the selectors looks at, sorted.
    deciding_keys: Vec<&'static str>,
    /// The first pool whose node selector is invalid.
    invalid: Option<Pool>,
    /// Why some pools, or their selectors, may be missing.
    incomplete: Option<NotRun>,
    profile: &'static Profile,
}

impl Pools {
    pub fn needs() -> Vec<Need> {
        let mut needs = Profile::needs();
        needs.extend([
            Pool::need().fields(&[Pool::NODE_SELECTOR, Pool::TARGET]),
            Node::need().fields(Node::CONFIG),
        ]);
        needs
    }

    /// The pools that were read. Enough to show that a node matches one.
    pub fn of(cluster: &Cluster) -> Result<&'static Self, NotRun> {
        cluster.derived(Self::new).as_ref().map_err(Clone::clone)
    }

    /// The pools, if they can be taken to be all: listed from a cluster, or from files that hold `master` and `worker`.
    pub fn whole(cluster: &Cluster) -> Result<&'static Self, NotRun> {
        let pools = Self::of(cluster)?;
        match &pools.incomplete {
            Some(why) => Err(why.clone()),
            None => Ok(pools),
        }
    }

    fn new(cluster: &Cluster) -> Result<Self, NotRun> {
        let all = Pool::all(cluster)?;
        let profile = Profile::of(cluster);
        if all.is_empty() || profile.is_hosted() {
            return Err(NotRun::not_applicable("no pools manage this cluster"));
        }
        let mut incomplete = None;
        let has_built_in = all.iter().filter(|pool| !pool.is_custom()).count() == 2;
        if !has_built_in && cluster.coverage(kinds::MACHINE_CONFIG_POOL) != Coverage::Whole {
            incomplete = Some(NotRun::partial(
                "the input lacks the master or the worker pool, so others may be missing",
            ));
        }
        let mut selectors = Vec::new();
        let mut invalid = None;
        for pool in all {
            if pool.leaves_open(Pool::NODE_SELECTOR) {
                incomplete = Some(NotRun::partial(
                    "a pool's node selector is masked, templated or left out of a part",
                ));
                continue;
            }
            match pool.node_selector() {
                Ok(Some(selector)) => selectors.push((pool, selector)),
                Ok(None) => {}
                Err(_) => invalid = invalid.or(Some(pool)),
            }
        }
        let requirements = selectors
            .iter()
            .flat_map(|(_, selector)| &selector.requirements);
        Ok(Self {
            deciding_keys: text::sorted(requirements.map(|requirement| requirement.key)),
            selectors: SelectorIndex::new(selectors),
            invalid,
            incomplete,
            profile,
        })
    }

    /// The pools that can select a node, each with its selector.
    pub fn selectors(&self) -> impl Iterator<Item = (Pool, &Selector)> {
        let entries = self.selectors.entries().iter();
        entries.map(|(pool, selector)| (*pool, selector))
    }

    pub fn named(&self, name: &str) -> Option<(Pool, &Selector)> {
        let entries = self.selectors.entries();
        let place = entries.binary_search_by_key(&name, |(pool, _)| pool.name());
        let (pool, selector) = &entries[place.ok()?];
        Some((*pool, selector))
    }

    /// The pools whose selectors match.
    pub fn matching(&self, labels: Labels) -> impl Iterator<Item = Pool> {
        self.selectors_matching(labels).map(|(pool, _)| pool)
    }

    /// The same, each with its selector.
    pub fn selectors_matching(&self, labels: Labels) -> impl Iterator<Item = (Pool, &Selector)> {
        self.selectors.matching(labels)
    }

    pub(crate) fn deciding_keys(&self) -> &[&'static str] {
        &self.deciding_keys
    }

    /// Where a node with these labels belongs. An unknown version is taken to be a recent one.
    pub fn membership(&self, labels: Labels) -> Membership {
        if labels.get(keys::OS) == Some("windows") {
            return Membership::Windows;
        }
        if let Some(pool) = self.invalid {
            return Membership::Halted(pool);
        }
        let mut master = None;
        let mut worker = None;
        let mut custom = Vec::new();
        for pool in self.matching(labels) {
            match pool.name() {
                "master" => master = Some(pool),
                "worker" => worker = Some(pool),
                _ => custom.push(pool),
            }
        }
        if custom.len() > 1 {
            return Membership::Contested(custom);
        }
        match (master, custom.pop()) {
            (Some(_), Some(custom)) if self.profile.is_before(Version(4, 14)) => {
                Membership::MasterRefused { custom }
            }
            (Some(master), Some(custom)) => Membership::MasterDespite { master, custom },
            (Some(pool), None) | (None, Some(pool)) => Membership::In(pool),
            (None, None) => worker.map_or(Membership::Unmatched, Membership::In),
        }
    }

    /// Whether joining the pool drains and reboots the node; none while either config, or the pool's image, is unknown.
    pub fn joining_reboots(&self, cluster: &Cluster, node: Node, pool: Pool) -> Option<bool> {
        let config = node.desired_config()?;
        let target = pool.target()?;
        if config == target {
            return Some(false);
        }
        // Until 4.7 a new name was enough for a reboot.
        if !config.has_content_of(target) || self.profile.is_before(Version(4, 7)) {
            return Some(true);
        }
        match PoolImages::of(cluster).0.get(pool.name()) {
            Some(&image) => Some(image != node.desired_image()),
            // The pool has no node to show its image, which matters only if this node has one.
            None if node.desired_image().is_some() => None,
            None => Some(false),
        }
    }
}

/// For each pool that has nodes, the OS image that it builds, if any. Only its nodes show that image.
struct PoolImages(HashMap<&'static str, Option<&'static str>>);

impl PoolImages {
    fn of(cluster: &Cluster) -> &'static Self {
        cluster.derived(Self::new)
    }

    fn new(cluster: &Cluster) -> Self {
        let mut images = HashMap::new();
        for node in Node::seen(cluster) {
            let Some(pool) = node.desired_config().and_then(|config| config.pool()) else {
                continue;
            };
            let image = images.entry(pool).or_insert(None);
            if image.is_none() {
                *image = node.desired_image();
            }
        }
        Self(images)
    }
}

//! Which MachineConfigs a pool takes, and which pools a KubeletConfig or ContainerRuntimeConfig tunes.

use noderoles_sdk::{
    Cluster, Kind, Labels, Need, Object, Pool, Selector, SelectorIndex, keys, kinds,
};
use std::collections::{BTreeSet, HashMap};

pub const CONFIG_SELECTOR: &str = "spec.machineConfigSelector";
pub const POOL_SELECTOR: &str = "spec.machineConfigPoolSelector";
pub const GENERATED_BY: &str =
    "metadata.annotations[machineconfiguration.openshift.io/generated-by-controller-version]";
/// The only sign of a change to a config's contents, which no policy may read.
pub const GENERATION: &str = "metadata.generation";

pub const TUNING_KINDS: [Kind; 2] = [kinds::KUBELET_CONFIG, kinds::CONTAINER_RUNTIME_CONFIG];

/// For matching MachineConfigs to pools.
pub fn needs() -> Vec<Need> {
    vec![
        Pool::need().fields(&[CONFIG_SELECTOR]),
        Need::of(kinds::MACHINE_CONFIG).fields(&[GENERATED_BY]),
    ]
}

/// For matching KubeletConfigs and ContainerRuntimeConfigs to pools.
pub fn tuning_needs() -> Vec<Need> {
    vec![
        Need::of(kinds::KUBELET_CONFIG).fields(&[POOL_SELECTOR]),
        Need::of(kinds::CONTAINER_RUNTIME_CONFIG).fields(&[POOL_SELECTOR]),
    ]
}

/// A label selector as the machine-config operator reads it: a missing or empty one selects nothing.
pub struct OperatorSelector(Selector);

impl OperatorSelector {
    /// None if it is invalid or unknown.
    pub fn at(object: Object, path: &str) -> Option<Self> {
        if object.leaves_open(path) {
            return None;
        }
        let selector = Selector::from_label_selector(object.get(path)).ok()?;
        Some(Self(selector))
    }

    pub fn of_pool(pool: Pool) -> Option<Self> {
        Self::at(*pool, CONFIG_SELECTOR)
    }

    pub fn selects(&self, object: Object) -> bool {
        self.matches(object.labels())
    }

    /// Whether it takes the MachineConfigs of a role.
    pub fn takes_role(&self, role: &'static str) -> bool {
        self.matches(labels_of_role(role))
    }

    pub fn selector(&self) -> &Selector {
        &self.0
    }

    fn matches(&self, labels: Labels) -> bool {
        !self.0.is_empty() && self.0.matches(labels)
    }
}

pub fn is_rendered(config: Object) -> bool {
    config.name().starts_with("rendered-")
}

fn labels_of_role(role: &'static str) -> Labels {
    Labels::default().with(keys::CONFIG_ROLE, Some(role))
}

/// The KubeletConfigs and ContainerRuntimeConfigs.
pub fn tunings(cluster: &Cluster) -> Vec<Object> {
    let all = TUNING_KINDS.iter().flat_map(|&kind| cluster.seen(kind));
    all.copied().collect()
}

/// The selectors at a path of some objects, each with its object's place. Those that select nothing are left out.
pub fn index_selectors(objects: &[Object], path: &str) -> SelectorIndex<usize> {
    let entry = |(place, &object)| {
        let OperatorSelector(selector) = OperatorSelector::at(object, path)?;
        (!selector.is_empty()).then_some((place, selector))
    };
    SelectorIndex::new(objects.iter().enumerate().filter_map(entry).collect())
}

type ByPoolName = HashMap<&'static str, Vec<Object>>;

/// The MachineConfigs that are merged into a pool's config.
pub fn taken_by(cluster: &Cluster, pool: Pool) -> &'static [Object] {
    struct Taken(ByPoolName);
    let Taken(by_pool) = cluster.derived(|cluster| Taken(configs_by_pool(cluster)));
    by_pool.get(pool.name()).map_or(&[], Vec::as_slice)
}

fn configs_by_pool(cluster: &Cluster) -> ByPoolName {
    let pools = cluster.seen(kinds::MACHINE_CONFIG_POOL);
    let takers = index_selectors(pools, CONFIG_SELECTOR);
    let mut by_pool = ByPoolName::new();
    for &config in cluster.seen(kinds::MACHINE_CONFIG) {
        if !is_rendered(config) {
            for (taker, _) in takers.matching(config.labels()) {
                by_pool.entry(pools[taker].name()).or_default().push(config);
            }
        }
    }
    by_pool
}

/// The KubeletConfigs and ContainerRuntimeConfigs that go into a pool's config.
pub fn tunings_of(cluster: &Cluster, pool: Pool) -> &'static [Object] {
    struct Tunings(ByPoolName);
    let Tunings(by_pool) = cluster.derived(|cluster| Tunings(tunings_by_pool(cluster)));
    by_pool.get(pool.name()).map_or(&[], Vec::as_slice)
}

/// A tuning goes by the labels of the pool object. It makes a MachineConfig with that pool's name as its role, so it
/// also reaches the pools that inherit from it.
fn tunings_by_pool(cluster: &Cluster) -> ByPoolName {
    let pools = cluster.seen(kinds::MACHINE_CONFIG_POOL);
    let takers = index_selectors(pools, CONFIG_SELECTOR);
    let tunings = tunings(cluster);
    let tuners = index_selectors(&tunings, POOL_SELECTOR);
    let mut reached = BTreeSet::new();
    for pool in pools {
        for (tuning, _) in tuners.matching(pool.labels()) {
            let heirs = takers.matching(labels_of_role(pool.name()));
            reached.extend(heirs.map(|(heir, _)| (pools[heir].name(), tuning)));
        }
    }
    let mut by_pool = ByPoolName::new();
    for (pool, tuning) in reached {
        by_pool.entry(pool).or_default().push(tunings[tuning]);
    }
    by_pool
}

//! Which MachineConfigs a pool takes, and which pools a KubeletConfig or ContainerRuntimeConfig tunes.

use noderoles_sdk::{
    Cluster, Coverage, Kind, Labels, Need, Object, Pool, Pools, Selector, SelectorIndex, keys,
    kinds,
};
use std::collections::{HashMap, HashSet};

pub const CONFIG_SELECTOR: &str = "spec.machineConfigSelector";
pub const POOL_SELECTOR: &str = "spec.machineConfigPoolSelector";
pub const GENERATED_BY: &str =
    "metadata.annotations[machineconfiguration.openshift.io/generated-by-controller-version]";

pub const RENDER_DEGRADED: &str = "RenderDegraded";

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

pub fn labels_of_role(role: &'static str) -> Labels {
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

/// The names of the rendered configs; none if some may be missing. Files are taken to hold them all if they hold the
/// target of each pool.
pub fn every_rendered_config(cluster: &Cluster) -> Option<HashSet<&'static str>> {
    if Pools::whole(cluster).is_err() {
        return None;
    }
    let names: HashSet<_> = cluster
        .seen(kinds::MACHINE_CONFIG)
        .iter()
        .filter(|config| is_rendered(**config))
        .map(|config| config.name())
        .collect();
    let has_every_target = Pool::seen(cluster)
        .into_iter()
        .filter_map(Pool::target)
        .all(|target| names.contains(target.name()));
    let is_whole = cluster.coverage(kinds::MACHINE_CONFIG) == Coverage::Whole || has_every_target;
    if !is_whole || names.is_empty() {
        return None;
    }
    Some(names)
}

pub fn pool_named(cluster: &Cluster, name: &str) -> Option<Pool> {
    cluster
        .named(kinds::MACHINE_CONFIG_POOL, name)
        .ok()?
        .map(Pool)
}

/// Whether an edit to a pool bears on which configs it takes. Tunings go by its labels.
pub fn takes_other_configs(was: Object, pool: Object) -> bool {
    was.get(CONFIG_SELECTOR) != pool.get(CONFIG_SELECTOR) || was.labels() != pool.labels()
}

/// None if the pool does not say. Reads `status.conditions`.
pub fn is_render_degraded(pool: Pool) -> Option<bool> {
    pool.condition(RENDER_DEGRADED)?.key("status").bool()
}

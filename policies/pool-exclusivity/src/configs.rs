//! Which MachineConfigs a pool takes, and which pools a KubeletConfig or ContainerRuntimeConfig tunes.

use noderoles_sdk::{Cluster, Labels, Need, Object, Pool, Selector, keys, kinds};

pub const CONFIG_SELECTOR: &str = "spec.machineConfigSelector";
pub const POOL_SELECTOR: &str = "spec.machineConfigPoolSelector";
pub const GENERATED_BY: &str =
    "metadata.annotations[machineconfiguration.openshift.io/generated-by-controller-version]";
/// The only sign of a change to a config's contents, which no policy may read.
pub const GENERATION: &str = "metadata.generation";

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
        self.matches(Labels::default().with(keys::CONFIG_ROLE, Some(role)))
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

/// The MachineConfigs that are merged into a pool's config.
pub fn taken_by(cluster: &Cluster, pool: Pool) -> Vec<Object> {
    let Some(selector) = OperatorSelector::of_pool(pool) else {
        return Vec::new();
    };
    let configs = cluster.seen(kinds::MACHINE_CONFIG).iter().copied();
    configs
        .filter(|&config| !is_rendered(config) && selector.selects(config))
        .collect()
}

/// Whether a KubeletConfig or ContainerRuntimeConfig applies to a pool. It goes by the labels of the pool object.
pub fn tunes(tuning: Object, pool: Pool) -> bool {
    OperatorSelector::at(tuning, POOL_SELECTOR).is_some_and(|selector| selector.selects(*pool))
}

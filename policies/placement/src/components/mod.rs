//! Where the image registry and the monitoring stacks run.

mod misspelling;
mod monitoring;
mod registry;
mod stacks;

pub use misspelling::Misspelling;
pub use monitoring::{CONFIG_TEXT, WEBHOOK, has_monitoring_config};
pub use stacks::OPERATOR;

use crate::service::Service;
use crate::volumes;
use noderoles_sdk::{Cluster, Need, Object, Profile, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.push(registry::need());
    needs.extend(monitoring::needs());
    needs.extend(volumes::needs());
    needs
}

#[derive(Default)]
pub struct Components {
    pub services: Vec<Service>,
    pub misspellings: Vec<Misspelling>,
    /// A ConfigMap whose text is not YAML.
    pub unreadable: Option<Object>,
}

impl Components {
    pub fn of(cluster: &Cluster) -> &'static Self {
        cluster.derived(Self::new)
    }

    fn new(cluster: &Cluster) -> Self {
        let mut components = Self::default();
        for &config in cluster.seen(kinds::IMAGE_REGISTRY_CONFIG) {
            components
                .services
                .extend(registry::service(cluster, config));
        }
        monitoring::add(cluster, &mut components);
        components
    }
}

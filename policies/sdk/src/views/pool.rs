//! MachineConfigPools and the configs that they render.

use crate::{Need, Selector, kinds};
use std::fmt;

view! {
    /// A MachineConfigPool.
    Pool of kinds::MACHINE_CONFIG_POOL
}

impl Pool {
    pub const NODE_SELECTOR: &str = "spec.nodeSelector";
    pub const TARGET: &str = "spec.configuration.name";
    pub const MAX_UNAVAILABLE: &str = "spec.maxUnavailable";
    pub const MACHINE_COUNT: &str = "status.machineCount";

    pub fn need() -> Need {
        Need::of(kinds::MACHINE_CONFIG_POOL)
    }

    /// The operator goes by name, so `arbiter` is custom too.
    pub fn is_custom(self) -> bool {
        !matches!(self.name(), "master" | "worker")
    }

    /// None for a missing or empty selector, which here selects no node. Reads [`Pool::NODE_SELECTOR`].
    pub fn node_selector(self) -> Result<Option<Selector>, String> {
        let selector = Selector::from_label_selector(self.get(Self::NODE_SELECTOR))?;
        if selector.is_empty() {
            return Ok(None);
        }
        Ok(Some(selector))
    }

    /// The config that its nodes are to run; none until one is rendered. Reads [`Pool::TARGET`].
    pub fn target(self) -> Option<RenderedConfig> {
        RenderedConfig::new(self.known(Self::TARGET)?)
    }

    /// Reads [`Pool::MACHINE_COUNT`].
    pub fn machine_count(self) -> Option<usize> {
        self.get(Self::MACHINE_COUNT).count()
    }
}

/// The name of a rendered MachineConfig: `rendered-POOL-HASH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderedConfig(&'static str);

impl RenderedConfig {
    pub(crate) fn new(name: &'static str) -> Option<Self> {
        if name.is_empty() {
            None
        } else {
            Some(Self(name))
        }
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// The pool that rendered it.
    pub fn pool(self) -> Option<&'static str> {
        self.pool_and_hash().map(|(pool, _)| pool)
    }

    /// The hash covers only the content, so two pools can render the same thing.
    pub fn has_content_of(self, other: Self) -> bool {
        match (self.pool_and_hash(), other.pool_and_hash()) {
            (Some((_, our_hash)), Some((_, their_hash))) => our_hash == their_hash,
            _ => self == other,
        }
    }

    fn pool_and_hash(self) -> Option<(&'static str, &'static str)> {
        self.0.strip_prefix("rendered-")?.rsplit_once('-')
    }
}

impl fmt::Display for RenderedConfig {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

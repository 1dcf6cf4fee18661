//! Rendered configs that are gone although a node needs them.

use super::render::Renderer;
use crate::configs;
use noderoles_sdk::{Change, Node, RenderedConfig, kinds};
use std::collections::HashSet;
use std::fmt;

#[derive(Clone, Copy)]
pub enum Gone {
    Named(RenderedConfig),
    /// Whatever the pool of this name had rendered.
    OfPool(&'static str),
}

impl Gone {
    pub fn pool(self) -> Option<&'static str> {
        match self {
            Self::Named(config) => config.pool(),
            Self::OfPool(pool) => Some(pool),
        }
    }
}

impl fmt::Display for Gone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(config) => config.fmt(f),
            Self::OfPool(pool) => write!(f, "the config of pool {pool}"),
        }
    }
}

/// Those that a node names and the step deletes, with their pools or by themselves, or that were gone before.
pub fn names(renderer: &Renderer) -> HashSet<&'static str> {
    let (before, now) = (renderer.before().cluster, renderer.cluster);
    let deleted = |kind| -> HashSet<_> {
        Change::deleted(before, now, kind)
            .iter()
            .map(|object| object.name())
            .collect()
    };
    let (pools, configs) = (
        deleted(kinds::MACHINE_CONFIG_POOL),
        deleted(kinds::MACHINE_CONFIG),
    );
    let existing = configs::every_rendered_config(before);
    let is_gone = |config: &RenderedConfig| {
        let Some(pool) = config.pool() else {
            return false;
        };
        let was_gone = existing
            .as_ref()
            .is_some_and(|names| !names.contains(config.name()));
        let is_missing = was_gone || configs.contains(config.name());
        pools.contains(pool) || (is_missing && !is_rendered_again(renderer, *config))
    };
    let nodes = Node::seen(now).into_iter();
    let named = nodes
        .flat_map(|node| [node.current_config(), node.desired_config()])
        .flatten();
    named.filter(is_gone).map(RenderedConfig::name).collect()
}

/// A pool makes its target anew, for as long as that is what it renders.
pub fn is_rendered_again(renderer: &Renderer, config: RenderedConfig) -> bool {
    let Some(pool) = config
        .pool()
        .and_then(|name| configs::pool_named(renderer.cluster, name))
    else {
        return false;
    };
    renderer.target_of(pool) == Some(config)
        && renderer.failure(pool).is_none()
        && renderer.change_to(pool).is_empty()
}

//! How a node's config differs from what a pool hands out.

use super::content::{Difference, Item};
use super::render::Renderer;
use crate::configs;
use noderoles_sdk::{Pool, RenderedConfig};

/// The error is why it cannot be known.
///
/// Merged sources are compared with merged sources, and rendered configs with rendered ones, so
/// that no flaw of the merge can show as a difference.
pub fn of_node(
    renderer: &Renderer,
    config: Option<RenderedConfig>,
    old_pool: Option<Pool>,
    pool: Pool,
) -> Result<Difference, &'static str> {
    const BACKLOG: &str =
        "the input does not show what has piled up while the pool could not render";
    let before = renderer.before();
    let home = home_of(renderer, config, old_pool, pool)
        .ok_or("the node reports no config that a pool renders")?;
    let target = renderer.target_of(pool);
    if target.is_none() && home.name() != pool.name() && !before.shows_sources_of(home) {
        return Err("the pool has not rendered a config, and the input lacks what goes into it");
    }
    let old = before.handed_out(home).ok_or(BACKLOG)?;
    let new = renderer.handed_out(pool).ok_or(BACKLOG)?;
    let mut difference = old.difference_to(&new);

    if let Some((config, home_target)) = config.zip(home.target())
        && !config.has_content_of(home_target)
    {
        match before.rendered(config).zip(before.rendered(home_target)) {
            Some((running, waiting)) => {
                let coming = waiting.with_settings_of(&old).changed_like(&old, &new);
                difference = running.with_settings_of(&old).difference_to(&coming);
            }
            None => difference.add(Item::Unread(config.name())),
        }
    }
    if let Some(was) =
        configs::pool_named(renderer.before().cluster, pool.name()).filter(|was| *was != home)
    {
        heed_hashes(renderer, home, was, &mut difference);
    }
    Ok(difference)
}

/// The pool, as it was before the step, whose config says most about this one.
fn home_of(
    renderer: &Renderer,
    config: Option<RenderedConfig>,
    old_pool: Option<Pool>,
    pool: Pool,
) -> Option<Pool> {
    let Some(config) = config else {
        return old_pool;
    };
    let named = |name| {
        configs::pool_named(renderer.before().cluster, name).filter(|pool| pool.target().is_some())
    };
    let near: Vec<_> = [config.pool(), Some(pool.name())]
        .into_iter()
        .flatten()
        .filter_map(named)
        .collect();
    let has_it = |pool: &Pool| {
        pool.target()
            .is_some_and(|target| target.has_content_of(config))
    };
    let exact = near.iter().copied().find(has_it);
    let exact = exact.or_else(|| {
        Pool::seen(renderer.before().cluster)
            .into_iter()
            .find(has_it)
    });
    exact.or(near.first().copied())
}

/// The hashes of two pools' targets show whether they differ in what was not read.
fn heed_hashes(renderer: &Renderer, home: Pool, other: Pool, difference: &mut Difference) {
    let before = renderer.before();
    let Some((ours, theirs)) = home.target().zip(other.target()) else {
        return;
    };
    let gap = before.merged(home).difference_to(&before.merged(other));
    let is_all_shown = before.shows_sources_of(home) && before.shows_sources_of(other);
    if ours.has_content_of(theirs) {
        let is_disproved =
            |item: &Item| matches!(item, Item::Unread(_)) && gap.items.contains(item);
        difference.items.retain(|item| !is_disproved(item));
    } else if gap.is_empty() || !is_all_shown {
        difference.add(Item::Unread(theirs.name()));
    }
}

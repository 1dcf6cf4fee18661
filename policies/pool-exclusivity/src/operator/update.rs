//! What each node must take: the difference between its config and what its pool hands out.

use super::content::{Difference, Item};
use super::cost::{Cost, REGISTRIES, Tariff};
use super::render::Renderer;
use super::sources::ConfigChange;
use crate::configs;
use crate::members::Member;
use noderoles_sdk::{Change, Cluster, Need, Node, Object, Pool, RenderedConfig, kinds, text};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const BUILT_FOR: &str = "spec.machineConfigPool.name";
const OS_IMAGE: Item = Item::Host("the OS image");

pub fn need() -> Need {
    let need = Need::of(kinds::MACHINE_OS_CONFIG).fields(&[BUILT_FOR]);
    need.digests(&["spec"]).on_demand().optional()
}

#[derive(Clone)]
pub enum Update {
    Known {
        cost: Cost,
        /// The items that decide the cost.
        items: Vec<Item>,
        /// A sentence on what the cost takes for granted.
        assumption: Option<&'static str>,
    },
    /// The daemon needs the old config for comparison, and this one is deleted.
    ConfigGone(RenderedConfig),
    /// With the reason.
    Unknown(&'static str),
}

impl Update {
    pub fn cost(&self) -> Option<Cost> {
        match self {
            Self::Known { cost, .. } => Some(*cost),
            Self::ConfigGone(_) => Some(Cost::Stuck),
            Self::Unknown(_) => None,
        }
    }

    /// Such as `/etc/chrony.conf and the kernel arguments`.
    pub fn items_in_words(&self) -> String {
        let Self::Known { items, .. } = self else {
            return String::new();
        };
        let mut words: Vec<_> = items.iter().map(Item::to_string).collect();
        words.dedup();
        text::list(words)
    }
}

/// All that decides a node's update: its config, its OS image, and its pools before the step and now.
type Situation = (
    Option<&'static str>,
    Option<&'static str>,
    Option<&'static str>,
    &'static str,
);

/// Works out the updates in one cluster. Nodes in the same situation share the work.
pub struct Planner<'a> {
    pub renderer: &'a Renderer<'a>,
    /// Whether a pool may hand out something other than the target that it names.
    may_rerender: bool,
    is_upgrade: bool,
    /// The pools whose MachineOSConfig the step changes.
    rebuilt: HashSet<&'static str>,
    gone: OnceCell<HashSet<&'static str>>,
    updates: RefCell<HashMap<Situation, Option<Rc<Update>>>>,
}

impl<'a> Planner<'a> {
    /// For the cluster before a step.
    pub fn at_rest(renderer: &'a Renderer<'a>) -> Self {
        Self {
            renderer,
            may_rerender: false,
            is_upgrade: false,
            rebuilt: HashSet::new(),
            gone: OnceCell::new(),
            updates: RefCell::default(),
        }
    }

    pub fn after_step(
        renderer: &'a Renderer<'a>,
        changes: &[ConfigChange],
        is_upgrade: bool,
    ) -> Self {
        let (before, after) = (renderer.before().cluster, renderer.cluster);
        let changed = |kind| Change::all(before, after, kind).into_iter();
        let bears_on_sources = |change: Change| match change {
            Change::Edited { before, after } => configs::takes_other_configs(before, after),
            _ => true,
        };
        let may_rerender = is_upgrade
            || !changes.is_empty()
            || changed(kinds::MACHINE_CONFIG).next().is_some()
            || changed(kinds::MACHINE_CONFIG_POOL).any(bears_on_sources);
        let builds =
            changed(kinds::MACHINE_OS_CONFIG).filter_map(|change| change.object().known(BUILT_FOR));
        Self {
            may_rerender,
            is_upgrade,
            rebuilt: builds.collect(),
            ..Self::at_rest(renderer)
        }
    }

    pub fn cluster(&self) -> &'a Cluster {
        self.renderer.cluster
    }

    pub fn before(&self) -> &'a Cluster {
        self.renderer.before().cluster
    }

    pub fn is_upgrade(&self) -> bool {
        self.is_upgrade
    }

    pub fn may_rerender(&self) -> bool {
        self.may_rerender
    }

    /// Whether the step changes how the pool's own OS image is built.
    pub fn is_rebuilt(&self, pool: Pool) -> bool {
        self.rebuilt.contains(pool.name())
    }

    /// The pool's target before the step, which neither a hand nor a reaction has changed.
    fn target_of(&self, pool: Pool) -> Option<RenderedConfig> {
        configs::pool_named(self.before(), pool.name())?.target()
    }

    /// None if the node has been handed what this pool hands out.
    pub fn update_of(&self, node: Node, pool: Pool) -> Option<Rc<Update>> {
        let config = node.desired_config();
        let has_target = config.is_some() && config == self.target_of(pool);
        if has_target && !self.may_rerender {
            return None;
        }
        if let Some(loss) = self.loss_of_config(node) {
            return Some(Rc::new(loss));
        }
        let old_pool = Member::pool_of(self.before(), node.name());
        let situation = (
            config.map(RenderedConfig::name),
            node.desired_image(),
            old_pool.map(|pool| pool.name()),
            pool.name(),
        );
        let work_out = || self.work_out(node, old_pool, pool).map(Rc::new);
        self.updates
            .borrow_mut()
            .entry(situation)
            .or_insert_with(work_out)
            .clone()
    }

    fn work_out(&self, node: Node, old_pool: Option<Pool>, pool: Pool) -> Option<Update> {
        let config = node.desired_config().or_else(|| old_pool?.target());
        let has_target = config == self.target_of(pool)
            && (config.is_some() || old_pool.is_some_and(|old| old.name() == pool.name()));
        if self.renderer.failure(pool).is_some() && (has_target || self.target_of(pool).is_none()) {
            return None;
        }
        if self.is_upgrade && self.renderer.failure(pool).is_none() {
            return Some(self.priced(&Difference::of(Item::Host("the release"))));
        }
        let mut difference = match self.difference(config, old_pool, pool) {
            Ok(difference) => difference,
            Err(why) => return Some(Update::Unknown(why)),
        };
        if has_target && difference.is_empty() && !self.is_rebuilt(pool) {
            return None;
        }
        // Whatever changes in a pool that builds its own image is built into a new one.
        if node.desired_image().is_some() || self.builds_image(pool) {
            difference.add(OS_IMAGE);
        }
        Some(self.priced(&difference))
    }

    pub fn priced(&self, difference: &Difference) -> Update {
        let tariff = Tariff(self.cluster());
        let (cost, items) = tariff.of(difference);
        if cost == Cost::Live && tariff.may_be_dearer() {
            return Update::Unknown(
                "the node disruption policies could not be read. Run `rbac` again for a role that may",
            );
        }
        let is_all_unread =
            !items.is_empty() && items.iter().all(|item| matches!(item, Item::Unread(_)));
        let assumption = if is_all_unread {
            Some("The input lacks the contents, so the usual cost is assumed.")
        } else if cost == Cost::Drain
            && items == [Item::File(REGISTRIES)]
            && difference.rewritten.contains(&items[0])
        {
            Some(
                "There is no drain if the file only gains digest mirrors, which its digest cannot show.",
            )
        } else {
            None
        };
        Update::Known {
            cost,
            items,
            assumption,
        }
    }

    pub fn to_another_image(&self) -> Update {
        self.priced(&Difference::of(OS_IMAGE))
    }

    /// Between two rendered configs.
    pub fn between(&self, old: RenderedConfig, new: RenderedConfig) -> Update {
        let difference = match self.renderer.rendered(old).zip(self.renderer.rendered(new)) {
            Some((old, new)) => old.difference_to(&new),
            None => Difference::of(Item::Unread(new.name())),
        };
        self.priced(&difference)
    }

    /// Merged sources are compared with merged sources, and rendered configs with rendered ones, so
    /// that no flaw of the merge can show as a difference.
    fn difference(
        &self,
        config: Option<RenderedConfig>,
        old_pool: Option<Pool>,
        pool: Pool,
    ) -> Result<Difference, &'static str> {
        const BACKLOG: &str =
            "the input does not show what has piled up while the pool could not render";
        let before = self.renderer.before();
        let home = self
            .home_of(config, old_pool, pool)
            .ok_or("the node reports no config that a pool renders")?;
        let target = self.target_of(pool);
        if target.is_none() && home.name() != pool.name() && !before.shows_sources_of(home) {
            return Err(
                "the pool has not rendered a config, and the input lacks what goes into it",
            );
        }
        let old = before.handed_out(home).ok_or(BACKLOG)?;
        let new = self.renderer.handed_out(pool).ok_or(BACKLOG)?;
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
            configs::pool_named(self.before(), pool.name()).filter(|was| *was != home)
        {
            self.heed_hashes(home, was, &mut difference);
        }
        Ok(difference)
    }

    /// The pool, as it was before the step, whose config says most about this one.
    fn home_of(
        &self,
        config: Option<RenderedConfig>,
        old_pool: Option<Pool>,
        pool: Pool,
    ) -> Option<Pool> {
        let Some(config) = config else {
            return old_pool;
        };
        let named =
            |name| configs::pool_named(self.before(), name).filter(|pool| pool.target().is_some());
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
        let exact = exact.or_else(|| Pool::seen(self.before()).into_iter().find(has_it));
        exact.or(near.first().copied())
    }

    /// The hashes of two pools' targets show whether they differ in what was not read.
    fn heed_hashes(&self, home: Pool, other: Pool, difference: &mut Difference) {
        let before = self.renderer.before();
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

    fn builds_image(&self, pool: Pool) -> bool {
        let is_for_it = |build: &Object| build.known(BUILT_FOR) == Some(pool.name());
        let has_build = self
            .cluster()
            .seen(kinds::MACHINE_OS_CONFIG)
            .iter()
            .any(is_for_it);
        // Where the MachineOSConfigs were not read, only the pool's nodes show it.
        let runs_its_image = |node: Node| {
            node.desired_image().is_some()
                && node.desired_config().and_then(RenderedConfig::pool) == Some(pool.name())
        };
        has_build || Member::of(self.cluster(), pool).any(runs_its_image)
    }

    /// None unless a rendered config that the node names is gone.
    pub fn loss_of_config(&self, node: Node) -> Option<Update> {
        let gone = self.gone.get_or_init(|| self.gone_configs());
        let mut named = [node.current_config(), node.desired_config()]
            .into_iter()
            .flatten();
        named
            .find(|config| gone.contains(config.name()))
            .map(Update::ConfigGone)
    }

    /// Those that a node names and the step deletes, with their pools or by themselves, or that were gone before.
    fn gone_configs(&self) -> HashSet<&'static str> {
        let (before, now) = (self.before(), self.cluster());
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
            pools.contains(pool) || (is_missing && !self.is_rendered_again(*config))
        };
        let nodes = Node::seen(now).into_iter();
        let named = nodes
            .flat_map(|node| [node.current_config(), node.desired_config()])
            .flatten();
        named.filter(is_gone).map(RenderedConfig::name).collect()
    }

    /// A pool makes its target anew, for as long as that is what it renders.
    pub fn is_rendered_again(&self, config: RenderedConfig) -> bool {
        let Some(pool) = config
            .pool()
            .and_then(|name| configs::pool_named(self.cluster(), name))
        else {
            return false;
        };
        self.target_of(pool) == Some(config)
            && self.renderer.failure(pool).is_none()
            && self.renderer.change_to(pool).is_empty()
    }
}

//! What each node must take: the difference between its config and what its pool hands out.

use super::changes::ConfigChange;
use super::content::{Difference, Item, OS_IMAGE};
use super::cost::{Cost, REGISTRIES, Tariff};
use super::difference;
use super::lost::{self, Gone};
use super::render::Renderer;
use crate::blockage::Budget;
use crate::configs;
use crate::members::{self, Member};
use crate::standing::Standing;
use noderoles_sdk::{Change, Cluster, Need, Node, Object, Pool, RenderedConfig, kinds, text};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const BUILT_FOR: &str = "spec.machineConfigPool.name";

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
    ConfigGone(Gone),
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
    /// The pools that, before the step, had room and were updating no node.
    idle: OnceCell<HashSet<&'static str>>,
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
            idle: OnceCell::new(),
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

    /// None if the node has been handed what this pool hands out.
    pub fn update_of(&self, node: Node, pool: Pool) -> Option<Rc<Update>> {
        let config = self.config_of(node);
        let has_target = config.is_some() && config == self.renderer.target_of(pool);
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

    fn config_of(&self, node: Node) -> Option<RenderedConfig> {
        match self.pool_passed_through(node) {
            Some(pool) => pool.target(),
            None => node.desired_config(),
        }
    }

    /// The pool that the step takes a node out of, if the node had joined it and shows nothing of
    /// that yet, as after an earlier step. With nothing in the way, it will have taken its config.
    fn pool_passed_through(&self, node: Node) -> Option<Pool> {
        let joined = Member::pool_of(self.before(), node.name())?;
        let is_new_there = node.desired_config()?.pool() != Some(joined.name());
        let stays = || {
            let pool = Member::pool_of(self.cluster(), node.name());
            pool.is_some_and(|pool| pool.name() == joined.name())
        };
        if !is_new_there || stays() || Standing::of(node).trouble().is_some() {
            return None;
        }
        let idle = self.idle.get_or_init(|| self.idle_pools());
        idle.contains(joined.name()).then_some(joined)
    }

    fn idle_pools(&self) -> HashSet<&'static str> {
        let is_idle = |&pool: &Pool| {
            let budget = Budget::at_rest(self.before(), pool);
            budget.is_some_and(|budget| budget.room() > 0 && budget.updating == 0)
                && !members::is_paused(pool)
                && self.renderer.before().failure(pool).is_none()
        };
        let pools = Pool::seen(self.before()).into_iter();
        pools.filter(is_idle).map(|pool| pool.name()).collect()
    }

    fn work_out(&self, node: Node, old_pool: Option<Pool>, pool: Pool) -> Option<Update> {
        let config = self.config_of(node).or_else(|| old_pool?.target());
        let has_target = config == self.renderer.target_of(pool)
            && (config.is_some() || old_pool.is_some_and(|old| old.name() == pool.name()));
        if self.renderer.failure(pool).is_some()
            && (has_target || self.renderer.target_of(pool).is_none())
        {
            return None;
        }
        if self.is_upgrade && self.renderer.failure(pool).is_none() {
            return Some(self.priced(&Difference::of(Item::Host("the release"))));
        }
        let mut difference = match difference::of_node(self.renderer, config, old_pool, pool) {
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
        if let Some(pool) = self.pool_passed_through(node) {
            let is_deleted = configs::pool_named(self.cluster(), pool.name()).is_none();
            return is_deleted.then(|| Update::ConfigGone(Gone::OfPool(pool.name())));
        }
        let gone = self.gone.get_or_init(|| lost::names(self.renderer));
        let mut named = [node.current_config(), node.desired_config()]
            .into_iter()
            .flatten();
        named
            .find(|config| gone.contains(config.name()))
            .map(|config| Update::ConfigGone(Gone::Named(config)))
    }
}

//! What each pool renders, or why it cannot.

use super::content::{Content, Difference, Facet, Item, OS_IMAGE};
use super::ignition;
use super::sources::{self, Source};
use super::tunings::Tuning;
use crate::configs::{self, CONFIG_SELECTOR};
use noderoles_sdk::{
    Cluster, Coverage, Need, Object, Pool, Profile, RenderedConfig, Version, keys, kinds,
};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// The MachineConfigs that went into a pool's target.
const LISTED_SOURCES: &str = "spec.configuration.source";

pub fn needs() -> Vec<Need> {
    vec![Pool::need().fields(&[&format!("{LISTED_SOURCES}[*].name"), "status.conditions"])]
}

/// Why a pool keeps its old target. A fault is the rest of a sentence about its object.
#[derive(Clone, PartialEq)]
pub enum Failure {
    InvalidConfig(Object, String),
    RejectedTuning(Object, String),
    /// This cannot be changed on a running host.
    Irreconcilable(Item),
    NoConfig,
    /// The pool says so, and the model cannot tell why.
    Reported,
}

impl Failure {
    /// Its object may have been edited in other ways.
    fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::InvalidConfig(ours, our_fault), Self::InvalidConfig(theirs, their_fault)) => {
                ours.name() == theirs.name() && our_fault == their_fault
            }
            _ => self == other,
        }
    }

    /// The one that is at fault.
    pub fn object(&self) -> Option<Object> {
        match self {
            Self::InvalidConfig(object, _) | Self::RejectedTuning(object, _) => Some(*object),
            Self::Irreconcilable(_) | Self::NoConfig | Self::Reported => None,
        }
    }
}

/// Renders the pools of one cluster, each when it is first asked for.
pub struct Renderer<'a> {
    pub cluster: &'a Cluster,
    /// That of the cluster before the step, unless this is it.
    earlier: Option<&'a Self>,
    with_cluster_wide: bool,
    sources: OnceCell<HashMap<&'static str, Vec<Rc<Source>>>>,
    rejected: OnceCell<Vec<(Tuning, String)>>,
    contents: RefCell<HashMap<&'static str, Rc<Content>>>,
    failures: RefCell<HashMap<&'static str, Option<Failure>>>,
}

impl<'a> Renderer<'a> {
    pub fn new(cluster: &'a Cluster, with_cluster_wide: bool) -> Self {
        Self {
            cluster,
            earlier: None,
            with_cluster_wide,
            sources: OnceCell::new(),
            rejected: OnceCell::new(),
            contents: RefCell::default(),
            failures: RefCell::default(),
        }
    }

    /// For the cluster that a step makes of this one's.
    pub fn followed_by(&'a self, after: &'a Cluster) -> Self {
        Self {
            earlier: Some(self),
            ..Self::new(after, self.with_cluster_wide)
        }
    }

    pub fn before(&self) -> &Self {
        self.earlier.unwrap_or(self)
    }

    /// In the order in which they are merged.
    fn sources_of(&self, pool: &str) -> &[Rc<Source>] {
        let by_pool = self.sources.get_or_init(|| self.sort_sources());
        by_pool.get(pool).map_or(&[], Vec::as_slice)
    }

    fn sort_sources(&self) -> HashMap<&'static str, Vec<Rc<Source>>> {
        let mut sources = sources::all(self.before().cluster, self.cluster, self.with_cluster_wide);
        // From 4.15 a custom pool's own configs always win.
        let goes_by_name = Profile::of(self.cluster).is_before(Version(4, 15));
        let is_late = |source: &Source| {
            goes_by_name || source.labels.get(keys::CONFIG_ROLE) != Some("worker")
        };
        sources.sort_by(|a, b| (is_late(a), &a.name).cmp(&(is_late(b), &b.name)));

        let pools = self.cluster.seen(kinds::MACHINE_CONFIG_POOL);
        let takers = configs::index_selectors(pools, CONFIG_SELECTOR);
        let mut by_pool = HashMap::<_, Vec<_>>::new();
        for source in sources.into_iter().map(Rc::new) {
            for (taker, _) in takers.matching(source.labels) {
                by_pool
                    .entry(pools[taker].name())
                    .or_default()
                    .push(source.clone());
            }
        }
        by_pool
    }

    /// What the pool's sources come to, whether or not it can render them.
    pub fn merged(&self, pool: Pool) -> Rc<Content> {
        let merge = || Rc::new(merge(self.sources_of(pool.name()).iter()));
        self.contents
            .borrow_mut()
            .entry(pool.name())
            .or_insert_with(merge)
            .clone()
    }

    /// The pool's target before the step, which neither a hand nor a reaction has changed.
    pub fn target_of(&self, pool: Pool) -> Option<RenderedConfig> {
        configs::pool_named(self.before().cluster, pool.name())?.target()
    }

    /// The content of a rendered config, if the input holds it.
    pub fn rendered(&self, config: RenderedConfig) -> Option<Content> {
        let configs = sources::machine_configs(self.before().cluster);
        let found = configs
            .iter()
            .find(|object| object.name() == config.name())?;
        Some(ignition::content(*found)).filter(Content::has_files)
    }

    /// What the pool hands out. None if that is an old target whose content is unknown.
    pub fn handed_out(&self, pool: Pool) -> Option<Rc<Content>> {
        if self.failure(pool).is_none() {
            return Some(self.merged(pool));
        }
        if let Some(earlier) = self.earlier {
            return earlier.handed_out(configs::pool_named(earlier.cluster, pool.name())?);
        }
        if let Some(target) = self.rendered(pool.target()?) {
            let merged = self.merged(pool);
            let filled_in = Facet::Field(ignition::EXTENSIONS_IMAGE);
            let target = target.without_if_absent_in(&merged, OS_IMAGE, filled_in);
            return Some(Rc::new(target.with_settings_of(&merged)));
        }
        let listed = listed_sources(pool);
        let sources = self.sources_of(pool.name()).iter();
        let in_target = merge(sources.filter(|source| listed.contains(&source.name.as_str())));
        // Names show a config that was added since, but not one that was edited.
        let has_backlog = !listed.is_empty() && in_target != *self.merged(pool);
        has_backlog.then(|| Rc::new(in_target.with_settings_of(&self.merged(pool))))
    }

    /// Whether the input can be taken to hold every config that the pool took before the step.
    pub fn shows_sources_of(&self, pool: Pool) -> bool {
        let before = self.before();
        let sources = before.sources_of(pool.name());
        let is_there = |name: &&str| sources.iter().any(|source| source.name == *name);
        let has_one = sources
            .iter()
            .any(|source| source.origins[0].kind() == kinds::MACHINE_CONFIG.name);
        has_one
            && (before.cluster.coverage(kinds::MACHINE_CONFIG) == Coverage::Whole
                || listed_sources(pool).iter().all(is_there))
    }

    /// How the step changes what the sources of a pool come to. A new pool had none.
    pub fn change_to(&self, pool: Pool) -> Difference {
        match configs::pool_named(self.before().cluster, pool.name()) {
            Some(was) => self.before().merged(was).difference_to(&self.merged(pool)),
            None => Content::default().difference_to(&self.merged(pool)),
        }
    }

    /// The objects that have a say in these items of the pool's config, before the step or after it.
    pub fn origins_of(&self, pool: Pool, difference: &Difference) -> Vec<Object> {
        let sources = [self.before(), self].map(|renderer| renderer.sources_of(pool.name()));
        let has_a_say = |source: &&Rc<Source>| {
            source
                .content
                .items()
                .any(|item| difference.items.contains(&item))
        };
        let deciding = sources.into_iter().flatten().filter(has_a_say);
        deciding.flat_map(|source| source.origins.clone()).collect()
    }

    pub fn failure(&self, pool: Pool) -> Option<Failure> {
        if let Some(known) = self.failures.borrow().get(pool.name()) {
            return known.clone();
        }
        let failure = self.rejected_tuning(pool).or_else(|| match self.earlier {
            Some(earlier) => self.failure_after_step(earlier, pool),
            None => self.failure_at_rest(pool),
        });
        self.failures
            .borrow_mut()
            .insert(pool.name(), failure.clone());
        failure
    }

    fn rejected_tuning(&self, pool: Pool) -> Option<Failure> {
        let with_fault = |tuning: Tuning| Some((tuning, tuning.fault(self.before().cluster)?));
        let rejected = self.rejected.get_or_init(|| {
            Tuning::all(self.cluster)
                .into_iter()
                .filter_map(with_fault)
                .collect()
        });
        let profile = Profile::of(self.cluster);
        let (tuning, fault) = rejected
            .iter()
            .find(|(tuning, _)| tuning.concerns(pool, profile))?;
        Some(Failure::RejectedTuning(tuning.0, fault.clone()))
    }

    fn invalid_configs(&self, pool: Pool) -> impl Iterator<Item = Failure> {
        let sources = self.sources_of(pool.name()).iter();
        sources.filter_map(|source| {
            Some(Failure::InvalidConfig(
                source.origins[0],
                source.fault.clone()?,
            ))
        })
    }

    /// The pool's own word comes first.
    fn failure_at_rest(&self, pool: Pool) -> Option<Failure> {
        match configs::is_render_degraded(pool) {
            Some(false) => None,
            Some(true) => self
                .invalid_configs(pool)
                .next()
                .or(Some(Failure::Reported)),
            None => self.invalid_configs(pool).next(),
        }
    }

    fn failure_after_step(&self, earlier: &Self, pool: Pool) -> Option<Failure> {
        let Some(was) = configs::pool_named(earlier.cluster, pool.name()) else {
            return self
                .invalid_configs(pool)
                .next()
                .or_else(|| self.lack_of_configs(pool));
        };
        let old_failure = earlier.failure(was);
        // What a pool has rendered is no fault, whatever the model makes of it.
        let is_disproved = |fault: &Failure| {
            let mut old_faults = earlier.invalid_configs(was);
            old_failure.is_none() && old_faults.any(|old| old.is_same_as(fault))
        };
        if let Some(fault) = self
            .invalid_configs(pool)
            .find(|fault| !is_disproved(fault))
        {
            return Some(fault);
        }
        if self.change_to(pool).is_empty() && matches!(old_failure, None | Some(Failure::Reported))
        {
            return old_failure;
        }
        self.lack_of_configs(pool)
            .or_else(|| self.irreconcilable(earlier, was, pool))
    }

    fn lack_of_configs(&self, pool: Pool) -> Option<Failure> {
        let worker = configs::pool_named(self.before().cluster, "worker")?;
        let is_certain = self.shows_sources_of(worker) && !pool.leaves_open(CONFIG_SELECTOR);
        (is_certain && self.sources_of(pool.name()).is_empty()).then_some(Failure::NoConfig)
    }

    /// Up to 4.15 such a config is rendered, and the first nodes fail on it.
    fn irreconcilable(&self, earlier: &Self, was: Pool, pool: Pool) -> Option<Failure> {
        if was.target().is_none() || Profile::of(self.cluster).is_before(Version(4, 16)) {
            return None;
        }
        let difference = earlier.handed_out(was)?.difference_to(&self.merged(pool));
        difference.fixed_item().map(Failure::Irreconcilable)
    }
}

fn merge<'a>(sources: impl Iterator<Item = &'a Rc<Source>>) -> Content {
    let mut merged = Content::default();
    for source in sources {
        merged.merge(&source.content);
    }
    merged
}

fn listed_sources(pool: Pool) -> Vec<&'static str> {
    let listed = pool.get(LISTED_SOURCES).items().iter();
    listed
        .filter_map(|source| source.key("name").text())
        .collect()
}

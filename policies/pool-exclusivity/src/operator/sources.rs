//! All that goes into pools' configs: the MachineConfigs that are there, and those that controllers would make.

use super::cluster_wide::SETTINGS;
use super::content::{Content, Facet, Item};
use super::ignition;
use super::tunings::{self, KUBELET_FILE, Tuning};
use crate::configs;
use noderoles_sdk::{Cluster, Labels, Need, Object, Pool, Profile, keys, kinds};
use std::collections::HashSet;

const OWNERS: [&str; 2] = [
    "metadata.ownerReferences[*].kind",
    "metadata.ownerReferences[*].name",
];
/// The roles for which controllers write the cluster's own settings.
const BUILT_IN_ROLES: [&str; 3] = ["arbiter", "master", "worker"];

pub fn needs() -> Vec<Need> {
    vec![
        Need::of(kinds::MACHINE_CONFIG).fields(&OWNERS),
        Need::of(kinds::KUBELET_CONFIG).fields(&OWNERS),
    ]
}

pub struct Source {
    /// What it is sorted by.
    pub name: String,
    pub labels: Labels,
    pub content: Content,
    /// The objects that it is, or is made of.
    pub origins: Vec<Object>,
    /// Why the operator would refuse it, as the rest of a sentence about its first origin.
    pub fault: Option<String>,
}

impl Source {
    fn made_of(origin: Object, name: String, labels: Labels, content: Content) -> Self {
        Self {
            name,
            labels,
            content,
            origins: vec![origin],
            fault: None,
        }
    }
}

/// The kind and the name of an object that has no namespace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Owner {
    pub kind: &'static str,
    pub name: &'static str,
}

impl Owner {
    pub fn naming(object: Object) -> Self {
        Self {
            kind: object.kind(),
            name: object.name(),
        }
    }

    /// A rendered config is its pool's, even where the input leaves that out.
    pub fn of(object: Object) -> Option<Self> {
        let Some(owner) = object.get("metadata.ownerReferences").items().first() else {
            let (pool, _) = object.name().strip_prefix("rendered-")?.rsplit_once('-')?;
            return Some(Self {
                kind: kinds::MACHINE_CONFIG_POOL.name,
                name: pool,
            });
        };
        Some(Self {
            kind: owner.key("kind").text()?,
            name: owner.key("name").text()?,
        })
    }
}

/// The MachineConfigs with their contents, the rendered ones included.
pub fn machine_configs(cluster: &Cluster) -> &'static [Object] {
    cluster.objects_of(&ignition::need()).unwrap_or_default()
}

/// Those of `now`, which is `before` or the cluster after a step.
pub fn all(before: &Cluster, now: &Cluster, with_cluster_wide: bool) -> Vec<Source> {
    let unread = unread_configs(before);
    let configs = machine_configs(now)
        .iter()
        .filter(|&&config| !configs::is_rendered(config));
    let of_config =
        |&config: &Object| of_machine_config(before, now, config, unread.contains(config.name()));
    let mut sources: Vec<_> = configs.filter_map(of_config).collect();
    sources.extend(yet_to_be_generated(before, now));
    for &profile in now.seen(kinds::PERFORMANCE_PROFILE) {
        let (labels, content) = tunings::of_profile(profile);
        let name = format!("50-performance-{}", profile.name());
        sources.push(Source::made_of(profile, name, labels, content));
    }
    if with_cluster_wide {
        sources.extend(of_settings(now));
    }
    sources
}

/// The names of those that seem empty only because the input leaves their contents out. The stock
/// configs of any cluster have files, so an input without one has lost them all.
fn unread_configs(cluster: &Cluster) -> HashSet<&'static str> {
    let configs = machine_configs(cluster).iter();
    let shows_files = configs
        .clone()
        .any(|&config| ignition::content(config).has_files());
    let is_unread = |config: &&Object| {
        let may_be_cut = !shows_files || config.get("spec").is_null();
        config.is_part() || (may_be_cut && ignition::content(**config).is_empty())
    };
    configs
        .filter(is_unread)
        .map(|config| config.name())
        .collect()
}

/// None if it goes with the tuning that it was made of.
fn of_machine_config(
    before: &Cluster,
    now: &Cluster,
    config: Object,
    is_unread: bool,
) -> Option<Source> {
    let mut source = Source::made_of(
        config,
        config.name().into(),
        config.labels(),
        ignition::content(config),
    );
    source.fault = ignition::fault(config, Profile::of(now));
    let maker = Owner::of(config).and_then(|owner| Tuning::find(before, owner.kind, owner.name));
    let Some(was) = maker else {
        if is_unread {
            add_stand_in(config, &mut source.content);
        }
        return Some(source);
    };
    let tuning = Tuning::find(now, was.0.kind(), was.0.name())?;
    source.origins.push(tuning.0);
    // A pool that it no longer selects keeps the config as it was.
    let pool = config
        .label(keys::CONFIG_ROLE)
        .and_then(|role| configs::pool_named(now, role));
    let is_remade = tuning.content() != was.content()
        && pool.is_some_and(|pool| tuning.selects(pool))
        && tuning.fault(before).is_none();
    if is_remade {
        source.content = tuning.content();
    } else if is_unread {
        source.content = was.content();
    }
    Some(source)
}

/// For the contents of a config that were not read.
fn add_stand_in(config: Object, content: &mut Content) {
    let name = config.name();
    match name.split_once("-generated-kubelet") {
        // Each pool gets the same file under a name of its own, and it hides an inherited one.
        Some((start, end)) => {
            let rank = start.split('-').next().unwrap_or_default();
            content.insert(
                Item::File(KUBELET_FILE),
                Facet::Bytes,
                format!("{rank}{end}"),
            );
        }
        None => content.insert(Item::Unread(name), Facet::Bytes, ""),
    }
}

/// A tuning is looked at when its spec changes, and for as long as it has made nothing.
fn yet_to_be_generated(before: &Cluster, now: &Cluster) -> Vec<Source> {
    let role_by_owner =
        |&config: &Object| Some((Owner::of(config)?, config.label(keys::CONFIG_ROLE)?));
    let generated: HashSet<_> = machine_configs(now)
        .iter()
        .filter_map(role_by_owner)
        .collect();
    let makers: HashSet<_> = generated.iter().map(|&(owner, _)| owner).collect();
    let pools = Pool::seen(now);
    let mut sources = Vec::new();
    for tuning in Tuning::all(now) {
        let owner = Owner::naming(tuning.0);
        let is_looked_at = !makers.contains(&owner) || tuning.is_new_since(before);
        if !is_looked_at || tuning.fault(before).is_some() {
            continue;
        }
        for &pool in &pools {
            if tuning.selects(pool) && !generated.contains(&(owner, pool.name())) {
                let labels = configs::labels_of_role(pool.name());
                sources.push(Source::made_of(
                    tuning.0,
                    tuning.generated_name(pool),
                    labels,
                    tuning.content(),
                ));
            }
        }
    }
    sources
}

fn of_settings(cluster: &Cluster) -> Vec<Source> {
    let mut sources = Vec::new();
    for (object, content) in SETTINGS
        .iter()
        .flat_map(|setting| setting.contents(cluster))
    {
        for role in BUILT_IN_ROLES {
            // It sorts after the last stock config that writes these files.
            let name = format!("99-{role}-generated-registries~");
            sources.push(Source::made_of(
                object,
                name,
                configs::labels_of_role(role),
                content.clone(),
            ));
        }
    }
    sources
}

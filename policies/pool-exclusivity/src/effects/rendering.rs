//! Pools that would render another config.

use super::reboot;
use crate::configs::{self, CONFIG_SELECTOR, GENERATION};
use crate::members::Member;
use noderoles_sdk::{
    Change, Cluster, Consequences, Coverage, Disruption, Kind, Node, Object, Pool, Pools, evidence,
    kinds, text,
};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let changed = changed_pools(before, after);
    for (pool, configs) in &changed {
        let names = text::list(
            configs
                .iter()
                .map(|config| format!("{} {}", config.kind(), config.name())),
        );
        let message = format!(
            "Pool {} renders a new config because of {names}. It is {}, unless the difference is one of the few that \
             apply live.",
            pool.name(),
            reboot(after, *pool)
        );
        let is_reselected = earlier(before, *pool)
            .is_some_and(|was| was.get(CONFIG_SELECTOR) != pool.get(CONFIG_SELECTOR));
        let causes: Vec<_> = configs
            .iter()
            .copied()
            .chain(is_reselected.then_some(**pool))
            .map(Into::into)
            .collect();
        for node in Member::of(after, *pool) {
            consequences.effect_of(causes.clone(), node, Disruption::Yes, message.clone());
        }
        if evidence::every_node(after).is_err() {
            let message = "It renders a new config. Which nodes reboot cannot be known: not all of them were read.";
            consequences.effect_of(causes, *pool, Disruption::Unknown, message);
        }
    }
    for change in Change::all(before, after, kinds::MACHINE_CONFIG_POOL) {
        if let Change::Edited {
            before: was,
            after: pool,
        } = change
        {
            let is_explained = changed.iter().any(|(changed, _)| **changed == pool);
            edited_pool(after, Pool(was), Pool(pool), is_explained, consequences);
        }
    }
    for change in Change::all(before, after, kinds::NODE) {
        if let Change::Edited {
            before: was,
            after: node,
        } = change
        {
            edited_node(Node(was), Node(node), consequences);
        }
    }
    if Pools::whole(after).is_err() {
        for change in kinds_of_config().flat_map(|kind| Change::all(before, after, kind)) {
            let message = "Which nodes it reboots cannot be known: not all the pools were read.";
            consequences.effect(change.object(), Disruption::Unknown, message);
        }
    }
}

/// The existing pools whose sources differ, each with the configs that came, went or were edited.
pub fn changed_pools(before: &Cluster, after: &Cluster) -> Vec<(Pool, Vec<Object>)> {
    let differences = |pool: Pool| {
        let (old, new) = (
            sources(before, earlier(before, pool)?),
            sources(after, pool),
        );
        let identity = |config: &Object| (config.kind(), config.name());
        let is_kept = |config: &Object| {
            old.iter().any(|was| {
                identity(was) == identity(config) && was.get(GENERATION) == config.get(GENERATION)
            })
        };
        let gone = old
            .iter()
            .filter(|was| new.iter().all(|config| identity(config) != identity(was)));
        let changed: Vec<_> = new
            .iter()
            .filter(|config| !is_kept(config))
            .chain(gone)
            .copied()
            .collect();
        (!changed.is_empty()).then_some((pool, changed))
    };
    Pool::seen(after)
        .into_iter()
        .filter_map(differences)
        .collect()
}

fn earlier(before: &Cluster, pool: Pool) -> Option<Pool> {
    before
        .named(kinds::MACHINE_CONFIG_POOL, pool.name())
        .ok()?
        .map(Pool)
}

fn kinds_of_config() -> impl Iterator<Item = Kind> {
    [
        kinds::MACHINE_CONFIG,
        kinds::KUBELET_CONFIG,
        kinds::CONTAINER_RUNTIME_CONFIG,
    ]
    .into_iter()
}

/// What goes into a pool's config. Tuning a pool makes a MachineConfig with that pool's name as its role, so it also
/// reaches the pools that inherit from it.
fn sources(cluster: &Cluster, pool: Pool) -> Vec<Object> {
    let selector = configs::OperatorSelector::of_pool(pool);
    let is_parent = |parent: &Pool| {
        selector
            .as_ref()
            .is_some_and(|it| it.takes_role(parent.name()))
    };
    let parents: Vec<_> = Pool::seen(cluster).into_iter().filter(is_parent).collect();
    let tunings = kinds_of_config()
        .skip(1)
        .flat_map(|kind| cluster.seen(kind))
        .copied();
    let mut sources = configs::taken_by(cluster, pool);
    sources.extend(
        tunings.filter(|&tuning| parents.iter().any(|&parent| configs::tunes(tuning, parent))),
    );
    sources
}

/// The daemon acts on the node's annotations, whoever wrote them.
fn edited_node(was: Node, node: Node, consequences: &mut Consequences) {
    if was.desired_image() != node.desired_image() {
        return consequences.effect(
            node,
            Disruption::Yes,
            "It is drained and rebooted into another OS image.",
        );
    }
    if (was.current_config(), was.desired_config())
        == (node.current_config(), node.desired_config())
    {
        return;
    }
    match node.current_config().zip(node.desired_config()) {
        Some((current, desired)) if !current.has_content_of(desired) => {
            consequences.effect(
                node,
                Disruption::Yes,
                format!("It is drained and rebooted into {desired}."),
            );
        }
        _ => consequences.effect(
            node,
            Disruption::Unknown,
            "What its daemon makes of the edited config cannot be known.",
        ),
    }
}

fn edited_pool(
    cluster: &Cluster,
    was: Pool,
    pool: Pool,
    is_explained: bool,
    consequences: &mut Consequences,
) {
    let may_have_nodes =
        Member::of(cluster, pool).next().is_some() || evidence::every_node(cluster).is_err();
    let has_every_config = cluster.coverage(kinds::MACHINE_CONFIG) == Coverage::Whole;
    if was.get(CONFIG_SELECTOR) != pool.get(CONFIG_SELECTOR)
        && may_have_nodes
        && !is_explained
        && !has_every_config
    {
        let message = "Whether its nodes reboot cannot be known: it may select MachineConfigs that were not read.";
        consequences.effect(pool, Disruption::Unknown, message);
    }
    if was.target() != pool.target() && may_have_nodes {
        let message = "Its target is the operator's to set. Whether nodes reboot before it does cannot be known.";
        consequences.effect(pool, Disruption::Unknown, message);
    }
    let is_tuning_unseen = |kind| {
        !matches!(
            cluster.coverage(kind),
            Coverage::Whole | Coverage::NotServed
        )
    };
    if was.labels() != pool.labels()
        && may_have_nodes
        && !is_explained
        && kinds_of_config().skip(1).any(is_tuning_unseen)
    {
        let message = "Whether its nodes reboot cannot be known: a KubeletConfig or ContainerRuntimeConfig that was not \
            read may select it by its labels.";
        consequences.effect(pool, Disruption::Unknown, message);
    }
}

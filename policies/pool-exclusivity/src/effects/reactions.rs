//! What the operator and the garbage collector would write, as far as rules and later steps depend on it.

use super::news::News;
use crate::configs::{self, RENDER_DEGRADED};
use crate::members::Member;
use crate::operator::{Failure, Owner, Planner, is_rendered_again};
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Kind, Patch, Pool, evidence, json, kinds,
};
use std::collections::{HashMap, HashSet};

const CONDITIONS: &str = "status.conditions";
const OWNING_KINDS: [Kind; 4] = [
    kinds::MACHINE_CONFIG_POOL,
    kinds::KUBELET_CONFIG,
    kinds::CONTAINER_RUNTIME_CONFIG,
    kinds::PERFORMANCE_PROFILE,
];

pub fn foresee(planner: &Planner, news: &[News], consequences: &mut Consequences) {
    let (before, after) = (planner.before(), planner.cluster());
    uncount(before, after, consequences);
    if !planner.may_rerender() {
        return;
    }
    collect_garbage(before, after, consequences);
    deleted_rendered_configs(planner, consequences);
    for pool in news {
        report_rendering(planner, pool, consequences);
        let has_waiting_nodes = pool
            .nodes
            .iter()
            .any(|node| node.turn.wave().is_none() && node.is_drained());
        if pool.is_rerendered && has_waiting_nodes && pool.pool.target().is_some() {
            set_next_target(pool.pool, consequences);
        }
    }
}

/// Takes deleted nodes off their pools' counts, which would otherwise suggest that the input lacks nodes.
fn uncount(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let mut gone_by_pool = HashMap::<_, usize>::new();
    for node in Change::deleted(before, after, kinds::NODE) {
        if let Some(pool) = Member::pool_of(before, node.name()) {
            *gone_by_pool.entry(pool.name()).or_default() += 1;
        }
    }
    for pool in Pool::seen(before) {
        if let Some((count, &gone)) = pool.machine_count().zip(gone_by_pool.get(pool.name())) {
            consequences
                .then_patch(Patch::of(pool).set(Pool::MACHINE_COUNT, count.saturating_sub(gone)));
        }
    }
}

fn collect_garbage(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let deleted = OWNING_KINDS
        .iter()
        .flat_map(|&kind| Change::deleted(before, after, kind));
    let deleted: HashSet<_> = deleted.map(Owner::naming).collect();
    let owned = [kinds::MACHINE_CONFIG, kinds::KUBELET_CONFIG].map(|kind| after.seen(kind));
    for &object in owned.into_iter().flatten() {
        if Owner::of(object).is_some_and(|owner| deleted.contains(&owner)) {
            consequences.then_delete(object);
        }
    }
}

fn deleted_rendered_configs(planner: &Planner, consequences: &mut Consequences) {
    let (before, after) = (planner.before(), planner.cluster());
    let targets = Pool::seen(before).into_iter().filter_map(Pool::target);
    let targets: HashMap<_, _> = targets.map(|target| (target.name(), target)).collect();
    let deleted = Change::deleted(before, after, kinds::MACHINE_CONFIG).into_iter();
    for config in deleted.filter(|&config| configs::is_rendered(config)) {
        if targets
            .get(config.name())
            .is_some_and(|&target| is_rendered_again(planner.renderer, target))
        {
            create_rendered(config.name(), consequences);
            let mut causes = Cause::fields(config, &["metadata", "spec"]);
            causes.push(Cause::existence(config));
            consequences.harmless(
                causes,
                "It is its pool's target, so the operator renders it again.",
            );
        } else if evidence::has_every_node(before) {
            consequences.harmless([Cause::existence(config)], "No node of a pool runs it.");
        }
    }
}

fn create_rendered(name: &str, consequences: &mut Consequences) {
    let config = kinds::MACHINE_CONFIG.object(name);
    consequences.then_create(
        json!({"apiVersion": config.api_version, "kind": config.kind, "metadata": {"name": name}}),
    );
}

/// A rejected tuning holds up a pool without this condition.
fn report_rendering(planner: &Planner, news: &News, consequences: &mut Consequences) {
    let pool = news.pool;
    let failure = planner.renderer.failure(pool);
    let old_failure = news
        .old_rollout
        .and_then(|old| planner.renderer.before().failure(old.pool));
    let is_degraded = match (old_failure, &failure) {
        (None, Some(Failure::InvalidConfig(..) | Failure::Irreconcilable(_))) => true,
        (Some(Failure::InvalidConfig(..)), None) => false,
        _ => return,
    };
    if configs::is_render_degraded(pool) == Some(is_degraded) {
        return;
    }
    let patch = match pool.condition(RENDER_DEGRADED) {
        Some(condition) => Patch::of(pool).remove_item(CONDITIONS, condition),
        // Only the step shows this fault. The others a later step finds in the configs.
        None if matches!(failure, Some(Failure::Irreconcilable(_))) => Patch::of(pool),
        None => return,
    };
    let status = if is_degraded { "True" } else { "False" };
    let condition = json!({"type": RENDER_DEGRADED, "status": status});
    consequences.then_patch(patch.add_item(CONDITIONS, condition));
}

/// Stands in for a hash that cannot be foreseen, and that no other pool shares.
fn next_target(pool: Pool) -> String {
    format!(
        "rendered-{}-next.{}",
        pool.name(),
        pool.name().replace('-', ".")
    )
}

pub fn has_next_target(pool: Pool) -> bool {
    pool.target()
        .is_some_and(|target| target.name() == next_target(pool))
}

/// A later step, such as unpausing the pool, has to find the config waiting.
fn set_next_target(pool: Pool, consequences: &mut Consequences) {
    let name = next_target(pool);
    create_rendered(&name, consequences);
    consequences.then_patch(Patch::of(pool).set(Pool::TARGET, &name));
    let causes = [
        Cause::existence(kinds::MACHINE_CONFIG.object(&name)),
        Cause::field(pool, Pool::TARGET),
    ];
    consequences.harmless(
        causes,
        "It stands for the config that the effects speak of.",
    );
}

//! Pools that stop, or go on, rolling out their config.

use super::{earlier, may_be_managed, reboot, reboot_in_words};
use crate::blockage::{self, MAX_UNAVAILABLE};
use crate::members::{self, Member, PAUSED};
use noderoles_sdk::{
    Cause, Cluster, Consequences, Disruption, Edit, Effect, Node, Pool, Pools, evidence, kinds,
};
use std::collections::HashMap;

const UNSCHEDULABLE: &str = "spec.unschedulable";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let mut uncordoned = uncordoned_by_pool(before, after, consequences);
    for pool in Pool::seen(after) {
        let Some(was) = earlier(before, pool) else {
            continue;
        };
        // Each of these can let the pool update more nodes than it could before.
        let mut causes = Cause::fields(pool, &[PAUSED, MAX_UNAVAILABLE]);
        let uncordoned = uncordoned.remove(pool.name()).unwrap_or_default();
        let is_untouched = uncordoned.is_empty() && was.get("spec") == pool.get("spec");
        causes.extend(
            uncordoned
                .into_iter()
                .map(|node| Cause::field(node, UNSCHEDULABLE)),
        );

        let is_unblocked =
            || blockage::is_blocked(before, was) && !blockage::is_blocked(after, pool);
        match (members::is_paused(was), members::is_paused(pool)) {
            (false, true) => {
                let message = "Its nodes take no new config until it is unpaused.";
                consequences.add(
                    Effect::new(pool, Disruption::No, message)
                        .caused_by([Cause::field(pool, PAUSED)]),
                );
            }
            (true, false) => resume(after, pool, &causes, consequences),
            (false, false) if is_unblocked() => resume(after, pool, &causes, consequences),
            _ => {}
        }
        if is_untouched {
            continue;
        }
        if members::is_paused(pool) {
            consequences.harmless(causes, "The pool is paused, so no rollout goes on.");
        } else if is_up_to_date(after, pool) {
            consequences.harmless(causes, "No config is waiting for a node of the pool.");
        }
    }
}

/// Declares harmless the uncordoning of nodes that are in no pool, and returns the others.
fn uncordoned_by_pool(
    before: &Cluster,
    after: &Cluster,
    consequences: &mut Consequences,
) -> HashMap<&'static str, Vec<Node>> {
    let mut by_pool = HashMap::<_, Vec<_>>::new();
    for edit in Edit::all(before, after, kinds::NODE) {
        let node = Node(edit.after);
        if !edit.touches(UNSCHEDULABLE) || node.is_cordoned() {
            continue;
        }
        let pool = match Pools::whole(after) {
            Ok(pools) => pools.membership(node.labels()).pool(),
            Err(_) if may_be_managed(after, node) => continue,
            Err(_) => None,
        };
        match pool {
            Some(pool) => by_pool.entry(pool.name()).or_default().push(node),
            None => consequences.harmless(
                [Cause::field(node, UNSCHEDULABLE)],
                "It is in no pool, so it holds up no rollout.",
            ),
        }
    }
    by_pool
}

/// Whether every node of the pool is known to have been given the pool's config.
fn is_up_to_date(cluster: &Cluster, pool: Pool) -> bool {
    let (Ok(pools), true) = (Pools::of(cluster), evidence::has_every_node(cluster)) else {
        return false;
    };
    Member::of(cluster, pool).all(|node| pools.joining_reboots(cluster, node, pool) == Some(false))
}

fn resume(cluster: &Cluster, pool: Pool, causes: &[Cause], consequences: &mut Consequences) {
    let (Ok(pools), true) = (Pools::of(cluster), evidence::has_every_node(cluster)) else {
        let message = "Which nodes reboot cannot be known: not all were read.";
        return consequences
            .add(Effect::new(pool, Disruption::Unknown, message).caused_by(causes.to_vec()));
    };
    let resumes = format!("Pool {} resumes.", pool.name());
    for node in Member::of(cluster, pool) {
        let effect = match pools.joining_reboots(cluster, node, pool) {
            Some(true) => {
                let cost = reboot_in_words(cluster, pool);
                reboot(
                    node,
                    format!("{resumes} It takes the waiting config, and is {cost}."),
                )
            }
            Some(false) => continue,
            None => {
                let message =
                    format!("{resumes} Whether a config is waiting for it cannot be known.");
                Effect::new(node, Disruption::Unknown, message)
            }
        };
        consequences.add(effect.caused_by(causes.to_vec()));
    }
}

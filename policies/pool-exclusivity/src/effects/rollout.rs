//! Pools that stop, or go on, rolling out their config.

use super::reboot;
use crate::blockage;
use crate::members::{self, Member};
use noderoles_sdk::{Cluster, Consequences, Disruption, Pool, Pools, evidence, kinds};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for pool in Pool::seen(after) {
        let Ok(Some(was)) = before.named(kinds::MACHINE_CONFIG_POOL, pool.name()) else {
            continue;
        };
        let is_unblocked =
            || blockage::is_blocked(before, Pool(was)) && !blockage::is_blocked(after, pool);
        match (members::is_paused(Pool(was)), members::is_paused(pool)) {
            (false, true) => consequences.effect(
                pool,
                Disruption::No,
                "Its nodes take no new config until it is unpaused.",
            ),
            (true, false) => resume(after, pool, consequences),
            (false, false) if is_unblocked() => resume(after, pool, consequences),
            _ => {}
        }
    }
}

fn resume(cluster: &Cluster, pool: Pool, consequences: &mut Consequences) {
    let (Ok(pools), Ok(_)) = (Pools::of(cluster), evidence::every_node(cluster)) else {
        return consequences.effect(
            pool,
            Disruption::Unknown,
            "Which nodes reboot cannot be known: not all were read.",
        );
    };
    for node in Member::of(cluster, pool) {
        let (disruption, outcome) = match pools.joining_reboots(cluster, node, pool) {
            Some(true) => (
                Disruption::Yes,
                format!(
                    "It takes the waiting config, and is {}.",
                    reboot(cluster, pool)
                ),
            ),
            Some(false) => continue,
            None => (
                Disruption::Unknown,
                "Whether a config is waiting for it cannot be known.".into(),
            ),
        };
        consequences.effect_of(
            vec![pool.into()],
            node,
            disruption,
            format!("Pool {} resumes. {outcome}", pool.name()),
        );
    }
}

//! Which nodes a change would drain and reboot.

mod membership;
mod needs;
mod rendering;
mod rollout;

pub use needs::needs;

use noderoles_sdk::{Cluster, Consequences, Pool, Profile, Topology};

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    membership::foresee(before, after, &mut consequences);
    rendering::foresee(before, after, &mut consequences);
    rollout::foresee(before, after, &mut consequences);
    consequences
}

/// What a new config does to a node of this pool.
fn reboot(cluster: &Cluster, pool: Pool) -> String {
    let is_alone = Profile::of(cluster).control_plane == Topology::SingleReplica;
    let cost = if is_alone {
        "rebooted"
    } else {
        "drained and rebooted"
    };
    let wait = if crate::members::is_paused(pool) {
        " once the pool is unpaused"
    } else {
        ""
    };
    format!("{cost}{wait}")
}

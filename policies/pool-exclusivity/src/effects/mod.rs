//! Which nodes a change would drain and reboot.

mod direct;
mod membership;
mod needs;
mod rendering;
mod rollout;

pub use needs::needs;

use crate::members;
use noderoles_sdk::{
    Cause, Cluster, Consequences, Disruption, Edit, Effect, Node, NotRunCode, Pool, Pools, Profile,
    Topology, codes, kinds,
};

const LABELS: &str = "metadata.labels";

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    membership::foresee(before, after, &mut consequences);
    rendering::foresee(before, after, &mut consequences);
    direct::foresee(before, after, &mut consequences);
    rollout::foresee(before, after, &mut consequences);
    for edit in Edit::all(before, after, kinds::CLUSTER_VERSION) {
        let channel = Cause::field(edit.after, "spec.channel");
        consequences.harmless([channel], "Another channel starts no upgrade.");
    }
    consequences.harmless_annotations(after);
    consequences
}

/// What a new config does to a node of this pool.
fn reboot_in_words(cluster: &Cluster, pool: Pool) -> String {
    let is_alone = Profile::of(cluster).control_plane == Topology::SingleReplica;
    let cost = if is_alone {
        "rebooted"
    } else {
        "drained and rebooted"
    };
    if members::is_paused(pool) {
        return format!("{cost} once the pool is unpaused");
    }
    cost.into()
}

fn reboot(node: Node, message: impl Into<String>) -> Effect {
    Effect::new(node, Disruption::Yes, message).code(codes::NODE_REBOOTS)
}

/// The same pool before the step.
fn earlier(before: &Cluster, pool: Pool) -> Option<Pool> {
    let found = before.named(kinds::MACHINE_CONFIG_POOL, pool.name());
    found.ok()?.map(Pool)
}

/// Whether the machine-config operator may act on this node. Asked where the pools are out of sight.
fn may_be_managed(cluster: &Cluster, node: Node) -> bool {
    has_pools(cluster) && node.current_config().is_some()
}

/// Whether this kind of cluster has pools, read or not.
fn has_pools(cluster: &Cluster) -> bool {
    match Pools::whole(cluster) {
        Ok(_) => true,
        Err(why) => !why.is(NotRunCode::NotServed) && !why.is(NotRunCode::NotApplicable),
    }
}

//! The codes of effects that programs and other policies go by.

/// A Node takes another config, with a reboot.
pub const NODE_REBOOTS: &str = "node-reboots";
/// A Node takes another config, with a drain but no reboot.
pub const NODE_DRAINS: &str = "node-drains";
/// A Node takes another config live.
pub const NODE_RELOADS: &str = "node-reloads";
/// A Node can take no config.
pub const NODE_STUCK: &str = "node-stuck";
/// A Node's drain for a new config can finish, by all that bears on it.
pub const DRAIN_FINISHES: &str = "drain-finishes";
/// A Node's drain for a new config never finishes.
pub const DRAIN_HANGS: &str = "drain-hangs";
/// A Node's drain for a new config never starts, as others hang before it.
pub const DRAIN_NEVER_STARTS: &str = "drain-never-starts";
/// A Node goes dark.
pub const NODE_DOWN: &str = "node-down";
/// A Machine's host is gone.
pub const HOST_DESTROYED: &str = "host-destroyed";
/// A workload has no replica left.
pub const WORKLOAD_DOWN: &str = "workload-down";
/// A Node is a master whose loss costs etcd its quorum.
pub const QUORUM_LOST: &str = "quorum-lost";
/// A Pod is evicted, and its replacement fits.
pub const POD_MOVES: &str = "pod-moves";
/// A Pod is evicted, and its replacement fits nowhere.
pub const POD_PENDING: &str = "pod-pending";
/// A Pod's eviction is refused, and waiting will not help.
pub const POD_BLOCKED: &str = "pod-blocked";
/// A Pod is deleted, and nothing recreates it.
pub const POD_LOST: &str = "pod-lost";
/// A Pod comes back with its node.
pub const POD_RETURNS: &str = "pod-returns";

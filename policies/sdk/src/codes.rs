//! The codes of effects that programs and other policies go by.

/// A Node takes another config, with a reboot.
pub const NODE_REBOOTS: &str = "node-reboots";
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

//! The codes of effects that programs and other policies go by.

/// A Node takes another config, with a reboot.
pub const NODE_REBOOTS: &str = "node-reboots";
/// A Node goes dark.
pub const NODE_DOWN: &str = "node-down";
/// A Machine's host is gone.
pub const HOST_DESTROYED: &str = "host-destroyed";
/// A workload has no replica left.
pub const WORKLOAD_DOWN: &str = "workload-down";

//! One file per rule.

pub mod component_unplaceable;
pub mod daemonset_narrowed;
pub mod router_unplaceable;
pub mod selector_conflict;
pub mod workload_unplaceable;

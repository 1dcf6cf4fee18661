//! One file per rule.

pub mod control_plane_label;
pub mod default_selector_unmatched;
pub mod invalid_selector;
pub mod masters_schedulable;
pub mod namespace_selector_unmatched;
pub mod no_compute_node;
pub mod no_role;
pub mod template_without_role;
pub mod windows_untainted;

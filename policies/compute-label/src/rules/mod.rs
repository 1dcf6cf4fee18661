//! One file per rule.

mod control_plane_label;
mod default_selector_unmatched;
mod hand_set_role;
mod invalid_selector;
mod masters_schedulable;
mod namespace_selector_unmatched;
mod no_compute_node;
mod no_load_balancer_node;
mod no_role;
mod role_on_machine_only;
mod template_without_role;
mod uninitialized_node;
mod windows_untainted;

use noderoles_sdk::RuleWithNeeds;

pub const ALL: &[RuleWithNeeds] = &[
    default_selector_unmatched::RULE,
    no_role::RULE,
    no_compute_node::RULE,
    invalid_selector::RULE,
    namespace_selector_unmatched::RULE,
    template_without_role::RULE,
    role_on_machine_only::RULE,
    hand_set_role::RULE,
    windows_untainted::RULE,
    uninitialized_node::RULE,
    no_load_balancer_node::RULE,
    masters_schedulable::RULE,
    control_plane_label::RULE,
];

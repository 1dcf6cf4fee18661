//! Every node has a role, and ordinary pods have somewhere to run.

mod effects;
mod facts;
mod rules;
mod selectors;

use noderoles_sdk::{
    InstallConfig, Need, Node, NodeIndex, Policy, ProjectSelector, Prospect, Relabel,
    export_policy, kinds,
};
use rules::*;

export_policy!(policy);

const MASTERS_SCHEDULABLE: &str = "spec.mastersSchedulable";

pub fn policy() -> Policy {
    let relabelling = [
        default_selector_unmatched::RULE.id,
        no_role::RULE.id,
        control_plane_label::RULE.id,
    ];
    Policy::new(
        "compute-label",
        env!("CARGO_PKG_VERSION"),
        "Every node has a role, and ordinary pods can land",
    )
    .settings([ProjectSelector::setting()])
    .needs(NodeIndex::needs())
    .needs(ProjectSelector::needs())
    .needs(Prospect::needs())
    .needs(Relabel::needs(&relabelling))
    .needs([
        Node::need().patches(&["spec.taints"]),
        Need::of(kinds::SCHEDULER)
            .fields(&[MASTERS_SCHEDULABLE])
            .patches(&["spec.defaultNodeSelector"]),
        Need::of(kinds::NAMESPACE).fields(&["metadata.deletionTimestamp"]),
        InstallConfig::need().for_rules(&[masters_schedulable::RULE.id]),
    ])
    .rules([
        default_selector_unmatched::RULE,
        no_role::RULE,
        no_compute_node::RULE,
        invalid_selector::RULE,
        namespace_selector_unmatched::RULE,
        template_without_role::RULE,
        windows_untainted::RULE,
        masters_schedulable::RULE,
        control_plane_label::RULE,
    ])
    .facts(facts::keys(), facts::facts)
    .effects(effects::effects)
}

//! Every node belongs to exactly one MachineConfigPool, and gets the config that was meant for it.

mod configs;
mod effects;
mod facts;
mod members;
mod rules;

use noderoles_sdk::{
    MachineSet, Need, Node, Policy, Pool, Relabel, evidence, export_policy, kinds,
};
use rules::*;

export_policy!(policy);

pub fn policy() -> Policy {
    let relabelling = [
        master_in_custom_pool::RULE.id,
        multiple_custom_pools::RULE.id,
        no_pool::RULE.id,
    ];
    let tuning = |kind| {
        Need::of(kind)
            .fields(&[configs::POOL_SELECTOR, configs::GENERATION])
            .for_rules(&[unselected_config::RULE.id])
    };
    Policy::new(
        "pool-exclusivity",
        env!("CARGO_PKG_VERSION"),
        "Every node is in exactly one MachineConfigPool",
    )
    .needs(Relabel::needs(&relabelling))
    .needs(evidence::needs())
    .needs([
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(Node::CONDITIONS)
            .fields(&[config_stuck::REASON]),
        Pool::need()
            .fields(&[
                members::PAUSED,
                rollout_blocked::MAX_UNAVAILABLE,
                "status.conditions",
            ])
            .patches(&[configs::CONFIG_SELECTOR]),
        MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE),
        Need::of(kinds::MACHINE_CONFIG).fields(&[configs::GENERATED_BY, configs::GENERATION]),
        tuning(kinds::KUBELET_CONFIG),
        tuning(kinds::CONTAINER_RUNTIME_CONFIG),
    ])
    .rules([
        master_in_custom_pool::RULE,
        multiple_custom_pools::RULE,
        no_pool::RULE,
        invalid_selector::RULE,
        missing_worker_config::RULE,
        render_failed::RULE,
        unselected_config::RULE,
        config_stuck::RULE,
        rollout_blocked::RULE,
        paused_pool::RULE,
        empty_pool::RULE,
    ])
    .facts(facts::keys(), facts::facts)
    .effects(effects::effects)
}

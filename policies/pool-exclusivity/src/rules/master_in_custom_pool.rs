use crate::configs::{self, OperatorSelector};
use crate::members::{self, Member};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Object, Pools, Profile, Relabel, Rule, RuleWithNeeds, Severity,
    Verdict, Version, keys, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "master-in-custom-pool",
    severity: Severity::Error,
    summary: "A master also matches a custom pool",
    documentation: "\
## What it finds
A node that the `master` pool selects and that a custom MachineConfigPool selects too.

## Why it matters
A custom pool can never take a master. Up to OpenShift 4.13 such a node is left in no pool at all, and misses every
config change and upgrade. From 4.14 it stays in `master` and the custom pool's config is ignored. No pool turns
Degraded either way.

## What to do
Remove the custom pool's label from the master, or narrow the pool's selector. Never remove the master label.
If the ControlPlaneMachineSet's template has the label too, remove it there by hand, or a new master will have it again.

To configure all masters, write a MachineConfig with the role `master`. To give one host an address, use an NMState
NodeNetworkConfigurationPolicy that selects it by `kubernetes.io/hostname`.",
    check,
}.needing(needs);

const HELP: &str = "Take the master out of the custom pool, and never remove its master label. To configure all \
masters, use a MachineConfig with the role master. To give one host an address, use an NMState \
NodeNetworkConfigurationPolicy that selects it by kubernetes.io/hostname.";

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(configs::needs());
    needs.extend(Relabel::fix_needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pools::of(cluster)?;
    Ok(Member::all(cluster)?
        .iter()
        .filter(|member| applies(member))
        .map(|it| finding(cluster, pools, it))
        .collect())
}

pub fn applies(member: &Member) -> bool {
    member.is_master && !member.custom_pools.is_empty()
}

fn finding(cluster: &Cluster, pools: &Pools, member: &Member) -> Finding {
    let custom = members::described(&member.custom_pools);
    let outcome = match Profile::of(cluster).version {
        _ if member.custom_pools.len() > 1 => {
            "That leaves it in no pool, so it misses config changes and upgrades.".into()
        }
        Some(version) if version < Version(4, 14) => {
            format!(
                "On {version} that leaves it in no pool, so it misses config changes and upgrades."
            )
        }
        Some(version) => {
            format!("On {version} it stays in pool master, and the custom config is ignored.")
        }
        None => {
            "Up to 4.13 that leaves it in no pool; from 4.14 the custom config is ignored.".into()
        }
    };
    let lost = lost_configs(cluster, pools, member);
    let never = match text::list(lost.iter().map(|config| config.name())) {
        names if lost.len() == 1 => format!(" MachineConfig {names} never arrives."),
        names if lost.len() > 1 => format!(" MachineConfigs {names} never arrive."),
        _ => String::new(),
    };
    let finding = Finding::new(
        member.node,
        format!("This master also matches the custom {custom}. {outcome}{never}"),
    )
    .help(HELP)
    .related(member.custom_pools.iter().copied())
    .related(lost);
    match member.way_out(pools, &member.custom_pools) {
        Some((change, removed)) => finding.field(format!("metadata.labels[{}]", removed[0])).fix(change.fix(
            cluster,
            &[member.node],
            format!("Remove the label {}", text::list(removed)),
        )),
        None => finding.field("metadata.labels").fix(Fix::manual(format!(
            "Add the requirement node-role.kubernetes.io/master DoesNotExist to the node selector of {custom}"
        ))),
    }
}

/// The custom pools' own configs: not those that masters get anyway, nor the ones inherited from `worker`.
fn lost_configs(cluster: &Cluster, pools: &Pools, member: &Member) -> Vec<Object> {
    let built_in = ["master", "worker"].map(|name| {
        pools
            .named(name)
            .and_then(|it| OperatorSelector::of_pool(it.0))
    });
    let mut lost = Vec::new();
    for config in member
        .custom_pools
        .iter()
        .flat_map(|&pool| configs::taken_by(cluster, pool))
    {
        let is_built_in = matches!(config.label(keys::CONFIG_ROLE), Some("master" | "worker"))
            || built_in
                .iter()
                .flatten()
                .any(|selector| selector.selects(config));
        if !is_built_in && config.get(configs::GENERATED_BY).is_null() && !lost.contains(&config) {
            lost.push(config);
        }
    }
    lost
}

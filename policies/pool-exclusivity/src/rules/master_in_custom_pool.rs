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
    let mut findings = Vec::new();
    for member in Member::all(cluster)? {
        if member.is_master_in_custom_pool() {
            findings.push(finding(cluster, pools, member));
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, pools: &Pools, member: &Member) -> Finding {
    let custom = members::described(&member.custom_pools);
    let outcome = outcome(member, Profile::of(cluster).version);
    let mut message = format!("This master also matches the custom {custom}. {outcome}");
    let lost = lost_configs(cluster, pools, member);
    let lost_names = text::list(lost.iter().map(|config| config.name()));
    match lost.len() {
        0 => {}
        1 => message += &format!(" MachineConfig {lost_names} never arrives."),
        _ => message += &format!(" MachineConfigs {lost_names} never arrive."),
    }
    let finding = Finding::new(member.node, message)
        .help(HELP)
        .related(member.custom_pools.iter().copied())
        .related(lost);

    let Some((relabel, removed)) = member.relabel_to_leave(pools, &member.custom_pools) else {
        let summary = format!(
            "Add the requirement node-role.kubernetes.io/master DoesNotExist to the node selector of {custom}"
        );
        return finding.field("metadata.labels").fix(Fix::manual(summary));
    };
    let field = format!("metadata.labels[{}]", removed[0]);
    let summary = format!("Remove the label {}", text::list(removed));
    let fix = relabel.fix(cluster, &[member.node], summary);
    finding.field(field).fix(fix)
}

fn outcome(member: &Member, version: Option<Version>) -> String {
    if member.custom_pools.len() > 1 {
        return "That leaves it in no pool, so it misses config changes and upgrades.".into();
    }
    let Some(version) = version else {
        return "Up to 4.13 that leaves it in no pool; from 4.14 the custom config is ignored."
            .into();
    };
    if version < Version(4, 14) {
        format!("On {version} that leaves it in no pool, so it misses config changes and upgrades.")
    } else {
        format!("On {version} it stays in pool master, and the custom config is ignored.")
    }
}

/// The custom pools' own configs: not those that masters get anyway, nor the ones inherited from `worker`.
fn lost_configs(cluster: &Cluster, pools: &Pools, member: &Member) -> Vec<Object> {
    let mut built_in_selectors = Vec::new();
    for name in ["master", "worker"] {
        if let Some((pool, _)) = pools.named(name) {
            built_in_selectors.extend(OperatorSelector::of_pool(pool));
        }
    }
    let mut lost = Vec::new();
    for &pool in &member.custom_pools {
        for &config in configs::taken_by(cluster, pool) {
            let is_built_in = matches!(config.label(keys::CONFIG_ROLE), Some("master" | "worker"))
                || built_in_selectors
                    .iter()
                    .any(|selector| selector.selects(config));
            let is_generated = !config.get(configs::GENERATED_BY).is_null();
            if !is_built_in && !is_generated && !lost.contains(&config) {
                lost.push(config);
            }
        }
    }
    lost
}

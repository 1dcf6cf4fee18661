use crate::configs::{self, GENERATED_BY, OperatorSelector, POOL_SELECTOR};
use crate::operator::tunings::PROFILE_NODES;
use noderoles_sdk::{
    Cluster, Finding, Fix, Labels, Need, NotRun, Object, Pool, Pools, Rule, RuleWithNeeds,
    Selector, Severity, Verdict, keys, kinds, text,
};
use std::collections::HashSet;

pub const RULE: RuleWithNeeds = Rule {
    id: "unselected-config",
    severity: Severity::Warning,
    summary: "A config reaches no pool",
    documentation: "\
## What it finds
A MachineConfig that no pool selects, or a KubeletConfig or ContainerRuntimeConfig that selects no pool. Rendered
configs and those that the operator generated are left out. Also a PerformanceProfile whose node selector no pool has,
or whose `machineConfigPoolSelector` fits none.

## Why it matters
The config is never applied. For a MachineConfig, nothing in the cluster says so.

## What to do
Give a MachineConfig the label `machineconfiguration.openshift.io/role` with a role that a pool takes.

The other two kinds select by the labels of the pool object, not by its name or the labels of its nodes. A custom pool
has only the labels that its author gave it.

A PerformanceProfile needs a pool that selects the labels in its `nodeSelector`.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Pools::needs();
    needs.extend(configs::needs());
    needs.extend(configs::tuning_needs());
    needs.push(
        Need::of(kinds::PERFORMANCE_PROFILE)
            .fields(&[PROFILE_NODES, POOL_SELECTOR])
            .optional(),
    );
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let by_nodes = Pools::whole(cluster)?;
    let profiles = cluster.seen(kinds::PERFORMANCE_PROFILE);
    let pools = cluster.objects(kinds::MACHINE_CONFIG_POOL)?;
    let tunings = configs::tunings(cluster);
    let machine_configs = match cluster.objects(kinds::MACHINE_CONFIG) {
        Ok(configs) => configs,
        Err(_) if !tunings.is_empty() || !profiles.is_empty() => &[],
        Err(why) => return Err(why),
    };
    if pools
        .iter()
        .any(|&pool| OperatorSelector::of_pool(Pool(pool)).is_none())
    {
        return Err(NotRun::partial(
            "a pool's config selector is invalid, templated or left out of a part",
        ));
    }

    let takers = configs::index_selectors(pools, configs::CONFIG_SELECTOR);
    let pool_names = text::list(pools.iter().map(|pool| pool.name()));
    let mut findings = Vec::new();
    for &config in machine_configs {
        let is_generated = configs::is_rendered(config) || !config.get(GENERATED_BY).is_null();
        let may_have_role = config.is_part() && config.label(keys::CONFIG_ROLE).is_none();
        if is_generated || may_have_role || config.is_templated("metadata.labels") {
            continue;
        }
        if takers.matching(config.labels()).next().is_none() {
            findings.push(machine_config_finding(config, &pool_names));
        }
    }
    findings.extend(idle_tunings(tunings, pools).into_iter().map(tuning_finding));
    for &profile in profiles {
        let finding = profile_finding(by_nodes, profile);
        findings.extend(finding.or_else(|| profiles_tuning_finding(pools, profile)));
    }
    Ok(findings)
}

/// Those that are sure to select no pool.
fn idle_tunings(tunings: Vec<Object>, pools: &[Object]) -> Vec<Object> {
    // A part does not show all of its pool's labels.
    if pools.iter().any(|pool| pool.is_part()) {
        return Vec::new();
    }
    let tuners = configs::index_selectors(&tunings, POOL_SELECTOR);
    let matches = pools.iter().flat_map(|pool| tuners.matching(pool.labels()));
    let in_use: HashSet<usize> = matches.map(|(place, _)| place).collect();
    let mut idle = Vec::new();
    for (place, tuning) in tunings.into_iter().enumerate() {
        if !in_use.contains(&place) && !tuning.leaves_open(POOL_SELECTOR) {
            idle.push(tuning);
        }
    }
    idle
}

fn machine_config_finding(config: Object, pool_names: &str) -> Finding {
    let message = match config.label(keys::CONFIG_ROLE) {
        Some(role) => format!("No pool takes the role {role}, so this config is never applied."),
        None => "It has no role label and no pool selects it, so it is never applied.".into(),
    };
    let help = format!(
        "Set {} to a role that a pool takes. The pools are {pool_names}.",
        keys::CONFIG_ROLE
    );
    let summary = "Correct the role label, which reboots that pool's nodes, or delete the config";
    Finding::new(config, message)
        .field("metadata.labels")
        .help(help)
        .fix(Fix::manual(summary))
}

fn profile_finding(pools: &Pools, profile: Object) -> Option<Finding> {
    let stated = profile.get(PROFILE_NODES);
    if profile.leaves_open(PROFILE_NODES) || pools.matching(Labels::new(stated)).next().is_some() {
        return None;
    }
    let message = format!(
        "No pool selects nodes by {}, so this profile is never applied.",
        Selector::from_map(stated)
    );
    let finding = Finding::new(profile, message)
        .field(PROFILE_NODES)
        .help("Create a pool with that node selector, or give the profile the selector of a pool that exists.")
        .fix(Fix::manual("Give the profile a pool, which reboots that pool's nodes"));
    Some(finding)
}

/// A profile hands these labels on to the KubeletConfig that is made of it.
fn profiles_tuning_finding(pools: &[Object], profile: Object) -> Option<Finding> {
    let selector = Selector::from_map(profile.get(POOL_SELECTOR));
    let may_fit = |pool: &Object| pool.is_part() || selector.matches(pool.labels());
    if profile.is_templated(POOL_SELECTOR) || pools.iter().any(may_fit) {
        return None;
    }
    let message = format!(
        "No pool has the labels {selector}, so this profile's kubelet settings are never applied."
    );
    let finding = Finding::new(profile, message)
        .field(POOL_SELECTOR)
        .help("Give the intended pool those labels, or correct the selector.")
        .fix(Fix::manual(
            "Label the intended pool, which reboots its nodes",
        ));
    Some(finding)
}

/// For a KubeletConfig or ContainerRuntimeConfig.
fn tuning_finding(tuning: Object) -> Finding {
    let pool_selector = OperatorSelector::at(tuning, POOL_SELECTOR);
    let message = match pool_selector.as_ref().map(OperatorSelector::selector) {
        Some(selector) if selector.is_empty() => String::from(
            "Its pool selector is empty, so it is never applied. From 4.14 that can stop every \
             pool from rendering.",
        ),
        Some(selector) => {
            format!("No pool has the labels {selector}, so this config is never applied.")
        }
        None => "Its pool selector is invalid, so it is never applied.".into(),
    };
    let help = "The selector goes by the labels of the pool objects:\n$ oc get machineconfigpools --show-labels";
    let summary =
        "Label the intended pool or correct the selector, which reboots that pool's nodes";
    Finding::new(tuning, message)
        .field(POOL_SELECTOR)
        .help(help)
        .fix(Fix::manual(summary))
}

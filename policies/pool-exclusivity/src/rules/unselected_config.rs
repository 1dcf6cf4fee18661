use crate::configs::{self, GENERATED_BY, OperatorSelector, POOL_SELECTOR};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NotRun, Object, Pool, Pools, Rule, RuleWithNeeds, Severity,
    Verdict, keys, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "unselected-config",
    severity: Severity::Warning,
    summary: "A config reaches no pool",
    documentation: "\
## What it finds
A MachineConfig that no pool selects, or a KubeletConfig or ContainerRuntimeConfig that selects no pool. Rendered
configs and those that the operator generated are left out.

## Why it matters
The config is never applied. For a MachineConfig, nothing in the cluster says so.

## What to do
Give a MachineConfig the label `machineconfiguration.openshift.io/role` with a role that a pool takes.

The other two kinds select by the labels of the pool object, not by its name or the labels of its nodes. A custom pool
has only the labels that its author gave it.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Pools::needs();
    needs.extend(configs::needs());
    needs.extend(configs::tuning_needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    Pools::whole(cluster)?;
    let pools = Pool::all(cluster)?;
    let tunings = [kinds::KUBELET_CONFIG, kinds::CONTAINER_RUNTIME_CONFIG]
        .map(|kind| cluster.seen(kind))
        .concat();
    let configs = cluster.objects(kinds::MACHINE_CONFIG).or_else(|why| {
        if tunings.is_empty() {
            Err(why)
        } else {
            Ok(&[])
        }
    })?;
    let selectors: Option<Vec<_>> = pools
        .iter()
        .map(|&pool| OperatorSelector::of_pool(pool))
        .collect();
    let selectors = selectors
        .ok_or_else(|| NotRun::partial("a pool's config selector is invalid or templated"))?;

    let is_orphan = |config: &Object| {
        let is_written = !configs::is_rendered(*config) && config.get(GENERATED_BY).is_null();
        is_written
            && !config.is_templated("metadata.labels")
            && !selectors.iter().any(|it| it.selects(*config))
    };
    let is_aimless = |tuning: &Object| {
        !tuning.is_templated(POOL_SELECTOR)
            && !pools.iter().any(|&pool| configs::tunes(*tuning, pool))
    };
    let orphans = configs
        .iter()
        .copied()
        .filter(is_orphan)
        .map(|config| orphan(config, &pools));
    Ok(orphans
        .chain(tunings.into_iter().filter(is_aimless).map(aimless))
        .collect())
}

fn orphan(config: Object, pools: &[Pool]) -> Finding {
    let message = match config.label(keys::CONFIG_ROLE) {
        Some(role) => format!("No pool takes the role {role}, so this config is never applied."),
        None => "It has no role label and no pool selects it, so it is never applied.".into(),
    };
    let names = text::list(pools.iter().map(|pool| pool.name()));
    Finding::new(config, message)
        .field("metadata.labels")
        .help(format!(
            "Set {} to a role that a pool takes. The pools are {names}.",
            keys::CONFIG_ROLE
        ))
        .fix(Fix::manual(
            "Correct the role label, which reboots that pool's nodes, or delete the config",
        ))
}

fn aimless(tuning: Object) -> Finding {
    let message = match OperatorSelector::at(tuning, POOL_SELECTOR) {
        Some(it) if it.selector().is_empty() => {
            "Its pool selector is empty, so it is never applied. From 4.14 that can stop every pool from rendering."
                .into()
        }
        Some(it) => format!("No pool has the labels {}, so this config is never applied.", it.selector()),
        None => "Its pool selector is invalid, so it is never applied.".into(),
    };
    Finding::new(tuning, message)
        .field(POOL_SELECTOR)
        .help("The selector goes by the labels of the pool objects:\n$ oc get machineconfigpools --show-labels")
        .fix(Fix::manual("Label the intended pool or correct the selector, which reboots that pool's nodes"))
}

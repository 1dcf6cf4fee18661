use crate::configs::{self, OperatorSelector};
use crate::operator::tunings::{self, KUBELET, TLS_PROFILE, Tuning};
use crate::operator::{Owner, sources};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Object, Pool, Pools, Rule, RuleWithNeeds, Severity, Verdict, keys,
    kinds, text,
};
use std::collections::HashMap;

pub const RULE: RuleWithNeeds = Rule {
    id: "overridden-config",
    severity: Severity::Warning,
    summary: "A later KubeletConfig replaces an earlier one on a pool",
    documentation: "\
## What it finds
A KubeletConfig whose pool has a later one. Those that an operator generates, as for a PerformanceProfile, are left
out. The finding names the settings that are lost, among the usual ones; their values are never read. It is a note if
the later one sets all of those too, or if a custom pool's own only hides the one that it inherits from `worker`.
`systemReserved` and `autoSizingReserved` go into a file of their own, and are not lost.

## Why it matters
Each KubeletConfig writes the whole kubelet file, so they are never merged. Both report success, and only the last one
is in force.

## What to do
Put all the settings of a pool into one KubeletConfig, and delete the others. That reboots the pool's nodes.",
    check,
}.needing(needs);

/// The usual keys of `spec.kubeletConfig`. A policy is told only whether a named one is there.
const SETTINGS: &str = "\
    allowedUnsafeSysctls containerLogMaxFiles containerLogMaxSize cpuCFSQuota cpuManagerPolicy \
    cpuManagerPolicyOptions cpuManagerReconcilePeriod evictionHard evictionMaxPodGracePeriod \
    evictionPressureTransitionPeriod evictionSoft evictionSoftGracePeriod failSwapOn imageGCHighThresholdPercent \
    imageGCLowThresholdPercent imageMaximumGCAge imageMinimumGCAge kubeAPIBurst kubeAPIQPS kubeReserved \
    maxParallelImagePulls maxPods memoryManagerPolicy memorySwap nodeStatusReportFrequency nodeStatusUpdateFrequency \
    podPidsLimit podsPerCore protectKernelDefaults registryBurst registryPullQPS reservedMemory reservedSystemCPUs \
    serializeImagePulls shutdownGracePeriod shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout \
    tlsCipherSuites topologyManagerPolicy topologyManagerScope";

/// Each setting's name and field.
fn settings() -> impl Iterator<Item = (&'static str, String)> {
    let of_kubelet = SETTINGS
        .split(' ')
        .map(|key| (key, format!("{KUBELET}.{key}")));
    of_kubelet.chain([("tlsSecurityProfile", TLS_PROFILE.into())])
}

fn needs() -> Vec<Need> {
    let mut need = Need::of(kinds::KUBELET_CONFIG);
    for (_, field) in settings() {
        need = need.digests(&[&field]);
    }
    let mut needs = vec![need];
    needs.extend(Pools::needs());
    needs.extend(tunings::needs());
    needs.extend(sources::needs());
    needs.extend(configs::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    if !shows_that_there_are_none(cluster) {
        cluster.objects(kinds::KUBELET_CONFIG)?;
    }
    let mut tunings = Tuning::all(cluster);
    tunings.retain(|tuning| {
        let is_users = Owner::of(tuning.0).is_none() && !tuning.0.is_part();
        tuning.is_of_kubelet() && is_users && tuning.fault(cluster).is_none()
    });
    if tunings.len() < 2 {
        return Ok(Vec::new());
    }
    let generated = generated_names(cluster);
    let in_order = |pool: Pool| {
        let mut rivals = tunings.clone();
        rivals.retain(|tuning| tuning.selects(pool));
        rivals.sort_by_cached_key(|tuning| {
            match generated.get(&(Owner::naming(tuning.0), pool.name())) {
                Some(name) => name.to_string(),
                None => tuning.generated_name(pool),
            }
        });
        rivals
    };
    let of_workers = configs::pool_named(cluster, "worker").and_then(|pool| in_order(pool).pop());
    let mut findings = Vec::new();
    for pool in Pool::all(cluster)? {
        let mut losers = in_order(pool);
        let Some(winner) = losers.pop() else {
            continue;
        };
        findings.extend(
            losers
                .iter()
                .filter_map(|&loser| finding(pool, loser, winner)),
        );
        let inherits =
            OperatorSelector::of_pool(pool).is_some_and(|selector| selector.takes_role("worker"));
        if let Some(hidden) = of_workers.filter(|tuning| inherits && !tuning.selects(pool)) {
            findings.extend(
                finding(pool, hidden, winner).map(|finding| finding.severity(Severity::Note)),
            );
        }
    }
    Ok(findings)
}

/// A dump with a cluster's MachineConfigs would hold the one that any KubeletConfig has made.
fn shows_that_there_are_none(cluster: &Cluster) -> bool {
    let is_made_of_one = |config: &Object| {
        config.name().starts_with("99-") && config.name().contains("-generated-kubelet")
    };
    configs::every_rendered_config(cluster).is_some()
        && !cluster
            .seen(kinds::MACHINE_CONFIG)
            .iter()
            .any(is_made_of_one)
}

/// The MachineConfig that each tuning has made for each pool. The last by name wins.
fn generated_names(cluster: &Cluster) -> HashMap<(Owner, &'static str), &'static str> {
    let configs = cluster.seen(kinds::MACHINE_CONFIG).iter();
    configs
        .filter_map(|&config| {
            Some((
                (Owner::of(config)?, config.label(keys::CONFIG_ROLE)?),
                config.name(),
            ))
        })
        .collect()
}

fn finding(pool: Pool, loser: Tuning, winner: Tuning) -> Option<Finding> {
    let has = |tuning: Tuning, field: &str| !tuning.0.digest(field).is_null();
    let stated: Vec<_> = settings().filter(|(_, field)| has(loser, field)).collect();
    let lost: Vec<_> = stated
        .iter()
        .filter(|(_, field)| !has(winner, field))
        .map(|(key, _)| key)
        .collect();
    let loses_nothing = !has(loser, KUBELET) || loser.0.digest(KUBELET) == winner.0.digest(KUBELET);
    let is_restated = !stated.is_empty() || has(loser, "spec.kubeletConfig.systemReserved");
    let (severity, consequence) = if !lost.is_empty() {
        (
            Severity::Warning,
            format!("The nodes do not get its {}.", text::list(lost)),
        )
    } else if loses_nothing {
        return None;
    } else if is_restated {
        (
            Severity::Note,
            "None of its usual settings is dropped, but the later values count.".into(),
        )
    } else {
        (
            Severity::Warning,
            "The nodes get only the later one's settings.".into(),
        )
    };
    let message = format!(
        "On pool {}, KubeletConfig {} replaces it, as the two are never merged. {consequence}",
        pool.name(),
        winner.0.name()
    );
    let finding = Finding::new(loser.0, message)
        .severity(severity)
        .discriminator(pool.name())
        .field(KUBELET)
        .help("Put all the settings of the pool into one KubeletConfig, and delete the others.")
        .related([winner.0, *pool])
        .fix(Fix::manual(
            "Merge the two by hand, which reboots the pool's nodes",
        ));
    Some(finding)
}

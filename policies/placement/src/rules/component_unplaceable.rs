use crate::components::{self, Components};
use crate::service::{self, Service};
use noderoles_sdk::{Cluster, Kind, Need, NotRun, Rule, RuleWithNeeds, Severity, Verdict, kinds};

pub const RULE: RuleWithNeeds = Rule {
    id: "component-unplaceable",
    severity: Severity::Error,
    summary: "No node can take the image registry or a monitoring component",
    documentation: "\
## What it finds
A node selector and tolerations that leave no node for the image registry, or for a component in the ConfigMaps
`cluster-monitoring-config` and `user-workload-monitoring-config`. It is a warning when a pair of replicas that must
run apart has only one node.

## Why it matters
Pods that already run stay up until the next drain. Then the component is down, its operator is Degraded, and an
upgrade stops.

## What to do
Label the nodes, or correct the selector. If the nodes are tainted, each component needs the toleration too.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = service::needs();
    needs.extend(components::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    if !components::has_monitoring_config(cluster) {
        // The kind's own plural, `configs`, would tell the user nothing.
        let registry_config = Kind {
            plural: "image registry configs",
            ..kinds::IMAGE_REGISTRY_CONFIG
        };
        cluster.objects(registry_config)?;
    }
    let components = Components::of(cluster);
    let findings = Service::check_all(cluster, &components.services)?;
    if findings.is_empty()
        && let Some(config_map) = components.unreadable
    {
        let reason = format!("{} does not hold valid YAML", config_map.name());
        return Err(NotRun::partial(reason));
    }
    Ok(findings)
}

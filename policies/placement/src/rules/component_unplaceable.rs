use crate::components::{self, Components, Misspelling};
use crate::service::{self, Service};
use noderoles_sdk::{
    Cluster, Finding, Fix, Kind, Need, NodeIndex, NotRun, Rule, RuleWithNeeds, Severity, Verdict,
    kinds,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "component-unplaceable",
    severity: Severity::Error,
    summary: "No node can take the image registry or a monitoring component",
    documentation: "\
## What it finds
A node selector, tolerations, spread keys and bound volumes that leave no node for the image registry, or for a
component in the ConfigMaps `cluster-monitoring-config` and `user-workload-monitoring-config`. It is a warning when a
pair of replicas that must run apart has only one node.

From 4.11 a registry with no selector spreads over the worker role, and over zones if any node has one, so its nodes
need those labels. `prometheusOperator` selects and tolerates masters, and each setting replaces only its own default.
Its admission webhook, a pair, takes the same settings.

It also finds a component's key, or a key of placement, that is misspelt or out of place. The operator ignores that up
to 4.17, and then refuses the whole ConfigMap. The wrong case works up to 4.18.

## Why it matters
Pods that already run stay up until the next drain, unless the registry has the strategy `Recreate`. Then the
component is down, its operator is Degraded, and an upgrade stops.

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
    let mut findings: Vec<_> = components.misspellings.iter().map(misspelt).collect();
    let mut services = without_repeats(cluster, &components.services);
    // Nothing in a ConfigMap that is refused is in force.
    for refused in components
        .misspellings
        .iter()
        .filter(|misspelling| misspelling.is_refused)
    {
        services.retain(|service| service.object != refused.config_map);
    }
    match Service::check_all(cluster, &services) {
        Ok(unplaceable) => findings.extend(unplaceable),
        Err(why) if findings.is_empty() => return Err(why),
        // A misspelling is a fault whatever the nodes are.
        Err(_) => {}
    }
    if findings.is_empty()
        && let Some(config_map) = components.unreadable
    {
        let reason = format!("{} does not hold valid YAML", config_map.name());
        return Err(NotRun::partial(reason));
    }
    Ok(findings)
}

/// Where the operator has no node, its webhook has none for the same reason.
fn without_repeats(cluster: &Cluster, services: &[Service]) -> Vec<Service> {
    let is_stuck_operator = |service: &Service, namespace| {
        service.component == components::OPERATOR
            && service.namespace == namespace
            && NodeIndex::of(cluster).is_ok_and(|index| service.lacks_any_node(index))
    };
    let is_repeat = |webhook: &Service| {
        webhook.component == components::WEBHOOK.key
            && services
                .iter()
                .any(|service| is_stuck_operator(service, webhook.namespace))
    };
    services
        .iter()
        .filter(|service| !is_repeat(service))
        .cloned()
        .collect()
}

fn misspelt(misspelling: &Misspelling) -> Finding {
    let path = &misspelling.path;
    let (severity, message) = if misspelling.is_refused {
        let message = format!(
            "The operator refuses the key {path}, so it is Degraded and applies none of this ConfigMap."
        );
        (Severity::Error, message)
    } else {
        let message = format!(
            "The operator does not know the key {path}, so it places nothing. From 4.18 the whole ConfigMap is refused for it."
        );
        (Severity::Warning, message)
    };
    Finding::new(misspelling.config_map, message)
        .severity(severity)
        .discriminator(format!("key {path}"))
        .field(components::CONFIG_TEXT)
        .help(&misspelling.correction)
        .fix(Fix::manual("Correct the key"))
}

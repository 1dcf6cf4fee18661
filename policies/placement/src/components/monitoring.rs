//! Where the monitoring components run.

use super::stacks::{self, Component, OPERATOR, Stack};
use super::{Components, Misspelling};
use crate::constraints::{Constraints, spread_keys};
use crate::service::Service;
use crate::volumes::Volume;
use noderoles_sdk::{
    Cluster, Json, Need, Object, Placement, Profile, Requirement, Selector, Toleration, Topology,
    Version, keys, kinds, text,
};

pub const CONFIG_TEXT: &str = "data[config.yaml]";

/// It has no key of its own, and takes the selector and tolerations of the platform's operator.
pub const WEBHOOK: Component = stacks::pair(
    "admission webhook",
    kinds::DEPLOYMENT,
    "prometheus-operator-admission-webhook",
);

pub fn needs() -> [Need; 2] {
    stacks::ALL.map(|stack| {
        Need::of(kinds::CONFIG_MAP)
            .in_namespace(stack.namespace)
            .named(stack.config_map)
            .fields(&[CONFIG_TEXT])
    })
}

pub fn has_monitoring_config(cluster: &Cluster) -> bool {
    stacks::ALL.iter().any(|stack| {
        let config_map = cluster.named(kinds::CONFIG_MAP, stack.config_map);
        matches!(config_map, Ok(Some(_)))
    })
}

pub fn add(cluster: &Cluster, components: &mut Components) {
    add_stack(cluster, &stacks::PLATFORM, components);
    if may_monitor_user_workloads(cluster) {
        add_stack(cluster, &stacks::USER_WORKLOADS, components);
    }
}

fn add_stack(cluster: &Cluster, stack: &Stack, components: &mut Components) {
    let Ok(Some(config_map)) = cluster.named(kinds::CONFIG_MAP, stack.config_map) else {
        return;
    };
    let Some(config) = parse_config(config_map) else {
        components.unreadable = Some(config_map);
        return;
    };
    let profile = Profile::of(cluster);
    components
        .misspellings
        .extend(Misspelling::all(profile, config_map, config, stack));
    let source = Source {
        cluster,
        stack,
        config_map,
    };
    for &component in stack.components {
        let settings = entry(config, component.key);
        if !is_deployed(profile, component.key, entry(settings, "enabled").bool()) {
            continue;
        }
        components
            .services
            .extend(source.service(component, settings));
        let has_webhook = component.key == OPERATOR
            && stack.namespace == stacks::PLATFORM.namespace
            && profile.is_at_least(Version(4, 11));
        if has_webhook {
            components
                .services
                .extend(source.service(WEBHOOK, settings));
        }
    }
}

/// Until 4.19 the operator takes a key in any case.
fn entry(map: Json, key: &str) -> Json {
    let mut entries = map.entries().iter();
    let found = entries.find(|(name, _)| name.eq_ignore_ascii_case(key));
    found.map_or(Json::Null, |&(_, value)| value)
}

/// One stack's ConfigMap.
struct Source<'a> {
    cluster: &'a Cluster,
    stack: &'a Stack,
    config_map: Object,
}

impl Source<'_> {
    /// None if the settings do not place it, so that it runs where the operator's defaults put it.
    fn service(&self, component: Component, settings: Json) -> Option<Service> {
        let profile = Profile::of(self.cluster);
        let mut constraints = Constraints::from(stated_placement(settings));
        if component.key == OPERATOR && constraints.own != Placement::default() {
            add_operators_defaults(profile, &mut constraints);
        }
        let selector = &constraints.own.selector;
        if selector.is_empty() || (self.config_map.file().is_some() && has_placeholder(selector)) {
            return None;
        }
        if component.key != WEBHOOK.key {
            let spread = entry(settings, "topologySpreadConstraints");
            constraints.spread_keys = spread_keys(self.config_map, spread);
        }
        let runs_as_pair = component.is_pair
            && profile.infrastructure == Topology::HighlyAvailable
            && profile.is_at_least(Version(4, 10));
        let replicas = if runs_as_pair { 2 } else { 1 };
        Some(Service {
            object: self.config_map,
            component: component.key,
            pods: format!("the {} pods", component.key),
            field: CONFIG_TEXT,
            placement_fields: &[CONFIG_TEXT],
            namespace: self.stack.namespace,
            workload: (component.kind, component.workload.into()),
            constraints,
            nodes_needed: replicas,
            outage: "monitoring is degraded",
            stops_first: false,
            host_ports: Vec::new(),
            replica_volumes: self.volumes(component, settings, replicas),
        })
    }

    /// A StatefulSet names its claims `TEMPLATE-SET-NUMBER`.
    fn volumes(&self, component: Component, settings: Json, replicas: usize) -> Vec<Volume> {
        let template = entry(settings, "volumeClaimTemplate");
        if template.is_null() {
            return Vec::new();
        }
        let set = component.workload;
        let prefix = match template.get("metadata.name").text() {
            Some(name) => name.into(),
            None if component.key == "thanosRuler" => format!("{set}-data"),
            None => format!("{set}-db"),
        };
        let volume = |number| {
            let claim = format!("{prefix}-{set}-{number}");
            Volume::claimed_as(self.cluster, self.stack.namespace, &claim)
        };
        (0..replicas).filter_map(volume).collect()
    }
}

fn stated_placement(settings: Json) -> Placement {
    let mut placement = Placement::from(Selector::from_map(entry(settings, "nodeSelector")));
    let tolerations = entry(settings, "tolerations").items().iter();
    placement
        .tolerations
        .extend(tolerations.copied().map(Toleration::new));
    placement
}

/// It selects and tolerates the masters, and each setting replaces only its own half of that.
fn add_operators_defaults(profile: &Profile, constraints: &mut Constraints) {
    let placement = &mut constraints.own;
    if placement.selector.is_empty() && !profile.is_hosted() {
        placement.selector.requirements = vec![
            Requirement::equals(keys::OS, "linux"),
            Requirement::equals(keys::MASTER, ""),
        ];
        constraints.own_source = "its default selector";
    }
    if placement.tolerations.is_empty() {
        placement
            .tolerations
            .push(Toleration::exists(keys::MASTER, "NoSchedule"));
    }
}

fn parse_config(config_map: Object) -> Option<Json> {
    let yaml = config_map.get(CONFIG_TEXT).text().unwrap_or_default();
    let json = noderoles_yaml::to_json(yaml).ok()?;
    Json::parse(json).ok()
}

fn has_placeholder(selector: &Selector) -> bool {
    selector.requirements.iter().any(|requirement| {
        text::is_placeholder(requirement.key) || text::is_placeholder(requirement.values[0])
    })
}

/// The platform's own ConfigMap is what turns the second stack on. If that cannot be read, it may be on.
fn may_monitor_user_workloads(cluster: &Cluster) -> bool {
    let config_map = match cluster.named(kinds::CONFIG_MAP, stacks::PLATFORM.config_map) {
        Ok(Some(config_map)) => config_map,
        Ok(None) => return false,
        Err(_) => return true,
    };
    match parse_config(config_map) {
        Some(config) => entry(config, "enableUserWorkload").bool() == Some(true),
        None => true,
    }
}

fn is_deployed(profile: &Profile, component: &str, enabled: Option<bool>) -> bool {
    match component {
        "alertmanager" => enabled == Some(true),
        // The metrics server took its place.
        "k8sPrometheusAdapter" => !profile.is_at_least(Version(4, 16)),
        _ => enabled != Some(false),
    }
}

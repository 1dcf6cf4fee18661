//! Where the image registry and the monitoring stack run.

use crate::constraints::placement_of;
use crate::service::Service;
use noderoles_sdk::{
    Cluster, Json, Kind, Need, Object, Placement, Profile, Requirement, Selector, Topology,
    Version, keys, kinds, text,
};

const CONFIG_TEXT: &str = "data[config.yaml]";

/// A monitoring stack's ConfigMap, and its components.
struct Stack {
    namespace: &'static str,
    config_map: &'static str,
    /// Each one's key in the ConfigMap, with the workload that runs it.
    components: &'static [(&'static str, Kind, &'static str)],
}

const PLATFORM_STACK: Stack = Stack {
    namespace: "openshift-monitoring",
    config_map: "cluster-monitoring-config",
    components: &[
        ("alertmanagerMain", kinds::STATEFUL_SET, "alertmanager-main"),
        (
            "k8sPrometheusAdapter",
            kinds::DEPLOYMENT,
            "prometheus-adapter",
        ),
        ("kubeStateMetrics", kinds::DEPLOYMENT, "kube-state-metrics"),
        ("metricsServer", kinds::DEPLOYMENT, "metrics-server"),
        ("monitoringPlugin", kinds::DEPLOYMENT, "monitoring-plugin"),
        (
            "openshiftStateMetrics",
            kinds::DEPLOYMENT,
            "openshift-state-metrics",
        ),
        ("prometheusK8s", kinds::STATEFUL_SET, "prometheus-k8s"),
        (
            "prometheusOperator",
            kinds::DEPLOYMENT,
            "prometheus-operator",
        ),
        ("telemeterClient", kinds::DEPLOYMENT, "telemeter-client"),
        ("thanosQuerier", kinds::DEPLOYMENT, "thanos-querier"),
    ],
};

const USER_WORKLOAD_STACK: Stack = Stack {
    namespace: "openshift-user-workload-monitoring",
    config_map: "user-workload-monitoring-config",
    components: &[
        (
            "alertmanager",
            kinds::STATEFUL_SET,
            "alertmanager-user-workload",
        ),
        (
            "prometheus",
            kinds::STATEFUL_SET,
            "prometheus-user-workload",
        ),
        (
            "prometheusOperator",
            kinds::DEPLOYMENT,
            "prometheus-operator",
        ),
        (
            "thanosRuler",
            kinds::STATEFUL_SET,
            "thanos-ruler-user-workload",
        ),
    ],
};

const STACKS: [Stack; 2] = [PLATFORM_STACK, USER_WORKLOAD_STACK];

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.push(Need::of(kinds::IMAGE_REGISTRY_CONFIG).fields(&[
        "spec.affinity",
        "spec.managementState",
        "spec.nodeSelector",
        "spec.replicas",
        "spec.tolerations",
    ]));
    for stack in &STACKS {
        let config_map = Need::of(kinds::CONFIG_MAP)
            .in_namespace(stack.namespace)
            .named(stack.config_map);
        needs.push(config_map.fields(&[CONFIG_TEXT]));
    }
    needs
}

pub struct Components {
    pub services: Vec<Service>,
    /// A ConfigMap whose text is not YAML.
    pub unreadable: Option<Object>,
}

impl Components {
    pub fn of(cluster: &Cluster) -> &'static Self {
        cluster.derived(Self::new)
    }

    fn new(cluster: &Cluster) -> Self {
        let mut components = Self {
            services: Vec::new(),
            unreadable: None,
        };
        for &config in cluster.seen(kinds::IMAGE_REGISTRY_CONFIG) {
            components.services.extend(registry(config));
        }
        components.add_stack(cluster, &PLATFORM_STACK);
        if may_monitor_user_workloads(cluster) {
            components.add_stack(cluster, &USER_WORKLOAD_STACK);
        }
        components
    }

    fn add_stack(&mut self, cluster: &Cluster, stack: &Stack) {
        let Ok(Some(config_map)) = cluster.named(kinds::CONFIG_MAP, stack.config_map) else {
            return;
        };
        let Some(config) = parse_config(config_map) else {
            self.unreadable = Some(config_map);
            return;
        };
        let profile = Profile::of(cluster);
        for &(name, kind, workload) in stack.components {
            let settings = config.key(name);
            if !is_deployed(profile, name, settings.key("enabled").bool()) {
                continue;
            }
            let placement = Placement::new(settings);
            // Without a selector of its own it runs wherever ordinary pods do.
            if placement.selector.is_empty() {
                continue;
            }
            if config_map.file().is_some() && has_placeholder(&placement.selector) {
                continue;
            }
            self.services.push(Service {
                object: config_map,
                component: name,
                pods: format!("the {name} pods"),
                field: CONFIG_TEXT,
                placement_fields: &[CONFIG_TEXT],
                namespace: stack.namespace,
                workload: (kind, workload.into()),
                constraints: placement.into(),
                nodes_needed: if runs_as_pair(profile, name) { 2 } else { 1 },
                outage: "monitoring is degraded",
            });
        }
    }
}

pub fn has_monitoring_config(cluster: &Cluster) -> bool {
    STACKS.iter().any(|stack| {
        let config_map = cluster.named(kinds::CONFIG_MAP, stack.config_map);
        matches!(config_map, Ok(Some(_)))
    })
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
    let config_map = match cluster.named(kinds::CONFIG_MAP, PLATFORM_STACK.config_map) {
        Ok(Some(config_map)) => config_map,
        Ok(None) => return false,
        Err(_) => return true,
    };
    match parse_config(config_map) {
        Some(config) => config.key("enableUserWorkload").bool() == Some(true),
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

/// Whether the component has two replicas that must run on different nodes.
fn runs_as_pair(profile: &Profile, component: &str) -> bool {
    matches!(component, "prometheusK8s" | "alertmanagerMain")
        && profile.infrastructure == Topology::HighlyAvailable
        && profile.is_at_least(Version(4, 10))
}

fn registry(config: Object) -> Option<Service> {
    let replicas = config.get("spec.replicas").count();
    let is_unmanaged = matches!(
        config.known("spec.managementState"),
        Some("Removed" | "Unmanaged")
    );
    if is_unmanaged || replicas == Some(0) || config.is_templated("spec") {
        return None;
    }
    let mut placement = placement_of(config, "spec");
    let requirements = &mut placement.selector.requirements;
    if !requirements.iter().any(|wanted| wanted.key == keys::OS) {
        requirements.push(Requirement::equals(keys::OS, "linux"));
    }
    // The operator keeps a pair apart, unless it is given an affinity.
    let lacks_affinity = config.get("spec.affinity").is_null() && !config.is_part();
    let is_kept_apart = replicas == Some(2) && lacks_affinity;
    Some(Service {
        object: config,
        component: "",
        pods: "the image registry's pods".into(),
        field: "spec.nodeSelector",
        placement_fields: &["spec.affinity", "spec.nodeSelector", "spec.tolerations"],
        namespace: "openshift-image-registry",
        workload: (kinds::DEPLOYMENT, "image-registry".into()),
        constraints: placement.into(),
        nodes_needed: if is_kept_apart { 2 } else { 1 },
        outage: "builds and pulls from it fail",
    })
}

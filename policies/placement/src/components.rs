//! Where the image registry and the monitoring stack run.

use crate::service::Service;
use crate::yaml;
use noderoles_sdk::{
    Cluster, Need, Object, Placement, Profile, Requirement, Topology, Version, keys, kinds, text,
};

const CONFIG_TEXT: &str = "data[config.yaml]";

/// A monitoring stack's ConfigMap, and its components.
pub struct Stack {
    namespace: &'static str,
    pub config_map: &'static str,
    components: &'static [&'static str],
}

pub const STACKS: [Stack; 2] = [
    Stack {
        namespace: "openshift-monitoring",
        config_map: "cluster-monitoring-config",
        components: &[
            "alertmanagerMain",
            "k8sPrometheusAdapter",
            "kubeStateMetrics",
            "metricsServer",
            "monitoringPlugin",
            "openshiftStateMetrics",
            "prometheusK8s",
            "prometheusOperator",
            "telemeterClient",
            "thanosQuerier",
        ],
    },
    Stack {
        namespace: "openshift-user-workload-monitoring",
        config_map: "user-workload-monitoring-config",
        components: &[
            "alertmanager",
            "prometheus",
            "prometheusOperator",
            "thanosRuler",
        ],
    },
];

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
        cluster.derived(|cluster| {
            let services = cluster
                .seen(kinds::IMAGE_REGISTRY_CONFIG)
                .iter()
                .filter_map(|&it| registry(it))
                .collect();
            let mut components = Self {
                services,
                unreadable: None,
            };
            components.add_stack(cluster, &STACKS[0]);
            if may_monitor_user_workloads(cluster) {
                components.add_stack(cluster, &STACKS[1]);
            }
            components
        })
    }

    fn add_stack(&mut self, cluster: &Cluster, stack: &Stack) {
        let Ok(Some(object)) = cluster.named(kinds::CONFIG_MAP, stack.config_map) else {
            return;
        };
        let Some(config) = yaml::parse(object.get(CONFIG_TEXT).text().unwrap_or_default()) else {
            self.unreadable = Some(object);
            return;
        };
        let profile = Profile::of(cluster);
        let has_pairs = profile.infrastructure == Topology::HighlyAvailable
            && profile.is_at_least(Version(4, 10));
        for &name in stack
            .components
            .iter()
            .filter(|name| is_deployed(profile, name, config.key(name).key("enabled").bool()))
        {
            let placement = Placement::new(config.key(name));
            // Without a selector of its own it runs wherever ordinary pods do.
            let mut values = placement
                .selector
                .requirements
                .iter()
                .flat_map(|it| [it.key, it.values[0]]);
            if placement.selector.is_empty()
                || (object.file().is_some() && values.any(text::is_placeholder))
            {
                continue;
            }
            self.services.push(Service {
                object,
                part: name,
                pods: format!("the {name} pods"),
                field: CONFIG_TEXT,
                namespace: stack.namespace,
                constraints: placement.into(),
                nodes_needed: if has_pairs && matches!(name, "prometheusK8s" | "alertmanagerMain") {
                    2
                } else {
                    1
                },
                outage: "monitoring is degraded",
            });
        }
    }
}

/// The platform's own ConfigMap is what turns the second stack on.
fn may_monitor_user_workloads(cluster: &Cluster) -> bool {
    let is_on = |object: Object| {
        let config = yaml::parse(object.get(CONFIG_TEXT).text().unwrap_or_default());
        config.is_none_or(|config| config.key("enableUserWorkload").bool() == Some(true))
    };
    cluster
        .named(kinds::CONFIG_MAP, STACKS[0].config_map)
        .map_or(true, |object| object.is_some_and(is_on))
}

fn is_deployed(profile: &Profile, component: &str, enabled: Option<bool>) -> bool {
    match component {
        "alertmanager" => enabled == Some(true),
        // The metrics server took its place.
        "k8sPrometheusAdapter" => !profile.is_at_least(Version(4, 16)),
        _ => enabled != Some(false),
    }
}

fn registry(config: Object) -> Option<Service> {
    let mut placement = Placement::new(config.get("spec"));
    if placement
        .selector
        .requirements
        .iter()
        .all(|requirement| requirement.key != keys::OS)
    {
        placement
            .selector
            .requirements
            .push(Requirement::equals(keys::OS, "linux"));
    }
    let replicas = config.get("spec.replicas").count();
    let is_managed = !matches!(
        config.known("spec.managementState"),
        Some("Removed" | "Unmanaged")
    );
    (is_managed && replicas != Some(0) && !config.is_templated("spec")).then(|| Service {
        object: config,
        part: "",
        pods: "the image registry's pods".into(),
        field: "spec.nodeSelector",
        namespace: "openshift-image-registry",
        constraints: placement.into(),
        // The operator keeps a pair apart, unless it is given an affinity.
        nodes_needed: if replicas == Some(2) && config.get("spec.affinity").is_null() {
            2
        } else {
            1
        },
        outage: "builds and pulls from it fail",
    })
}

//! The components of the two monitoring stacks.

use noderoles_sdk::{Kind, kinds};

/// The key of the one component that runs on the masters by default.
pub const OPERATOR: &str = "prometheusOperator";

pub struct Stack {
    pub namespace: &'static str,
    pub config_map: &'static str,
    pub components: &'static [Component],
}

#[derive(Clone, Copy)]
pub struct Component {
    /// In the ConfigMap.
    pub key: &'static str,
    pub kind: Kind,
    pub workload: &'static str,
    /// Whether it has two replicas that must run on different nodes, where the cluster has several.
    pub is_pair: bool,
}

const fn single(key: &'static str, kind: Kind, workload: &'static str) -> Component {
    Component {
        key,
        kind,
        workload,
        is_pair: false,
    }
}

pub const fn pair(key: &'static str, kind: Kind, workload: &'static str) -> Component {
    Component {
        key,
        kind,
        workload,
        is_pair: true,
    }
}

pub const PLATFORM: Stack = Stack {
    namespace: "openshift-monitoring",
    config_map: "cluster-monitoring-config",
    components: &[
        pair("alertmanagerMain", kinds::STATEFUL_SET, "alertmanager-main"),
        pair(
            "k8sPrometheusAdapter",
            kinds::DEPLOYMENT,
            "prometheus-adapter",
        ),
        single("kubeStateMetrics", kinds::DEPLOYMENT, "kube-state-metrics"),
        pair("metricsServer", kinds::DEPLOYMENT, "metrics-server"),
        pair("monitoringPlugin", kinds::DEPLOYMENT, "monitoring-plugin"),
        single(
            "openshiftStateMetrics",
            kinds::DEPLOYMENT,
            "openshift-state-metrics",
        ),
        pair("prometheusK8s", kinds::STATEFUL_SET, "prometheus-k8s"),
        single(OPERATOR, kinds::DEPLOYMENT, "prometheus-operator"),
        single("telemeterClient", kinds::DEPLOYMENT, "telemeter-client"),
        pair("thanosQuerier", kinds::DEPLOYMENT, "thanos-querier"),
    ],
};

pub const USER_WORKLOADS: Stack = Stack {
    namespace: "openshift-user-workload-monitoring",
    config_map: "user-workload-monitoring-config",
    components: &[
        pair(
            "alertmanager",
            kinds::STATEFUL_SET,
            "alertmanager-user-workload",
        ),
        pair(
            "prometheus",
            kinds::STATEFUL_SET,
            "prometheus-user-workload",
        ),
        single(OPERATOR, kinds::DEPLOYMENT, "prometheus-operator"),
        pair(
            "thanosRuler",
            kinds::STATEFUL_SET,
            "thanos-ruler-user-workload",
        ),
    ],
};

pub const ALL: [Stack; 2] = [PLATFORM, USER_WORKLOADS];

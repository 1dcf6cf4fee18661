//! The names that `for` takes. Files have no discovery, so a kind is known here or declared.

use crate::definition::Resource;
use crate::mistake::{Mistake, Text};
use noderoles_sdk::{Kind, kinds};
use noderoles_suggest::suggest;
use std::collections::BTreeMap;

/// Each with its short name. Of two with one plural, `oc` takes the earlier.
#[rustfmt::skip]
const KNOWN: &[(Kind, &str)] = &[
    (kinds::NODE, "no"),
    (kinds::NAMESPACE, "ns"),
    (kinds::POD, "po"),
    (kinds::CONFIG_MAP, "cm"),
    (kinds::SERVICE, "svc"),
    (kinds::DAEMON_SET, "ds"),
    (kinds::DEPLOYMENT, "deploy"),
    (kinds::REPLICA_SET, "rs"),
    (kinds::REPLICATION_CONTROLLER, "rc"),
    (kinds::STATEFUL_SET, "sts"),
    (kinds::POD_DISRUPTION_BUDGET, "pdb"),
    (kinds::PERSISTENT_VOLUME, "pv"),
    (kinds::PERSISTENT_VOLUME_CLAIM, "pvc"),
    (kinds::STORAGE_CLASS, "sc"),
    (kinds::CSI_NODE, ""),
    (kinds::RUNTIME_CLASS, ""),
    (kinds::CERTIFICATE_SIGNING_REQUEST, "csr"),
    (kinds::MACHINE, ""),
    (kinds::MACHINE_SET, ""),
    (kinds::MACHINE_HEALTH_CHECK, "mhc"),
    (kinds::CONTROL_PLANE_MACHINE_SET, ""),
    (kinds::MACHINE_CONFIG, "mc"),
    (kinds::MACHINE_CONFIG_POOL, "mcp"),
    (kinds::MACHINE_CONFIGURATION, ""),
    (kinds::MACHINE_OS_CONFIG, ""),
    (kinds::KUBELET_CONFIG, ""),
    (kinds::CONTAINER_RUNTIME_CONFIG, "ctrcfg"),
    (kinds::PERFORMANCE_PROFILE, ""),
    (kinds::CLUSTER_VERSION, ""),
    (kinds::INFRASTRUCTURE, ""),
    (kinds::PROXY, ""),
    (kinds::SCHEDULER, ""),
    (kinds::IMAGE_DIGEST_MIRROR_SET, "idms"),
    (kinds::IMAGE_TAG_MIRROR_SET, "itms"),
    (kinds::IMAGE_CONTENT_SOURCE_POLICY, ""),
    (kinds::INGRESS_CONTROLLER, ""),
    (kinds::INSTALL_CONFIG, ""),
    (Kind::namespaced("batch", "v1", "CronJob", "cronjobs"), "cj"),
    (Kind::namespaced("batch", "v1", "Job", "jobs"), ""),
    (Kind::namespaced("", "v1", "LimitRange", "limitranges"), "limits"),
    (Kind::namespaced("", "v1", "ResourceQuota", "resourcequotas"), "quota"),
    (Kind::namespaced("", "v1", "ServiceAccount", "serviceaccounts"), "sa"),
    (Kind::namespaced("autoscaling", "v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"), "hpa"),
    (Kind::namespaced("networking.k8s.io", "v1", "Ingress", "ingresses"), "ing"),
    (Kind::namespaced("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies"), "netpol"),
    (Kind::cluster("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses"), "pc"),
    (Kind::cluster("storage.k8s.io", "v1", "CSIDriver", "csidrivers"), ""),
    (Kind::namespaced("apps.openshift.io", "v1", "DeploymentConfig", "deploymentconfigs"), "dc"),
    (Kind::cluster("autoscaling.openshift.io", "v1", "ClusterAutoscaler", "clusterautoscalers"), "ca"),
    (Kind::namespaced("autoscaling.openshift.io", "v1beta1", "MachineAutoscaler", "machineautoscalers"), "ma"),
    (Kind::cluster("config.openshift.io", "v1", "ClusterOperator", "clusteroperators"), "co"),
    (Kind::cluster("config.openshift.io", "v1", "FeatureGate", "featuregates"), ""),
    (Kind::namespaced("route.openshift.io", "v1", "Route", "routes"), ""),
    (Kind::namespaced("tuned.openshift.io", "v1", "Tuned", "tuneds"), ""),
    (Kind::namespaced("metal3.io", "v1alpha1", "BareMetalHost", "baremetalhosts"), "bmh"),
    (Kind::namespaced("operators.coreos.com", "v1alpha1", "Subscription", "subscriptions"), "sub"),
    (Kind::cluster("nmstate.io", "v1", "NodeNetworkConfigurationPolicy", "nodenetworkconfigurationpolicies"), "nncp"),
    (Kind::cluster("nmstate.io", "v1", "NMState", "nmstates"), ""),
    (Kind::namespaced("sriovnetwork.openshift.io", "v1", "SriovNetworkNodePolicy", "sriovnetworknodepolicies"), ""),
    (Kind::namespaced("metallb.io", "v1beta1", "MetalLB", "metallbs"), ""),
    (Kind::namespaced("metallb.io", "v1beta1", "L2Advertisement", "l2advertisements"), ""),
    (Kind::namespaced("metallb.io", "v1beta1", "BGPAdvertisement", "bgpadvertisements"), ""),
    (Kind::namespaced("metallb.io", "v1beta2", "BGPPeer", "bgppeers"), ""),
    (Kind::namespaced("loki.grafana.com", "v1", "LokiStack", "lokistacks"), ""),
    (Kind::namespaced("ocs.openshift.io", "v1", "StorageCluster", "storageclusters"), ""),
    (kinds::IMAGE_CONFIG, ""),
    (kinds::INGRESS_CONFIG, ""),
    (kinds::IMAGE_REGISTRY_CONFIG, ""),
];

/// To `oc`, `images` and `configs` alone mean other kinds than these.
const ONLY_WITH_GROUP: [Kind; 2] = [kinds::IMAGE_CONFIG, kinds::IMAGE_REGISTRY_CONFIG];

pub struct Resources(Vec<(Kind, &'static str)>);

impl Resources {
    /// A declared resource comes before a known one.
    pub fn with(declared: &'static BTreeMap<String, Resource>) -> Result<Self, Mistake> {
        let mut all = Vec::new();
        for (name, resource) in declared {
            let (plural, group) = name.split_once('.').unwrap_or((name, ""));
            let kind = Kind {
                group,
                version: &resource.version,
                name: &resource.kind.value,
                plural,
                namespaced: resource.namespaced,
            };
            if plural.eq_ignore_ascii_case("secrets") && group.is_empty() {
                return Err(Mistake::at(&resource.kind, NO_SECRETS));
            }
            all.push((kind, ""));
        }
        all.extend_from_slice(KNOWN);
        Ok(Self(all))
    }

    /// Takes `machineset`, `MachineSets`, `machinesets.machine.openshift.io` or `mcp`.
    pub fn find(&self, written: &Text) -> Result<Kind, Mistake> {
        let word = written.value.to_lowercase();
        let (name, qualifier) = word.split_once('.').unwrap_or((&word, ""));
        let is_meant = |&&(kind, short_name): &&(Kind, &str)| {
            let names = [kind.plural, kind.name, short_name];
            let has_name = names.iter().any(|known| known.eq_ignore_ascii_case(name));
            !name.is_empty() && has_name && is_in_group(kind, qualifier)
        };
        match self.0.iter().find(is_meant) {
            Some(&(kind, _)) => Ok(kind),
            None => Err(Mistake::at(written, self.why_unknown(&word))),
        }
    }

    fn why_unknown(&self, word: &str) -> String {
        if matches!(word, "secret" | "secrets") {
            return NO_SECRETS.into();
        }
        let spelled = |&(kind, _): &(Kind, &str)| {
            let needs_group = word.contains('.') || ONLY_WITH_GROUP.contains(&kind);
            if needs_group && !kind.group.is_empty() {
                format!("{}.{}", kind.plural, kind.group)
            } else {
                kind.plural.into()
            }
        };
        let suggestion = suggest(word, self.0.iter().map(spelled));
        format!(
            "unknown resource `{word}`{suggestion}\n\
             Any other can be declared at the top level, with what `oc api-resources` says of it:\n\
             resources:\n  PLURAL.GROUP: {{ version: v1, kind: KIND, namespaced: true }}"
        )
    }
}

const NO_SECRETS: &str = "no policy may read Secrets";

/// `qualifier` is empty, `GROUP` or `VERSION.GROUP`, and the group may be cut short.
fn is_in_group(kind: Kind, qualifier: &str) -> bool {
    if qualifier.is_empty() {
        return !ONLY_WITH_GROUP.contains(&kind);
    }
    let version = format!("{}.", kind.version);
    let group = qualifier.strip_prefix(&version).unwrap_or(qualifier);
    kind.group.starts_with(group)
}

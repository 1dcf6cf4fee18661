//! The kinds that several policies are likely to read. The default grants cover them.

use crate::Kind;

const APPS: &str = "apps";
const CONFIG: &str = "config.openshift.io";
const MACHINE_API: &str = "machine.openshift.io";
const MCO: &str = "machineconfiguration.openshift.io";
const OPERATOR: &str = "operator.openshift.io";
const STORAGE: &str = "storage.k8s.io";

pub const CONFIG_MAP: Kind = Kind::namespaced("", "v1", "ConfigMap", "configmaps");
pub const NAMESPACE: Kind = Kind::cluster("", "v1", "Namespace", "namespaces");
pub const NODE: Kind = Kind::cluster("", "v1", "Node", "nodes");
pub const POD: Kind = Kind::namespaced("", "v1", "Pod", "pods");
pub const RUNTIME_CLASS: Kind =
    Kind::cluster("node.k8s.io", "v1", "RuntimeClass", "runtimeclasses");
pub const SERVICE: Kind = Kind::namespaced("", "v1", "Service", "services");
pub const POD_DISRUPTION_BUDGET: Kind = Kind::namespaced(
    "policy",
    "v1",
    "PodDisruptionBudget",
    "poddisruptionbudgets",
);
pub const CERTIFICATE_SIGNING_REQUEST: Kind = Kind::cluster(
    "certificates.k8s.io",
    "v1",
    "CertificateSigningRequest",
    "certificatesigningrequests",
);

pub const CSI_NODE: Kind = Kind::cluster(STORAGE, "v1", "CSINode", "csinodes");
pub const PERSISTENT_VOLUME: Kind =
    Kind::cluster("", "v1", "PersistentVolume", "persistentvolumes");
pub const PERSISTENT_VOLUME_CLAIM: Kind =
    Kind::namespaced("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims");
pub const STORAGE_CLASS: Kind = Kind::cluster(STORAGE, "v1", "StorageClass", "storageclasses");

pub const DAEMON_SET: Kind = Kind::namespaced(APPS, "v1", "DaemonSet", "daemonsets");
pub const DEPLOYMENT: Kind = Kind::namespaced(APPS, "v1", "Deployment", "deployments");
pub const REPLICA_SET: Kind = Kind::namespaced(APPS, "v1", "ReplicaSet", "replicasets");
pub const REPLICATION_CONTROLLER: Kind =
    Kind::namespaced("", "v1", "ReplicationController", "replicationcontrollers");
pub const STATEFUL_SET: Kind = Kind::namespaced(APPS, "v1", "StatefulSet", "statefulsets");

pub const CLUSTER_VERSION: Kind = Kind::cluster(CONFIG, "v1", "ClusterVersion", "clusterversions");
pub const IMAGE_CONFIG: Kind = Kind::cluster(CONFIG, "v1", "Image", "images");
pub const IMAGE_DIGEST_MIRROR_SET: Kind = Kind::cluster(
    CONFIG,
    "v1",
    "ImageDigestMirrorSet",
    "imagedigestmirrorsets",
);
pub const IMAGE_TAG_MIRROR_SET: Kind =
    Kind::cluster(CONFIG, "v1", "ImageTagMirrorSet", "imagetagmirrorsets");
pub const INFRASTRUCTURE: Kind = Kind::cluster(CONFIG, "v1", "Infrastructure", "infrastructures");
pub const INGRESS_CONFIG: Kind = Kind::cluster(CONFIG, "v1", "Ingress", "ingresses");
pub const PROXY: Kind = Kind::cluster(CONFIG, "v1", "Proxy", "proxies");
pub const SCHEDULER: Kind = Kind::cluster(CONFIG, "v1", "Scheduler", "schedulers");

pub const CONTAINER_RUNTIME_CONFIG: Kind = Kind::cluster(
    MCO,
    "v1",
    "ContainerRuntimeConfig",
    "containerruntimeconfigs",
);
pub const KUBELET_CONFIG: Kind = Kind::cluster(MCO, "v1", "KubeletConfig", "kubeletconfigs");
pub const MACHINE_CONFIG: Kind = Kind::cluster(MCO, "v1", "MachineConfig", "machineconfigs");
pub const MACHINE_CONFIG_POOL: Kind =
    Kind::cluster(MCO, "v1", "MachineConfigPool", "machineconfigpools");
pub const MACHINE_OS_CONFIG: Kind = Kind::cluster(MCO, "v1", "MachineOSConfig", "machineosconfigs");
pub const PERFORMANCE_PROFILE: Kind = Kind::cluster(
    "performance.openshift.io",
    "v2",
    "PerformanceProfile",
    "performanceprofiles",
);

pub const CONTROL_PLANE_MACHINE_SET: Kind = Kind::namespaced(
    MACHINE_API,
    "v1",
    "ControlPlaneMachineSet",
    "controlplanemachinesets",
);
pub const MACHINE: Kind = Kind::namespaced(MACHINE_API, "v1beta1", "Machine", "machines");
pub const MACHINE_HEALTH_CHECK: Kind = Kind::namespaced(
    MACHINE_API,
    "v1beta1",
    "MachineHealthCheck",
    "machinehealthchecks",
);
pub const MACHINE_SET: Kind = Kind::namespaced(MACHINE_API, "v1beta1", "MachineSet", "machinesets");

pub const IMAGE_REGISTRY_CONFIG: Kind = Kind::cluster(
    "imageregistry.operator.openshift.io",
    "v1",
    "Config",
    "configs",
);
pub const IMAGE_CONTENT_SOURCE_POLICY: Kind = Kind::cluster(
    OPERATOR,
    "v1alpha1",
    "ImageContentSourcePolicy",
    "imagecontentsourcepolicies",
);
pub const MACHINE_CONFIGURATION: Kind = Kind::cluster(
    OPERATOR,
    "v1",
    "MachineConfiguration",
    "machineconfigurations",
);
pub const INGRESS_CONTROLLER: Kind =
    Kind::namespaced(OPERATOR, "v1", "IngressController", "ingresscontrollers");

/// An install-config, from its file or from the ConfigMap `cluster-config-v1`.
pub const INSTALL_CONFIG: Kind =
    Kind::cluster("noderoles", "v1", "InstallConfig", "installconfigs");
/// The master-config.yaml of OpenShift 3. Only files hold one.
pub const MASTER_CONFIG: Kind = Kind::cluster("", "v1", "MasterConfig", "masterconfigs");
/// A file that was opened, named by its path, with the identity of each document in it.
pub const SOURCE_FILE: Kind = Kind::cluster("noderoles", "v1", "SourceFile", "sourcefiles");

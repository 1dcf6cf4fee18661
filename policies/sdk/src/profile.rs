//! What sort of cluster this is.

use crate::{Cluster, Need, Node, Platform, kinds};
use std::fmt;

const KUBELET_VERSION: &str = "status.nodeInfo.kubeletVersion";
const RELEASE: &str = "status.desired.version";
const CONTROL_PLANE_TOPOLOGY: &str = "status.controlPlaneTopology";
const INFRASTRUCTURE_TOPOLOGY: &str = "status.infrastructureTopology";
const PLATFORM_FIELDS: [&str; 3] = [
    "status.platformStatus.type",
    "status.platform",
    "spec.platformSpec.type",
];
const REGION_FIELDS: [&str; 4] = [
    "status.platformStatus.aws.region",
    "status.platformStatus.gcp.region",
    "status.platformStatus.ibmcloud.location",
    "status.platformStatus.powervs.region",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distribution {
    OpenShift3,
    /// OpenShift 4 or later.
    OpenShift4,
    MicroShift,
    /// There are nodes, and nothing about them or the cluster is OpenShift's.
    Kubernetes,
    /// The input does not say, as with a folder of manifests.
    Unknown,
}

/// An OpenShift release, such as `Version(4, 14)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// From a text such as `4.18.3` or `v1.31.2+abc`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim_start_matches('v').split(['.', '-', '+']);
        let major = parts.next()?.parse().ok()?;
        let minor = parts.next()?.parse().ok()?;
        Some(Self(major, minor))
    }

    /// The release that ships a node's kubelet, counted on from 4.22 as 4.23 and so forth. Reads
    /// [`Profile::needs`].
    pub fn of_node(node: Node) -> Option<Self> {
        Self::of_kubelet(node.known(KUBELET_VERSION)?)
    }

    /// The release that ships this kubelet.
    fn of_kubelet(text: &str) -> Option<Self> {
        match Self::parse(text)? {
            Self(1, minor @ ..=11) => Some(Self(3, minor)),
            Self(1, 12 | 13) => Some(Self(4, 1)),
            Self(1, 14 | 15) => Some(Self(4, 2)),
            Self(1, minor) => Some(Self(4, minor - 13)),
            _ => None,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// The layout that the installer recorded. It gives no node count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    HighlyAvailable,
    HighlyAvailableArbiter,
    DualReplica,
    SingleReplica,
    /// The control plane is hosted elsewhere.
    External,
    Unknown,
}

impl Topology {
    fn new(name: Option<&str>) -> Self {
        match name {
            Some("HighlyAvailable") => Self::HighlyAvailable,
            Some("HighlyAvailableArbiter") => Self::HighlyAvailableArbiter,
            Some("DualReplica") => Self::DualReplica,
            Some("SingleReplica") => Self::SingleReplica,
            Some("External") => Self::External,
            _ => Self::Unknown,
        }
    }
}

/// The cluster's distribution, version, platform and shape.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Profile {
    pub distribution: Distribution,
    /// From ClusterVersion, else from the newest kubelet. None off OpenShift.
    pub version: Option<Version>,
    pub platform: Platform,
    /// Azure records none.
    pub region: Option<&'static str>,
    pub control_plane: Topology,
    pub infrastructure: Topology,
}

impl Profile {
    pub fn needs() -> Vec<Need> {
        let infrastructure = Need::of(kinds::INFRASTRUCTURE)
            .fields(&[CONTROL_PLANE_TOPOLOGY, INFRASTRUCTURE_TOPOLOGY])
            .fields(&PLATFORM_FIELDS)
            .fields(&REGION_FIELDS);
        vec![
            Node::need().fields(&[KUBELET_VERSION]),
            Need::of(kinds::CLUSTER_VERSION).fields(&[RELEASE]),
            infrastructure,
            Need::of(kinds::SCHEDULER),
            Need::of(kinds::MACHINE_CONFIG_POOL),
            Need::of(kinds::MASTER_CONFIG),
        ]
    }

    pub fn of(cluster: &Cluster) -> &'static Self {
        cluster.derived(Self::new)
    }

    fn new(cluster: &Cluster) -> Self {
        let distribution = distribution(cluster);
        let version = match distribution {
            Distribution::Kubernetes => None,
            _ => release(cluster),
        };
        let infrastructure = cluster.seen(kinds::INFRASTRUCTURE).first();
        let read = |field: &str| infrastructure?.known(field);
        let platform_name = PLATFORM_FIELDS.into_iter().find_map(read);
        Self {
            distribution,
            version,
            platform: platform_name.map_or(Platform::Unknown, Platform::named),
            region: REGION_FIELDS.into_iter().find_map(read),
            control_plane: Topology::new(read(CONTROL_PLANE_TOPOLOGY)),
            infrastructure: Topology::new(read(INFRASTRUCTURE_TOPOLOGY)),
        }
    }

    pub fn is_hosted(&self) -> bool {
        self.control_plane == Topology::External
    }

    /// Whether the version is known, and older than this one.
    pub fn is_before(&self, version: Version) -> bool {
        self.version.is_some_and(|ours| ours < version)
    }

    /// Whether the version is known, and this one or newer.
    pub fn is_at_least(&self, version: Version) -> bool {
        self.version.is_some_and(|ours| ours >= version)
    }
}

fn release(cluster: &Cluster) -> Option<Version> {
    if let Some(cluster_version) = cluster.seen(kinds::CLUSTER_VERSION).first()
        && let Some(version) = cluster_version.known(RELEASE).and_then(Version::parse)
    {
        return Some(version);
    }
    let nodes = Node::seen(cluster).into_iter();
    nodes.filter_map(Version::of_node).max()
}

fn kubelet_versions(cluster: &Cluster) -> impl Iterator<Item = &'static str> {
    Node::seen(cluster)
        .into_iter()
        .filter_map(|node| node.known(KUBELET_VERSION))
}

/// Objects decide, not which kinds are served: anyone can install OpenShift's CRDs.
fn distribution(cluster: &Cluster) -> Distribution {
    let has = |kind| !cluster.seen(kind).is_empty();
    let openshift_kinds = [
        kinds::CLUSTER_VERSION,
        kinds::INFRASTRUCTURE,
        kinds::SCHEDULER,
        kinds::MACHINE_CONFIG_POOL,
    ];
    if openshift_kinds.into_iter().any(has) {
        return Distribution::OpenShift4;
    }
    let nodes = Node::seen(cluster);
    let any_node = |test: fn(&Node) -> bool| nodes.iter().any(test);
    if any_node(|node| node.label("node.kubernetes.io/instance-type") == Some("rhde")) {
        Distribution::MicroShift
    } else if any_node(|node| node.label("node.openshift.io/os_id").is_some()) {
        Distribution::OpenShift4
    } else if has(kinds::MASTER_CONFIG) || kubelet_versions(cluster).any(is_openshift_3_kubelet) {
        Distribution::OpenShift3
    } else if !nodes.is_empty() {
        Distribution::Kubernetes
    } else {
        Distribution::Unknown
    }
}

/// OpenShift 3 stamps its kubelets with a bare commit: `v1.11.0+d4cacc0`.
fn is_openshift_3_kubelet(version: &str) -> bool {
    let Some((release, build)) = version.split_once('+') else {
        return false;
    };
    let is_commit = build.len() >= 7 && build.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_commit
        && !release.contains('-')
        && matches!(Version::of_kubelet(version), Some(Version(3, _)))
}

//! KubeletConfigs, ContainerRuntimeConfigs and PerformanceProfiles, of which controllers make MachineConfigs.

use super::content::{Content, Facet, Item, is_blank};
use crate::configs::{self, OperatorSelector, POOL_SELECTOR};
use noderoles_sdk::{Cluster, Json, Labels, Need, Object, Pool, Profile, Version, kinds};

pub const KUBELET_FILE: &str = "/etc/kubernetes/kubelet.conf";
const SIZING_FILE: &str = "/etc/node-sizing-enabled.env";

pub const KUBELET: &str = "spec.kubeletConfig";
pub const TLS_PROFILE: &str = "spec.tlsSecurityProfile";
const RUNTIME: &str = "spec.containerRuntimeConfig";
/// The fields of a KubeletConfig that also write files of their own.
const BESIDE_KUBELET_FILE: [(&str, &str); 3] = [
    ("spec.autoSizingReserved", SIZING_FILE),
    ("spec.kubeletConfig.systemReserved", SIZING_FILE),
    (
        "spec.logLevel",
        "/etc/systemd/system/kubelet.service.d/20-logging.conf",
    ),
];
/// A KubeletConfig that sets one of these is rejected.
const FORBIDDEN: [&str; 5] = [
    "spec.kubeletConfig.cgroupDriver",
    "spec.kubeletConfig.clusterDNS[*]",
    "spec.kubeletConfig.clusterDomain",
    "spec.kubeletConfig.featureGates",
    "spec.kubeletConfig.staticPodPath",
];
pub const EXAMINED_FIELDS: [&str; 7] = [
    POOL_SELECTOR,
    KUBELET,
    TLS_PROFILE,
    RUNTIME,
    "spec.autoSizingReserved",
    "spec.logLevel",
    "metadata.labels",
];

const PROFILE_LABELS: &str = "spec.machineConfigLabel";
pub const PROFILE_NODES: &str = "spec.nodeSelector";

pub fn needs() -> Vec<Need> {
    let common = [
        "metadata.creationTimestamp",
        "status.conditions[*].type",
        "status.conditions[*].status",
    ];
    let kubelet = Need::of(kinds::KUBELET_CONFIG)
        .fields(&common)
        .digests(&[KUBELET, TLS_PROFILE])
        .digests(&BESIDE_KUBELET_FILE.map(|(field, _)| field))
        .digests(&FORBIDDEN);
    let runtime = Need::of(kinds::CONTAINER_RUNTIME_CONFIG)
        .fields(&common)
        .digests(&[RUNTIME]);
    let profile = Need::of(kinds::PERFORMANCE_PROFILE)
        .fields(&[PROFILE_LABELS, PROFILE_NODES])
        .digests(&["spec"]);
    let mut needs = configs::tuning_needs();
    needs.extend([kubelet, runtime, profile.optional()]);
    needs
}

/// A KubeletConfig or a ContainerRuntimeConfig.
#[derive(Clone, Copy)]
pub struct Tuning(pub Object);

impl Tuning {
    pub fn all(cluster: &Cluster) -> Vec<Self> {
        configs::tunings(cluster).into_iter().map(Self).collect()
    }

    /// The one of this kind and name.
    pub fn find(cluster: &Cluster, kind: &str, name: &str) -> Option<Self> {
        let kind = configs::TUNING_KINDS
            .into_iter()
            .find(|known| known.name == kind)?;
        cluster.named(kind, name).ok()?.map(Self)
    }

    fn in_cluster(self, cluster: &Cluster) -> Option<Self> {
        Self::find(cluster, self.0.kind(), self.0.name())
    }

    pub fn is_of_kubelet(self) -> bool {
        self.0.kind() == kinds::KUBELET_CONFIG.name
    }

    /// Of the MachineConfig that is made of it.
    pub fn content(self) -> Content {
        let tuning = self.0;
        let mut content = Content::default();
        if !self.is_of_kubelet() {
            let file = Item::File("/etc/crio/crio.conf.d");
            content.set(file, Facet::Field(tuning.name()), tuning.digest(RUNTIME));
            return content;
        }
        // It writes the whole file, so two are never merged.
        let bytes = format!("{} {}", tuning.digest(KUBELET), tuning.digest(TLS_PROFILE));
        content.insert(Item::File(KUBELET_FILE), Facet::Bytes, bytes);
        for (field, file) in BESIDE_KUBELET_FILE {
            content.set(Item::File(file), Facet::Field(field), tuning.digest(field));
        }
        content
    }

    /// Whether the two are of one kind, and have the same settings.
    pub fn sets_the_same_as(self, other: Self) -> bool {
        self.0.kind() == other.0.kind()
            && [KUBELET, RUNTIME]
                .iter()
                .all(|field| self.0.digest(field) == other.0.digest(field))
    }

    /// It sorts as the new MachineConfig would: after those that earlier tunings have made.
    pub fn generated_name(self, pool: Pool) -> String {
        let what = if self.is_of_kubelet() {
            "kubelet"
        } else {
            "containerruntime"
        };
        let created = self.0.created().unwrap_or(i64::MAX);
        format!(
            "99-{}-generated-{what}~{created:020}{}",
            pool.name(),
            self.0.name()
        )
    }

    /// It goes by the labels of the pool object.
    pub fn selects(self, pool: Pool) -> bool {
        OperatorSelector::at(self.0, POOL_SELECTOR).is_some_and(|selector| selector.selects(*pool))
    }

    /// Whether its spec differs from that in an earlier cluster. Its controller then looks at it again.
    pub fn is_new_since(self, before: &Cluster) -> bool {
        self.in_cluster(before).is_none_or(|was| {
            was.content() != self.content() || was.0.get(POOL_SELECTOR) != self.0.get(POOL_SELECTOR)
        })
    }

    /// Why its controller rejects it, as the rest of a sentence about it. `before` is the cluster
    /// that its status speaks of.
    pub fn fault(self, before: &Cluster) -> Option<String> {
        let verdict = self.verdict().filter(|_| !self.is_new_since(before));
        if verdict == Some("Success") || self.0.leaves_open(POOL_SELECTOR) {
            return None;
        }
        if self.stands_for_every_pool() {
            return Some("has a pool selector that is empty or invalid".into());
        }
        if let Some(field) = FORBIDDEN
            .iter()
            .find(|field| !is_blank(self.0.digest(field)))
        {
            return Some(format!(
                "sets {}, which is not allowed",
                field.trim_end_matches("[*]")
            ));
        }
        // One that failed for want of a pool succeeds once it has one.
        let had_a_pool = || {
            Pool::seen(before)
                .into_iter()
                .any(|pool| self.selects(pool))
        };
        (verdict == Some("Failure") && had_a_pool()).then(|| "reports a failure".into())
    }

    /// The type of its latest condition.
    fn verdict(self) -> Option<&'static str> {
        let latest = self.0.get("status.conditions").items().last()?;
        latest.key("type").text()
    }

    /// Such a selector gets it no pool, but the renderer takes it to mean them all.
    fn stands_for_every_pool(self) -> bool {
        let selector = OperatorSelector::at(self.0, POOL_SELECTOR);
        !self.0.get(POOL_SELECTOR).is_null()
            && selector.is_none_or(|selector| selector.selector().is_empty())
    }

    /// Whether the pool cannot render while this tuning is rejected.
    pub fn concerns(self, pool: Pool, profile: &Profile) -> bool {
        !profile.is_before(Version(4, 14)) && (self.stands_for_every_pool() || self.selects(pool))
    }
}

/// The labels and the content of the MachineConfig that is made of a PerformanceProfile.
pub fn of_profile(profile: Object) -> (Labels, Content) {
    let mut content = Content::default();
    let item = Item::Host("the performance tuning");
    content.set(item, Facet::Setting(profile.name()), profile.digest("spec"));

    let labels = match profile.get(PROFILE_LABELS) {
        Json::Null => {
            let key = profile
                .get(PROFILE_NODES)
                .entries()
                .first()
                .map_or("", |&(key, _)| key);
            configs::labels_of_role(key.rsplit('/').next().unwrap_or_default())
        }
        stated => Labels::new(stated),
    };
    (labels, content)
}

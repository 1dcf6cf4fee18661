//! Where a pod's volumes let it run.

use noderoles_sdk::{Cluster, Coverage, Json, Kind, Need, Object, Reach, kinds};

const CLASS_OF_EPHEMERAL: &str = "ephemeral.volumeClaimTemplate.spec.storageClassName";
const KINDS: [Kind; 4] = [
    kinds::PERSISTENT_VOLUME_CLAIM,
    kinds::PERSISTENT_VOLUME,
    kinds::STORAGE_CLASS,
    kinds::CSI_NODE,
];

pub fn needs() -> Vec<Need> {
    let needs = [
        Need::of(kinds::PERSISTENT_VOLUME_CLAIM).fields(&[
            "metadata.deletionTimestamp",
            "spec.accessModes",
            "spec.storageClassName",
            "spec.volumeName",
        ]),
        Need::of(kinds::PERSISTENT_VOLUME).fields(&[Reach::NODE_AFFINITY, "spec.csi.driver"]),
        Need::of(kinds::STORAGE_CLASS).fields(&["allowedTopologies", "volumeBindingMode"]),
        Need::of(kinds::CSI_NODE).fields(&["spec.drivers[*].allocatable", "spec.drivers[*].name"]),
    ];
    needs.map(Need::on_demand).into()
}

/// Has them listed on a live cluster, in the same round as the pods.
pub fn ask_for_all(cluster: &Cluster) {
    for kind in KINDS {
        cluster.coverage(kind);
    }
}

/// What the volumes of one pod ask for.
#[derive(Default)]
pub struct Volumes {
    pub reaches: Vec<Reach>,
    /// The name and the CSI driver of each volume that is attached to its node.
    pub attached: Vec<(&'static str, &'static str)>,
    /// Why no node will do.
    pub obstacle: Option<String>,
    /// A claim that was not read, or whose volume was not.
    pub unread: Option<&'static str>,
    /// A claim that only one node can attach.
    pub of_one_node: Option<&'static str>,
    /// A claim that only one pod can use.
    pub of_one_pod: Option<&'static str>,
}

impl Volumes {
    pub fn of(cluster: &Cluster, namespace: &str, pod_spec: Json) -> Self {
        let mut volumes = Self::default();
        for volume in pod_spec.key("volumes").items() {
            if let Some(claim) = volume.get("persistentVolumeClaim.claimName").text() {
                volumes.add_claim(cluster, namespace, claim);
            }
            // Each pod gets a new one.
            let class = volume.get(CLASS_OF_EPHEMERAL).text();
            if let Some(class) = class.and_then(|name| named(cluster, kinds::STORAGE_CLASS, name)) {
                volumes.reaches.extend(Reach::of_class(class));
            }
        }
        volumes
    }

    pub fn add_claim(&mut self, cluster: &Cluster, namespace: &str, name: &'static str) {
        let Some(claim) = cluster.namespaced(kinds::PERSISTENT_VOLUME_CLAIM, namespace, name)
        else {
            return self.lacks(cluster, kinds::PERSISTENT_VOLUME_CLAIM, name);
        };
        if claim.is_deleting() {
            self.obstacle = Some(format!("its claim {name} is being deleted"));
        }
        let modes = claim.get("spec.accessModes").items();
        let has_mode = |mode| modes.iter().any(|given| given.text() == Some(mode));
        if has_mode("ReadWriteOncePod") {
            self.of_one_pod = Some(name);
        }
        if !has_mode("ReadWriteMany") && !has_mode("ReadOnlyMany") {
            self.of_one_node = Some(name);
        }
        let Some(volume_name) = claim.known("spec.volumeName") else {
            return self.add_unbound(cluster, claim);
        };
        let Some(volume) = named(cluster, kinds::PERSISTENT_VOLUME, volume_name) else {
            return self.lacks(cluster, kinds::PERSISTENT_VOLUME, name);
        };
        self.reaches.extend(Reach::of_volume(volume));
        if let Some(driver) = volume.known("spec.csi.driver") {
            self.attached.push((volume_name, driver));
        }
    }

    fn add_unbound(&mut self, cluster: &Cluster, claim: Object) {
        let name = claim.name();
        let class = claim.known("spec.storageClassName");
        match class.and_then(|class| named(cluster, kinds::STORAGE_CLASS, class)) {
            Some(class) if class.known("volumeBindingMode") == Some("WaitForFirstConsumer") => {
                self.reaches.extend(Reach::of_class(class));
            }
            // A manifest names no volume yet.
            _ if claim.get("metadata.uid").is_null() => self.unread = Some(name),
            None if class.is_some() => self.lacks(cluster, kinds::STORAGE_CLASS, name),
            _ => self.obstacle = Some(format!("its claim {name} is bound to no volume")),
        }
    }

    fn lacks(&mut self, cluster: &Cluster, kind: Kind, claim: &'static str) {
        if cluster.coverage(kind) == Coverage::Whole {
            self.obstacle = Some(format!("there is no {} for its claim {claim}", kind.name));
        } else {
            self.unread = Some(claim);
        }
    }
}

fn named(cluster: &Cluster, kind: Kind, name: &str) -> Option<Object> {
    cluster.named(kind, name).ok().flatten()
}

/// How many volumes of each CSI driver a node can attach, where that is limited.
pub fn attachment_limits(cluster: &Cluster, node: &str) -> Vec<(&'static str, i64)> {
    let Some(csi_node) = named(cluster, kinds::CSI_NODE, node) else {
        return Vec::new();
    };
    let limit = |driver: &Json| {
        let name = driver.key("name").text()?;
        Some((name, driver.get("allocatable.count").int()?))
    };
    let drivers = csi_node.get("spec.drivers").items();
    drivers.iter().filter_map(limit).collect()
}

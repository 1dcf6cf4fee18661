//! The bound volumes that tie pods to some nodes.

use noderoles_sdk::{Cluster, Json, Need, Object, Reach, kinds};

/// In a pod's spec.
pub const CLAIM_NAMES: &str = "volumes[*].persistentVolumeClaim.claimName";

pub fn needs() -> [Need; 2] {
    [
        Need::of(kinds::PERSISTENT_VOLUME_CLAIM).fields(&["spec.volumeName"]),
        Need::of(kinds::PERSISTENT_VOLUME).fields(&[Reach::NODE_AFFINITY, "spec.csi.driver"]),
    ]
    .map(Need::supporting)
}

pub fn claim_names(pod_spec: Json) -> impl Iterator<Item = &'static str> {
    let volumes = pod_spec.key("volumes").items().iter();
    volumes.filter_map(|volume| volume.get("persistentVolumeClaim.claimName").text())
}

#[derive(Clone, PartialEq)]
pub struct Volume {
    pub claim: &'static str,
    /// A node has to be within each.
    pub reaches: Vec<Reach>,
    pub csi_driver: Option<&'static str>,
}

impl Volume {
    pub fn of_pod(cluster: &Cluster, namespace: &str, pod_spec: Json) -> Vec<Self> {
        claim_names(pod_spec)
            .filter_map(|name| Self::claimed_as(cluster, namespace, name))
            .collect()
    }

    /// None unless the claim is bound, and both it and its volume were read.
    pub fn claimed_as(cluster: &Cluster, namespace: &str, name: &str) -> Option<Self> {
        let claim = cluster.namespaced(kinds::PERSISTENT_VOLUME_CLAIM, namespace, name)?;
        Self::of_claim(cluster, claim)
    }

    fn of_claim(cluster: &Cluster, claim: Object) -> Option<Self> {
        let name = claim.known("spec.volumeName")?;
        let volume = cluster.named(kinds::PERSISTENT_VOLUME, name).ok()??;
        let is_known = !volume.is_templated(Reach::NODE_AFFINITY);
        is_known.then(|| Self {
            claim: claim.name(),
            reaches: Reach::of_volume(volume),
            csi_driver: volume.known("spec.csi.driver"),
        })
    }
}

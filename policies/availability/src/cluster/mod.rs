//! Views of the objects that bear on whether a pod can leave its node and find another.

pub mod budget;
pub mod clock;
pub mod etcd;
pub mod owners;
pub mod pod;
pub mod pod_selector;
pub mod pods;
pub mod volumes;

use noderoles_sdk::{Node, Object};

/// Whether no kubelet answers for the node. One that reboots for an update will answer soon.
pub fn is_down(node: Node) -> bool {
    let is_silent = node.is_ready() == Some(false) || node.is_unreachable();
    is_silent && !node.is_updating()
}

/// Whether an object's spec has changed since its controller wrote its status. Reads
/// [`GENERATIONS`].
pub fn is_ahead_of_status(object: Object) -> bool {
    let [generation, observed] = GENERATIONS.map(|field| object.get(field).int().unwrap_or(1));
    generation > observed
}

pub const GENERATIONS: [&str; 2] = ["metadata.generation", "status.observedGeneration"];

/// `NAMESPACE/NAME`.
pub fn full_name(object: Object) -> String {
    match object.namespace() {
        Some(namespace) => format!("{namespace}/{}", object.name()),
        None => object.name().into(),
    }
}

/// Whether OpenShift or Kubernetes itself fills this namespace.
pub fn is_platform_namespace(namespace: &str) -> bool {
    namespace.starts_with("openshift-") || namespace.starts_with("kube-")
}

//! Questions about nodes and their roles that several rules ask.

use noderoles_sdk::{Node, Profile, Version};

/// The role of ordinary nodes on OpenShift 3.
pub const COMPUTE: &str = "node-role.kubernetes.io/compute";

/// Whether an ordinary Linux pod can land on it. Reads [`Node::SCHEDULING`].
pub fn is_compute(node: Node) -> bool {
    node.is_open() && !node.is_windows()
}

/// Whether it is marked as an infra node in the way of OpenShift 3.9 and earlier.
pub fn is_legacy_infra(node: Node) -> bool {
    node.label("region") == Some("infra")
}

pub fn release_has_roles(profile: &Profile) -> bool {
    !profile.is_before(Version(3, 9))
}

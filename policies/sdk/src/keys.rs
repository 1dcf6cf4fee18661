//! Well-known label keys.

pub const ROLE_PREFIX: &str = "node-role.kubernetes.io/";
pub const ARBITER: &str = "node-role.kubernetes.io/arbiter";
pub const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
pub const MASTER: &str = "node-role.kubernetes.io/master";
pub const WORKER: &str = "node-role.kubernetes.io/worker";
/// Its value shows in the ROLES column, but no built-in pool selects it.
pub const LEGACY_ROLE: &str = "kubernetes.io/role";

pub const ARCH: &str = "kubernetes.io/arch";
pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const OS: &str = "kubernetes.io/os";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const LEGACY_REGION: &str = "failure-domain.beta.kubernetes.io/region";
pub const LEGACY_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";

/// The label by which pools select MachineConfigs.
pub const CONFIG_ROLE: &str = "machineconfiguration.openshift.io/role";

/// Whether administrators set this label. Other keys under the platform's domains belong to a kubelet or an operator,
/// which would put them back.
pub fn is_administrators(key: &str) -> bool {
    const PLATFORM_DOMAINS: [&str; 3] = ["kubernetes.io", "k8s.io", "openshift.io"];
    let Some((domain, _)) = key.split_once('/') else {
        return true;
    };
    let is_platforms = PLATFORM_DOMAINS
        .iter()
        .any(|suffix| domain.ends_with(suffix));
    !is_platforms || key.starts_with(ROLE_PREFIX)
}

/// Whether a new node gets this label from its hardware, so that a MachineSet does not spell it out.
pub fn is_from_hardware(key: &str) -> bool {
    const PARTS: [&str; 8] = [
        ARCH,
        "instance-type",
        "/zone",
        "/region",
        "windows-build",
        "interruptible-instance",
        "feature.node.kubernetes.io/",
        "nvidia.com/",
    ];
    PARTS.iter().any(|part| key.contains(part))
}

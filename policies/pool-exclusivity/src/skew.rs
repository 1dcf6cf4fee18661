//! How far kubelets may be behind the cluster.

use noderoles_sdk::Version;

/// Counts minor releases. 5.0 has the Kubernetes that 4.23 has.
pub fn ordinal(Version(major, minor): Version) -> u32 {
    minor.saturating_add(major.saturating_sub(4).saturating_mul(23))
}

/// By how many minor releases kubelets are behind, where they first fall out of the supported
/// skew on the way from one release through so many more.
pub fn first_excess(kubelets: Version, from: Version, minor_steps: u32) -> Option<usize> {
    let on_the_way = (1..=minor_steps).map(|step| ordinal(from).saturating_add(step));
    for release in on_the_way {
        let behind = release.saturating_sub(ordinal(kubelets));
        // An even release takes kubelets from two releases back, for the sake of EUS upgrades.
        if behind > 2 - release % 2 {
            return Some(behind as usize);
        }
    }
    None
}

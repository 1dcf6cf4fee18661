//! What a difference between two configs costs a node.

use super::content::{Difference, Item};
use super::ignition;
use noderoles_sdk::{Cluster, Coverage, Json, Need, Object, Profile, Topology, Version, kinds};
use std::path::Path;

pub const REGISTRIES: &str = "/etc/containers/registries.conf";
pub const SIGNATURE_POLICY: &str = "/etc/containers/policy.json";
pub const CA_BUNDLE: &str = "/etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt";
pub const POLICY: &str = "spec.nodeDisruptionPolicy";

/// Files and folders that apply live, each from this release.
const LIVE_PATHS: [(&str, Version); 4] = [
    ("/var/lib/kubelet/config.json", Version(4, 7)),
    (SIGNATURE_POLICY, Version(4, 10)),
    (CA_BUNDLE, Version(4, 14)),
    ("/etc/nmstate/openshift", Version(4, 16)),
];

pub fn need() -> Need {
    let need = Need::of(kinds::MACHINE_CONFIGURATION).named("cluster");
    need.fields(&[POLICY]).on_demand().optional()
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The config only has another name.
    Nothing,
    Live,
    Drain,
    Reboot,
    /// The node cannot take it.
    Stuck,
}

/// Whether nodes reboot with their pods on them, as there is nowhere to go.
pub fn skips_drains(cluster: &Cluster) -> bool {
    Profile::of(cluster).control_plane == Topology::SingleReplica
}

/// What it costs to go from one version of a MachineConfig to another, whatever other configs there are.
pub fn cost_by_itself(
    cluster: &Cluster,
    was: Option<Object>,
    is: Option<Object>,
) -> (Cost, Vec<Item>) {
    let content = |config: Option<Object>| config.map(ignition::content).unwrap_or_default();
    Tariff(cluster).of(&content(was).difference_to(&content(is)))
}

/// The costs on one cluster.
pub struct Tariff<'a>(pub &'a Cluster);

impl Tariff<'_> {
    /// The costliest items decide, and are returned too.
    pub fn of(&self, difference: &Difference) -> (Cost, Vec<Item>) {
        let costs = difference
            .items
            .iter()
            .map(|&item| (self.of_item(item, difference), item));
        let costs: Vec<_> = costs.collect();
        let gravest = costs
            .iter()
            .map(|&(cost, _)| cost)
            .max()
            .unwrap_or(Cost::Nothing);
        let deciding = costs.into_iter().filter(|&(cost, _)| cost == gravest);
        let items = deciding.map(|(_, item)| item).collect();
        let cost = match gravest {
            _ if self.is_before(Version(4, 7)) => gravest.max(Cost::Reboot),
            Cost::Drain if skips_drains(self.0) => Cost::Live,
            _ => gravest,
        };
        (cost, items)
    }

    /// Whether a node disruption policy that could not be read may make a live change reboot.
    pub fn may_be_dearer(&self) -> bool {
        self.has_policies() && self.0.coverage(kinds::MACHINE_CONFIGURATION) == Coverage::Refused
    }

    fn is_before(&self, release: Version) -> bool {
        Profile::of(self.0).is_before(release)
    }

    fn has_policies(&self) -> bool {
        !self.is_before(Version(4, 17))
    }

    fn policies(&self, key: &str) -> Json {
        if !self.has_policies() {
            return Json::Null;
        }
        let configuration = self.0.seen(kinds::MACHINE_CONFIGURATION).first();
        configuration.map_or(Json::Null, |object| object.get(POLICY).key(key))
    }

    fn of_item(&self, item: Item, difference: &Difference) -> Cost {
        match item {
            Item::Fixed(_) => Cost::Stuck,
            Item::Host(_) | Item::Unread(_) => Cost::Reboot,
            Item::Login => of_policy(self.policies("sshkey")).unwrap_or(Cost::Live),
            Item::Unit(name) => {
                let mut policies = self.policies("units").items().iter().copied();
                let policy = policies.find(|policy| policy.key("name").text() == Some(name));
                policy.and_then(of_policy).unwrap_or(Cost::Reboot)
            }
            Item::File(path) => self.of_file(path, difference.beyond_new_mirrors.contains(&item)),
        }
    }

    /// The policy for the closest path wins, and the user's over the operator's own.
    fn of_file(&self, path: &str, is_beyond_new_mirrors: bool) -> Cost {
        let of_registries = match is_beyond_new_mirrors || self.is_before(Version(4, 8)) {
            true => Cost::Drain,
            false => Cost::Live,
        };
        let mut costs = vec![(REGISTRIES, of_registries)];
        let live = LIVE_PATHS
            .iter()
            .filter(|&&(_, since)| !self.is_before(since));
        costs.extend(live.map(|&(path, _)| (path, Cost::Live)));
        for &policy in self.policies("files").items() {
            costs.extend(policy.key("path").text().zip(of_policy(policy)));
        }
        costs.retain(|(covered, _)| !covered.is_empty() && Path::new(path).starts_with(covered));
        let closest = costs.into_iter().max_by_key(|(covered, _)| covered.len());
        closest.map_or(Cost::Reboot, |(_, cost)| cost)
    }
}

/// None if it has no actions.
fn of_policy(policy: Json) -> Option<Cost> {
    let of_action = |action: &Json| match action.key("type").text() {
        Some("None" | "Reload" | "Restart" | "DaemonReload") => Cost::Live,
        Some("Drain") => Cost::Drain,
        _ => Cost::Reboot,
    };
    policy.key("actions").items().iter().map(of_action).max()
}

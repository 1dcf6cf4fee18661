//! Which nodes need the daemon of a CSI driver.

use crate::daemon::Daemon;
use crate::workloads;
use noderoles_sdk::{Cluster, Kind, Need, NodeIndex, NodeSet, Workload, kinds};
use std::collections::HashMap;

const USERS: [Kind; 3] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::POD];

pub fn needs() -> Vec<Need> {
    workloads::needs(&USERS)
}

/// A workload, or a Pending pod, that mounts a volume of a driver.
pub struct User {
    pub workload: Workload,
    driver: &'static str,
    /// Where it can run.
    pub nodes: NodeSet,
}

impl User {
    /// Those that need this daemon, and can run only among these nodes.
    pub fn confined_to(
        cluster: &Cluster,
        index: &NodeIndex,
        daemon: &Daemon,
        nodes: &NodeSet,
    ) -> Vec<&'static Self> {
        let users = cluster.derived(|cluster| Self::all(cluster, index)).iter();
        let users = users.filter(|user| is_node_plugin_of(daemon.set.name(), user.driver));
        users
            .filter(|user| user.nodes.shared_with(nodes) == user.nodes)
            .collect()
    }

    fn all(cluster: &Cluster, index: &NodeIndex) -> Vec<Self> {
        let mut users = Vec::new();
        if cluster.seen(kinds::PERSISTENT_VOLUME).is_empty() {
            return users;
        }
        let positions: HashMap<_, _> = index
            .nodes(index.all())
            .map(|node| node.name())
            .zip(0..)
            .collect();
        for workload in workloads::active(cluster, &USERS).unwrap_or_default() {
            let constraints = workloads::constraints(cluster, workload);
            for driver in constraints
                .volumes
                .iter()
                .filter_map(|volume| volume.csi_driver)
            {
                let nodes = match workloads::node_name(workload) {
                    Some(name) => NodeSet::new(positions.get(name).copied()),
                    None => constraints.fitting(index),
                };
                users.push(Self {
                    workload,
                    driver,
                    nodes,
                });
            }
        }
        users.retain(|user| !user.nodes.is_empty());
        users
    }
}

/// Nothing that a policy may read links the two, so it goes by their names: `ebs.csi.aws.com` has
/// `aws-ebs-csi-driver-node`, and `csi.trident.netapp.io` has `trident-node-linux`.
fn is_node_plugin_of(daemon_set: &str, driver: &str) -> bool {
    let parts: Vec<_> = driver.split('.').collect();
    let product = match parts.iter().position(|part| *part == "csi") {
        Some(0) => parts.get(1),
        Some(position) => parts.get(position - 1),
        None => parts.first(),
    };
    let is_plugin = daemon_set.contains("csi") || daemon_set.contains("node");
    is_plugin && product.is_some_and(|product| daemon_set.contains(product))
}

//! Machines of OpenShift's Machine API.

use super::MACHINE_API_NAMESPACE;
use crate::{Cluster, Labels, Need, Node, ProviderSpec, Taint, kinds};
use std::collections::HashMap;

view! {
    /// A Machine of the group `machine.openshift.io`.
    Machine of kinds::MACHINE
}

impl Machine {
    pub const CREATED: &str = "metadata.creationTimestamp";
    pub const NODE_LABELS: &str = "spec.metadata.labels";
    pub const NODE_TAINTS: &str = "spec.taints";
    pub const PROVIDER_SPEC: &str = "spec.providerSpec.value";
    pub const SKIPS_DRAIN: &str =
        "metadata.annotations[machine.openshift.io/exclude-node-draining]";

    /// With its phase and the name of its Node.
    pub fn need() -> Need {
        Need::of(kinds::MACHINE)
            .in_namespace(MACHINE_API_NAMESPACE)
            .fields(&["status.nodeRef.name", "status.phase"])
    }

    /// The Machine that is linked to a node.
    pub fn of_node(cluster: &Cluster, node: Node) -> Option<Self> {
        cluster
            .derived(MachinesByNode::new)
            .0
            .get(node.name())
            .copied()
    }

    pub fn node_name(self) -> Option<&'static str> {
        self.known("status.nodeRef.name")
    }

    pub fn phase(self) -> Option<&'static str> {
        self.known("status.phase")
    }

    /// Whether it has failed for good or is being deleted.
    pub fn has_ended(self) -> bool {
        matches!(self.phase(), Some("Failed" | "Deleting"))
    }

    /// Whether it has had the hour that the platform's own alerts give it to become a node. Reads
    /// [`Machine::CREATED`].
    pub fn is_overdue(self, cluster: &Cluster) -> bool {
        self.created()
            .is_some_and(|created| cluster.time() - created > 3600)
    }

    /// Whether it counts as a replica but brings no new node: it has one already, Ready or not, or it is stuck. Reads
    /// [`Machine::CREATED`].
    pub fn is_settled(self, cluster: &Cluster) -> bool {
        match self.phase() {
            Some("Deleting") => false,
            Some("Failed") => true,
            _ => self.node_name().is_some() || self.is_overdue(cluster),
        }
    }

    /// Whether its node is drained before it is deleted. Reads [`Machine::SKIPS_DRAIN`].
    pub fn is_drained(self) -> bool {
        self.get(Self::SKIPS_DRAIN).is_null()
    }

    pub fn is_control_plane(self) -> bool {
        matches!(
            self.label("machine.openshift.io/cluster-api-machine-role"),
            Some("master" | "control-plane")
        )
    }

    /// The labels that are copied to its Node, again and again. Reads [`Machine::NODE_LABELS`].
    pub fn node_labels(self) -> Labels {
        Labels::new(self.get(Self::NODE_LABELS))
    }

    /// Reads [`Machine::NODE_TAINTS`].
    pub fn node_taints(self) -> impl Iterator<Item = Taint> {
        self.get(Self::NODE_TAINTS)
            .items()
            .iter()
            .copied()
            .map(Taint::new)
    }

    /// Reads what [`ProviderSpec::add_to`] adds for [`Machine::PROVIDER_SPEC`].
    pub fn provider_spec(self) -> ProviderSpec {
        ProviderSpec::new(self.0, Self::PROVIDER_SPEC)
    }
}

struct MachinesByNode(HashMap<&'static str, Machine>);

impl MachinesByNode {
    fn new(cluster: &Cluster) -> Self {
        let mut machines = HashMap::new();
        for machine in Machine::seen(cluster) {
            if let Some(node_name) = machine.node_name() {
                machines.insert(node_name, machine);
            }
        }
        Self(machines)
    }
}

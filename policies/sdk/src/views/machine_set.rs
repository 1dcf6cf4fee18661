//! The two kinds that make Machines.

use super::MACHINE_API_NAMESPACE;
use crate::{Cluster, Labels, Machine, Need, Platform, ProviderSpec, Selector, Taint, keys, kinds};

const NODE_TAINTS: &str = "spec.template.spec.taints";
const OS_LABEL: &str = "spec.template.metadata.labels[machine.openshift.io/os-id]";
const AUTOSCALER_MAXIMUM: &str =
    "metadata.annotations[machine.openshift.io/cluster-api-autoscaler-node-group-max-size]";

view! {
    /// A MachineSet of the group `machine.openshift.io`.
    MachineSet of kinds::MACHINE_SET
}

impl MachineSet {
    pub const NODE_LABELS: &str = "spec.template.spec.metadata.labels";
    pub const NODE_TEMPLATE: &[&str] = &[Self::NODE_LABELS, NODE_TAINTS, OS_LABEL];
    pub const SCALE: &[&str] = &[
        "spec.replicas",
        "status.readyReplicas",
        AUTOSCALER_MAXIMUM,
        "metadata.deletionTimestamp",
    ];
    pub const PROVIDER_SPEC: &str = "spec.template.spec.providerSpec.value";

    /// With its selector.
    pub fn need() -> Need {
        Need::of(kinds::MACHINE_SET)
            .in_namespace(MACHINE_API_NAMESPACE)
            .fields(&["spec.selector"])
    }

    /// The set that a Machine belongs to.
    pub fn of_machine(cluster: &Cluster, machine: Machine) -> Option<Self> {
        let sets = cluster.derived(Self::with_selectors);
        let labels = machine.labels();
        if let Some(name) = labels.get("machine.openshift.io/cluster-api-machineset")
            && let Some((set, _)) = sets.iter().find(|(set, _)| set.name() == name)
        {
            return Some(*set);
        }
        for (set, selector) in sets {
            if !selector.is_empty() && selector.matches(labels) {
                return Some(*set);
            }
        }
        None
    }

    /// Each set with its selector, which is left empty if it is invalid.
    fn with_selectors(cluster: &Cluster) -> Vec<(Self, Selector)> {
        let mut sets = Vec::new();
        for set in Self::seen(cluster) {
            let selector = Selector::from_label_selector(set.get("spec.selector"));
            sets.push((set, selector.unwrap_or_default()));
        }
        sets
    }

    /// The labels that new Machines will put on their nodes. Reads [`MachineSet::NODE_LABELS`].
    pub fn node_labels(self) -> Labels {
        Labels::new(self.get(Self::NODE_LABELS))
    }

    /// The labels that a new node will have, as far as they are known. Reads [`MachineSet::NODE_TEMPLATE`], and the
    /// provider block if that is there.
    pub fn labels_at_birth(self) -> Labels {
        let mut labels = self.node_labels();
        let (os, os_id) = if self.is_windows() {
            ("windows", "Windows")
        } else {
            ("linux", "rhcos")
        };
        if !self.is_windows() && !labels.has(keys::WORKER) {
            labels = labels.with(keys::WORKER, Some(""));
        }
        let provider = self.provider_spec();
        if matches!(provider.platform(), Platform::Aws | Platform::Gcp) {
            labels = labels
                .with(keys::ZONE, provider.zone())
                .with(keys::REGION, provider.region());
        }
        labels
            .with(keys::OS, Some(os))
            .with("beta.kubernetes.io/os", Some(os))
            .with("node.openshift.io/os_id", Some(os_id))
    }

    /// Reads [`MachineSet::NODE_TEMPLATE`].
    pub fn node_taints(self) -> impl Iterator<Item = Taint> {
        self.get(NODE_TAINTS)
            .items()
            .iter()
            .copied()
            .map(Taint::new)
    }

    /// Reads [`MachineSet::NODE_TEMPLATE`].
    pub fn is_windows(self) -> bool {
        self.known(OS_LABEL)
            .is_some_and(|os| os.eq_ignore_ascii_case("windows"))
    }

    /// Reads [`MachineSet::SCALE`].
    pub fn replicas(self) -> usize {
        self.get("spec.replicas").count().unwrap_or(1)
    }

    /// Reads [`MachineSet::SCALE`].
    pub fn ready_replicas(self) -> usize {
        self.get("status.readyReplicas").count().unwrap_or(0)
    }

    /// Zero if no autoscaler manages it. Reads [`MachineSet::SCALE`].
    pub fn autoscaler_maximum(self) -> usize {
        self.get(AUTOSCALER_MAXIMUM).count().unwrap_or(0)
    }

    /// Reads what [`ProviderSpec::add_to`] adds for [`MachineSet::PROVIDER_SPEC`].
    pub fn provider_spec(self) -> ProviderSpec {
        ProviderSpec::new(self.0, Self::PROVIDER_SPEC)
    }
}

view! {
    /// A ControlPlaneMachineSet.
    ControlPlaneMachineSet of kinds::CONTROL_PLANE_MACHINE_SET
}

impl ControlPlaneMachineSet {
    pub const FAILURE_DOMAINS: &str =
        "spec.template.machines_v1beta1_machine_openshift_io.failureDomains";
    const PROVIDER_SPEC: &str =
        "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value";

    /// With its state, failure domains and provider block.
    pub fn need() -> Need {
        let need = Need::of(kinds::CONTROL_PLANE_MACHINE_SET)
            .in_namespace(MACHINE_API_NAMESPACE)
            .fields(&["spec.state", Self::FAILURE_DOMAINS]);
        ProviderSpec::add_to(need, Self::PROVIDER_SPEC)
    }

    /// Only an active one replaces Machines.
    pub fn is_active(self) -> bool {
        self.known("spec.state") == Some("Active")
    }

    pub fn provider_spec(self) -> ProviderSpec {
        ProviderSpec::new(self.0, Self::PROVIDER_SPEC)
    }
}

//! The two kinds that make Machines.

use super::MACHINE_API_NAMESPACE;
use crate::{
    Cluster, Labels, Machine, Need, Node, Platform, ProviderSpec, Selector, Taint, keys, kinds,
    text,
};

const NODE_TAINTS: &str = "spec.template.spec.taints";
const OS_LABEL: &str = "spec.template.metadata.labels[machine.openshift.io/os-id]";
const AUTOSCALER_MAXIMUM: &str =
    "metadata.annotations[machine.openshift.io/cluster-api-autoscaler-node-group-max-size]";
const STATED_LABELS: &str =
    "metadata.annotations[capacity.cluster-autoscaler.kubernetes.io/labels]";

view! {
    /// A MachineSet of the group `machine.openshift.io`.
    MachineSet of kinds::MACHINE_SET
}

impl MachineSet {
    pub const NODE_LABELS: &str = "spec.template.spec.metadata.labels";
    pub const NODE_TEMPLATE: &[&str] = &[Self::NODE_LABELS, NODE_TAINTS, OS_LABEL, STATED_LABELS];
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
        labels = self.with_stated_labels(labels);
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

    /// All that an autoscaler expects of its nodes while it has none, but for a host name. Reads
    /// [`MachineSet::NODE_TEMPLATE`].
    pub fn labels_seen_from_zero(self) -> Labels {
        let mut labels = self.with_stated_labels(self.node_labels());
        for (key, default) in [(keys::ARCH, "amd64"), (keys::OS, "linux")] {
            if !labels.has(key) {
                labels = labels.with(key, Some(default));
            }
        }
        labels
    }

    /// Adds those that an annotation promises to the autoscaler.
    fn with_stated_labels(self, mut labels: Labels) -> Labels {
        let stated = self.known(STATED_LABELS).unwrap_or_default();
        for (key, value) in stated.split(',').filter_map(|pair| pair.split_once('=')) {
            if !labels.has(key) {
                labels = labels.with(key, Some(value));
            }
        }
        labels
    }

    /// The roles and taints that someone gave one of its nodes, and that a replacement would lack,
    /// in words. Reads [`MachineSet::NODE_TEMPLATE`] and the node's taints.
    pub fn set_by_hand(self, node: Node) -> Option<String> {
        if self.is_part() || self.is_templated("spec.template.spec") {
            return None;
        }
        let roles = administrators_roles(node).filter(|key| !self.node_labels().has(key));
        let is_kept = |taint: &Taint| self.node_taints().any(|kept| kept.takes_place_of(*taint));
        let taints = administrators_taints(node).filter(|taint| !is_kept(taint));
        let mut lost = Vec::new();
        lost.extend(roles.map(|key| format!("the role {}", &key[keys::ROLE_PREFIX.len()..])));
        lost.extend(taints.map(|taint| format!("the taint {taint}")));
        (!lost.is_empty()).then(|| text::list(lost))
    }

    /// False if [`MachineSet::set_by_hand`] finds nothing on this node, whatever its set.
    pub fn may_have_hand_set(node: Node) -> bool {
        administrators_roles(node).next().is_some() || administrators_taints(node).next().is_some()
    }

    /// Reads [`MachineSet::NODE_TEMPLATE`].
    pub fn node_taints(self) -> impl Iterator<Item = Taint> {
        self.get(NODE_TAINTS)
            .items()
            .iter()
            .copied()
            .map(Taint::new)
    }

    /// The template's, and the one that every Windows node gets. Reads [`MachineSet::NODE_TEMPLATE`].
    pub fn taints_at_birth(self) -> impl Iterator<Item = Taint> {
        let gains_windows_taint =
            self.is_windows() && !self.node_taints().any(|taint| taint == Node::WINDOWS_TAINT);
        self.node_taints()
            .chain(gains_windows_taint.then_some(Node::WINDOWS_TAINT))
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

/// The keys of those that no kubelet or operator sets.
fn administrators_roles(node: Node) -> impl Iterator<Item = &'static str> {
    // The last is the sandboxed containers operator's.
    const OF_CONTROLLERS: [&str; 5] = ["worker", "arbiter", "control-plane", "master", "kata-oc"];
    let keys = node.labels().iter().map(|(key, _)| key);
    keys.filter(|key| {
        key.strip_prefix(keys::ROLE_PREFIX)
            .is_some_and(|role| !OF_CONTROLLERS.contains(&role))
    })
}

fn administrators_taints(node: Node) -> impl Iterator<Item = Taint> {
    node.taints().filter(|&taint| {
        let is_from_birth = taint == Node::WINDOWS_TAINT
            || [keys::MASTER, keys::CONTROL_PLANE, keys::ARBITER].contains(&taint.key);
        !is_from_birth && !taint.is_passing()
    })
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

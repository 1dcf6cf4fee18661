//! Nodes.

use crate::{Cluster, Need, NotRun, RenderedConfig, Taint, keys, kinds};

const CURRENT_CONFIG: &str = "machineconfiguration.openshift.io/currentConfig";
const DESIRED_CONFIG: &str = "machineconfiguration.openshift.io/desiredConfig";
const STATE: &str = "machineconfiguration.openshift.io/state";
const STATE_FIELD: &str = "metadata.annotations[machineconfiguration.openshift.io/state]";

view! {
    /// A Node. Methods that read more than labels name the fields to add to [`Node::need`].
    Node
}

/// Sorted out once, as nearly every rule asks for the whole nodes.
struct ByExtent {
    wholes: Vec<Node>,
    parts: Vec<Node>,
}

impl ByExtent {
    fn new(cluster: &Cluster) -> Self {
        let nodes = cluster.seen(kinds::NODE).iter().copied().map(Node);
        let (parts, wholes) = nodes.partition(|node| node.is_part());
        Self { wholes, parts }
    }
}

impl Node {
    pub const SCHEDULING: &[&str] = &["spec.taints", "spec.unschedulable", STATE_FIELD];
    pub const CONFIG: &[&str] = &[
        "metadata.annotations[machineconfiguration.openshift.io/currentConfig]",
        "metadata.annotations[machineconfiguration.openshift.io/desiredConfig]",
        "metadata.annotations[machineconfiguration.openshift.io/desiredImage]",
    ];
    pub const CONDITIONS: &[&str] = &["status.conditions[*].type", "status.conditions[*].status"];
    pub const PROVIDER_ID: &[&str] = &["spec.providerID"];
    pub const MACHINE: &[&str] = &["metadata.annotations[machine.openshift.io/machine]"];

    /// The taint that OpenShift's Windows nodes register with.
    pub const WINDOWS_TAINT: Taint = Taint::no_schedule("os", "Windows");

    pub fn need() -> Need {
        Need::of(kinds::NODE)
    }

    /// Those that were read, or why none were. [Parts](Self::parts) are left out.
    pub fn all(cluster: &Cluster) -> Result<Vec<Self>, NotRun> {
        cluster.objects(kinds::NODE)?;
        let ByExtent { wholes, parts } = cluster.derived(ByExtent::new);
        if wholes.is_empty() && !parts.is_empty() {
            return Err(NotRun::partial("the input holds only parts of Nodes"));
        }
        Ok(wholes.clone())
    }

    /// The same, for a rule that can do without them.
    pub fn seen(cluster: &Cluster) -> Vec<Self> {
        Self::all(cluster).unwrap_or_default()
    }

    /// Those of which the input has [only a part](crate::Object::is_part). Each shows some labels or
    /// taints, but neither the node's roles nor what can run on it.
    pub fn parts(cluster: &Cluster) -> Vec<Self> {
        cluster.derived(ByExtent::new).parts.clone()
    }

    /// Whether it has the master or the control-plane role.
    pub fn is_control_plane(self) -> bool {
        let labels = self.labels();
        labels.has(keys::MASTER) || labels.has(keys::CONTROL_PLANE)
    }

    pub fn is_windows(self) -> bool {
        self.label(keys::OS) == Some("windows")
    }

    pub fn zone(self) -> Option<&'static str> {
        self.known_label(keys::ZONE)
            .or_else(|| self.known_label(keys::LEGACY_ZONE))
    }

    pub fn region(self) -> Option<&'static str> {
        self.known_label(keys::REGION)
            .or_else(|| self.known_label(keys::LEGACY_REGION))
    }

    /// Reads [`Node::SCHEDULING`].
    pub fn taints(self) -> impl Iterator<Item = Taint> {
        self.get("spec.taints")
            .items()
            .iter()
            .copied()
            .map(Taint::new)
    }

    /// Those that it did not have before an edit. Reads [`Node::SCHEDULING`].
    pub fn taints_new_since(self, was: Self) -> impl Iterator<Item = Taint> {
        self.taints()
            .filter(move |&taint| was.taints().all(|old| old != taint))
    }

    /// Reads [`Node::SCHEDULING`].
    pub fn is_cordoned(self) -> bool {
        self.get("spec.unschedulable").bool() == Some(true)
    }

    /// The machine-config daemon's state, such as `Done` or `Degraded`. Reads [`Node::SCHEDULING`].
    pub fn config_state(self) -> Option<&'static str> {
        self.annotation(STATE)
    }

    /// Whether it is taking a new config right now. Reads [`Node::SCHEDULING`].
    pub fn is_updating(self) -> bool {
        matches!(self.config_state(), Some("Working" | "Rebooting"))
    }

    /// Whether it is tainted as having gone silent, and not for the reboot of an update. Reads [`Node::SCHEDULING`].
    pub fn is_unreachable(self) -> bool {
        self.taints().any(|taint| taint.key == Taint::UNREACHABLE) && !self.is_updating()
    }

    /// Whether more than half of them, and more than one, are [unreachable](Self::is_unreachable).
    pub fn are_mostly_unreachable(nodes: &[Self]) -> bool {
        let unreachable = nodes.iter().filter(|node| node.is_unreachable()).count();
        unreachable > 1 && 2 * unreachable > nodes.len()
    }

    /// The taints that a new pod must tolerate, a cordon included. Those that an update brings and takes away again
    /// are left out. Reads [`Node::SCHEDULING`].
    pub fn barriers(self) -> impl Iterator<Item = Taint> {
        let lacks_cordon_taint =
            self.is_cordoned() && !self.taints().any(|taint| taint == Taint::CORDON);
        let cordon = lacks_cordon_taint.then_some(Taint::CORDON);
        let is_from_update = move |taint: Taint| taint.is_automatic() && self.is_updating();
        self.taints()
            .chain(cordon)
            .filter(move |&taint| taint.blocks() && !is_from_update(taint))
    }

    /// Whether a pod with no tolerations can land on it. Reads [`Node::SCHEDULING`].
    pub fn is_open(self) -> bool {
        self.barriers().next().is_none()
    }

    /// Reads [`Node::CONFIG`].
    pub fn current_config(self) -> Option<RenderedConfig> {
        RenderedConfig::new(self.annotation(CURRENT_CONFIG)?)
    }

    /// The config that it runs or is on its way to. Reads [`Node::CONFIG`].
    pub fn desired_config(self) -> Option<RenderedConfig> {
        self.annotation(DESIRED_CONFIG)
            .and_then(RenderedConfig::new)
            .or_else(|| self.current_config())
    }

    /// The OS image that it runs or is on its way to, if its pool builds one. Reads [`Node::CONFIG`].
    pub fn desired_image(self) -> Option<&'static str> {
        self.annotation("machineconfiguration.openshift.io/desiredImage")
            .filter(|image| !image.is_empty())
    }

    /// None if it reports no such condition. Reads [`Node::CONDITIONS`].
    pub fn is_ready(self) -> Option<bool> {
        let condition = self.condition("Ready")?;
        Some(condition.key("status").bool() == Some(true))
    }

    /// Reads [`Node::PROVIDER_ID`].
    pub fn provider_id(self) -> Option<&'static str> {
        self.known("spec.providerID")
    }

    /// The Machine that its annotation names. Reads [`Node::MACHINE`].
    pub fn machine_name(self) -> Option<&'static str> {
        self.annotation("machine.openshift.io/machine")?
            .rsplit('/')
            .next()
            .filter(|name| !name.is_empty())
    }
}

//! One pod.

use super::clock::seconds_since;
use super::is_platform_namespace;
use noderoles_sdk::{Cluster, Json, Need, Object, ObjectRef, Taint, Toleration, kinds};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

pub const AFFINITY: &str = "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
pub const ANTI_AFFINITY: &str =
    "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution";
pub const SPREAD: &str = "topologySpreadConstraints";

const MIRROR: &str = "metadata.annotations[kubernetes.io/config.mirror]";

/// What the scheduler goes by, in the spec of a pod or a template.
const SCHEDULING: [&str; 12] = [
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
    AFFINITY,
    ANTI_AFFINITY,
    "nodeName",
    "nodeSelector",
    "preemptionPolicy",
    "resources.requests",
    "schedulerName",
    "tolerations",
    SPREAD,
    "volumes[*].ephemeral.volumeClaimTemplate.spec.storageClassName",
    "volumes[*].persistentVolumeClaim.claimName",
];
const OF_CONTAINERS: [&str; 6] = [
    "ports[*].hostIP",
    "ports[*].hostPort",
    "ports[*].protocol",
    "resources.limits",
    "resources.requests",
    "restartPolicy",
];

/// What drives pods off a node that has gone dark.
pub const UNREACHABLE: Taint = Taint {
    key: Taint::UNREACHABLE,
    value: "",
    effect: "NoExecute",
};

/// A pod that is still Pending after this long is taken to be stuck.
const TIME_TO_START: i64 = 600;

pub fn need() -> Need {
    let need = Need::of(kinds::POD).fields(&Controller::FIELDS).fields(&[
        MIRROR,
        "metadata.creationTimestamp",
        "metadata.deletionTimestamp",
        "metadata.finalizers",
        "spec.overhead",
        "spec.priority",
        "spec.terminationGracePeriodSeconds",
        "spec.volumes[*].emptyDir.medium",
        "spec.volumes[*].name",
        "status.conditions[*].status",
        "status.conditions[*].type",
        "status.phase",
    ]);
    with_scheduling_fields(need, "spec").on_demand()
}

pub fn with_scheduling_fields(mut need: Need, spec_path: &str) -> Need {
    for field in SCHEDULING {
        need = need.fields(&[&format!("{spec_path}.{field}")]);
    }
    for list in ["containers", "initContainers"] {
        for field in OF_CONTAINERS {
            need = need.fields(&[&format!("{spec_path}.{list}[*].{field}")]);
        }
    }
    need
}

/// The owner that manages an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Controller {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub namespace: &'static str,
    pub name: &'static str,
}

impl Controller {
    pub const FIELDS: [&str; 4] = [
        "metadata.ownerReferences[*].apiVersion",
        "metadata.ownerReferences[*].controller",
        "metadata.ownerReferences[*].kind",
        "metadata.ownerReferences[*].name",
    ];

    pub fn of(object: Object) -> Option<Self> {
        let owners = object.get("metadata.ownerReferences").items();
        let is_controller = |owner: &&Json| owner.key("controller").bool() == Some(true);
        let owner = owners.iter().find(is_controller)?;
        let text = |key| owner.key(key).text().unwrap_or_default();
        Some(Self {
            api_version: text("apiVersion"),
            kind: text("kind"),
            namespace: object.namespace().unwrap_or_default(),
            name: text("name"),
        })
    }

    /// Whether it makes no other pod in the place of one that is lost.
    pub fn runs_its_pod_once(self) -> bool {
        matches!(self.kind, "Build" | "ConfigMap" | "TaskRun" | "Workflow")
    }

    /// How an object would be named by those that it manages.
    pub fn naming(object: Object) -> Self {
        Self {
            api_version: object.get("apiVersion").text().unwrap_or_default(),
            kind: object.kind(),
            namespace: object.namespace().unwrap_or_default(),
            name: object.name(),
        }
    }
}

/// It is looked up several times for each pod, and these two nearly always tell it apart.
impl Hash for Controller {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.namespace, self.name).hash(state);
    }
}

impl From<Controller> for ObjectRef {
    fn from(controller: Controller) -> Self {
        Self {
            api_version: controller.api_version.into(),
            kind: controller.kind.into(),
            namespace: Some(controller.namespace.into()),
            name: controller.name.into(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pod {
    /// Its place among all the pods.
    pub position: usize,
    pub object: Object,
    pub state: &'static State,
}

/// What is asked of each pod again and again, read once.
pub struct State {
    node_name: Option<&'static str>,
    controller: Option<Controller>,
    is_mirror: bool,
    is_pending: bool,
    is_finished: bool,
    is_deleting: bool,
    is_ready: bool,
}

impl State {
    pub fn of(pod: Object) -> Self {
        let phase = pod.get("status.phase").text();
        let is_ready = match pod.condition("Ready") {
            Some(condition) => condition.key("status").bool() == Some(true),
            // A kubelet always reports it, so this pod was written by hand.
            None => phase == Some("Running"),
        };
        Self {
            node_name: pod
                .get("spec.nodeName")
                .text()
                .filter(|name| !name.is_empty()),
            controller: Controller::of(pod),
            is_mirror: !pod.get(MIRROR).is_null(),
            is_pending: phase == Some("Pending"),
            is_finished: matches!(phase, Some("Succeeded" | "Failed")),
            is_deleting: pod.is_deleting(),
            is_ready,
        }
    }
}

impl Pod {
    pub fn spec(self) -> Json {
        self.get("spec")
    }

    pub fn namespace(self) -> &'static str {
        self.object.namespace().unwrap_or_default()
    }

    pub fn node_name(self) -> Option<&'static str> {
        self.state.node_name
    }

    pub fn controller(self) -> Option<Controller> {
        self.state.controller
    }

    fn is_run_by(self, kind: &str) -> bool {
        self.controller().is_some_and(|owner| owner.kind == kind)
    }

    pub fn is_pending(self) -> bool {
        self.state.is_pending
    }

    pub fn is_finished(self) -> bool {
        self.state.is_finished
    }

    pub fn is_deleting(self) -> bool {
        self.state.is_deleting
    }

    /// Neither finished nor on its way out.
    pub fn is_active(self) -> bool {
        !self.is_finished() && !self.is_deleting()
    }

    /// As a budget counts it.
    pub fn is_healthy(self) -> bool {
        self.state.is_ready && self.is_active()
    }

    /// Whether it runs, but is not Ready.
    pub fn is_ailing(self) -> bool {
        self.is_active() && !self.is_pending() && !self.is_healthy()
    }

    /// Whether it has yet to start.
    pub fn is_waiting(self) -> bool {
        self.is_active() && self.is_pending()
    }

    pub fn is_new(self, cluster: &Cluster) -> bool {
        self.created()
            .is_some_and(|created| seconds_since(cluster, created) < TIME_TO_START)
    }

    /// Whether it only stands for a static pod, which its kubelet runs from a file.
    pub fn is_mirror(self) -> bool {
        self.state.is_mirror
    }

    /// Whether an operator of the control plane makes it anew for its node, although none owns it.
    pub fn belongs_to_its_node(self) -> bool {
        let has_such_a_role = matches!(self.label("app"), Some("guard" | "installer" | "pruner"));
        has_such_a_role && is_platform_namespace(self.namespace()) && self.controller().is_none()
    }

    /// How many seconds it may stay on a node with this taint. None if for good.
    pub fn respite_from(self, taint: Taint) -> Option<i64> {
        let tolerations = self.spec().key("tolerations").items();
        let first = tolerations
            .iter()
            .find(|&&item| Toleration::new(item).covers(taint));
        first.map_or(Some(0), |item| item.key("tolerationSeconds").int())
    }

    /// Whether it should have been gone that many seconds ago.
    pub fn is_overdue(self, cluster: &Cluster, seconds: i64) -> bool {
        let deadline = self.get("metadata.deletionTimestamp").time();
        deadline.is_some_and(|deadline| seconds_since(cluster, deadline) > seconds)
    }

    pub fn is_of_daemon_set(self) -> bool {
        self.is_run_by(kinds::DAEMON_SET.name)
    }

    /// Whether it is Terminating, and its StatefulSet waits for it to vanish.
    pub fn is_held_stateful_pod(self) -> bool {
        self.is_deleting() && self.is_run_by(kinds::STATEFUL_SET.name)
    }

    pub fn is_virtual_machine(self) -> bool {
        self.is_run_by("VirtualMachineInstance")
    }

    pub fn empty_dirs(self) -> Vec<&'static str> {
        let volumes = self.spec().key("volumes").items().iter();
        let empty_dirs = volumes.filter(|volume| !volume.key("emptyDir").is_null());
        empty_dirs
            .map(|volume| volume.key("name").text().unwrap_or("unnamed"))
            .collect()
    }

    pub fn priority(self) -> i64 {
        self.spec().key("priority").int().unwrap_or(0)
    }

    /// Those that Kubernetes does not lift by itself.
    pub fn finalizers(self) -> Vec<&'static str> {
        let finalizers = self.get("metadata.finalizers").items().iter();
        let names = finalizers.filter_map(|finalizer| finalizer.text());
        names
            .filter(|name| *name != "batch.kubernetes.io/job-tracking")
            .collect()
    }
}

impl Deref for Pod {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.object
    }
}

impl From<Pod> for ObjectRef {
    fn from(pod: Pod) -> Self {
        pod.object.into()
    }
}

//! Pods, and the kinds that make them from a template.

use crate::{Json, Kind, Need, Placement, Taint, Toleration, kinds};

const SPEC_FIELDS: [&str; 4] = [
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
    "nodeName",
    "nodeSelector",
    "tolerations",
];

/// The NoExecute taints that Kubernetes lets every pod tolerate.
const TOLERATED_BY_ALL: [&str; 2] = ["node.kubernetes.io/not-ready", Taint::UNREACHABLE];

/// The NoSchedule taints that Kubernetes lets the pods of a DaemonSet tolerate.
const TOLERATED_BY_DAEMON_SETS: [&str; 4] = [
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/pid-pressure",
    "node.kubernetes.io/unschedulable",
];

view! {
    /// A Pod, Deployment, StatefulSet or DaemonSet.
    Workload
}

impl Workload {
    /// With the fields that place its pods.
    pub fn need(kind: Kind) -> Need {
        let path = spec_path(kind.name);
        let mut need = Need::of(kind);
        for field in SPEC_FIELDS {
            need = need.fields(&[&format!("{path}.{field}")]);
        }
        need
    }

    /// The path of the pod's spec.
    pub fn spec_path(self) -> &'static str {
        spec_path(self.kind())
    }

    pub fn pod_spec(self) -> Json {
        self.get(self.spec_path())
    }

    /// What its pods ask for, with the tolerations that Kubernetes adds to a template.
    pub fn placement(self) -> Placement {
        let mut placement = Placement::new(self.pod_spec());
        if self.kind() != kinds::POD.name {
            let added = TOLERATED_BY_ALL.map(|key| Toleration::exists(key, "NoExecute"));
            placement.tolerations.extend(added);
        }
        if self.kind() == kinds::DAEMON_SET.name {
            let added = TOLERATED_BY_DAEMON_SETS.map(|key| Toleration::exists(key, "NoSchedule"));
            placement.tolerations.extend(added);
        }
        placement
    }
}

fn spec_path(kind: &str) -> &'static str {
    if kind == kinds::POD.name {
        "spec"
    } else {
        "spec.template.spec"
    }
}

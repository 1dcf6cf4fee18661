//! Pods, and the kinds that make them from a template.

use crate::{Json, Kind, Need, Placement, Toleration, kinds};

const SPEC_FIELDS: [&str; 4] = [
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
    "nodeName",
    "nodeSelector",
    "tolerations",
];

view! {
    /// A Pod, Deployment, StatefulSet or DaemonSet.
    Workload
}

impl Workload {
    /// With the fields that place its pods.
    pub fn need(kind: Kind) -> Need {
        let path = spec_path(kind.name);
        SPEC_FIELDS.iter().fold(Need::of(kind), |need, field| {
            need.fields(&[&format!("{path}.{field}")])
        })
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
            let passing = [
                "node.kubernetes.io/not-ready",
                "node.kubernetes.io/unreachable",
            ];
            placement
                .tolerations
                .extend(passing.map(|key| Toleration::exists(key, "NoExecute")));
        }
        if self.kind() == kinds::DAEMON_SET.name {
            let strained = [
                "node.kubernetes.io/disk-pressure",
                "node.kubernetes.io/memory-pressure",
                "node.kubernetes.io/pid-pressure",
                "node.kubernetes.io/unschedulable",
            ];
            placement
                .tolerations
                .extend(strained.map(|key| Toleration::exists(key, "NoSchedule")));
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

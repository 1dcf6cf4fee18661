//! Pods, and the kinds that make them from a template.

use crate::{Json, Kind, Need, Placement, Taint, Toleration, kinds};

const SPEC_FIELDS: [&str; 4] = [
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
    "nodeName",
    "nodeSelector",
    "tolerations",
];

/// Those of a template's spec that decide whether its pods are BestEffort.
const RESOURCE_FIELDS: [&str; 3] = [
    "containers[*].resources",
    "initContainers[*].resources",
    "resources",
];

const MEMORY_PRESSURE: &str = "node.kubernetes.io/memory-pressure";

/// The NoExecute taints that Kubernetes lets every pod tolerate.
const TOLERATED_BY_ALL: [&str; 2] = ["node.kubernetes.io/not-ready", Taint::UNREACHABLE];

/// The NoSchedule taints that Kubernetes lets the pods of a DaemonSet tolerate.
const TOLERATED_BY_DAEMON_SETS: [&str; 4] = [
    "node.kubernetes.io/disk-pressure",
    MEMORY_PRESSURE,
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
        let resource_fields = RESOURCE_FIELDS.iter().filter(|_| kind != kinds::POD);
        for field in SPEC_FIELDS.iter().chain(resource_fields) {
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
        if self.kind() == kinds::POD.name {
            return placement;
        }
        let tolerations = &mut placement.tolerations;
        tolerations.extend(TOLERATED_BY_ALL.map(|key| Toleration::exists(key, "NoExecute")));
        if self.kind() == kinds::DAEMON_SET.name {
            tolerations
                .extend(TOLERATED_BY_DAEMON_SETS.map(|key| Toleration::exists(key, "NoSchedule")));
        } else if !is_best_effort(self.pod_spec()) {
            tolerations.push(Toleration::exists(MEMORY_PRESSURE, "NoSchedule"));
        }
        placement
    }
}

/// Whether it has no request or limit of CPU or memory above zero.
fn is_best_effort(pod_spec: Json) -> bool {
    let lists = ["containers", "initContainers"].map(|list| pod_spec.key(list).items());
    let mut holders = lists.into_iter().flatten().chain([&pod_spec]);
    let is_above_zero = |amount: Json| {
        let text = amount.text().unwrap_or_default();
        text.contains(|digit| ('1'..='9').contains(&digit))
    };
    !holders.any(|holder| {
        let amounts = [
            "requests.cpu",
            "requests.memory",
            "limits.cpu",
            "limits.memory",
        ];
        amounts
            .iter()
            .any(|amount| is_above_zero(holder.key("resources").get(amount)))
    })
}

fn spec_path(kind: &str) -> &'static str {
    if kind == kinds::POD.name {
        "spec"
    } else {
        "spec.template.spec"
    }
}

//! Taints and tolerations.

use crate::Json;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Taint {
    pub key: &'static str,
    pub value: &'static str,
    pub effect: &'static str,
}

impl Taint {
    /// What a cordon amounts to.
    pub const CORDON: Self = Self::no_schedule("node.kubernetes.io/unschedulable", "");

    /// The key of the taints of a node that has gone silent.
    pub const UNREACHABLE: &str = "node.kubernetes.io/unreachable";

    /// The key of the taint that a node has until its cloud provider has seen it.
    pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";

    pub const fn no_schedule(key: &'static str, value: &'static str) -> Self {
        Self {
            key,
            value,
            effect: "NoSchedule",
        }
    }

    /// An item of `spec.taints`.
    pub fn new(taint: Json) -> Self {
        let text = |key| taint.key(key).text().unwrap_or_default();
        Self {
            key: text("key"),
            value: text("value"),
            effect: text("effect"),
        }
    }

    /// As an item of `spec.taints`, for a patch.
    pub fn to_json(self) -> Json {
        let fields = [
            ("key", self.key),
            ("value", self.value),
            ("effect", self.effect),
        ];
        without_empty(&fields)
    }

    /// Whether it keeps off new pods that do not tolerate it.
    pub fn blocks(self) -> bool {
        self.effect == "NoSchedule" || self.evicts()
    }

    /// Whether it also drives off running pods.
    pub fn evicts(self) -> bool {
        self.effect == "NoExecute"
    }

    /// Whether Kubernetes sets and lifts it by itself, for a cordon or a node condition.
    pub fn is_automatic(self) -> bool {
        self.key.starts_with("node.kubernetes.io/")
    }

    /// Whether a controller sets it for a while: as the node joins, ails, updates or leaves.
    pub fn is_passing(self) -> bool {
        const KEYS: [&str; 7] = [
            "DeletionCandidateOfClusterAutoscaler",
            "ToBeDeletedByClusterAutoscaler",
            "UpdateInProgress",
            "karpenter.sh/disrupted",
            "karpenter.sh/unregistered",
            "kubevirt.io/drain",
            "medik8s.io/drain",
        ];
        const PREFIXES: [&str; 6] = [
            "aws-node-termination-handler/",
            "cloud.google.com/impending-node-termination",
            "k8s.ovn.org/",
            "medik8s.io/remediation",
            "node.cloudprovider.kubernetes.io/",
            "node.cluster.x-k8s.io/",
        ];
        self.is_automatic()
            || KEYS.contains(&self.key)
            || PREFIXES.iter().any(|prefix| self.key.starts_with(prefix))
            || self.key.ends_with("/agent-not-ready")
    }

    /// A node holds one taint for each key and effect.
    pub fn takes_place_of(self, other: Self) -> bool {
        self.key == other.key && self.effect == other.effect
    }
}

/// As `oc adm taint` takes it.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, value, effect } = self;
        if value.is_empty() {
            write!(f, "{key}:{effect}")
        } else {
            write!(f, "{key}={value}:{effect}")
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Toleration {
    pub key: &'static str,
    pub operator: &'static str,
    pub value: &'static str,
    pub effect: &'static str,
}

impl Toleration {
    /// Covers every value. An empty key or effect stands for any.
    pub const fn exists(key: &'static str, effect: &'static str) -> Self {
        Self {
            key,
            operator: "Exists",
            value: "",
            effect,
        }
    }

    /// An item of `tolerations`.
    pub fn new(toleration: Json) -> Self {
        let Taint { key, value, effect } = Taint::new(toleration);
        Self {
            key,
            operator: toleration.key("operator").text().unwrap_or_default(),
            value,
            effect,
        }
    }

    /// As an item of `tolerations`, for a patch.
    pub fn to_json(self) -> Json {
        without_empty(&[
            ("key", self.key),
            ("operator", self.operator),
            ("value", self.value),
            ("effect", self.effect),
        ])
    }

    pub fn covers(self, taint: Taint) -> bool {
        let key_fits = self.key.is_empty() || self.key == taint.key;
        let effect_fits = self.effect.is_empty() || self.effect == taint.effect;
        if !key_fits || !effect_fits {
            return false;
        }
        match self.operator {
            "Exists" => true,
            "" | "Equal" => self.value == taint.value,
            _ => false,
        }
    }
}

fn without_empty(fields: &[(&'static str, &'static str)]) -> Json {
    let stated = fields.iter().filter(|(_, text)| !text.is_empty());
    let entries: Vec<_> = stated
        .map(|&(name, text)| (name, Json::Text(text)))
        .collect();
    Json::Map(entries.leak())
}

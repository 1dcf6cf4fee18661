//! Short forms in `cases.yaml` for workloads with their pods, budgets and volumes.

use serde::Deserialize;
use serde_json::{Map, Value, json};

/// A workload with one Ready pod on each of its nodes. The pods are named `NAME-0` and so on, and
/// have the label `app: NAME`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Running {
    name: String,
    nodes: Vec<String>,
    /// `Pod` for pods with no owner.
    #[serde(default = "deployment")]
    kind: String,
    #[serde(default = "web")]
    namespace: String,
    cpu: Option<Value>,
    /// Each pod mounts the claim that has its name.
    #[serde(default)]
    claims: bool,
    /// More of the pods' spec.
    #[serde(default)]
    spec: Map<String, Value>,
}

impl Running {
    pub fn objects(&self) -> Value {
        let mut items: Vec<_> = self
            .nodes
            .iter()
            .enumerate()
            .map(|(number, node)| self.pod(number, node))
            .collect();
        if matches!(
            self.kind.as_str(),
            "DaemonSet" | "Deployment" | "StatefulSet"
        ) {
            let template =
                json!({"metadata": {"labels": {"app": self.name}}, "spec": self.pod_spec()});
            items.push(json!({
                "apiVersion": "apps/v1", "kind": self.kind,
                "metadata": {"name": self.name, "namespace": self.namespace},
                "spec": {"replicas": self.nodes.len(), "template": template},
                "status": {"readyReplicas": self.nodes.len()},
            }));
        }
        json!({"apiVersion": "v1", "kind": "List", "items": items})
    }

    fn pod_spec(&self) -> Value {
        let mut spec = Value::Object(self.spec.clone());
        if let Some(cpu) = &self.cpu {
            spec["containers"] = json!([{"resources": {"requests": {"cpu": cpu}}}]);
        }
        spec
    }

    fn pod(&self, number: usize, node: &str) -> Value {
        let name = format!("{}-{number}", self.name);
        let mut spec = self.pod_spec();
        spec["nodeName"] = node.into();
        if self.claims {
            spec["volumes"] =
                json!([{"name": "data", "persistentVolumeClaim": {"claimName": name}}]);
        }
        let owner = |kind: &str, name: &str| json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": true}]);
        let owners = match self.kind.as_str() {
            "Pod" => json!([]),
            "Deployment" => owner("ReplicaSet", &format!("{}-5d9c", self.name)),
            kind => owner(kind, &self.name),
        };
        json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": name, "namespace": self.namespace, "labels": {"app": self.name}, "ownerReferences": owners},
            "spec": spec,
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
        })
    }
}

/// A PodDisruptionBudget for the pods of one app. Its other keys are its spec.
#[derive(Deserialize)]
pub struct Budget {
    app: String,
    /// The app's, by default.
    name: Option<String>,
    #[serde(default = "web")]
    namespace: String,
    #[serde(default)]
    status: Value,
    #[serde(flatten)]
    spec: Map<String, Value>,
}

impl Budget {
    pub fn object(&self) -> Value {
        let mut spec = Value::Object(self.spec.clone());
        spec["selector"] = json!({"matchLabels": {"app": self.app}});
        json!({
            "apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
            "metadata": {"name": self.name.as_ref().unwrap_or(&self.app), "namespace": self.namespace},
            "spec": spec, "status": self.status,
        })
    }
}

/// A claim in the namespace `web`, bound to a disk that only nodes with one label can attach.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    claim: String,
    /// `key=value`.
    needs: String,
}

impl Volume {
    pub fn objects(&self) -> Value {
        let (key, value) = self.needs.split_once('=').expect("a label is key=value");
        let term = json!({"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]});
        let claim = json!({
            "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": self.claim, "namespace": web()},
            "spec": {"accessModes": ["ReadWriteOnce"], "volumeName": self.claim},
        });
        let volume = json!({
            "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": self.claim},
            "spec": {"csi": {"driver": "disks"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}},
        });
        json!({"apiVersion": "v1", "kind": "List", "items": [claim, volume]})
    }
}

fn deployment() -> String {
    "Deployment".into()
}

fn web() -> String {
    "web".into()
}

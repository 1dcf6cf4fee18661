//! A seeded little cluster: some nodes of its own, and a namespace whose pods keep to them.

use fastrand::Rng;
use serde_json::{Value, json};

const HOST: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";
const ZONES: [&str; 3] = ["a", "b", "c"];

pub struct Scenario {
    /// Of its namespace.
    pub name: String,
    pub nodes: Vec<String>,
    pub objects: Vec<Value>,
    pub random: Rng,
    batch: String,
}

impl Scenario {
    /// All its pods and budgets have the label `batch`.
    pub fn new(seed: u64, batch: &str) -> Self {
        let mut scenario = Self {
            name: format!("seed-{seed}"),
            nodes: Vec::new(),
            objects: Vec::new(),
            random: Rng::with_seed(seed),
            batch: batch.into(),
        };
        let namespace =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": scenario.name}});
        scenario.objects.push(namespace);
        for number in 0..scenario.random.usize(3..=4) {
            scenario.add_node(number);
        }
        for number in 0..scenario.random.usize(2..=4) {
            scenario.add_workload(number);
        }
        if scenario.one_in(4) {
            let spec = scenario.pod_spec("bare");
            scenario.add("v1", "Pod", "bare", spec);
        }
        if scenario.one_in(4) {
            scenario.add_daemon_set();
        }
        if scenario.one_in(12) {
            scenario.add_budget("all", json!({}));
        }
        scenario
    }

    pub fn one_in(&mut self, times: u8) -> bool {
        self.random.u8(..times) == 0
    }

    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.random.choice(choices).unwrap()
    }

    fn labels(&self, app: &str) -> Value {
        json!({"app": app, "batch": self.batch})
    }

    fn add(&mut self, api_version: &str, kind: &str, name: &str, spec: Value) {
        let metadata = json!({"name": name, "namespace": self.name, "labels": self.labels(name)});
        self.objects.push(
            json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}),
        );
    }

    fn add_node(&mut self, number: usize) {
        let name = format!("{}-node-{number}", self.name);
        let mut labels = json!({HOST: name, "scenario": self.name, ZONE: self.pick(ZONES)});
        if self.one_in(12) {
            labels.as_object_mut().unwrap().remove(ZONE);
        }
        let room = json!({
            "cpu": self.pick(["3", "6", "8", "7500m"]),
            "memory": self.pick(["6Gi", "12Gi", "16G"]),
            "pods": self.pick(["4", "30", "30", "30", "30", "30"]),
        });
        let mut taints = Vec::new();
        if number > 1 && self.one_in(6) {
            taints.push(json!({"key": "reserved", "effect": "NoSchedule"}));
        }
        self.objects.push(json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {"taints": taints},
            "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
        }));
        self.nodes.push(name);
    }

    fn add_workload(&mut self, number: usize) {
        let name = format!("app{number}");
        let replicas = self.random.usize(1..=5);
        let mut pod_spec = self.pod_spec(&name);
        if number > 0 && self.one_in(7) {
            let rule = self.pick(["podAffinity", "podAntiAffinity"]);
            pod_spec["affinity"][rule] = self.required_term("app0");
        }
        let selector = json!({"matchLabels": {"app": name}});
        let template = json!({"metadata": {"labels": self.labels(&name)}, "spec": pod_spec});
        let mut spec = json!({"replicas": replicas, "selector": selector, "template": template});
        let kind = self.pick(["Deployment", "Deployment", "StatefulSet", "ReplicaSet"]);
        if kind == "StatefulSet" {
            spec["podManagementPolicy"] = self.pick(["OrderedReady", "Parallel"]).into();
            if !self.one_in(4) {
                spec["volumeClaimTemplates"] =
                    json!([{"metadata": {"name": "data"}, "spec": claim_spec()}]);
                for ordinal in 0..replicas {
                    self.add_volume(&format!("data-{name}-{ordinal}"));
                }
            }
        }
        self.add("apps/v1", kind, &name, spec);
        if !self.one_in(3) {
            self.add_budget(&name, selector);
        }
    }

    fn add_daemon_set(&mut self) {
        let spec = json!({"nodeSelector": {"scenario": self.name}, "containers": [container("agent", json!({"requests": {"cpu": "250m"}}))]});
        let template = json!({"metadata": {"labels": self.labels("agent")}, "spec": spec});
        let spec = json!({"selector": {"matchLabels": {"app": "agent"}}, "template": template});
        self.add("apps/v1", "DaemonSet", "agent", spec);
    }

    fn resources(&mut self) -> Value {
        let amounts = json!({
            "cpu": self.pick(["100m", "100m", "0.25", "500m", "1", "1500m"]),
            "memory": self.pick(["64Mi", "256Mi", "256Mi", "1G", "2560Mi"]),
        });
        // A lone limit becomes the request.
        json!({self.pick(["requests", "requests", "limits"]): amounts})
    }

    fn pod_spec(&mut self, app: &str) -> Value {
        let mut spec = json!({"nodeSelector": {"scenario": self.name}, "containers": [container("main", self.resources())]});
        if self.one_in(3) {
            let mut containers =
                [0, 1].map(|number| container(&format!("init{number}"), self.resources()));
            if self.random.bool() {
                containers[self.random.usize(..2)]["restartPolicy"] = "Always".into();
            }
            spec["initContainers"] = json!(containers);
        }
        if self.one_in(5) {
            let (port, protocol) = (
                self.pick([8080, 8080, 9090]),
                self.pick(["TCP", "TCP", "UDP"]),
            );
            let address = self.pick(["", "", "127.0.0.1", "127.0.0.2"]);
            let port = json!({"containerPort": port, "hostPort": port, "protocol": protocol, "hostIP": address});
            spec["containers"][0]["ports"] = json!([port]);
        }
        if self.one_in(5) {
            spec["volumes"] = json!([{"name": "scratch", "emptyDir": {}}]);
        }
        if self.one_in(4) {
            spec["tolerations"] = json!([{"key": "reserved", "operator": "Exists"}]);
        }
        if self.one_in(8) {
            let elsewhere = json!({"key": ZONE, "operator": "NotIn", "values": [self.pick(ZONES)]});
            let required = json!({"nodeSelectorTerms": [{"matchExpressions": [elsewhere]}]});
            spec["affinity"]["nodeAffinity"] =
                json!({"requiredDuringSchedulingIgnoredDuringExecution": required});
        }
        match self.random.u8(..10) {
            0 | 1 => spec["affinity"]["podAntiAffinity"] = self.required_term(app),
            2 => spec["affinity"]["podAffinity"] = self.required_term(app),
            3 | 4 => spec["topologySpreadConstraints"] = json!([self.spread(app)]),
            _ => {}
        }
        spec
    }

    fn required_term(&mut self, app: &str) -> Value {
        let term = json!({"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": self.pick([HOST, HOST, ZONE])});
        json!({"requiredDuringSchedulingIgnoredDuringExecution": [term]})
    }

    fn spread(&mut self, app: &str) -> Value {
        json!({
            "labelSelector": {"matchLabels": {"app": app}},
            "topologyKey": self.pick([HOST, ZONE]),
            "maxSkew": self.pick([1, 1, 2]),
            "minDomains": self.pick([1, 1, 3]),
            "nodeTaintsPolicy": self.pick(["Ignore", "Ignore", "Honor"]),
            "whenUnsatisfiable": "DoNotSchedule",
        })
    }

    /// A claim, and a volume for it: a local one, or one in a zone by its affinity or by its label.
    fn add_volume(&mut self, claim: &str) {
        let name = format!("{}-{claim}", self.name);
        let mut volume = json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "1Gi"},
            "claimRef": {"namespace": self.name, "name": claim},
            "csi": {"driver": "disks.example.com", "volumeHandle": name},
        }});
        let node = &self.objects[1 + self.random.usize(..self.nodes.len())];
        let labels = node["metadata"]["labels"].clone();
        let key = if labels[ZONE].is_null() {
            HOST
        } else {
            self.pick([HOST, ZONE, ZONE])
        };
        if key == ZONE && self.one_in(3) {
            volume["metadata"]["labels"] = json!({ZONE: labels[ZONE]});
        } else {
            let is_there = json!({"key": key, "operator": "In", "values": [labels[key]]});
            volume["spec"]["nodeAffinity"] =
                json!({"required": {"nodeSelectorTerms": [{"matchExpressions": [is_there]}]}});
        }
        self.objects.push(volume);
        let mut spec = claim_spec();
        spec["volumeName"] = name.into();
        self.add("v1", "PersistentVolumeClaim", claim, spec);
    }

    fn add_budget(&mut self, name: &str, selector: Value) {
        let mut spec = json!({"selector": selector});
        match self.random.u8(..21) {
            0..5 => spec["minAvailable"] = self.pick([0, 1, 1, 2, 3]).into(),
            5..9 => spec["minAvailable"] = self.pick(["30%", "50%", "66%", "100%"]).into(),
            9..16 => spec["maxUnavailable"] = self.pick([0, 1, 1, 1, 2]).into(),
            16..20 => spec["maxUnavailable"] = self.pick(["0%", "10%", "50%", "100%"]).into(),
            _ => {}
        }
        if self.one_in(4) {
            spec["unhealthyPodEvictionPolicy"] = "AlwaysAllow".into();
        }
        self.add("policy/v1", "PodDisruptionBudget", name, spec);
    }
}

fn container(name: &str, resources: Value) -> Value {
    json!({"name": name, "image": "example.com/app", "resources": resources})
}

fn claim_spec() -> Value {
    json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "storageClassName": ""})
}

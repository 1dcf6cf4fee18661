//! Our "can be placed" and our selectors, held against the real scheduler, admission plugins, DaemonSet controller and API server.

use crate::support::column;
use fastrand::Rng;
use noderoles_sdk::{Json, Labels, Selector};
use noderoles_tests::daemon::wait_for;
use noderoles_tests::objects::{items, name};
use noderoles_tests::{ApiServer, generate};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const KEYS: [&str; 3] = ["disk", "example.com/rack", "size"];
const VALUES: [&str; 4] = ["", "a", "2", "10"];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];
const MEMORY_PRESSURE: &str = "node.kubernetes.io/memory-pressure";
const ANNOTATION: &str = "scheduler.alpha.kubernetes.io";

struct Dice(Rng);

impl Dice {
    fn pick<const N: usize>(&mut self, choices: [&'static str; N]) -> &'static str {
        self.0.choice(choices).unwrap()
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.0.u8(..odds) == 0
    }

    fn up_to<T, All: FromIterator<T>>(
        &mut self,
        most: usize,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> All {
        (0..self.0.usize(..=most)).map(|_| make(self)).collect()
    }

    fn labels(&mut self, most: usize) -> Value {
        self.up_to(most, |dice| (dice.pick(KEYS), dice.pick(VALUES)))
    }

    fn node(&mut self, name: &str) -> Value {
        let mut taints: Vec<_> = self.up_to(2, |dice| (dice.pick(KEYS), dice.pick(EFFECTS)));
        taints.dedup();
        let taint =
            |(key, effect)| json!({"key": key, "effect": effect, "value": self.pick(["", "a"])});
        let mut taints: Vec<Value> = taints.into_iter().map(taint).collect();
        if self.one_in(4) {
            taints.push(json!({"key": MEMORY_PRESSURE, "effect": "NoSchedule"}));
        }
        let room = json!({"cpu": "8", "memory": "8Gi", "pods": "500"});
        json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": self.labels(5)},
            "spec": {"taints": taints, "unschedulable": self.one_in(8)},
            "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
        })
    }

    fn expression<const N: usize>(&mut self, operators: [&'static str; N]) -> Value {
        let operator = self.pick(operators);
        let values = match operator {
            "In" | "NotIn" => json!([self.pick(VALUES), self.pick(VALUES)]),
            "Gt" | "Lt" => json!([self.pick(["2", "5", "10"])]),
            _ => json!([]),
        };
        json!({"key": self.pick(KEYS), "operator": operator, "values": values})
    }

    fn term(&mut self, nodes: &[Value]) -> Value {
        let operators = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
        let mut term = json!({"matchExpressions": self.up_to::<_, Value>(2, |dice| dice.expression(operators))});
        if self.one_in(5) {
            let node = name(self.0.choice(nodes).unwrap());
            term["matchFields"] = json!([{"key": "metadata.name", "operator": self.pick(["In", "NotIn"]), "values": [node]}]);
        }
        term
    }

    fn toleration(&mut self) -> Value {
        let effect = self.pick(["", "", "NoSchedule", "NoExecute"]);
        match self.0.u8(..6) {
            0 => json!({"operator": "Exists", "effect": effect}),
            1..4 => json!({"key": self.pick(KEYS), "operator": "Exists", "effect": effect}),
            _ => {
                json!({"key": self.pick(KEYS), "operator": self.pick(["", "Equal"]), "value": self.pick(["", "a"]), "effect": effect})
            }
        }
    }

    fn pod_spec(&mut self, nodes: &[Value]) -> Value {
        let mut spec = json!({"nodeSelector": self.labels(1), "tolerations": self.up_to::<_, Value>(3, Self::toleration)});
        let terms: Vec<Value> = self.up_to(2, |dice| dice.term(nodes));
        if !terms.is_empty() {
            spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"] =
                terms.into();
        }
        spec
    }

    fn namespace(&mut self, name: &str) -> Value {
        let selector: String = self.up_to(1, |dice| {
            format!("{}={}", dice.pick(KEYS), dice.pick(VALUES))
        });
        let mut annotations = json!({format!("{ANNOTATION}/node-selector"): selector});
        if self.one_in(3) {
            let defaults = if self.one_in(8) {
                "[{key: a}]".into()
            } else {
                json!([self.toleration()]).to_string()
            };
            annotations[format!("{ANNOTATION}/defaultTolerations")] = defaults.into();
        }
        if self.one_in(3) {
            annotations[format!("{ANNOTATION}/tolerationsWhitelist")] =
                self.whitelist().to_string().into();
        }
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "annotations": annotations}})
    }

    /// Most allow what every pod gets.
    fn whitelist(&mut self) -> Value {
        let mut allowed: Vec<Value> = self.up_to(5, Self::toleration);
        let seconds = self.0.choice([None, None, Some(300), Some(60)]).unwrap();
        allowed.push(
            json!({"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds}),
        );
        allowed.into()
    }

    fn runtime_class(&mut self, name: &str) -> Value {
        let scheduling =
            json!({"nodeSelector": self.labels(1), "tolerations": [self.toleration()]});
        json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": name}, "handler": "other", "scheduling": scheduling})
    }

    /// The claim `data` of a namespace, and the volume that it is bound to.
    fn volume(&mut self, namespace: &str) -> [Value; 2] {
        let term = json!({"matchExpressions": [self.expression(["In", "NotIn", "Exists"])]});
        let (modes, size) = (json!(["ReadWriteMany"]), json!({"storage": "1Gi"}));
        let volume = json!({
            "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": namespace},
            "spec": {
                "accessModes": modes, "capacity": size, "local": {"path": "/data"},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
            },
        });
        let claim = json!({
            "apiVersion": "v1", "kind": "PersistentVolumeClaim",
            "metadata": {"name": "data", "namespace": namespace, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}},
            "spec": {"accessModes": modes, "resources": {"requests": size}, "volumeName": namespace},
        });
        [volume, claim]
    }

    fn deployment(&mut self, namespace: &str, name: &str, nodes: &[Value], class: &str) -> Value {
        // Half have no terms of their own, which would hide what the other causes do.
        let mut spec = match self.one_in(2) {
            true => self.pod_spec(nodes),
            false => json!({}),
        };
        if self.one_in(4) {
            spec["runtimeClassName"] = class.into();
            // Often enough to contradict the class.
            spec["nodeSelector"] = self.labels(2);
        }
        if self.one_in(4) {
            spec["volumes"] =
                json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
        }
        if self.one_in(4) {
            spec["topologySpreadConstraints"] = json!([{
                "topologyKey": self.pick(KEYS), "whenUnsatisfiable": self.pick(["DoNotSchedule", "ScheduleAnyway"]),
                "maxSkew": 1, "labelSelector": {"matchLabels": {"app": name}},
            }]);
        }
        let mut deployment = generate::workload("Deployment", namespace, name, spec);
        let requests = json!({"cpu": self.pick(["0", "0", "1m"])});
        deployment["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"] = requests;
        deployment
    }
}

fn pod_of(workload: &Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": workload["metadata"], "spec": workload["spec"]["template"]["spec"]})
}

/// The names of the pods that the scheduler could not place, once it has tried them all.
fn unschedulable(server: &ApiServer) -> Vec<String> {
    wait_for("the scheduler", || {
        let pods = server.get("/api/v1/pods?fieldSelector=spec.nodeName=")["items"].take();
        let is_tried = |pod: &Value| pod["status"]["conditions"][0]["reason"] == "Unschedulable";
        items(&pods)
            .iter()
            .all(is_tried)
            .then(|| items(&pods).iter().map(|pod| name(pod).into()).collect())
    })
}

/// The scheduler learns of nodes in order, so once it has used one it knows of every change before.
fn let_the_scheduler_catch_up(server: &ApiServer, last_node: &Value) {
    server.create(last_node);
    let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [name(last_node)]}]});
    let mut spec = json!({"tolerations": [{"operator": "Exists"}]});
    spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"] =
        json!([term]);
    server.create(&pod_of(&generate::workload(
        "Deployment",
        "default",
        "scout",
        spec,
    )));
    wait_for("the scout", || {
        server.get("/api/v1/namespaces/default/pods/scout")["spec"]
            .get("nodeName")
            .map(drop)
    });
}

/// The names of the objects of a kind that findings of these rules are about, or name as related.
fn reported(report: &Value, kind: &str, rules: &[&str]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for finding in items(&report["findings"]) {
        if rules
            .iter()
            .any(|rule| finding["rule"] == format!("placement/{rule}"))
        {
            let objects = items(&finding["related"])
                .iter()
                .chain([&finding["object"]]);
            let of_kind = objects.filter(|object| object["kind"] == kind);
            names.extend(of_kind.map(|object| object["name"].as_str().unwrap().to_owned()));
        }
    }
    names
}

#[test]
fn placement_agrees_with_the_real_scheduler() {
    let server = ApiServer::private();
    let user = server.user();
    let (mut total, mut pending_count) = (0, 0);
    let mut refusals = Vec::new();
    for seed in 0..16 {
        let mut dice = Dice(Rng::with_seed(seed));
        let nodes: Vec<Value> = (0..10)
            .map(|number| dice.node(&format!("node-{seed}-{number}")))
            .collect();
        let class = format!("class-{seed}");
        let mut objects = vec![dice.runtime_class(&class)];
        let mut workloads = Vec::new();
        for number in 0..5 {
            let namespace = format!("mix-{seed}-{number}");
            objects.push(dice.namespace(&namespace));
            objects.extend(dice.volume(&namespace));
            workloads
                .extend((0..10).map(|n| {
                    dice.deployment(&namespace, &format!("w{number}{n}"), &nodes, &class)
                }));
        }
        server.reset(&[&nodes[1..], &objects, &workloads].concat());
        let_the_scheduler_catch_up(&server, &nodes[0]);

        let mut refused = BTreeSet::new();
        for workload in &workloads {
            if let Err(answer) = server.try_create(&pod_of(workload)) {
                refused.insert(name(workload).to_owned());
                refusals.push(answer);
            }
        }
        let pending = BTreeSet::from_iter(unschedulable(&server));
        let report = user.json("check --select placement");
        let ours = reported(
            &report,
            "Deployment",
            &["selector-conflict", "pods-refused"],
        );
        assert_eq!(ours, refused, "seed {seed}");
        // Each pod has no owner, so it is reported beside its Deployment.
        for kind in ["Deployment", "Pod"] {
            assert_eq!(
                reported(&report, kind, &["workload-unplaceable"]),
                pending,
                "seed {seed}: {kind}"
            );
        }
        total += workloads.len();
        pending_count += pending.len();
    }
    let running = total - refusals.len() - pending_count;
    println!(
        "{total} workloads: {} refused, {pending_count} pending",
        refusals.len()
    );
    assert!(
        pending_count >= total / 5 && running >= total / 5,
        "the mix is one-sided"
    );
    for cause in [
        "namespace node label selector",
        "namespace whitelist",
        "runtimeClass.scheduling.nodeSelector",
        "invalid character",
    ] {
        assert!(
            refusals.iter().any(|answer| answer.contains(cause)),
            "no pod was refused for: {cause}"
        );
    }
}

#[test]
fn daemon_sets_agree_with_the_real_controller() {
    let server = ApiServer::with_controllers();
    let mut dice = Dice(Rng::with_seed(2));
    let nodes: Vec<Value> = (0..8)
        .map(|number| dice.node(&format!("node-{number}")))
        .collect();
    server.reset(&nodes);
    let names: Vec<_> = (0..40).map(|number| format!("d{number}")).collect();
    for name in &names {
        server.create(&generate::workload(
            "DaemonSet",
            "default",
            name,
            dice.pod_spec(&nodes),
        ));
    }
    let explained = server
        .user()
        .json(&format!("explain daemonset {}", names.join(" ")));
    let mut counts = BTreeSet::new();
    for (name, allowed) in names
        .iter()
        .zip(column(&explained["items"], "/facts/allowed"))
    {
        let wanted = wait_for("the DaemonSet controller", || {
            let status = server.get(&format!(
                "/apis/apps/v1/namespaces/default/daemonsets/{name}"
            ))["status"]
                .take();
            status
                .get("observedGeneration")
                .and(status["desiredNumberScheduled"].as_u64())
        });
        assert_eq!(allowed, format!("{wanted} of 8 nodes"), "{name}");
        counts.insert(wanted);
    }
    assert!(counts.len() > 3, "the mix is one-sided: {counts:?}");
}

/// As `-l` spells a `matchExpressions` item.
fn as_text(expression: &Value) -> String {
    let (key, values) = (
        expression["key"].as_str().unwrap(),
        column(&expression["values"], ""),
    );
    match expression["operator"].as_str().unwrap() {
        "Exists" => key.into(),
        "DoesNotExist" => format!("!{key}"),
        "In" if values[0] == values[1] => format!("{key}={}", values[0]),
        "NotIn" if values[0] == values[1] => format!("{key}!={}", values[0]),
        operator => format!("{key} {} ({})", operator.to_lowercase(), values.join(",")),
    }
}

#[test]
fn label_selectors_agree_with_the_api_server() {
    let mut dice = Dice(Rng::with_seed(1));
    let nodes: Vec<Value> = (10..40)
        .map(|number| dice.node(&format!("node-{number}")))
        .collect();
    let server = ApiServer::kubernetes(&nodes);
    let (user, mut matched) = (server.user(), 0);
    let json = |value: &Value| Json::parse(value.to_string()).unwrap();
    for round in 0..300 {
        let expressions: Vec<Value> = dice.up_to(3, |dice| {
            dice.expression(["In", "NotIn", "Exists", "DoesNotExist"])
        });
        let text = expressions
            .iter()
            .map(as_text)
            .collect::<Vec<_>>()
            .join(",");
        let real = server.get(&format!(
            "/api/v1/nodes?labelSelector={}",
            text.replace(' ', "+")
        ))["items"]
            .take();
        let real = column(&real, "/metadata/name");
        matched += real.len();

        let selector =
            Selector::from_label_selector(json(&json!({"matchExpressions": expressions}))).unwrap();
        let ours = nodes
            .iter()
            .filter(|node| selector.matches(Labels::new(json(&node["metadata"]["labels"]))));
        assert_eq!(
            ours.map(name).collect::<Vec<_>>(),
            real,
            "the policies, on {text}"
        );
        if round % 6 == 0 {
            let map = user
                .does(&format!("oc-noderoles map -l '{text}' -o json"))
                .json();
            assert_eq!(
                column(&map["items"], "/object/name"),
                real,
                "the plugin, on {text}"
            );
        }
    }
    assert!(
        (1000..8000).contains(&matched),
        "the selectors are one-sided: {matched}"
    );
}

//! Our "can be placed" and our selectors, held against the real scheduler, admission plugin and API server.

use crate::support::column;
use fastrand::Rng;
use noderoles_sdk::{Json, Labels, Selector};
use noderoles_tests::daemon::wait_for;
use noderoles_tests::objects::{faults, items, name};
use noderoles_tests::{ApiServer, generate};
use serde_json::{Value, json};

const KEYS: [&str; 3] = ["disk", "example.com/rack", "size"];
const VALUES: [&str; 4] = ["", "a", "2", "10"];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];

struct Dice(Rng);

impl Dice {
    fn pick<const N: usize>(&mut self, choices: [&'static str; N]) -> &'static str {
        self.0.choice(choices).unwrap()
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
        let taints: Value = taints.into_iter().map(taint).collect();
        let room = json!({"cpu": "8", "memory": "8Gi", "pods": "500"});
        json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": self.labels(5)},
            "spec": {"taints": taints, "unschedulable": self.0.u8(..8) == 0},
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
        if self.0.u8(..5) == 0 {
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
        let annotations = json!({"scheduler.alpha.kubernetes.io/node-selector": selector});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "annotations": annotations}})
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

#[test]
fn placement_agrees_with_the_real_scheduler() {
    let server = ApiServer::kubernetes(&[]);
    let user = server.user();
    let (mut total, mut refused, mut pending) = (0, 0, 0);
    for seed in 0..10 {
        let mut dice = Dice(Rng::with_seed(seed));
        let nodes: Vec<Value> = (0..6)
            .map(|number| dice.node(&format!("node-{seed}-{number}")))
            .collect();
        let namespaces: Vec<Value> = (0..4)
            .map(|number| dice.namespace(&format!("mix-{seed}-{number}")))
            .collect();
        let workload = |n: usize| {
            generate::workload(
                "Deployment",
                name(&namespaces[n % 4]),
                &format!("w{n}"),
                dice.pod_spec(&nodes),
            )
        };
        let workloads: Vec<Value> = (0..50).map(workload).collect();
        server.reset(&[&nodes[1..], &namespaces, &workloads].concat());
        let_the_scheduler_catch_up(&server, &nodes[0]);

        let mut expected = Vec::new();
        for workload in &workloads {
            if let Err(answer) = server.try_create(&pod_of(workload)) {
                assert!(
                    answer.contains("conflicts with its namespace node label selector"),
                    "{answer}"
                );
                expected.push(format!("selector-conflict {}", name(workload)));
                refused += 1;
            }
        }
        for pod in unschedulable(&server) {
            // Once for the Deployment, and once for the pod, which has no owner.
            expected.extend([(); 2].map(|()| format!("workload-unplaceable {pod}")));
            pending += 1;
        }
        expected.sort();
        assert_eq!(
            faults(&user.json("check --select placement")),
            expected,
            "seed {seed}"
        );
        total += workloads.len();
    }
    println!("{total} workloads: {refused} refused, {pending} pending");
    assert!(
        refused >= 10 && pending >= total / 5 && total - refused - pending >= total / 5,
        "the mix is one-sided"
    );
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

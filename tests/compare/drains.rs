//! Drains, outages and upgrades in a cluster with thirty pods on each node.

use crate::NODES;
use crate::measure::{Measured, side_by_side, target};
use crate::offline::write_json;
use noderoles_tests::User;
use noderoles_tests::generate::{self, node_name};
use noderoles_tests::objects::items;
use serde_json::{Value, json};

pub const PODS_PER_NODE: usize = 30;
const REPLICAS: usize = 10;
const APPS_PER_NAMESPACE: usize = 15;
pub const MASTERS: usize = 3;
pub const FLAGS: &str = "--ignore-daemonsets --delete-emptydir-data";
const COUNT_PODS: &str = "jq '[.items[] | select(.kind == \"Pod\")] | length' cluster.json";
const UPGRADED_NODES: usize = 1000;
const SORTS_OF_PODS: [(&str, Pods); 2] = [
    ("real-sized pods", Pods::RealSized),
    ("lean pods", Pods::Lean),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Pods {
    /// With the environment, probes, mounts and statuses of real ones.
    RealSized,
    /// With little but what the policies read, which leaves the plugin least to skip.
    Lean,
}

pub fn beside_jq() {
    for (label, pods) in SORTS_OF_PODS {
        println!("  {label}");
        let user = User::default();
        write_json(&user, "cluster.json", cluster(NODES, pods));
        let drain = forecast(
            "cluster.json",
            &format!("adm drain {} {FLAGS}", node_name(MASTERS)),
        );
        let [ours, jq] = side_by_side(
            &user,
            3,
            [("a drain", &drain), ("jq, counting the pods", COUNT_PODS)],
        );
        assert_eq!(jq.stdout.trim(), (NODES * PODS_PER_NODE).to_string());
        assert!(pods_moved(&ours) >= PODS_PER_NODE);
        target("share of jq's time", ours.seconds / jq.seconds, ..0.5);
        target("share of jq's memory", ours.mebibytes / jq.mebibytes, ..0.5);
    }
}

pub fn growth() {
    let user = User::default();
    write_json(&user, "small.json", cluster(NODES / 10, Pods::Lean));
    write_json(&user, "large.json", cluster(NODES, Pods::Lean));
    for (label, change) in [
        (
            "draining the infra nodes",
            format!("adm drain -l node-role.kubernetes.io/infra {FLAGS}"),
        ),
        (
            "the outage of a zone",
            "outage nodes -l topology.kubernetes.io/zone=eu-north-1a".into(),
        ),
    ] {
        println!("  {label}");
        let [on_small, on_large] = ["small.json", "large.json"].map(|file| forecast(file, &change));
        let [small, large] = side_by_side(
            &user,
            3,
            [("500 nodes", &on_small), ("5,000 nodes", &on_large)],
        );
        assert!(pods_moved(&small) > 0 && pods_moved(&large) >= 9 * pods_moved(&small));
        target(
            "CPU, for ten times the nodes and pods",
            large.cpu_seconds / small.cpu_seconds,
            ..=15.0,
        );
        target(
            "memory, for the same",
            large.mebibytes / small.mebibytes,
            ..=10.0,
        );
    }
}

pub fn upgrade() {
    let user = User::default();
    let upgrade = forecast("cluster.json", "adm upgrade");
    for (label, pods) in SORTS_OF_PODS {
        println!("  {label}");
        write_json(&user, "cluster.json", cluster(UPGRADED_NODES, pods));
        let [ours, jq] = side_by_side(
            &user,
            5,
            [
                ("an upgrade", &upgrade),
                ("jq, counting the pods", COUNT_PODS),
            ],
        );
        assert_eq!(
            jq.stdout.trim(),
            (UPGRADED_NODES * PODS_PER_NODE).to_string()
        );
        assert_eq!(
            count_effects(&ours, "drain-finishes"),
            UPGRADED_NODES - MASTERS
        );
        target("share of jq's time", ours.seconds / jq.seconds, ..1.0);
    }

    write_json(
        &user,
        "large.json",
        cluster(10 * UPGRADED_NODES, Pods::Lean),
    );
    let on_large = forecast("large.json", "adm upgrade");
    let [small, large] = side_by_side(
        &user,
        3,
        [("1,000 nodes", &upgrade), ("10,000 nodes", &on_large)],
    );
    assert_eq!(
        count_effects(&large, "drain-finishes"),
        10 * UPGRADED_NODES - MASTERS
    );
    target(
        "CPU, for ten times the nodes and pods",
        large.cpu_seconds / small.cpu_seconds,
        ..=15.0,
    );
    target("time, for the same", large.seconds / small.seconds, ..=15.0);
}

fn forecast(file: &str, change: &str) -> String {
    format!(
        "oc-noderoles what-if --from {file} {change} --allow-disruptive --fail-on never -o json"
    )
}

pub fn pods_moved(run: &Measured) -> usize {
    count_effects(run, "pod-moves")
}

fn count_effects(run: &Measured, code: &str) -> usize {
    let forecast: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(forecast["complete"], true);
    let effects = items(&forecast["effects"]).iter();
    effects.filter(|effect| effect["code"] == code).count()
}

pub fn cluster(nodes: usize, pods: Pods) -> impl Iterator<Item = Value> {
    let apps =
        (0..nodes * PODS_PER_NODE / REPLICAS).flat_map(move |number| app(number, nodes, pods));
    generate::cluster(nodes, |_| None).chain(apps)
}

/// A Deployment with its ReplicaSet and pods. Every other one has a budget.
fn app(number: usize, nodes: usize, pods: Pods) -> Vec<Value> {
    let name = format!("app-{number}");
    let namespace = format!("team-{}", number / APPS_PER_NAMESPACE);
    let labels = json!({"app": name, "pod-template-hash": "7c9f6d5b8"});
    let selector = json!({"matchLabels": {"app": name}});
    let spec = pod_spec(number, &selector, pods);
    let object = |version: &str,
                  kind: &str,
                  name: &str,
                  owner: Option<(&str, &str)>,
                  spec: Value| {
        let owners = owner.map(|(kind, name)| json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": true}]));
        let metadata = json!({"name": name, "namespace": namespace, "labels": labels, "ownerReferences": owners});
        json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec})
    };
    let set = format!("{name}-7c9f6d5b8");
    let scaled = json!({"replicas": REPLICAS, "selector": selector, "template": {"metadata": {"labels": labels}, "spec": spec}});
    let mut objects = vec![
        object("apps/v1", "Deployment", &name, None, scaled.clone()),
        object(
            "apps/v1",
            "ReplicaSet",
            &set,
            Some(("Deployment", &name)),
            scaled,
        ),
    ];
    if number.is_multiple_of(APPS_PER_NAMESPACE) {
        objects.push(
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}),
        );
    }
    if number.is_multiple_of(2) {
        let budget = json!({"selector": selector, "maxUnavailable": 1});
        objects.push(object(
            "policy/v1",
            "PodDisruptionBudget",
            &name,
            None,
            budget,
        ));
    }
    for replica in 0..REPLICAS {
        let mut pod = object(
            "v1",
            "Pod",
            &format!("{set}-{replica}"),
            Some(("ReplicaSet", &set)),
            spec.clone(),
        );
        let node = MASTERS + (number * REPLICAS + replica) % (nodes - MASTERS);
        pod["spec"]["nodeName"] = node_name(node).into();
        pod["status"] = pod_status(pods);
        objects.push(pod);
    }
    objects
}

/// A third keep off each other's nodes, and a third spread over the zones.
fn pod_spec(number: usize, selector: &Value, pods: Pods) -> Value {
    let requests = json!({"cpu": format!("{}m", 50 + number % 100), "memory": "256Mi"});
    let mut spec = json!({"containers": [{"name": "main", "image": "registry.example.com/app", "resources": {"requests": requests}}]});
    match number % 3 {
        0 => {
            let term = json!({"labelSelector": selector, "topologyKey": "kubernetes.io/hostname"});
            spec["affinity"] = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
        }
        1 => {
            spec["topologySpreadConstraints"] = json!([{
                "labelSelector": selector, "topologyKey": "topology.kubernetes.io/zone", "maxSkew": 2, "whenUnsatisfiable": "DoNotSchedule",
            }]);
        }
        _ => {}
    }
    if pods == Pods::RealSized {
        add_the_usual(&mut spec);
    }
    spec
}

fn add_the_usual(spec: &mut Value) {
    let variable = |number| json!({"name": format!("SETTING_{number}"), "value": "https://service.team.svc:8443"});
    let toleration = |key| json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300});
    let probe = json!({"httpGet": {"path": "/healthz", "port": 8080}, "periodSeconds": 10, "timeoutSeconds": 1});
    let container = &mut spec["containers"][0];
    container["env"] = (0..6).map(variable).collect();
    container["ports"] = json!([{"containerPort": 8080, "protocol": "TCP"}]);
    container["readinessProbe"] = probe;
    container["volumeMounts"] = json!([{"name": "kube-api-access", "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"}]);
    spec["priority"] = 0.into();
    spec["schedulerName"] = "default-scheduler".into();
    spec["terminationGracePeriodSeconds"] = 30.into();
    spec["tolerations"] = json!(
        [
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable"
        ]
        .map(toleration)
    );
    let sources = json!([{"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}}, {"configMap": {"name": "kube-root-ca.crt"}}]);
    spec["volumes"] = json!([{"name": "kube-api-access", "projected": {"sources": sources}}]);
}

fn pod_status(pods: Pods) -> Value {
    if pods == Pods::Lean {
        return json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    }
    let time = "2026-02-03T04:05:06Z";
    let condition = |kind| json!({"type": kind, "status": "True", "lastProbeTime": null, "lastTransitionTime": time});
    let conditions = [
        "PodReadyToStartContainers",
        "Initialized",
        "Ready",
        "ContainersReady",
        "PodScheduled",
    ]
    .map(condition);
    let digest = "0123456789abcdef".repeat(4);
    let container = json!({
        "name": "main", "ready": true, "restartCount": 0, "state": {"running": {"startedAt": time}},
        "containerID": format!("cri-o://{digest}"), "imageID": format!("registry.example.com/app@sha256:{digest}"),
    });
    json!({"phase": "Running", "conditions": conditions, "containerStatuses": [container], "podIP": "10.128.2.14", "startTime": time})
}

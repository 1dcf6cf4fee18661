//! Makes OpenShift clusters on AWS of any size, with objects about as large as real ones.

use crate::objects::ROLE;
use serde_json::{Map, Value, json};

const REGION: &str = "eu-north-1";
const MACHINE_API: &str = "machine.openshift.io";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io";
const CREATED: &str = "2026-02-03T04:05:06Z";

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoRole,
    TwoCustomPools,
    ZoneOutsideRegion,
}

/// Three nodes in every hundred have a fault, one of each kind.
pub fn usual_faults(index: usize) -> Option<Fault> {
    match index % 100 {
        11 => Some(Fault::NoRole),
        45 => Some(Fault::TwoCustomPools),
        72 => Some(Fault::ZoneOutsideRegion),
        _ => None,
    }
}

pub fn node_name(index: usize) -> String {
    format!(
        "ip-10-1-{}-{}.{REGION}.compute.internal",
        index / 250,
        index % 250
    )
}

/// Three masters, then workers, of which some are infra or storage nodes. Each node has its Machine.
pub fn cluster(
    nodes: usize,
    mut fault: impl FnMut(usize) -> Option<Fault>,
) -> impl Iterator<Item = Value> {
    let config = |kind, name, spec, status| json!({"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec, "status": status});
    let infrastructure = json!({
        "controlPlaneTopology": "HighlyAvailable", "infrastructureTopology": "HighlyAvailable",
        "platformStatus": {"type": "AWS", "aws": {"region": REGION}},
    });
    let mut shared = vec![
        config(
            "ClusterVersion",
            "version",
            json!({}),
            json!({"desired": {"version": "4.19.7"}}),
        ),
        config("Infrastructure", "cluster", json!({}), infrastructure),
        config(
            "Scheduler",
            "cluster",
            json!({"mastersSchedulable": false}),
            json!({}),
        ),
    ];
    for name in ["master", "worker", "infra", "storage"] {
        shared.extend(pool_with_configs(name));
    }
    shared
        .into_iter()
        .chain((0..nodes).flat_map(move |index| host(index, fault(index))))
}

/// Deployments in a hundred namespaces, with a hundred different placements, all of which some node satisfies.
pub fn workloads(count: usize) -> impl Iterator<Item = Value> {
    let namespace = |number| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": format!("team-{number}")}});
    let deployment = |index: usize| {
        let other_host = json!({"key": "kubernetes.io/hostname", "operator": "NotIn", "values": [node_name(index % 100)]});
        let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [other_host]}]});
        let spec = json!({
            "nodeSelector": {"topology.kubernetes.io/zone": zone(index)},
            "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}},
        });
        workload(
            "Deployment",
            &format!("team-{}", index % 100),
            &format!("app-{index}"),
            spec,
        )
    };
    (0..100).map(namespace).chain((0..count).map(deployment))
}

pub fn workload(kind: &str, namespace: &str, name: &str, mut pod_spec: Value) -> Value {
    pod_spec["containers"] = json!([{"name": "main", "image": "registry.example.com/app"}]);
    let labels = json!({"app": name});
    json!({
        "apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name, "namespace": namespace},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod_spec}},
    })
}

fn zone(index: usize) -> String {
    format!("{REGION}{}", ["a", "b", "c"][index % 3])
}

/// Hexadecimal digits that look like a digest, and compress about as badly.
fn hex(seed: &str, length: usize) -> String {
    let mut state = seed.bytes().fold(1u64, |state, byte| {
        state.wrapping_mul(131).wrapping_add(byte.into())
    });
    let digit = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        char::from_digit((state >> 60) as u32, 16).unwrap()
    };
    (0..length).map(digit).collect()
}

pub fn rendered(pool: &str) -> String {
    format!("rendered-{pool}-{}", hex(pool, 32))
}

fn machine_config(name: &str, labels: Value) -> Value {
    json!({"apiVersion": format!("{MACHINE_CONFIG}/v1"), "kind": "MachineConfig", "metadata": {"name": name, "labels": labels}, "spec": {}})
}

pub fn pool_with_configs(name: &str) -> [Value; 3] {
    let role = json!({format!("{MACHINE_CONFIG}/role"): name});
    [
        pool(name),
        machine_config(&rendered(name), json!({})),
        machine_config(&format!("10-{name}"), role),
    ]
}

pub fn pool(name: &str) -> Value {
    let roles = if matches!(name, "master" | "worker") {
        vec![name]
    } else {
        vec!["worker", name]
    };
    let configs =
        json!({"key": format!("{MACHINE_CONFIG}/role"), "operator": "In", "values": roles});
    json!({
        "apiVersion": format!("{MACHINE_CONFIG}/v1"), "kind": "MachineConfigPool", "metadata": {"name": name},
        "spec": {
            "configuration": {"name": rendered(name)},
            "machineConfigSelector": {"matchExpressions": [configs]},
            "nodeSelector": {"matchLabels": {format!("{ROLE}{name}"): ""}},
        },
    })
}

fn host(index: usize, fault: Option<Fault>) -> [Value; 2] {
    let (name, zone) = (node_name(index), zone(index));
    let (pool, roles): (_, &[&str]) = match (index, fault) {
        (0..3, _) => ("master", &["master", "control-plane"]),
        (_, Some(Fault::NoRole)) => ("worker", &[]),
        (_, Some(Fault::TwoCustomPools)) => ("infra", &["worker", "infra", "storage"]),
        _ if index % 25 == 5 => ("infra", &["worker", "infra"]),
        _ if index % 50 == 6 => ("storage", &["worker", "storage"]),
        _ => ("worker", &["worker"]),
    };
    let mut labels: Map<String, Value> = roles
        .iter()
        .map(|role| (format!("{ROLE}{role}"), "".into()))
        .collect();
    for (keys, value) in [
        (&["kubernetes.io/hostname"][..], name.as_str()),
        (&["kubernetes.io/arch", "beta.kubernetes.io/arch"], "amd64"),
        (&["kubernetes.io/os", "beta.kubernetes.io/os"], "linux"),
        (&["node.openshift.io/os_id"], "rhcos"),
        (
            &[
                "node.kubernetes.io/instance-type",
                "beta.kubernetes.io/instance-type",
            ],
            "m7i.2xlarge",
        ),
        (
            &[
                "topology.kubernetes.io/region",
                "failure-domain.beta.kubernetes.io/region",
            ],
            REGION,
        ),
        (
            &[
                "topology.kubernetes.io/zone",
                "failure-domain.beta.kubernetes.io/zone",
            ],
            &zone,
        ),
        (&["topology.ebs.csi.aws.com/zone"], &zone),
    ] {
        labels.extend(keys.iter().map(|key| (key.to_string(), value.into())));
    }
    let (machine, provider_id) = (
        format!("bench-host-{index}"),
        format!("aws:///{zone}/i-{}", hex(&name, 17)),
    );
    let addresses =
        json!([{"type": "InternalDNS", "address": name}, {"type": "Hostname", "address": name}]);
    let taints = if pool == "master" {
        json!([{"key": format!("{ROLE}master"), "effect": "NoSchedule"}])
    } else {
        json!([])
    };
    let node = json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": {"name": name, "creationTimestamp": CREATED, "labels": labels, "annotations": {
            format!("{MACHINE_API}/machine"): format!("openshift-machine-api/{machine}"),
            format!("{MACHINE_CONFIG}/currentConfig"): rendered(pool),
            format!("{MACHINE_CONFIG}/desiredConfig"): rendered(pool),
            format!("{MACHINE_CONFIG}/state"): "Done",
            "k8s.ovn.org/node-chassis": json!({"host": name, "id": hex(&name, 64).repeat(5)}).to_string(),
        }},
        "spec": {"providerID": provider_id, "taints": taints},
        "status": node_status(&name, &addresses),
    });
    let asked_zone = if fault == Some(Fault::ZoneOutsideRegion) {
        "sa-east-1a"
    } else {
        &zone
    };
    let role = if pool == "master" { "master" } else { "worker" };
    let machine = json!({
        "apiVersion": format!("{MACHINE_API}/v1beta1"), "kind": "Machine",
        "metadata": {"name": machine, "namespace": "openshift-machine-api", "creationTimestamp": CREATED, "labels": {
            format!("{MACHINE_API}/cluster-api-cluster"): "bench",
            format!("{MACHINE_API}/cluster-api-machine-role"): role,
            format!("{MACHINE_API}/cluster-api-machine-type"): role,
        }},
        "spec": {"providerID": provider_id, "providerSpec": {"value": provider_spec(asked_zone)}},
        "status": {"phase": "Running", "addresses": addresses, "nodeRef": {"kind": "Node", "name": name}},
    });
    [node, machine]
}

fn node_status(name: &str, addresses: &Value) -> Value {
    let condition = |kind: &str| {
        let status = if kind == "Ready" { "True" } else { "False" };
        json!({"type": kind, "status": status, "reason": "Reported", "lastHeartbeatTime": CREATED, "lastTransitionTime": CREATED})
    };
    // A kubelet lists up to 50 images, and they are most of a real Node.
    let image = |number: usize| {
        let name = format!(
            "registry.example.com/release/platform-component@sha256:{}",
            hex(&number.to_string(), 64)
        );
        json!({"names": [name], "sizeBytes": 350_000_000 + number})
    };
    let resources = json!({"cpu": "8", "memory": "32213440Ki", "pods": "250", "ephemeral-storage": "209124332Ki"});
    json!({
        "addresses": addresses, "allocatable": resources, "capacity": resources,
        "conditions": (["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(condition)),
        "images": (0..50).map(image).collect::<Value>(),
        "nodeInfo": {"kubeletVersion": "v1.32.7", "operatingSystem": "linux", "architecture": "amd64", "bootID": hex(name, 32)},
    })
}

fn provider_spec(zone: &str) -> Value {
    json!({
        "apiVersion": format!("{MACHINE_API}/v1beta1"), "kind": "AWSMachineProviderConfig",
        "instanceType": "m7i.2xlarge", "ami": {"id": format!("ami-{}", hex(REGION, 17))},
        "placement": {"region": REGION, "availabilityZone": zone},
        "blockDevices": [{"ebs": {"volumeType": "gp3", "volumeSize": 200, "encrypted": true}}],
        "securityGroups": [{"filters": [{"name": "tag:Name", "values": ["bench-node", "bench-lb"]}]}],
        "subnet": {"id": format!("subnet-{}", hex(zone, 17))},
        "iamInstanceProfile": {"id": "bench-worker-profile"}, "userDataSecret": {"name": "worker-user-data"},
    })
}

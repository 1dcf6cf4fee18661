//! Inputs in which two things grow together, so that any work for each pair of them shows.

use crate::measure::{side_by_side, target};
use noderoles_tests::User;
use noderoles_tests::generate::{self, Fault};
use noderoles_tests::objects::{ROLE, items, list};
use serde_json::{Value, json};

const SMALL: usize = 500;
const CHECK: &str = "check --fail-on never";
const NODES_PER_POOL: usize = 5;

struct Shape {
    name: &'static str,
    /// Takes the number of nodes.
    objects: fn(usize) -> Vec<Value>,
    /// The fields of one waiver for each node.
    waiver: Option<fn(usize) -> Value>,
    command: &'static str,
    /// A list in the output that has to grow with the input.
    growing: &'static str,
}

const fn shape(
    name: &'static str,
    objects: fn(usize) -> Vec<Value>,
    command: &'static str,
    growing: &'static str,
) -> Shape {
    Shape {
        name,
        objects,
        waiver: None,
        command,
        growing,
    }
}

const fn waivers(name: &'static str, waiver: fn(usize) -> Value) -> Shape {
    Shape {
        waiver: Some(waiver),
        ..shape(name, without_roles, CHECK, "/waived")
    }
}

const SHAPES: [Shape; 11] = [
    shape(
        "map, with a finding that names every node",
        unmatched_default,
        "map",
        "/items",
    ),
    shape(
        "one fix that labels every node",
        legacy_without_roles,
        "fix --dry-run",
        "/writes",
    ),
    waivers(
        "waivers by name",
        |index| json!({"name": generate::node_name(index)}),
    ),
    waivers(
        "waivers by pattern",
        |index| json!({"name": generate::node_name(index).replace("compute", "*")}),
    ),
    waivers(
        "waivers by label",
        |index| json!({"labels": format!("kubernetes.io/os=linux,kubernetes.io/hostname={}", generate::node_name(index))}),
    ),
    shape(
        "namespaces with distinct label keys",
        distinct_keys,
        CHECK,
        "/findings",
    ),
    shape("distinct taints", distinct_taints, CHECK, "/findings"),
    shape("many pools", many_pools, CHECK, "/findings"),
    shape("map, with many pools", many_pools, "map", "/items"),
    shape(
        "fixes of nodes, with many pools",
        many_pools,
        "fix --dry-run",
        "/writes",
    ),
    shape(
        "fixes of many pools",
        pools_without_worker,
        "fix --dry-run --allow-disruptive",
        "/writes",
    ),
];

pub fn all() {
    for shape in SHAPES {
        println!("  {}", shape.name);
        let user = User::default();
        let commands = [SMALL, 10 * SMALL].map(|nodes| shape.prepare(&user, nodes));
        let [small, large] = side_by_side(
            &user,
            3,
            [("500 nodes", &commands[0]), ("5,000 nodes", &commands[1])],
        );
        let [few, many] = [&small, &large].map(|run| {
            let output: Value = serde_json::from_str(&run.stdout).unwrap();
            items(output.pointer(shape.growing).unwrap()).len()
        });
        assert!(
            few >= 20 && many >= 9 * few,
            "{few} and {many} in {}",
            shape.growing
        );
        target("CPU", large.cpu_seconds / small.cpu_seconds, ..=15.0);
        target("memory", large.mebibytes / small.mebibytes, ..=10.0);
    }
}

impl Shape {
    /// Writes the files, and returns the command.
    fn prepare(&self, user: &User, nodes: usize) -> String {
        let mut objects = (self.objects)(nodes);
        // Reading these would take most of the time, and hide the growth of the rest.
        for node in nodes_in(&mut objects) {
            node["status"]["images"] = json!([]);
        }
        user.write(&format!("{nodes}.json"), list(&objects).to_string());

        let mut waivers = Vec::new();
        if let Some(fields) = self.waiver {
            waivers.extend((0..nodes).map(fields));
        }
        for waiver in &mut waivers {
            waiver["rule"] = "compute-label/no-role".into();
            waiver["reason"] = "known".into();
        }
        let config = json!({"apiVersion": "noderoles/v1", "kind": "Config", "waivers": waivers});
        user.write(
            &format!("{nodes}.yaml"),
            noderoles_tests::objects::yaml(&config),
        );
        format!(
            "oc-noderoles {} -f {nodes}.json --config {nodes}.yaml -o json",
            self.command
        )
    }
}

fn nodes_in(objects: &mut [Value]) -> impl Iterator<Item = &mut Value> {
    objects.iter_mut().filter(|object| object["kind"] == "Node")
}

fn healthy(nodes: usize) -> Vec<Value> {
    generate::cluster(nodes, |_| None).collect()
}

fn without_roles(nodes: usize) -> Vec<Value> {
    generate::cluster(nodes, |_| Some(Fault::NoRole)).collect()
}

fn unmatched_default(nodes: usize) -> Vec<Value> {
    let mut objects = healthy(nodes);
    let scheduler = noderoles_tests::objects::find(&mut objects, "Scheduler", "cluster");
    scheduler["spec"]["defaultNodeSelector"] = format!("{ROLE}compute=true").into();
    objects
}

/// OpenShift 3, whose default selector wants a role that no node has.
fn legacy_without_roles(nodes: usize) -> Vec<Value> {
    let node = |index| {
        json!({
            "apiVersion": "v1", "kind": "Node",
            "metadata": {"name": generate::node_name(index), "labels": {"kubernetes.io/hostname": generate::node_name(index)}},
            "status": {"nodeInfo": {"kubeletVersion": "v1.11.0+d4cacc0"}},
        })
    };
    let config = json!({"apiVersion": "v1", "kind": "MasterConfig", "projectConfig": {"defaultNodeSelector": format!("{ROLE}compute=true")}});
    (0..nodes).map(node).chain([config]).collect()
}

fn namespace(name: &str, selector: &str) -> Value {
    let annotations = json!({"openshift.io/node-selector": selector});
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "annotations": annotations}})
}

/// Each namespace selects on a key of its own, and every second of those keys is on a node.
fn distinct_keys(nodes: usize) -> Vec<Value> {
    let mut objects = healthy(nodes);
    for (index, node) in nodes_in(&mut objects).enumerate().step_by(2) {
        node["metadata"]["labels"][format!("example.com/team-{index}")] = "yes".into();
    }
    let team = |index| {
        namespace(
            &format!("team-{index}"),
            &format!("example.com/team-{index}=yes"),
        )
    };
    objects.extend((0..nodes).map(team));
    objects
}

/// Each node has a taint of its own. Every second workload tolerates one.
fn distinct_taints(nodes: usize) -> Vec<Value> {
    let taint = |value: String| json!({"key": "dedicated", "value": value, "effect": "NoSchedule"});
    let mut objects = healthy(nodes);
    for (index, node) in nodes_in(&mut objects).enumerate() {
        node["spec"]["taints"] = json!([taint(format!("team-{index}"))]);
    }
    objects.push(namespace("apps", ""));
    for index in 0..nodes {
        let stem = ["team", "mistyped"][index % 2];
        let spec = json!({"tolerations": [taint(format!("{stem}-{index}"))]});
        objects.push(generate::workload(
            "Deployment",
            "apps",
            &format!("app-{index}"),
            spec,
        ));
    }
    objects
}

/// Five nodes to a pool, of which one has lost its roles. Each pool has its own configs.
fn many_pools(nodes: usize) -> Vec<Value> {
    let mut objects: Vec<_> = generate::cluster(nodes, |index| {
        Some(Fault::NoRole).filter(|_| index >= NODES_PER_POOL)
    })
    .collect();
    let pool_of = |index: usize| format!("team-{}", index / NODES_PER_POOL);
    for (index, node) in nodes_in(&mut objects).enumerate().skip(NODES_PER_POOL) {
        let (pool, metadata) = (pool_of(index), &mut node["metadata"]);
        if index % NODES_PER_POOL > 0 {
            metadata["labels"][format!("{ROLE}worker")] = "".into();
            metadata["labels"][format!("{ROLE}{pool}")] = "".into();
        }
        for config in ["currentConfig", "desiredConfig"] {
            let key = format!("machineconfiguration.openshift.io/{config}");
            metadata["annotations"][key] = generate::rendered(&pool).into();
        }
    }
    for index in (NODES_PER_POOL..nodes).step_by(NODES_PER_POOL) {
        objects.extend(generate::pool_with_configs(&pool_of(index)));
    }
    objects
}

fn pools_without_worker(nodes: usize) -> Vec<Value> {
    let mut objects = many_pools(nodes);
    for pool in &mut objects {
        let roles = pool.pointer_mut("/spec/machineConfigSelector/matchExpressions/0/values");
        if let Some(Value::Array(roles)) = roles
            && roles.len() == 2
        {
            roles.remove(0);
        }
    }
    objects
}

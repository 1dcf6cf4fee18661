//! No fix that is graded safe starts a drain, on the node that it is for or on any other.
//!
//! The judge is a second, much simpler account of the operator, which shares no code with the policies.

use fastrand::Rng;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::testing::engine::model::Grade;
use noderoles_sdk::testing::engine::policy::Purpose;
use noderoles_sdk::testing::engine::repair::{Choice, Plan};
use noderoles_sdk::testing::engine::scenario::Scenario;
use noderoles_sdk::testing::engine::snapshot::Snapshot;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use together::built_in;

const CLUSTERS: u64 = 150;
const API: &str = "machineconfiguration.openshift.io";
const ROLE: &str = "node-role.kubernetes.io";
const CUSTOM_POOLS: [&str; 2] = ["gpu", "infra"];

#[test]
fn no_safe_fix_starts_a_drain() {
    let mut tried = Tried::default();
    for seed in 0..CLUSTERS {
        let cluster = Fixture::yaml(&cluster(&mut Rng::with_seed(seed)).to_string()).live();
        cluster.in_scenario(&built_in(), Purpose::Proof, |scenario, _| {
            try_fixes(&scenario, seed, &mut tried)
        });
    }
    // A generator that never came near the fault would prove nothing.
    assert!(
        tried.safe >= 100 && tried.releasing_others >= 5,
        "{tried:?}"
    );
}

#[derive(Debug, Default)]
struct Tried {
    safe: usize,
    /// Fixes that leave their own node's config alone, and drain another.
    releasing_others: usize,
}

/// Each fix as `check` prints it, and then the plan that `fix` writes without `--allow-disruptive`.
fn try_fixes(scenario: &Scenario, seed: u64, tried: &mut Tried) {
    let under_way = drained(scenario.now());
    let started =
        |after: &Snapshot| -> Vec<_> { drained(after).difference(&under_way).cloned().collect() };
    for finding in scenario.assess().findings {
        let mut patched = scenario.now().clone();
        for patch in finding.patches() {
            patched.apply(patch).unwrap();
        }
        let started = started(&patched);
        if finding
            .fix
            .as_ref()
            .is_some_and(|fix| fix.grade == Grade::Safe)
        {
            assert_eq!(
                started, [""; 0],
                "seed {seed}: {} on {}",
                finding.rule, finding.object
            );
            tried.safe += 1;
        }
        tried.releasing_others +=
            usize::from(!started.is_empty() && !started.contains(&finding.object.name));
    }
    let choice = Choice {
        allow_disruptive: false,
        ..Choice::EVERYTHING
    };
    let plan = Plan::make(scenario, &choice).unwrap();
    assert_eq!(
        started(&plan.writes.patched),
        [""; 0],
        "seed {seed}: the plan"
    );
}

/// The nodes that the operator would drain, if nobody did anything more.
fn drained(snapshot: &Snapshot) -> BTreeSet<String> {
    let objects: Vec<_> = snapshot.objects().map(|object| object.value()).collect();
    let of_kind = |kind: &'static str| objects.iter().filter(move |object| object["kind"] == kind);
    let mut drained = BTreeSet::new();
    for pool in of_kind("MachineConfigPool").filter(|pool| pool["spec"]["paused"] != true) {
        let members: Vec<_> = of_kind("Node")
            .filter(|node| pool_of(node) == Some(name(pool)))
            .collect();
        let (cordoned, open): (Vec<&Value>, Vec<_>) = members
            .iter()
            .partition(|node| node["spec"]["unschedulable"] == true);
        let budget = match &pool["spec"]["maxUnavailable"] {
            Value::String(share) => {
                share.trim_end_matches('%').parse::<usize>().unwrap() * members.len() / 100
            }
            number => number.as_u64().unwrap_or(1) as usize,
        };
        if cordoned.len() >= budget.max(1) {
            continue;
        }
        let content = content_of(pool, of_kind("MachineConfig").map(name).collect());
        let runs_it = |node: &Value| {
            let config = node["metadata"]["annotations"][format!("{API}/currentConfig")].as_str();
            config.unwrap().ends_with(&format!("-{content}"))
        };
        drained.extend(
            open.into_iter()
                .filter(|node| !runs_it(node))
                .map(|node| name(node).to_owned()),
        );
    }
    drained
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

fn pool_of(node: &Value) -> Option<&'static str> {
    let has = |role: &&str| node["metadata"]["labels"][format!("{ROLE}/{role}")] == "";
    let custom: Vec<_> = CUSTOM_POOLS.into_iter().filter(has).collect();
    match custom[..] {
        [_, _] => None,
        _ if has(&"master") => Some("master"),
        [only] => Some(only),
        _ => has(&"worker").then_some("worker"),
    }
}

/// Stands for the hash: the roles that the pool takes, and that have a config.
fn content_of(pool: &Value, configs: BTreeSet<&str>) -> String {
    let roles = pool["spec"]["machineConfigSelector"]["matchExpressions"][0]["values"]
        .as_array()
        .unwrap();
    let roles = roles.iter().map(|role| role.as_str().unwrap());
    let taken: BTreeSet<_> = roles
        .filter(|role| configs.contains(format!("50-{role}").as_str()))
        .collect();
    Vec::from_iter(taken).join(".")
}

fn object(kind: &str, metadata: Value, spec: Value) -> Value {
    json!({"apiVersion": format!("{API}/v1"), "kind": kind, "metadata": metadata, "spec": spec})
}

fn cluster(random: &mut Rng) -> Value {
    let mut objects = Vec::new();
    for role in ["master", "worker"]
        .into_iter()
        .chain(CUSTOM_POOLS.into_iter().filter(|_| random.bool()))
    {
        let metadata =
            json!({"name": format!("50-{role}"), "labels": {format!("{API}/role"): role}});
        objects.push(object(
            "MachineConfig",
            metadata,
            json!({"kernelArguments": [role]}),
        ));
    }
    let configs: Vec<_> = objects.clone();
    let mut targets = Vec::new();
    for role in ["master", "worker"].into_iter().chain(CUSTOM_POOLS) {
        let mut pool = pool(role, random);
        let target = format!(
            "rendered-{role}-{}",
            content_of(&pool, configs.iter().map(name).collect())
        );
        pool["spec"]["configuration"] = json!({"name": target});
        for rendered in [target.clone(), format!("rendered-{role}-old")] {
            objects.push(object(
                "MachineConfig",
                json!({"name": rendered}),
                Value::Null,
            ));
        }
        objects.push(pool);
        targets.push(target);
    }
    objects.push(node(
        "master-0",
        json!({format!("{ROLE}/master"): ""}),
        &targets[0],
        false,
    ));
    for number in 0..random.usize(3..9) {
        objects.push(worker(&format!("worker-{number}"), &targets[1..], random));
    }
    json!({"apiVersion": "v1", "kind": "List", "items": objects})
}

fn pool(role: &str, random: &mut Rng) -> Value {
    let inherits = CUSTOM_POOLS.contains(&role) && random.u8(..6) > 0;
    let roles = if inherits {
        vec!["worker", role]
    } else {
        vec![role]
    };
    let budgets = [
        Value::Null,
        json!(2),
        json!("34%"),
        json!("50%"),
        json!("50%"),
        json!("67%"),
    ];
    let spec = json!({
        "nodeSelector": {"matchLabels": {format!("{ROLE}/{role}"): ""}},
        "machineConfigSelector": {"matchExpressions": [{"key": format!("{API}/role"), "operator": "In", "values": roles}]},
        "maxUnavailable": random.choice(budgets),
        "paused": random.u8(..8) == 0,
    });
    object("MachineConfigPool", json!({"name": role}), spec)
}

/// `targets` are those of `worker` and the custom pools. One node in three has labels that put it in no pool.
fn worker(name: &str, targets: &[String], random: &mut Rng) -> Value {
    let [worker, gpu, infra] = ["worker", "gpu", "infra"].map(|role| format!("{ROLE}/{role}"));
    let (labels, config) = match random.u8(..9) {
        0 | 1 => (json!({worker: "true"}), &*targets[0]),
        2 => (
            json!({worker: "", gpu: "", infra: ""}),
            &*targets[random.usize(..3)],
        ),
        3 => (json!({worker: "", infra: ""}), &*targets[2]),
        4 => (json!({worker: "", infra: ""}), "rendered-infra-old"),
        5 => (json!({worker: ""}), &*targets[0]),
        _ => (json!({worker: ""}), "rendered-worker-old"),
    };
    node(name, labels, config, random.u8(..3) == 0)
}

fn node(name: &str, labels: Value, config: &str, is_cordoned: bool) -> Value {
    let annotations = json!({format!("{API}/currentConfig"): config, format!("{API}/desiredConfig"): config, format!("{API}/state"): "Done"});
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels, "annotations": annotations},
        "spec": {"unschedulable": is_cordoned},
    })
}

//! Seeded random clusters and changes, held against what really happens.

use super::fix::FIX;
use crate::support::column;
use fastrand::Rng;
use noderoles_tests::objects::{ROLE, faults, items};
use noderoles_tests::{ApiServer, generate};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const NODES: usize = 8;
const ROLES: [&str; 4] = ["worker", "infra", "storage", "control-plane"];

/// A small cluster in which, after the first few nodes, some roles have been added, dropped or misspelt.
fn untidy_cluster(random: &mut Rng, tidy_nodes: usize) -> Vec<Value> {
    let mut objects: Vec<Value> = generate::cluster(NODES, |_| None).collect();
    for node in objects
        .iter_mut()
        .filter(|object| object["kind"] == "Node")
        .skip(tidy_nodes)
    {
        let labels = node["metadata"]["labels"].as_object_mut().unwrap();
        for _ in 0..random.usize(..3) {
            let key = format!("{ROLE}{}", random.choice(ROLES).unwrap());
            if labels.remove(&key).is_none() || random.bool() {
                labels.insert(key, random.choice(["", "", "true"]).unwrap().into());
            }
        }
    }
    objects
}

fn random_change(random: &mut Rng) -> String {
    let (node, role) = (
        generate::node_name(random.usize(3..NODES)),
        random.choice(ROLES).unwrap(),
    );
    let merge = |target: &str, patch: Value| format!("patch {target} --type merge -p '{patch}'");
    match random.usize(..8) {
        0 | 1 => format!("label node {node} {ROLE}{role}= --overwrite"),
        2 => format!("label node/{node} {ROLE}{role}-"),
        3 => format!("label nodes -l '!{ROLE}master' {ROLE}{role}= --overwrite"),
        4 => format!("adm taint nodes -l '!{ROLE}master' dedicated={role}:NoSchedule --overwrite"),
        5 => format!(
            "annotate node {node} machineconfiguration.openshift.io/state=Degraded --overwrite"
        ),
        6 => merge(
            "scheduler cluster",
            json!({"spec": {"defaultNodeSelector": format!("{ROLE}{role}=")}}),
        ),
        _ => merge(
            "machineconfigpool infra",
            json!({"spec": {"paused": random.bool()}}),
        ),
    }
}

#[test]
fn fixes_converge_break_nothing_and_can_be_undone() {
    let (server, mut fixed) = (ApiServer::openshift(&[]), 0);
    for seed in 0..8 {
        server.reset(&untidy_cluster(&mut Rng::with_seed(seed), 0));
        let (user, original) = (server.user(), server.contents());
        let mut before = faults(&user.json("check"));
        for round in 0.. {
            let plan = user.json(&format!("{FIX} --allow-disruptive"));
            if items(&plan["writes"]).is_empty() {
                user.does(&"oc noderoles undo --yes\n".repeat(round));
                break;
            }
            let after = faults(&json!({"findings": plan["result"]["remaining"]}));
            assert!(
                round < 3 && items(&plan["result"]["cameBack"]).is_empty(),
                "seed {seed}: {plan}"
            );
            assert!(
                after.iter().all(|fault| before.contains(fault)),
                "seed {seed}: {before:?} became {after:?}"
            );
            (before, fixed) = (after, fixed + items(&plan["result"]["fixed"]).len());
        }
        assert_eq!(server.contents(), original, "seed {seed}");
    }
    assert!(fixed >= 10, "only {fixed} fixes were tried");
}

#[test]
fn a_forecast_equals_a_check_after_the_real_change() {
    let (server, mut foreseen) = (ApiServer::openshift(&[]), 0);
    let user = server.user();
    let prints = |list: &Value| {
        column(list, "/fingerprint")
            .into_iter()
            .map(String::from)
            .collect::<BTreeSet<_>>()
    };
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        // A controller would tidy the masters.
        let objects = untidy_cluster(&mut random, 3);
        server.reset(&objects);
        let (mut findings, mut map) = (
            prints(&user.json("check")["findings"]),
            user.json("map")["items"].take(),
        );
        for _ in 0..6 {
            let change = random_change(&mut random);
            let forecast = user.json(&format!("what-if {change}"));
            assert!(
                items(&forecast["followOns"]).is_empty(),
                "no controller runs here to follow `{change}`"
            );
            user.does(&format!("oc {change}"));

            let expected =
                &(&findings - &prints(&forecast["resolved"])) | &prints(&forecast["introduced"]);
            findings = prints(&user.json("check")["findings"]);
            assert_eq!(findings, expected, "seed {seed}: {change}");

            for fact in items(&forecast["changes"])
                .iter()
                .filter(|fact| fact["object"]["kind"] == "Node")
            {
                let row = map
                    .as_array_mut()
                    .unwrap()
                    .iter_mut()
                    .find(|row| row["object"] == fact["object"])
                    .unwrap();
                row["facts"][fact["fact"].as_str().unwrap()] = fact["to"].clone();
            }
            let facts = |map: &Value| {
                items(map)
                    .iter()
                    .map(|row| row["facts"].clone())
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                facts(&user.json("map")["items"]),
                facts(&map),
                "seed {seed}: {change}"
            );
            foreseen += items(&forecast["introduced"]).len() + items(&forecast["resolved"]).len();
        }
    }
    assert!(foreseen >= 10, "only {foreseen} findings came or went");
}

#[test]
fn applying_a_manifest_again_changes_nothing() {
    let server = ApiServer::openshift(&generate::cluster(NODES, |_| None).collect::<Vec<_>>());
    let (user, mut workload) = (
        server.user(),
        generate::workload("Deployment", "default", "app", json!({})),
    );
    user.write("app.json", workload.to_string());
    user.does("oc apply -f app.json");
    assert_eq!(user.json("what-if apply -f app.json")["targets"], json!([]));
    workload["spec"]["template"]["spec"]["containers"][0]["image"] =
        "registry.example.com/newer".into();
    user.write("app.json", workload.to_string());
    assert_eq!(
        column(
            &user.json("what-if apply -f app.json")["effects"],
            "/disruptive"
        ),
        ["unknown"]
    );
}

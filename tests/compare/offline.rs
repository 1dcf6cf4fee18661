//! Files, archives and start-up.

use crate::measure::{side_by_side, target};
use crate::{CHECK, JQ, NODES, faults_of, require_agreement};
use noderoles_tests::User;
use noderoles_tests::generate::{self, Fault};
use noderoles_tests::objects::{self, ROLE, items};
use serde::Serialize;
use serde_json::Value;
use std::fs::File;
use std::io::{BufWriter, Write};

const OPA: &str =
    "opa eval -f raw -d $CHECKOUT/tests/compare/peer.rego 'concat(\"\\n\", data.peer.findings)' -i";

fn faulty(nodes: usize) -> impl Iterator<Item = Value> {
    generate::cluster(nodes, generate::usual_faults)
}

/// Indented as `oc get -o json` does.
pub fn write_json(user: &User, file: &str, objects: impl Iterator<Item = Value>) {
    let mut out = BufWriter::new(File::create(user.path(file)).unwrap());
    write!(out, "{{\n    \"apiVersion\": \"v1\",\n    \"items\": [").unwrap();
    for (position, object) in objects.enumerate() {
        let (mut text, indent) = (
            Vec::new(),
            serde_json::ser::PrettyFormatter::with_indent(b"    "),
        );
        object
            .serialize(&mut serde_json::Serializer::with_formatter(
                &mut text, indent,
            ))
            .unwrap();
        let text = format!("\n{}", String::from_utf8(text).unwrap()).replace('\n', "\n        ");
        write!(out, "{}{text}", if position == 0 { "" } else { "," }).unwrap();
    }
    writeln!(out, "\n    ],\n    \"kind\": \"List\"\n}}").unwrap();
    out.flush().unwrap();
    print_size(user, file);
}

fn print_size(user: &User, file: &str) {
    println!(
        "  {file} is {} MB",
        user.path(file).metadata().unwrap().len() / 1_000_000
    );
}

pub fn json() {
    let user = User::default();
    write_json(&user, "cluster.json", faulty(NODES));
    let [ours, jq, opa] = side_by_side(
        &user,
        11,
        [
            ("check", &format!("{CHECK} -f cluster.json")),
            ("jq", &format!("{JQ} cluster.json")),
            ("OPA", &format!("{OPA} cluster.json")),
        ],
    );
    require_agreement(&ours, &jq);
    require_agreement(&ours, &opa);
    target(
        "times faster than the faster peer",
        jq.seconds.min(opa.seconds) / ours.seconds,
        8.0..,
    );
    target("share of jq's memory", ours.mebibytes / jq.mebibytes, ..0.2);
}

pub fn yaml() {
    let user = User::default();
    user.write(
        "cluster.yaml",
        objects::yaml(&objects::list(&faulty(NODES).collect::<Vec<_>>())),
    );
    print_size(&user, "cluster.yaml");
    let [ours, opa] = side_by_side(
        &user,
        3,
        [
            ("check", &format!("{CHECK} -f cluster.yaml")),
            ("OPA", &format!("{OPA} cluster.yaml")),
        ],
    );
    require_agreement(&ours, &opa);
    target("times faster than OPA", opa.seconds / ours.seconds, 10.0..);
    target("MiB", ours.mebibytes, ..150.0);
}

pub fn yaml_rules() {
    let user = User::default();
    write_json(&user, "cluster.json", faulty(NODES));
    let plain = format!("{CHECK} -f cluster.json");
    let with_ten = format!("{plain} --policy $CHECKOUT/tests/compare/ten-rules.yaml");
    let with_fixes = format!("{with_ten} --set ten.label=example.com/team");
    let [without, passing, firing] = side_by_side(
        &user,
        21,
        [
            ("check", &plain),
            ("with ten rules in YAML", &with_ten),
            ("one of which has a fix for every node", &with_fixes),
        ],
    );
    let rules_run =
        |stdout: &str| items(&serde_json::from_str::<Value>(stdout).unwrap()["checked"]).len();
    assert_eq!(rules_run(&passing.stdout), rules_run(&without.stdout) + 10);
    assert_eq!(faults_of(&firing).len(), faults_of(&without).len() + NODES);
    target("seconds added", passing.seconds - without.seconds, ..1.0);
    target(
        "seconds added, with the fixes",
        firing.seconds - without.seconds,
        ..1.0,
    );
}

pub fn growth() {
    let user = User::default();
    write_json(&user, "small.json", faulty(NODES));
    write_json(&user, "large.json", faulty(10 * NODES));
    let [small, large] = side_by_side(
        &user,
        5,
        [
            ("5,000 nodes", &format!("{CHECK} -f small.json")),
            ("50,000 nodes", &format!("{CHECK} -f large.json")),
        ],
    );
    assert_eq!(faults_of(&large).len(), 10 * faults_of(&small).len());
    target(
        "time, for ten times the nodes",
        large.seconds / small.seconds,
        ..=10.0,
    );
    target(
        "memory, for ten times the nodes",
        large.mebibytes / small.mebibytes,
        ..=10.0,
    );
}

pub fn must_gather() {
    let user = User::default();
    for object in faulty(100) {
        user.write(
            &format!("lean/image/{}", objects::inspect_path(&object)),
            objects::yaml(&object),
        );
    }
    user.does("cp -r lean hollow; cp -r lean padded");
    let line = |number| {
        format!(
            "2026-02-03T04:05:06.{number:09}Z I0203 controller.go:{} synced item {number}\n",
            number % 977
        )
    };
    let log: String = (0..14_000).map(line).collect();
    for pod in 0..2_000_000_000 / log.len() + 1 {
        let path = format!(
            "image/namespaces/ns-{}/pods/pod-{pod}/main/main/logs/current.log",
            pod % 60
        );
        user.write(&format!("hollow/{path}"), "");
        user.write(&format!("padded/{path}"), &log);
    }
    user.does("tar -cf - padded | gzip -1 >padded.tar.gz; sync");
    let commands =
        ["lean", "hollow", "padded", "padded.tar.gz"].map(|source| format!("{CHECK} -f {source}"));
    let [lean, hollow, padded] = side_by_side(
        &user,
        15,
        [
            ("a folder", &commands[0]),
            ("with 2,000 pods' logs, empty", &commands[1]),
            ("with 2 GB in them", &commands[2]),
        ],
    );
    let [packed] = side_by_side(&user, 3, [("the same as .tar.gz", &commands[3])]);
    assert!(
        !faults_of(&lean).is_empty()
            && faults_of(&padded) == faults_of(&lean)
            && faults_of(&packed) == faults_of(&lean)
    );
    target(
        "seconds that the logs add",
        padded.seconds - lean.seconds,
        ..0.1,
    );
    println!(
        "  -> of which their folders take: {:.2}",
        hollow.seconds - lean.seconds
    );
    target("MiB", padded.mebibytes.max(packed.mebibytes), ..150.0);
}

pub fn placement() {
    let user = User::default();
    write_json(
        &user,
        "cluster.json",
        faulty(NODES).chain(generate::workloads(10_000)),
    );
    let check = format!("{CHECK} -f cluster.json");
    let [with, without] = side_by_side(
        &user,
        5,
        [
            ("with 10,000 workloads", &check),
            ("without the policy", &format!("{check} --ignore placement")),
        ],
    );
    let report: Value = serde_json::from_str(&with.stdout).unwrap();
    assert!(
        report["objects"]["Deployment"] == 10_000
            && items(&report["checked"]).contains(&"placement/workload-unplaceable".into())
    );
    target(
        "seconds that placement adds, reading included",
        with.seconds - without.seconds,
        ..1.0,
    );
}

pub fn fixes() {
    let user = User::default();
    write_json(
        &user,
        "cluster.json",
        generate::cluster(NODES, |index| (index % 10 == 9).then_some(Fault::NoRole)),
    );
    let commands = [CHECK, "oc-noderoles fix --dry-run -o json"]
        .map(|command| format!("{command} -f cluster.json"));
    let [check, fix] = side_by_side(
        &user,
        3,
        [
            ("check", &commands[0]),
            ("fix --dry-run, 500 fixes", &commands[1]),
        ],
    );
    assert_eq!(
        items(&serde_json::from_str::<Value>(&fix.stdout).unwrap()["writes"]).len(),
        500
    );
    target("times one check", fix.seconds / check.seconds, ..5.0);
}

pub fn forecast() {
    let user = User::default();
    write_json(&user, "cluster.json", faulty(NODES));
    let node = generate::node_name(50);
    let change = format!("label node {node} {ROLE}storage=");
    let [check, forecast] = side_by_side(
        &user,
        11,
        [
            ("check", &format!("{CHECK} -f cluster.json")),
            (
                "what-if label, on one node",
                &format!(
                    "oc-noderoles what-if --from cluster.json {change} --fail-on never --allow-disruptive -o json"
                ),
            ),
        ],
    );
    let report: Value = serde_json::from_str(&forecast.stdout).unwrap();
    assert_eq!(report["complete"], true);
    let changes = items(&report["changes"]);
    let roles = changes.iter().find(|change| change["fact"] == "roles");
    let roles = roles.expect("the forecast names no change of roles");
    assert_eq!(roles["object"]["name"], node);
    target("times one check", forecast.seconds / check.seconds, ..2.5);
}

pub fn start_up() {
    let user = User::default();
    user.does("XDG_DATA_HOME=$HOME/added oc-noderoles policy add modules/kubelet-skew.wasm");
    let check = format!("{CHECK} --demo");
    let [alone, rust, python, added] = side_by_side(
        &user,
        31,
        [
            ("the demo", &check),
            (
                "with a Rust policy",
                &format!("{check} --policy modules/role-requirements.wasm"),
            ),
            (
                "with a Python policy",
                &format!("{check} --policy modules/kubelet-skew.wasm"),
            ),
            (
                "with the Python policy added",
                &format!("XDG_DATA_HOME=$HOME/added {check}"),
            ),
        ],
    );
    assert!(
        rust.stdout.contains("role-requirements/")
            && [&python, &added]
                .iter()
                .all(|run| run.stdout.contains("old-kubelet"))
    );
    target(
        "ms that a Rust policy adds",
        1000.0 * (rust.seconds - alone.seconds),
        ..50.0,
    );
    target(
        "ms that a Python policy adds",
        1000.0 * (python.seconds.max(added.seconds) - alone.seconds),
        ..50.0,
    );
}

/// As in every job of a pipeline, nothing is cached.
pub fn first_run() {
    let user = User::default();
    let check = format!("XDG_CACHE_HOME=$(mktemp -d -p ~) {CHECK} --demo");
    let with_yaml = format!("{check} --policy fixtures/frozen/policy-v1.yaml");
    let runs = side_by_side(
        &user,
        7,
        [("the demo", &check), ("with a policy in YAML", &with_yaml)],
    );
    assert!(runs.iter().all(|run| !faults_of(run).is_empty()));
    target("seconds", runs[0].seconds, ..=0.5);
    target("seconds, with a policy in YAML", runs[1].seconds, ..=0.5);
}

//! Real dumps, from the folder that `NODEROLES_SAMPLES` names. The expectations are model-labelled.

use crate::support::archives_of;
use noderoles_tests::User;
use noderoles_tests::objects::{ROLE, faults, items, text};
use serde_json::{Value, json};

const QUORUM: &str = "quorum-in-one-zone";

/// A sample; its Nodes, Machines, MachineSets and pools; and the rules that give an error or a warning.
const EXPECTED: [(&str, [u64; 4], &[&str]); 20] = [
    ("api-ocp-3.6", [9, 0, 0, 0], &[]),
    ("get-aws-upgrading-4.18", [6, 0, 0, 2], &[QUORUM]),
    (
        "get-azure-degraded-4.20",
        [6, 0, 0, 2],
        &["config-stuck", "rollout-blocked"],
    ),
    ("get-compact-4.17", [3, 0, 0, 2], &[QUORUM]),
    ("gitops-aws-machinesets", [0, 0, 6, 0], &[]),
    ("gitops-telco-pools", [0, 0, 0, 3], &[]),
    ("gitops-windows-azure", [0, 0, 1, 0], &[]),
    ("ic-aws-zones", [0; 4], &[QUORUM]),
    ("ic-azure-zones", [0; 4], &[]),
    ("ic-baremetal-compact", [0; 4], &[]),
    ("ic-gcp-zones", [0; 4], &[QUORUM]),
    ("ic-none-s390x", [0; 4], &[]),
    ("insights-sample", [2, 6, 3, 1], &[]),
    ("k8s-aws-array", [3, 0, 0, 0], &[]),
    ("k8s-kind", [3, 0, 0, 0], &[]),
    ("manifests-scheduler", [0; 4], &[]),
    ("mg-aws-4.8", [6, 6, 2, 2], &[QUORUM]),
    ("mg-custom-pool-4.18", [3, 0, 0, 3], &[]),
    ("mg-vsphere-4.8", [6, 6, 1, 2], &[]),
    ("ocp3-master-config", [0; 4], &[]),
];

fn user() -> User {
    let user = User::default();
    user.does("ln -s \"$NODEROLES_SAMPLES\" samples");
    user
}

fn faulty_rules(report: &Value) -> Vec<String> {
    let mut rules: Vec<String> = faults(report)
        .iter()
        .map(|fault| fault.split(' ').next().unwrap().into())
        .collect();
    rules.dedup();
    rules
}

#[test]
fn each_sample_yields_what_it_should_as_a_folder_and_as_each_archive() {
    let user = user();
    let folders = user
        .path("samples")
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), EXPECTED.len());
    for (sample, counts, rules) in EXPECTED {
        let folder = format!("samples/{sample}");
        for source in archives_of(&user, &folder)
            .into_iter()
            .chain([folder.as_str()])
        {
            let report = user.json(&format!("check -f {source}"));
            let count = |kind| report["objects"][kind].as_u64().unwrap_or(0);
            assert_eq!(
                ["Node", "Machine", "MachineSet", "MachineConfigPool"].map(count),
                counts,
                "{sample}, {source}"
            );
            assert_eq!(faulty_rules(&report), rules, "{sample}, {source}");
            assert_eq!(
                (&report["complete"], &report["summary"]["error"]),
                (&json!(true), &json!(0)),
                "{sample}"
            );
        }
    }
}

#[test]
fn the_default_selector_of_one_sample_matches_no_node_of_another() {
    let report = user().json("check -f samples/api-ocp-3.6 -f samples/ocp3-master-config");
    assert_eq!(faulty_rules(&report), ["default-selector-unmatched"]);
}

#[test]
fn nodes_are_in_the_pools_that_the_real_cluster_had_them_in() {
    let map = user().json("map -f samples/mg-custom-pool-4.18");
    assert_eq!(
        crate::support::column(&map["items"], "/facts/pool"),
        ["master", "worker-cnf", "worker"]
    );
}

fn object(version: &str, kind: &str, name: &str, body: Value) -> Value {
    let mut object = body;
    (
        object["apiVersion"],
        object["kind"],
        object["metadata"]["name"],
    ) = (version.into(), kind.into(), name.into());
    object
}

fn pool(name: &str, configs: &[&str]) -> Value {
    let term = json!({"key": "machineconfiguration.openshift.io/role", "operator": "In", "values": configs});
    let spec = json!({
        "nodeSelector": {"matchLabels": {format!("{ROLE}{name}"): ""}},
        "machineConfigSelector": {"matchExpressions": [term]},
    });
    object(
        "machineconfiguration.openshift.io/v1",
        "MachineConfigPool",
        name,
        json!({"spec": spec}),
    )
}

/// `--with` keeps a status, and so cannot inject these. A later file replaces an object whole.
#[test]
fn a_fault_written_into_a_real_dump_is_named() {
    let user = user();
    let (pools, nodes) = (
        "machineconfiguration.openshift.io/machineconfigpools",
        "core/nodes",
    );
    for (rule, files, old, new) in [
        (
            "render-failed",
            format!("{pools}/worker.yaml"),
            "type: RenderDegraded",
            "type: X\\n  - {type: RenderDegraded, status: \"True\"}",
        ),
        (
            "config-stuck",
            format!("{nodes}/*"),
            "state: Done",
            "state: Degraded",
        ),
        (
            "unlinked-machine",
            "../namespaces/*/machine.openshift.io/machines/*worker*".into(),
            "nodeRef:",
            "lostRef:",
        ),
    ] {
        // The dump was taken within an hour of the install, when a Machine may still be without its node.
        user.does(&format!(
            "rm -rf dump; cp -rL samples/mg-aws-4.8 dump; chmod -R u+w dump; echo 2021-08-04T00:00:00Z >dump/timestamp
             perl -pi -e 's|{old}|{new}|' dump/*/cluster-scoped-resources/{files}"
        ));
        let found = faulty_rules(&user.json("check -f dump"));
        assert!(found.contains(&rule.to_owned()), "{rule}: {found:?}");
    }
}

#[test]
fn a_fault_written_into_a_real_install_config_is_named() {
    let user = user();
    for (rule, zone) in [
        ("unknown-zone", "us-central1-d"),
        ("zone-outside-region", "us-east1-b"),
    ] {
        user.does(&format!(
            "sed s/us-central1-c/{zone}/ samples/ic-gcp-zones/*.yaml >install-config.yaml"
        ));
        let found = faulty_rules(&user.json("check -f install-config.yaml"));
        assert!(found.contains(&rule.to_owned()), "{rule}: {found:?}");
    }
}

#[test]
fn a_fault_laid_over_a_real_dump_is_named() {
    let user = user();
    let map = user.json("map -f samples/mg-aws-4.8");
    let first = |pool: &str| {
        items(&map["items"])
            .iter()
            .find(|row| row["facts"]["pool"] == pool)
            .unwrap()
    };
    let (master, worker) = (
        text(&first("master")["object"]["name"]),
        text(&first("worker")["object"]["name"]),
    );
    let machine = text(&first("worker")["facts"]["machine"]);
    let node = |name: &str, body| object("v1", "Node", name, body);
    let role = |name: &str, role: &str, value: Value| {
        node(
            name,
            json!({"metadata": {"labels": {format!("{ROLE}{role}"): value}}}),
        )
    };
    let default_selector = |selector: &str| {
        object(
            "config.openshift.io/v1",
            "Scheduler",
            "cluster",
            json!({"spec": {"defaultNodeSelector": selector}}),
        )
    };
    let namespace = |selector: &str| {
        object(
            "v1",
            "Namespace",
            "shop",
            json!({"metadata": {"annotations": {"openshift.io/node-selector": selector}}}),
        )
    };
    let workload = |kind, selector| {
        noderoles_tests::generate::workload(kind, "shop", "app", json!({"nodeSelector": selector}))
    };
    let in_zone = |zone| {
        let spec = json!({"providerSpec": {"value": {"placement": {"availabilityZone": zone}}}});
        object(
            "machine.openshift.io/v1beta1",
            "Machine",
            machine,
            json!({"spec": spec}),
        )
    };
    let of_mco =
        |kind, name, body| object("machineconfiguration.openshift.io/v1", kind, name, body);
    let nowhere = json!({"rack": "none"});
    let router = json!({"spec": {"nodePlacement": {"nodeSelector": {"matchLabels": nowhere}}}});
    let broken =
        json!({"spec": {"nodeSelector": {"matchExpressions": [{"key": "a", "operator": "In"}]}}});
    let stray =
        json!({"metadata": {"labels": {"machineconfiguration.openshift.io/role": "wroker"}}});
    let (a, b) = (pool("a", &["worker", "a"]), pool("b", &["worker", "b"]));
    let both = node(
        worker,
        json!({"metadata": {"labels": {format!("{ROLE}a"): "", format!("{ROLE}b"): ""}}}),
    );
    let windows = json!({"metadata": {"labels": {"kubernetes.io/os": "windows", "node.openshift.io/os_id": "Windows"}}});
    let linux = json!({"kubernetes.io/os": "linux"});

    for (rule, change) in [
        (
            "master-in-custom-pool",
            vec![a.clone(), role(master, "a", json!(""))],
        ),
        ("multiple-custom-pools", vec![a, b, both]),
        ("no-pool", vec![role(worker, "worker", json!("true"))]),
        (
            "invalid-selector",
            vec![of_mco("MachineConfigPool", "worker", broken)],
        ),
        (
            "missing-worker-config",
            vec![pool("a", &["a"]), role(worker, "a", json!(""))],
        ),
        (
            "unselected-config",
            vec![of_mco("MachineConfig", "50-stray", stray)],
        ),
        (
            "rollout-blocked",
            vec![node(worker, json!({"spec": {"unschedulable": true}}))],
        ),
        (
            "paused-pool",
            vec![of_mco(
                "MachineConfigPool",
                "master",
                json!({"spec": {"paused": true}}),
            )],
        ),
        (
            "default-selector-unmatched",
            vec![default_selector("rack=none")],
        ),
        ("invalid-selector", vec![default_selector("rack in (a)")]),
        ("no-role", vec![role(worker, "worker", Value::Null)]),
        ("namespace-selector-unmatched", vec![namespace("rack=none")]),
        ("windows-untainted", vec![node(worker, windows)]),
        ("zone-outside-region", vec![in_zone("us-west-2a")]),
        ("zone-mismatch", vec![in_zone("us-east-1f")]),
        (
            "router-unplaceable",
            vec![object(
                "operator.openshift.io/v1",
                "IngressController",
                "default",
                router,
            )],
        ),
        (
            "selector-conflict",
            vec![
                namespace("kubernetes.io/os=linux"),
                workload("Deployment", json!({"kubernetes.io/os": "windows"})),
            ],
        ),
        (
            "workload-unplaceable",
            vec![namespace(""), workload("Deployment", nowhere)],
        ),
        (
            "workload-unplaceable",
            vec![
                namespace(&format!("{ROLE}master=")),
                workload("StatefulSet", linux),
            ],
        ),
    ] {
        user.write("change.json", json!(change).to_string());
        let found = faulty_rules(&user.json("check -f samples/mg-aws-4.8 --with change.json"));
        assert!(found.contains(&rule.to_owned()), "{rule}: {found:?}");
    }
}

//! What forecasts of pods read from a cluster, and with which rights.

use super::fix::FIX;
use super::steps::lists_every_pod;
use crate::support::{code_blocks, column, conforming};
use noderoles_tests::api_server::merge;
use noderoles_tests::generate::workload;
use noderoles_tests::objects::{ROLE, brief, demo, fixture, items, name};
use noderoles_tests::{ApiServer, User};
use serde_json::{Value, json};
use std::sync::MutexGuard;

const DRAIN: &str = "what-if adm drain worker-0 --allow-disruptive";
const SECRET: &str = "hunter2";

/// The one pod of a StatefulSet on worker-0, under a budget that needs it.
fn with_a_database(mut objects: Vec<Value>) -> MutexGuard<'static, ApiServer> {
    let mut set = workload("StatefulSet", "web", "db", json!({}));
    set["spec"]["template"]["spec"]["containers"][0]["env"] =
        json!([{"name": "PASSWORD", "value": SECRET}]);
    let mut spec = set["spec"]["template"]["spec"].clone();
    spec["nodeName"] = "worker-0".into();
    let owner = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db", "uid": "1", "controller": true});
    let metadata = json!({"name": "db-0", "namespace": "web", "labels": {"app": "db"}, "ownerReferences": [owner]});
    objects.push(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}));
    objects.push(json!({
        "apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "db", "namespace": "web"},
        "spec": {"selector": set["spec"]["selector"], "minAvailable": 1},
    }));
    objects.push(set);
    let server = ApiServer::openshift(&objects);
    let status = json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
    merge(
        server.plain_port,
        "/api/v1/namespaces/web/pods/db-0/status",
        &status,
    );
    server
}

/// Binds the role that a command prints to the context `limited`. The server takes a moment to enforce it.
fn grant(user: &User, command: &str, is_in_force: &str) {
    user.does(&format!(
        "{command} | oc apply -f -
         oc create clusterrolebinding limited --clusterrole noderoles --user limited
         until {is_in_force}; do sleep 0.1; done"
    ));
}

fn grant_read_rights(user: &User) {
    grant(
        user,
        "oc noderoles rbac",
        "oc get pdb,nodes -A --as limited",
    );
}

#[test]
fn a_drain_is_forecast_with_read_rights_and_check_lists_no_running_pod() {
    let server = with_a_database(fixture("healthy/standard.yaml"));
    let user = server.user();
    grant_read_rights(&user);
    let before = server.contents();

    let check = user
        .run("check --context limited -v")
        .exits(0)
        .says("budget-blocks-drain");
    assert!(!lists_every_pod(&check), "{check}");

    let drain = user.run(&format!("{DRAIN} --context limited -vv -o json"));
    let forecast = conforming(drain.exits(1).never_says(SECRET).json());
    assert_eq!(
        brief(items(&forecast["introduced"])),
        ["drain-blocked db-0"]
    );
    assert!(
        !column(&forecast["effects"], "/disruptive").contains(&"unknown"),
        "{forecast}"
    );

    user.run("what-if delete pod db-0 -n web --context limited")
        .says("Its replacement fits.");
    assert_eq!(server.contents(), before);
}

#[test]
fn an_upgrade_is_rehearsed_with_read_rights() {
    let server = with_a_database(fixture("healthy/standard.yaml"));
    let user = server.user();
    grant_read_rights(&user);
    let before = server.contents();
    let recipe = code_blocks("docs/recipes.md", "sh").remove(0);
    let rehearse = || user.shell(&format!("{} --context limited", recipe.trim()));

    rehearse()
        .exits(1)
        .says("This upgrade would hang.")
        .says("pod/web/db-0 on worker-0");
    assert_eq!(server.contents(), before);
    user.does("oc delete pdb db -n web");
    rehearse()
        .exits(0)
        .says("This upgrade can finish. 6 nodes reboot, in 3 waves.");
}

/// The objects that decide these costs are listed only once a forecast wants them.
#[test]
fn what_a_config_costs_is_read_from_the_cluster() {
    let mut objects = fixture("healthy/standard.yaml");
    let policy = json!({"files": [{"path": "/etc/live", "actions": [{"type": "None"}]}]});
    objects.push(json!({
        "apiVersion": "operator.openshift.io/v1", "kind": "MachineConfiguration", "metadata": {"name": "cluster"},
        "spec": {"nodeDisruptionPolicy": policy},
    }));
    objects.push(json!({
        "apiVersion": "config.openshift.io/v1", "kind": "ImageDigestMirrorSet", "metadata": {"name": "near"},
        "spec": {"imageDigestMirrors": [{"source": "a.example", "mirrors": ["b.example"]}]},
    }));
    let server = with_a_database(objects);
    let user = server.user();
    grant(
        &user,
        "cat fixtures/frozen/role.yaml",
        "oc get nodes --as limited && ! oc get pdb --as limited",
    );
    let file = json!({"path": "/etc/live", "contents": {"source": format!("data:,{SECRET}")}});
    let patch = json!({"spec": {"config": {"ignition": {"version": "3.2.0"}, "storage": {"files": [file]}}}});
    let edit = format!("what-if patch mc 00-worker -p '{patch}' -vv -o json");

    let forecast = user.run(&edit).exits(0).never_says(SECRET).json();
    assert_eq!(column(&forecast["effects"], "/code"), ["node-reloads"; 3]);
    let without_the_policy = user.run(&format!("{edit} --context limited --allow-disruptive"));
    without_the_policy
        .exits(0)
        .says("node-reboots")
        .says("rbac`, run that again");
    user.run("what-if delete idms near")
        .exits(1)
        .says("6 nodes are drained");
    user.run("check -v").never_says("machineconfigurations");
}

#[test]
fn the_roles_of_the_first_release_stay_enough() {
    let server = with_a_database(fixture("healthy/standard.yaml"));
    let user = server.user();
    let is_in_force = "oc get nodes --as limited && ! oc get pdb --as limited";
    grant(&user, "cat fixtures/frozen/role.yaml", is_in_force);

    let check = user
        .run("check --context limited -o json")
        .exits(0)
        .says("rbac`, run that again");
    let report = conforming(check.json());
    assert_eq!(report["complete"], true);
    assert!(column(&report["notRun"], "/rule").contains(&"availability/budget-blocks-drain"));
    for command in [
        "map",
        "explain node/worker-0",
        "explain deployment/storefront machineset/shop-worker-a mcp/worker mc/00-worker",
        "fix --dry-run",
        "what-if adm taint node worker-0 a=b:NoSchedule --fail-on-unknown",
        &format!("what-if label node worker-0 {ROLE}infra= --fail-on-unknown"),
        "what-if scale deployment storefront -n web --replicas 3 --fail-on-unknown",
        "what-if delete machine shop-worker-1 --allow-disruptive",
    ] {
        user.run(&format!("{command} --context limited")).exits(0);
    }
    // The budget that would block it cannot be read, and the forecast says so.
    let drain = user.run(&format!("{DRAIN} --context limited -o json"));
    let forecast = drain
        .exits(0)
        .says("goes without poddisruptionbudgets")
        .json();
    assert!(column(&forecast["effects"], "/disruptive").contains(&"unknown"));
}

#[test]
fn the_first_releases_role_for_fixes_still_repairs() {
    let server = with_a_database(demo());
    let user = server.user();
    let is_in_force = "oc auth can-i patch nodes --as limited && ! oc get pdb --as limited";
    grant(&user, "cat fixtures/frozen/role-fix.yaml", is_in_force);
    let plan = |context| user.json(&format!("fix --dry-run --context {context}"));
    let [limited, admin] = ["limited", "admin"].map(plan);
    assert_eq!(
        column(&limited["writes"], "/diff"),
        column(&admin["writes"], "/diff")
    );
    user.run(&format!("{FIX} --context limited"))
        .exits(1)
        .says("Fixed");
}

#[test]
fn the_command_that_collects_pods_completes_a_dump() {
    let server = with_a_database(fixture("healthy/standard.yaml"));
    let user = server.user();
    let offline = format!("{DRAIN} --from fixtures/healthy/standard.yaml");
    let forecast = user.json(&offline);
    assert_eq!(forecast["disruptive"], "unknown");
    let message = column(&forecast["effects"], "/message")[0];
    user.does(message.split_once("\n$ ").unwrap().1);

    let completed = user
        .run(&format!("{offline} --from pods.json -o json"))
        .exits(1)
        .json();
    assert_eq!(completed["effects"], user.json(DRAIN)["effects"]);
}

#[test]
fn explain_lists_running_pods_only_for_what_needs_them() {
    let server = with_a_database(fixture("healthy/standard.yaml"));
    let user = server.user();
    let every_pod = "/api/v1/pods?limit=500 ";
    user.run("explain deployment/storefront -n web -v")
        .exits(0)
        .says("room: on 3 of 3 nodes")
        .says(every_pod);
    user.run("explain mcp/worker node/worker-0 -v")
        .exits(0)
        .says("rollout: done")
        .never_says(every_pod);
    let pod = name(&server.get("/api/v1/namespaces/web/pods")["items"][0]).to_owned();
    let explained = conforming(user.json(&format!("explain pod/{pod} -n web")));
    assert_eq!(
        column(&explained["explainedKeys"], "/key"),
        ["node", "allowed", "room"]
    );
}

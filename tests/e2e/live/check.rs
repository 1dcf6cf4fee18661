//! `check` on one cluster and on many.

use crate::support::{column, conforming};
use noderoles_tests::objects::{brief, demo, faults, fixture, items, list, substance};
use noderoles_tests::proxy::{self, Reply};
use noderoles_tests::{ApiServer, generate};
use serde_json::{Value, json};
use std::sync::mpsc;

#[test]
fn a_cluster_of_several_pages_gives_what_its_file_gives() {
    let objects: Vec<Value> = generate::cluster(600, generate::usual_faults).collect();
    let server = ApiServer::openshift(&objects);
    let user = server.user();
    let report = conforming(
        user.run("check -v -o json")
            .exits(1)
            .says("&continue=")
            .json(),
    );
    for (rule, first) in [
        ("no-role", 11),
        ("multiple-custom-pools", 45),
        ("zone-outside-region", 72),
    ] {
        let name = |index| {
            if first == 72 {
                format!("bench-host-{index}")
            } else {
                generate::node_name(index)
            }
        };
        let mut expected: Vec<_> = (first..600)
            .step_by(100)
            .map(|index| format!("{rule} {}", name(index)))
            .collect();
        expected.sort();
        assert_eq!(
            faults(&report)
                .into_iter()
                .filter(|fault| fault.starts_with(rule))
                .collect::<Vec<_>>(),
            expected
        );
    }
    user.write("cluster.json", list(&objects).to_string());
    assert_eq!(
        substance(&user.json("check -f cluster.json")),
        substance(&report)
    );
    user.does(
        "oc get nodes,machines,machineconfigpools,machineconfigs,infrastructures,clusterversions -A -o yaml >dump",
    );
    assert_eq!(substance(&user.json("check -f dump")), substance(&report));
}

#[test]
fn no_healthy_cluster_gets_an_error_or_a_warning() {
    let server = ApiServer::openshift(&generate::cluster(30, |_| None).collect::<Vec<_>>());
    let user = server.user();
    user.run("check --fail-on warning").exits(0);
    for shape in [
        "standard",
        "compact",
        "single-node",
        "arbiter",
        "two-node",
        "managed",
        "windows-workers",
        "mid-upgrade",
    ] {
        server.reset(&fixture(&format!("healthy/{shape}.yaml")));
        user.run("check --fail-on warning").exits(0);
    }
}

#[test]
fn plain_kubernetes_is_checked_as_far_as_it_goes() {
    let server = ApiServer::kubernetes(&fixture("healthy/kubernetes.yaml"));
    let report = server
        .user()
        .does("kubectl noderoles check --fail-on warning -o json")
        .json();
    assert!(
        column(&report["notRun"], "/code").contains(&"not-served")
            && !items(&report["checked"]).is_empty()
    );
}

#[test]
fn only_what_the_chosen_rules_need_is_read() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    user.run("check -v")
        .says("/pods?limit=")
        .says("status.phase%3DPending")
        .never_says("secrets");
    user.run("check -v --select zone-validity")
        .says("/nodes?")
        .never_says("/pods")
        .never_says("/deployments");
}

#[test]
fn a_refused_kind_is_named_and_the_other_rules_still_run() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    user.run("check --context limited")
        .exits(2)
        .says("you may not list nodes")
        .says("nothing was checked");
    user.does(
        "oc create clusterrole few --verb list --resource nodes,clusterversions --dry-run=client -o yaml | oc apply -f -
         oc create clusterrolebinding few --clusterrole few --user limited
         oc create clusterrole machines --verb list --resource machines --dry-run=client -o yaml | oc apply -f -
         oc create rolebinding machines --clusterrole machines --user limited -n openshift-machine-api",
    );
    let run = user
        .run("check --context limited -o json")
        .exits(2)
        .says("you may not list machineconfigpools");
    let report = run.never_says("you may not list machines.").json();
    assert!(faults(&report).contains(&"no-role windows-0".into()));
    assert_eq!(
        report["objects"]["Machine"], 11,
        "Machines are listed in their usual namespace"
    );
    user.run("check --context limited --allow-incomplete")
        .exits(1);
}

#[test]
fn a_fleet_is_checked_concurrently_and_a_dead_cluster_delays_no_other() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    // The first cluster answers only once all the others have been printed.
    let (release, released) = mpsc::channel::<()>();
    let dead = proxy::start(&server, move |_| {
        released.recv().ok();
        Reply::status(401, "")
    });
    let (mut user, mut kubeconfig) = (server.user(), server.kubeconfig());
    kubeconfig["clusters"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "dead", "cluster": {"server": dead}}));
    let context = |n| json!({"name": format!("c{n:02}"), "context": {"cluster": if n == 0 { "dead" } else { "test" }, "user": "admin"}});
    kubeconfig["contexts"] = (0..50).map(context).collect();
    user.write(".kube/config", kubeconfig.to_string());
    user.set("XDG_CACHE_HOME", user.path("cache"));

    let mut fleet = user
        .command("oc noderoles check --all-contexts -v --request-timeout 0 >out 2>log")
        .spawn()
        .unwrap();
    let printed = || {
        std::fs::read_to_string(user.path("out"))
            .unwrap_or_default()
            .matches("Checked c")
            .count()
    };
    noderoles_tests::daemon::wait_for("49 clusters", || (printed() == 49).then_some(()));
    drop(release);
    assert_eq!(fleet.wait().unwrap().code(), Some(2));
    assert_eq!(
        user.read("log").matches("compiled sha256").count(),
        crate::support::compiled_at_first(6)
    );
    let out = user.read("out");
    let table: Vec<&str> = out
        .split_once("CLUSTER")
        .unwrap()
        .1
        .lines()
        .skip(1)
        .collect();
    assert!(
        table.len() == 50 && table[0].ends_with("not checked") && table[49].starts_with("c49"),
        "{table:?}"
    );

    let reports = conforming(
        user.run("check --context c02 --context c01 -o json")
            .exits(1)
            .json(),
    );
    assert_eq!(column(&reports["items"], "/source/context"), ["c01", "c02"]);
    assert_eq!(
        brief(items(&reports["items"][1]["findings"])),
        ["no-role windows-0"]
    );
    let sarif = user
        .run("check --context c00 --context c01 -o sarif")
        .exits(2)
        .json();
    assert_eq!(
        column(&sarif["runs"], "/automationDetails/id"),
        ["noderoles/c00/", "noderoles/c01/"]
    );
}

#[test]
fn every_printed_command_is_aimed_at_the_cluster_that_was_read() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    user.does("oc adm cordon worker-0; oc config use-context limited");
    let report = user
        .run("check --context admin")
        .says("adm uncordon worker-0")
        .stdout;
    let commands: Vec<_> = report
        .lines()
        .filter_map(|line| line.trim().strip_prefix("$ "))
        .collect();
    assert!(
        commands.len() > 4
            && commands
                .iter()
                .all(|command| command.contains("--context=admin")),
        "{commands:#?}"
    );
    user.does(
        commands
            .iter()
            .find(|command| command.contains("uncordon"))
            .unwrap(),
    );
}

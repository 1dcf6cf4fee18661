//! `check --store-report`

use noderoles_tests::objects::{demo, fixture, items};
use noderoles_tests::{ApiServer, User};
use serde_json::{Value, json};

const REPORT: &str = "/apis/wgpolicyk8s.io/v1alpha2/clusterpolicyreports/noderoles";
const STORE: &str = "check --store-report";

fn without_a_report(objects: &[Value]) -> std::sync::MutexGuard<'static, ApiServer> {
    let server = ApiServer::openshift(objects);
    assert_eq!(server.send("GET", REPORT, "").0, 404);
    server
}

fn grant(user: &User, role: &str, is_in_force: &str) {
    user.does(&format!(
        "{role} | oc apply -f -
         oc create clusterrolebinding limited --clusterrole noderoles --user limited --dry-run=client -o yaml | oc apply -f -
         until oc auth can-i {is_in_force} --as limited; do sleep 0.1; done"
    ));
}

#[test]
fn it_writes_the_report_alone_and_a_later_one_replaces_it() {
    let server = without_a_report(&demo());
    let user = server.user();
    let before = server.contents();
    let run = user.run(&format!("{STORE} -o json")).exits(1);
    let report = run.says("Stored clusterpolicyreport/noderoles").json();
    assert_eq!(
        server.get(REPORT)["summary"]["fail"],
        report["summary"]["error"]
    );
    let mut after = server.contents();
    assert!(after.remove(REPORT).is_some());
    assert_eq!(after, before);

    // Another writer's fields are taken over.
    user.does("oc noderoles check --fail-on never -o policyreport | oc apply --server-side --force-conflicts -f -");
    user.run(&format!("{STORE} --select compute-label/no-role"))
        .exits(1);
    let stored = server.get(REPORT);
    assert_eq!(items(&stored["results"]).len(), 1);
    assert_eq!(
        stored["summary"],
        json!({"pass": 0, "fail": 1, "warn": 0, "error": 0, "skip": 0})
    );
}

#[test]
fn the_printed_role_is_needed_and_reaches_no_other_report() {
    let server = without_a_report(&fixture("healthy/standard.yaml"));
    let user = server.user();
    let store = format!("{STORE} --context limited --allow-incomplete");
    grant(&user, "oc noderoles rbac", "list nodes");
    user.run(&store)
        .exits(2)
        .says("No findings")
        .says("was not stored")
        .says("rbac --store-report");

    for role in [
        "oc noderoles rbac --store-report",
        "cat fixtures/frozen/role-store-report.yaml",
    ] {
        grant(&user, role, "create clusterpolicyreports/noderoles");
        user.run(&store).exits(0).says("Stored");
        user.run(&store).exits(0).says("Stored");
        for forbidden in [
            "create clusterpolicyreports",
            "patch clusterpolicyreports/other",
        ] {
            user.shell(&format!("oc auth can-i {forbidden} --as limited"))
                .exits(1);
        }
        user.does("oc delete clusterpolicyreport noderoles");
    }
}

#[test]
fn an_incomplete_run_is_stored_as_one() {
    let server = without_a_report(&fixture("healthy/standard.yaml"));
    let user = server.user();
    let role = "oc noderoles rbac --store-report | grep -v -- '- machinesets$'";
    grant(&user, role, "create clusterpolicyreports/noderoles");
    user.run(&format!("{STORE} --context limited"))
        .exits(2)
        .says("Stored");
    assert_eq!(server.get(REPORT)["summary"]["error"], 1);
}

#[test]
fn each_cluster_of_a_fleet_gets_its_own() {
    let server = without_a_report(&fixture("healthy/standard.yaml"));
    let without_the_crd = ApiServer::kubernetes(&fixture("healthy/kubernetes.yaml"));
    let user = server.user();
    let other = without_the_crd.kubeconfig().to_string();
    user.write(
        "other",
        other
            .replace("\"test\"", "\"plain\"")
            .replace("\"admin\"", "\"plain\""),
    );
    user.shell(&format!(
        "KUBECONFIG=.kube/config:other oc noderoles {STORE} --context admin --context plain"
    ))
    .exits(2)
    .says(&format!(
        "Stored clusterpolicyreport/noderoles in https://127.0.0.1:{}",
        server.port
    ))
    .says(&format!(
        "not stored in https://127.0.0.1:{}",
        without_the_crd.port
    ))
    .says("needs the CRD clusterpolicyreports.wgpolicyk8s.io");
    assert_eq!(server.get(REPORT)["summary"]["fail"], 0);
}

#[test]
fn what_is_not_the_cluster_is_never_stored() {
    let server = without_a_report(&demo());
    let user = server.user();
    let files = "fixtures/healthy/standard.yaml";
    for source in ["--demo", &format!("-f {files}"), "-k fixtures"] {
        user.run(&format!("{STORE} {source}"))
            .refuses("cannot be used with");
    }
    user.run(&format!("{STORE} --with {files}"))
        .refuses("does not hold");
    assert_eq!(server.send("GET", REPORT, "").0, 404);
}

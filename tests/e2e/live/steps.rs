//! What is read from a cluster for the sake of a step.

use crate::interface::{PROBE, pinned_pod};
use crate::support::{column, conforming};
use noderoles_tests::objects::{ROLE, brief, fixture, items};
use noderoles_tests::{ApiServer, Run};

pub fn lists_every_pod(run: &Run) -> bool {
    let mut requests = run.stderr.lines();
    requests.any(|line| line.contains("/pods?") && !line.contains("fieldSelector"))
}

#[test]
fn running_pods_are_listed_only_once_a_forecast_wants_them() {
    let mut objects = fixture("healthy/infra-with-pool.yaml");
    objects.push(pinned_pod());
    let server = ApiServer::openshift(&objects);
    let user = server.user();
    for command in ["check", "what-if label node worker-0 team=web"] {
        let run = user.run(&format!("{command} {PROBE} -v")).exits(0);
        assert!(!lists_every_pod(&run), "{run}");
    }
    let run = user.run(&format!(
        "what-if label node worker-0 {ROLE}infra= {PROBE} -v -o json"
    ));
    assert!(lists_every_pod(&run), "{run}");
    assert_eq!(
        brief(items(&run.json()["introduced"])),
        ["pinned db", "workload-down db"]
    );
}

#[test]
fn a_role_for_some_rules_stays_enough_for_with() {
    let server = ApiServer::openshift(&fixture("healthy/standard.yaml"));
    let user = server.user();
    let select = "--select zone-validity";
    user.does(&format!(
        "oc noderoles rbac {select} --name zones | oc apply -f -
         oc create clusterrolebinding zones --clusterrole zones --user surveyor
         until oc get nodes --as surveyor; do sleep 0.1; done"
    ));
    user.write(
        "node.yaml",
        "{apiVersion: v1, kind: Node, metadata: {name: worker-0, labels: {team: web}}}",
    );
    let run = user.run(&format!(
        "check {select} --with node.yaml --as surveyor -o json"
    ));
    let report = conforming(run.exits(0).says("reaction may be missing").json());
    let reasons = column(&report["unexamined"], "/reason");
    assert!(
        reasons
            .iter()
            .any(|reason| reason.contains("you may not list daemonsets.apps")),
        "{reasons:?}"
    );
}

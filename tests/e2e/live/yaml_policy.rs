//! A policy in YAML on a live cluster.

use crate::support::column;
use noderoles_tests::ApiServer;
use noderoles_tests::daemon::wait_for;
use noderoles_tests::objects::{ROLE, demo};
use serde_json::json;

#[test]
fn its_fix_is_applied_and_undone() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    user.does(&format!("oc label node worker-1 {ROLE}infra="));
    user.run("policy add $CHECKOUT/policies/examples/yaml/infra-taint/infra-taint.yaml")
        .exits(0);
    let before = server.contents();
    user.run("check --select infra-taint")
        .exits(1)
        .says("node/worker-1");
    user.run("fix --select infra-taint --yes").exits(0);
    assert_eq!(
        server.get("/api/v1/nodes/worker-1")["spec"]["taints"],
        json!([{"key": format!("{ROLE}infra"), "value": "reserved", "effect": "NoSchedule"}])
    );
    user.run("check --select infra-taint").exits(0);
    user.run("undo --yes").exits(0);
    assert_eq!(server.contents(), before);
}

#[test]
fn rbac_covers_the_kinds_that_it_reads() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    let rule =
        json!({"id": "few", "for": "sa", "expectAll": "size(objects) > 99", "message": "Too few."});
    let policy =
        json!({"apiVersion": "noderoles/v1", "kind": "Policy", "name": "acme", "rules": [rule]});
    user.write("acme.yaml", policy.to_string());
    user.run("policy add acme.yaml --grant").exits(0);
    let check = "check --select acme --as auditor -o json";
    assert_eq!(
        column(&user.run(check).exits(2).json()["notRun"], "/code"),
        ["refused"]
    );
    user.does(
        "oc noderoles rbac --select acme --name auditor | oc apply -f -
         oc create clusterrolebinding auditor --clusterrole auditor --user auditor",
    );
    let allowed = wait_for("the role", || {
        Some(user.run(check)).filter(|run| run.code == Some(0))
    });
    allowed.says("Too few.");
}

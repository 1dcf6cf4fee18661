//! kubectl's connection flags and kubeconfig rules, and what is said when there is no way in.

use noderoles_tests::api_server::ADMIN_TOKEN;
use noderoles_tests::daemon::free_ports;
use noderoles_tests::objects::fixture;
use noderoles_tests::{ApiServer, User};
use serde_json::json;
use std::sync::MutexGuard;

pub fn healthy() -> MutexGuard<'static, ApiServer> {
    ApiServer::openshift(&fixture("healthy/compact.yaml"))
}

#[test]
fn each_way_to_fail_gives_one_clear_message() {
    let server = healthy();
    User::default().run("check").refuses("oc login");
    let (user, [closed]) = (server.user(), free_ports());
    user.run(&format!("check --server https://127.0.0.1:{closed}"))
        .refuses("cannot reach");
    user.run("check --token stale-token -v")
        .refuses("oc login")
        .never_says("stale-token");
    user.run("check --context admn")
        .refuses("did you mean `admin`");
    user.run("check --kubeconfig absent").refuses("absent");
    user.write("broken", "users:\n- user: {token: hunter2 ]");
    user.run("check --kubeconfig broken")
        .refuses("broken:2")
        .never_says("hunter2");
    user.does(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out other.crt -subj /CN=other",
    );
    user.run("check --certificate-authority other.crt")
        .refuses("cannot trust");
    user.run("check --tls-server-name elsewhere.example")
        .refuses("cannot trust");
}

#[test]
fn flags_stand_in_for_a_kubeconfig() {
    let server = healthy();
    let (user, folder) = (User::default(), server.folder.display());
    let login = format!(
        "check -v -s 127.0.0.1:{} --token {ADMIN_TOKEN}",
        server.port
    );
    user.run(&format!(
        "{login} --certificate-authority {folder}/apiserver.crt"
    ))
    .exits(0)
    .says("GET https")
    .never_says(ADMIN_TOKEN);
    user.run(&format!("{login} --insecure-skip-tls-verify"))
        .exits(0);
    let user = server.user();
    user.run("check --user limited")
        .exits(2)
        .says("may not list");
    user.run("check --as limited").exits(2).says("may not list");
    user.run("check --as limited --as-group system:masters")
        .exits(0);
}

#[test]
fn a_list_of_kubeconfigs_is_merged_as_kubectl_does() {
    let server = healthy();
    let user = server.user();
    user.write(
        "first",
        json!({"users": [{"name": "limited", "user": {"token": ADMIN_TOKEN}}], "current-context": "limited"})
            .to_string(),
    );
    let report = user
        .does("KUBECONFIG=absent:first:.kube/config oc noderoles check -o json")
        .json();
    assert_eq!(report["source"]["context"], "limited");
}

#[test]
fn a_credential_command_is_run_once() {
    let server = healthy();
    let (user, mut kubeconfig) = (server.user(), server.kubeconfig());
    let version = "client.authentication.k8s.io/v1";
    let answer =
        json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": ADMIN_TOKEN}});
    user.write(
        ".kube/login",
        format!("#!/bin/sh\necho ran >>~/runs; echo '{answer}'"),
    );
    user.does("chmod +x .kube/login");
    let exec = json!({"apiVersion": version, "command": "./login", "interactiveMode": "Never", "installHint": "Ask the platform team"});
    kubeconfig["users"][0]["user"] = json!({"exec": exec});
    user.write(".kube/config", kubeconfig.to_string());
    user.run("check -v").exits(0).never_says(ADMIN_TOKEN);
    assert_eq!(user.read("runs"), "ran\n");
    user.does("rm .kube/login");
    user.run("check").refuses("Ask the platform team");
}

mod unshared {
    use super::*;

    #[test]
    fn in_a_pod_the_service_account_is_used() {
        let server = healthy();
        let user = server.user();
        user.does(
            "oc create serviceaccount checker --dry-run=client -o yaml | oc apply -f -; oc noderoles rbac | oc apply -f -
             oc create clusterrolebinding checker --clusterrole noderoles --serviceaccount default:checker
             mkdir account; oc create token checker >account/token; printf default >account/namespace; rm .kube/config",
        );
        std::fs::copy(
            server.folder.join("apiserver.crt"),
            user.path("account/ca.crt"),
        )
        .unwrap();
        user.write(
            "pod",
            "mount -t tmpfs none /var/run; mkdir -p /var/run/secrets/kubernetes.io
             cp -r account /var/run/secrets/kubernetes.io/serviceaccount; oc noderoles check",
        );
        let service = format!(
            "KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT={}",
            server.port
        );
        user.does(&format!(
            "{service} unshare --map-root-user --mount sh -e pod"
        ))
        .says("3 Nodes");
    }
}

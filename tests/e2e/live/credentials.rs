//! Where a login goes, and where it must not.

use super::connection::healthy;
use super::like_kubectl::{Outcome, both, user_with};
use crate::support::column;
use noderoles_tests::api_server::{ADMIN_TOKEN, ID_TOKEN};
use noderoles_tests::objects::{fixture, items, text};
use noderoles_tests::proxy::{self, Reply, Request};
use noderoles_tests::{ApiServer, User};
use serde_json::json;
use std::collections::BTreeSet;
use std::sync::mpsc;

#[test]
fn a_token_is_sent_only_over_tls() {
    let server = healthy();
    let (seen, logins) = mpsc::channel();
    let record = move |request: &mut Request| {
        seen.send(request.header("Authorization").concat()).ok();
        request.forward()
    };
    let with_tls = (
        proxy::user_with_tls(&server, record.clone()),
        format!("Bearer {ADMIN_TOKEN}"),
    );
    let without = (proxy::user(&server, record), String::new());
    for (user, expected) in [with_tls, without] {
        for client in ["kubectl get nodes", "oc noderoles check"] {
            user.does(&format!("{client}; {client} --token {ADMIN_TOKEN}"));
            let sent: BTreeSet<String> = logins.try_iter().collect();
            assert_eq!(sent, BTreeSet::from([expected.clone()]), "{client}");
        }
    }
    proxy::user(&server, |_| Reply::status(401, ""))
        .run("check")
        .refuses("without TLS");
}

#[test]
fn a_token_that_the_server_echoes_is_not_printed() {
    let server = healthy();
    let user = proxy::user_with_tls(&server, |request| {
        if !request.path.starts_with("/api/v1/nodes") {
            return request.forward();
        }
        let echo = format!("cannot use {}", request.header("Authorization").concat());
        let status = json!({"kind": "Status", "message": echo}).to_string();
        Reply::new(400, &format!("Warning: 299 - \"{echo}\"\r\n"), &status)
    });
    for format in ["text", "json", "sarif", "junit"] {
        user.run(&format!("check -v -o {format}"))
            .exits(2)
            .says("cannot use Bearer [hidden]")
            .never_says(ADMIN_TOKEN);
    }
}

/// Someone whose OIDC token has expired. Their provider has an authority of its own, and takes a refresh token once.
fn with_expired_login(server: &ApiServer, refresh_token: &str) -> User {
    let mut is_used = false;
    let certificate = server.folder.join("apiserver.crt");
    let issuer = proxy::listen(0, Some(&certificate), move |request| {
        let json = "Content-Type: application/json\r\n";
        if request.method == "GET" {
            let endpoint = format!("https://{}/token", request.header("Host").concat());
            return Reply::new(200, json, &json!({"token_endpoint": endpoint}).to_string());
        }
        if is_used
            || !String::from_utf8_lossy(&request.body).contains("refresh_token=first-refresh")
        {
            let echo = String::from_utf8_lossy(&request.body);
            let refusal = json!({"error": "invalid_grant", "error_description": echo});
            return Reply::new(400, json, &refusal.to_string());
        }
        is_used = true;
        let tokens = json!({"access_token": "unused", "id_token": ID_TOKEN, "refresh_token": "second-refresh"});
        Reply::new(200, json, &tokens.to_string())
    });
    let config = json!({
        "client-id": "cluster", "idp-issuer-url": issuer, "idp-certificate-authority": certificate,
        "id-token": "e30.eyJleHAiOjF9.stale", "refresh-token": refresh_token,
    });
    let login = json!({"token": null, "auth-provider": {"name": "oidc", "config": config}});
    user_with(server, json!({}), login)
}

#[test]
fn a_refreshed_oidc_login_is_stored_so_that_kubectl_still_works() {
    let server = healthy();
    for plugin in ["oc noderoles", "kubectl noderoles"] {
        let user = with_expired_login(&server, "first-refresh");
        user.does(&format!("{plugin} check -v"))
            .never_says(ID_TOKEN)
            .never_says("-refresh");
        assert!(user.read(".kube/config").contains("second-refresh"));
        both(&user, "", Outcome::Reads);
    }
}

#[test]
fn an_oidc_login_that_cannot_be_refreshed_is_one_message() {
    let server = healthy();
    both(
        &with_expired_login(&server, "revoked-refresh"),
        "",
        Outcome::Fails,
    )
    .refuses("invalid_grant")
    .never_says("revoked-refresh");
}

#[test]
fn printed_commands_act_as_the_same_user() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let (user, original) = (server.user(), server.contents());
    // Without its group, this user may do nothing.
    let flags = "--as limited --as-group system:masters";
    let plan = user.json(&format!("fix --dry-run {flags} --token {ADMIN_TOKEN}"));
    assert!(!plan.to_string().contains(ADMIN_TOKEN));
    for write in items(&plan["writes"]) {
        let command = text(&write["commands"][0]);
        assert!(command.contains("--as=limited"), "{command}");
        user.does(command);
    }
    assert_ne!(server.contents(), original);
    assert_eq!(column(&user.json("check")["findings"], "/rule"), [""; 0]);
}

#[test]
fn a_name_never_becomes_a_flag_in_a_printed_command() {
    let server = ApiServer::openshift(&fixture("healthy/standard.yaml"));
    let (user, original) = (server.user(), server.contents());
    let pool = json!({
        "apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool",
        "metadata": {"name": "--all"},
        "spec": {
            "paused": true,
            "nodeSelector": {"matchLabels": {"rack": "none"}},
            "machineConfigSelector": {"matchLabels": {"machineconfiguration.openshift.io/role": "worker"}},
        },
    });
    let namespace = json!({
        "apiVersion": "v1", "kind": "Namespace",
        "metadata": {"name": "--all", "annotations": {"openshift.io/node-selector": "rack=none"}},
    });
    let node = json!({
        "apiVersion": "v1", "kind": "Node", "spec": {"unschedulable": true},
        "metadata": {"name": "--all", "labels": {"node-role.kubernetes.io/worker": "", "kubernetes.io/hostname": "odd"}},
    });
    user.write("odd.json", format!("{pool}{namespace}{node}"));
    let report = user.json("check -f fixtures/healthy/standard.yaml -f odd.json");
    let help = column(&report["findings"], "/help").join("\n");
    let commands: Vec<_> = help
        .lines()
        .filter_map(|line| line.strip_prefix("$ "))
        .collect();
    assert_eq!(commands.len(), 3, "{help}");
    for command in commands {
        user.shell(command).exits(1).says("\"--all\" not found");
    }
    assert_eq!(server.contents(), original);
}

//! Kubeconfigs and flags, each tried with the real `kubectl` and with the plugin.

use super::connection::healthy;
use noderoles_tests::api_server::ADMIN_TOKEN;
use noderoles_tests::proxy::{self, Reply};
use noderoles_tests::{ApiServer, Run, User};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Reads,
    /// The server knows the user, who has no rights.
    Forbidden,
    Fails,
}

use Outcome::{Fails, Forbidden, Reads};

fn outcome(run: &Run, when_forbidden: &str) -> Outcome {
    if run.code == Some(0) {
        Reads
    } else if run.stdout.contains(when_forbidden) || run.stderr.contains(when_forbidden) {
        Forbidden
    } else {
        Fails
    }
}

/// Returns the plugin's run.
#[track_caller]
pub fn both(user: &User, flags: &str, expected: Outcome) -> Run {
    let kubeconfig = user.read(".kube/config");
    let kubectl = user.shell(&format!("kubectl get nodes {flags}"));
    assert_eq!(
        outcome(&kubectl, "(Forbidden)"),
        expected,
        "{kubectl}\n{kubeconfig}"
    );
    let plugin = user.run(&format!("check {flags}"));
    assert_eq!(
        outcome(&plugin, "may not list"),
        expected,
        "{plugin}\n{kubeconfig}"
    );
    plugin
}

/// Someone whose cluster and user have these fields too. A null removes one.
pub fn user_with(server: &ApiServer, cluster: Value, login: Value) -> User {
    let (user, mut kubeconfig) = (server.user(), server.kubeconfig());
    json_patch::merge(&mut kubeconfig["clusters"][0]["cluster"], &cluster);
    json_patch::merge(&mut kubeconfig["users"][0]["user"], &login);
    user.write(".kube/config", kubeconfig.to_string());
    user
}

#[test]
fn an_empty_value_is_no_value() {
    let server = healthy();
    for field in ["tls-server-name", "certificate-authority-data", "proxy-url"] {
        both(
            &user_with(&server, json!({field: ""}), json!({})),
            "",
            Reads,
        );
    }
    for login in [
        json!({"client-certificate-data": "", "client-key-data": ""}),
        json!({"client-certificate": "", "client-key": "", "tokenFile": ""}),
        json!({"username": "", "password": ""}),
        json!({"as": "", "as-groups": [], "as-user-extra": {}}),
    ] {
        both(&user_with(&server, json!({}), login), "", Reads);
    }
    for flag in [
        "context",
        "token",
        "user",
        "cluster",
        "server",
        "as",
        "kubeconfig",
        "namespace",
    ] {
        both(&server.user(), &format!("--{flag} ''"), Reads);
    }
}

#[test]
fn a_credential_command_may_leave_values_empty() {
    let server = healthy();
    let version = "client.authentication.k8s.io/v1beta1";
    let status = json!({"token": ADMIN_TOKEN, "clientCertificateData": "", "clientKeyData": ""});
    let reply = json!({"apiVersion": version, "kind": "ExecCredential", "status": status});
    let exec = json!({"apiVersion": version, "command": "echo", "args": [reply.to_string()], "interactiveMode": ""});
    let login = json!({"token": null, "exec": exec});
    both(&user_with(&server, json!({}), login), "", Reads);
}

#[test]
fn base64_may_have_line_breaks() {
    let server = healthy();
    let encode = format!("base64 {}/apiserver.crt", server.folder.display());
    let data = server.user().does(&encode).stdout;
    for data in [data.replace('\n', "\r\n"), data] {
        let cluster = json!({"certificate-authority": null, "certificate-authority-data": data});
        both(&user_with(&server, cluster, json!({})), "", Reads);
    }
}

#[test]
fn damaged_base64_is_named_with_its_file() {
    let server = healthy();
    let damaged = "LS0t…LS0t";
    let cluster = json!({"certificate-authority": null, "certificate-authority-data": damaged});
    both(&user_with(&server, cluster, json!({})), "", Fails)
        .refuses(".kube/config: `certificate-authority-data` of the cluster");
    let login = json!({"client-certificate-data": "LS0t", "client-key-data": damaged});
    both(&user_with(&server, json!({}), login), "", Fails)
        .refuses(".kube/config: `client-key-data` of the user `admin` is not base64");
}

#[test]
fn the_last_of_two_equal_keys_counts() {
    let server = healthy();
    let user = server.user();
    let once = noderoles_tests::objects::yaml(&server.kubeconfig());
    user.write(".kube/config", format!("current-context: limited\n{once}"));
    both(&user, "", Reads);
    user.write(".kube/config", format!("{once}current-context: limited\n"));
    both(&user, "", Forbidden);
}

#[test]
fn a_faulty_entry_matters_only_when_it_is_used() {
    let server = healthy();
    let (user, mut kubeconfig) = (server.user(), server.kubeconfig());
    let contexts = kubeconfig["contexts"].as_array_mut().unwrap();
    contexts.push(json!({"name": "no-cluster", "context": {"user": "admin"}}));
    contexts.push(json!({"name": "gone", "context": {"cluster": "gone"}}));
    contexts.push(json!({"name": "bare"}));
    user.write(".kube/config", kubeconfig.to_string());
    both(&user, "", Reads);
    user.run("check --context gone")
        .refuses("no cluster named `gone`");
}

#[test]
fn a_token_file_wins_over_a_token() {
    let server = healthy();
    let user = user_with(&server, json!({}), json!({"tokenFile": "token"}));
    user.write(".kube/token", "limited-token\n");
    both(&user, "", Forbidden);
    // kubectl 1.32 lets the file win here too, which would act as another user than the one asked for.
    user.run(&format!("check --token {ADMIN_TOKEN}")).exits(0);
}

#[test]
fn a_token_flag_keeps_whom_the_kubeconfig_impersonates() {
    let server = healthy();
    let flag = format!("--token {ADMIN_TOKEN}");
    let user = user_with(
        &server,
        json!({}),
        json!({"token": "stale", "as": "limited"}),
    );
    both(&user, &flag, Forbidden);
    both(&user, &format!("{flag} --as-group system:masters"), Reads);
}

#[test]
fn an_authority_contradicts_skipping_verification() {
    let server = healthy();
    let insecure = json!({"insecure-skip-tls-verify": true});
    both(&user_with(&server, insecure, json!({})), "", Fails).refuses("contradicts");
    let authority = format!(
        "--certificate-authority {}/apiserver.crt",
        server.folder.display()
    );
    let user = server.user();
    both(
        &user,
        &format!("{authority} --insecure-skip-tls-verify"),
        Fails,
    )
    .refuses("contradicts");
    // The flag alone takes the place of the kubeconfig's authority.
    both(&user, "--insecure-skip-tls-verify", Reads);
}

#[test]
fn a_log_level_is_taken() {
    let server = healthy();
    for flag in ["-v=6", "-v 6", "--v=6", "-v6"] {
        both(&server.user(), flag, Reads).says("GET https");
    }
    both(&server.user(), "-v=0", Reads).never_says("GET https");
}

#[test]
fn a_redirect_is_followed_on_the_same_host() {
    let server = healthy();
    let redirect_to = |address: String| {
        proxy::user_with_tls(&server, move |request| {
            Reply::new(307, &format!("Location: {address}{}\r\n", request.path), "")
        })
    };
    both(
        &redirect_to(format!("https://127.0.0.1:{}", server.port)),
        "",
        Reads,
    );
    for elsewhere in [
        format!("https://localhost:{}", server.port),
        format!("http://127.0.0.1:{}", server.plain_port),
    ] {
        redirect_to(elsewhere)
            .run("check")
            .refuses("a login is not taken");
    }
    redirect_to(String::new())
        .run("check")
        .refuses("more than 10 times");
}

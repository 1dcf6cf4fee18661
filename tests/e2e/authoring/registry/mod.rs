//! Shipping policies through a real registry.

mod guides;
mod signatures;

use crate::support::column;
use noderoles_tests::User;
use noderoles_tests::daemon::Daemon;
use noderoles_tests::proxy::{self, Reply, Request};
use noderoles_tests::registry::{self, LOGIN};
use serde_json::json;
use std::collections::HashSet;

#[test]
fn oras_pulls_what_was_pushed() {
    let mut user = User::default();
    let _registry = registry::start(&mut user, false);
    user.run("policy push modules/misfit.wasm oci://$REGISTRY/misfit:1")
        .exits(0)
        .says("@sha256:");
    user.does("oras pull --plain-http $REGISTRY/misfit:1; cmp misfit.wasm modules/misfit.wasm");
    let manifest = user
        .does("oras manifest fetch --plain-http $REGISTRY/misfit:1")
        .json();
    assert_eq!(
        manifest["config"]["mediaType"],
        "application/vnd.wasm.config.v0+json"
    );
    assert_eq!(
        column(&manifest["layers"], "/mediaType"),
        ["application/wasm"]
    );
    user.run("policy add oci://$REGISTRY/misfit:2")
        .refuses("cannot pull");
}

#[test]
fn oras_pulls_a_policy_in_yaml_as_it_was_written() {
    let mut user = User::default();
    let _registry = registry::start(&mut user, false);
    let file = "$CHECKOUT/policies/examples/yaml/infra-taint/infra-taint.yaml";
    user.run(&format!("policy push {file} oci://$REGISTRY/infra:1"))
        .exits(0);
    user.does(&format!(
        "oras pull --plain-http $REGISTRY/infra:1; cmp infra-taint.yaml {file}"
    ));
}

#[test]
fn what_is_added_stays_pinned_and_needs_no_network() {
    let mut user = User::default();
    let registry = registry::start(&mut user, false);
    let reference = "oci://$REGISTRY/policy:latest";
    user.does(&format!(
        "oc-noderoles policy push modules/misfit.wasm {reference}; oc-noderoles policy add {reference}"
    ));
    user.run(&format!(
        "policy push modules/role-requirements.wasm {reference}"
    ))
    .exits(0);
    user.run(&format!("policy list --policy {reference}"))
        .exits(0)
        .says("misfit")
        .never_says("role-requirements");
    user.run(&format!("policy add {reference}")).exits(0);
    drop(registry);
    user.run("policy list").exits(0).says("role-requirements");
}

#[test]
fn a_private_registry_takes_its_authority_and_a_docker_or_podman_login() {
    let mut user = User::default();
    let (_registry, address) = registry::start(&mut user, true);
    let push = "policy push modules/misfit.wasm oci://$REGISTRY/team/misfit:1";
    user.run(push).refuses("--ca-file");
    user.run(&format!("{push} --ca-file registry/ca.crt"))
        .refuses("podman login");

    let login = json!({"auths": {&address: {"auth": LOGIN}}}).to_string();
    user.write(".docker/config.json", &login);
    user.run(&format!("{push} --ca-file registry/ca.crt -v"))
        .exits(0)
        .never_says("open-sesame")
        .never_says(LOGIN);

    user.does("rm -r .docker");
    user.write(".config/containers/auth.json", &login);
    user.write(
        &format!(".config/containers/certs.d/{address}/ca.crt"),
        user.read("registry/ca.crt"),
    );
    user.run("policy add oci://$REGISTRY/team/misfit:1")
        .exits(0)
        .says("Added misfit");
}

/// Sets `$REGISTRY` to a scripted proxy in front of a real registry.
fn start_behind(user: &mut User, script: impl proxy::Script) -> (Daemon, String) {
    let (registry, address) = registry::start(user, false);
    let (_, port) = address.split_once(':').unwrap();
    let front = proxy::listen(port.parse().unwrap(), None, script).replace("http://", "");
    user.set("REGISTRY", &front);
    (registry, front)
}

/// A token service that takes the author's password or identity token, and a registry that wants its token.
fn with_token_service(request: &Request) -> Reply {
    if request.path.starts_with("/token") {
        let form = String::from_utf8_lossy(&request.body);
        let has_identity =
            form.contains("grant_type=refresh_token") && form.contains("refresh_token=identity-7");
        let has_password = request.header("Authorization") == [format!("Basic {LOGIN}")];
        let asked = format!("{form}{}", request.path);
        let is_scoped = ["misfit", "acme"]
            .iter()
            .any(|name| asked.contains(&format!("scope=repository%3A{name}%3Apu")));
        if (has_identity || has_password) && is_scoped {
            return Reply::new(200, "", r#"{"access_token":"access-9"}"#);
        }
        return Reply::new(401, "", "");
    }
    if request.header("Authorization") != ["Bearer access-9"] {
        let host = request.header("Host").concat();
        let challenge =
            format!("WWW-Authenticate: Bearer realm=\"http://{host}/token\",service=\"test\"\r\n");
        return Reply::new(401, &challenge, "");
    }
    if request.path.ends_with("/echo") {
        return Reply::new(500, "", "cannot use access-9");
    }
    request.forward()
}

const PUSH: &str = "policy push modules/misfit.wasm oci://$REGISTRY/misfit:1 --plain-http";
const ADD: &str = "policy add oci://$REGISTRY/misfit:1 --plain-http";

#[test]
fn a_token_service_takes_a_password_or_an_identity_token() {
    let mut user = User::default();
    let (_registry, address) = start_behind(&mut user, |request| with_token_service(request));
    let log_in = |login| {
        user.write(
            ".docker/config.json",
            json!({"auths": {&address: login}}).to_string(),
        )
    };
    log_in(json!({"identitytoken": "revoked"}));
    user.run(PUSH).refuses("podman login");
    for login in [
        json!({"auth": LOGIN}),
        json!({"identitytoken": "identity-7"}),
    ] {
        log_in(login);
        user.run(PUSH).exits(0);
        user.does("oras manifest fetch --plain-http $REGISTRY/misfit:1");
        user.run(ADD).exits(0);
    }
    user.run("policy add oci://$REGISTRY/misfit:echo --plain-http")
        .refuses("cannot use [hidden]");
}

#[test]
fn a_busy_registry_is_asked_again() {
    let limited = r#"{"errors":[{"code":"TOOMANYREQUESTS","message":"slow down"}]}"#;
    for (code, body) in [(429, limited), (503, "")] {
        for step in ["/token", "/blobs/", "/manifests/"] {
            let mut user = User::default();
            let mut refused = HashSet::new();
            let (_registry, address) = start_behind(&mut user, move |request| {
                if request.path.contains(step) && refused.insert(request.method.clone()) {
                    return Reply::new(code, "", body);
                }
                with_token_service(request)
            });
            user.write(
                ".docker/config.json",
                json!({"auths": {&address: {"auth": LOGIN}}}).to_string(),
            );
            user.run(PUSH).exits(0).says("attempt 2 of 5");
            user.run(ADD).exits(0);
        }
    }
    let mut user = User::default();
    let _registry = start_behind(&mut user, |_| Reply::new(503, "", ""));
    user.run(ADD).refuses("503").says("attempt 5 of 5");
}

#[test]
fn a_credential_helper_is_asked_for_docker_hub_by_dockers_name() {
    let user = User::default();
    user.write(
        "bin/docker-credential-test",
        "#!/bin/sh\ncat >>asked; echo >>asked; exit 1",
    );
    user.write(".docker/config.json", r#"{"credsStore":"test"}"#);
    // It lets nothing through.
    let proxy = proxy::listen(0, None, |_| Reply::new(403, "", ""));
    user.shell(&format!(
        "chmod +x bin/*; PATH=$PATH:~/bin HTTPS_PROXY={proxy} NO_PROXY= no_proxy= \
         oc-noderoles policy add oci://docker.io/team/policy:1"
    ))
    .refuses("cannot pull");
    assert_eq!(
        user.read("asked").lines().next(),
        Some("https://index.docker.io/v1/")
    );
}

mod unshared {
    use super::*;

    #[test]
    fn without_home_dockers_login_is_found_in_the_accounts_folder() {
        let mut user = User::default();
        let (_registry, address) = registry::start(&mut user, true);
        let login = json!({"auths": {&address: {"auth": LOGIN}}});
        user.write(".docker/config.json", login.to_string());
        let push =
            "policy push modules/misfit.wasm oci://$REGISTRY/misfit:1 --ca-file registry/ca.crt";
        let with_account_at = |folder: &str| {
            user.shell(&format!(
                "echo root:x:0:0::{folder}:/bin/sh >passwd
                 unshare --map-root-user --mount sh -ec 'mount --bind passwd /etc/passwd; env -u HOME oc-noderoles {push}'"
            ))
        };
        with_account_at("$HOME/elsewhere").refuses("podman login");
        with_account_at("$HOME").exits(0).says("@sha256:");
    }
}

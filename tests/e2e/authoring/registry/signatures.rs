//! Signatures that the real cosign makes.

use super::{start_behind, with_token_service};
use noderoles_tests::User;
use noderoles_tests::daemon::Daemon;
use noderoles_tests::proxy::Reply;
use noderoles_tests::registry::{self, LOGIN};
use serde_json::json;

/// The flag for each form: cosign 3's bundle, and the tag that cosign 2 writes.
const FORMS: [&str; 2] = ["--new-bundle-format=true", "--new-bundle-format=false"];
const OFFLINE: &str = "--use-signing-config=false --tlog-upload=false";
const ADD: &str = "policy add oci://$REGISTRY/acme:1";
const CONFIG: &str = ".config/oc-noderoles/config.yaml";

/// With the keys `ours` and `theirs`, and an unsigned policy at `acme:1`.
fn author() -> (User, Daemon) {
    let mut user = User::default();
    let (registry, _) = registry::start(&mut user, false);
    prepare(&mut user);
    (user, registry)
}

fn prepare(user: &mut User) {
    user.set("COSIGN_PASSWORD", "");
    user.does("for key in ours theirs; do cosign generate-key-pair --output-key-prefix $key; done");
    push(user, "1.0");
}

/// Moves the tag. Returns the hash of the manifest.
fn push(user: &User, version: &str) -> String {
    let rule = json!({"id": "any", "for": "nodes", "expect": "true", "message": "m"});
    let policy = json!({"apiVersion": "noderoles/v1", "kind": "Policy", "name": "acme", "version": version, "rules": [rule]});
    user.write("acme.yaml", policy.to_string());
    let run = user
        .run("policy push acme.yaml oci://$REGISTRY/acme:1 --plain-http")
        .exits(0);
    run.stdout.trim().rsplit(':').next().unwrap().into()
}

fn sign(user: &User, key: &str, form: &str) {
    user.does(&format!(
        "cosign sign --key {key}.key {OFFLINE} {form} $REGISTRY/acme:1"
    ));
}

fn trust(user: &User, keys: &str) {
    user.write(
        CONFIG,
        format!("apiVersion: noderoles/v1\ntrustedKeys: {keys}\n"),
    );
}

#[track_caller]
fn refused_and_nothing_is_installed(user: &User, cause: &str) {
    user.run(&format!("{ADD} --key ours.pub")).refuses(cause);
    assert!(!user.path(".local/share/oc-noderoles").exists());
}

#[test]
fn only_a_signature_by_the_key_lets_a_policy_in() {
    for form in FORMS {
        let (user, _registry) = author();
        refused_and_nothing_is_installed(&user, "is not signed");
        sign(&user, "theirs", form);
        refused_and_nothing_is_installed(&user, "is signed, but by another key");
        sign(&user, "ours", form);
        user.run(&format!("{ADD} --key ours.pub"))
            .exits(0)
            .says("Its signature is good");
        assert!(
            user.path(".local/share/oc-noderoles/policies/acme.json")
                .exists()
        );
        user.run("check --demo --select acme")
            .exits(0)
            .says("with 1 rule");
    }
}

#[test]
fn a_module_is_verified_too() {
    let (user, _registry) = author();
    user.run("policy push modules/misfit.wasm oci://$REGISTRY/acme:1")
        .exits(0);
    refused_and_nothing_is_installed(&user, "is not signed");
    sign(&user, "ours", FORMS[0]);
    user.run(&format!("{ADD} --key ours.pub"))
        .exits(0)
        .says("Added misfit");
}

#[test]
fn the_signature_of_another_artifact_is_refused() {
    for (form, suffix) in FORMS.into_iter().zip(["", ".sig"]) {
        let (user, _registry) = author();
        let signed = push(&user, "1.0");
        sign(&user, "ours", form);
        let forged = push(&user, "6.6");
        user.does(&format!(
            "oras tag --plain-http $REGISTRY/acme:sha256-{signed}{suffix} sha256-{forged}{suffix}"
        ));
        refused_and_nothing_is_installed(&user, "has only the signature of another artifact");
    }
}

#[test]
fn an_attestation_is_no_signature() {
    let (user, _registry) = author();
    user.write("scan.json", r#"{"passed": false}"#);
    user.does(&format!("cosign attest --key ours.key {OFFLINE} --predicate scan.json --type https://example.com/scan $REGISTRY/acme:1"));
    refused_and_nothing_is_installed(&user, "is not signed");
}

#[test]
fn a_moved_tag_is_refused_and_what_was_added_stays() {
    for form in FORMS {
        let (user, _registry) = author();
        let signed = push(&user, "1.0");
        sign(&user, "ours", form);
        user.run(&format!("{ADD} --key ours.pub")).exits(0);
        let moved = push(&user, "6.6");
        user.run(&format!("{ADD} --key ours.pub"))
            .refuses(&format!("{moved} is not signed"));
        assert_eq!(user.json("policy inspect acme")["version"], "1.0");
        user.run(&format!(
            "policy add oci://$REGISTRY/acme@sha256:{signed} --key ours.pub"
        ))
        .exits(0);
        user.run(ADD)
            .exits(0)
            .says("replaces a version of acme whose signature was verified");
    }
}

#[test]
fn trusted_keys_bind_every_way_to_a_registry() {
    let (user, _registry) = author();
    let ways = [
        "policy inspect oci://$REGISTRY/acme:1",
        "check --demo --select acme --allow-incomplete --policy oci://$REGISTRY/acme:1",
        "check --demo --select acme --config listed.yaml",
        "policy add oci://$REGISTRY/acme:1 --key theirs.pub",
        "policy add oci://$REGISTRY/acme:1 --config listed.yaml",
        ADD,
    ];
    trust(&user, "[../../ours.pub]");
    user.does("echo \"{apiVersion: noderoles/v1, trustedKeys: [ours.pub], policies: ['oci://$REGISTRY/acme:1']}\" >listed.yaml");
    sign(&user, "theirs", FORMS[0]);
    for way in ways {
        user.run(way)
            .refuses("one of the trusted keys")
            .says(".yaml:");
    }
    user.run("check --demo --select acme --policy acme.yaml")
        .exits(0);
    sign(&user, "ours", FORMS[0]);
    for way in ways {
        user.run(way).exits(0);
    }
}

#[test]
fn trusted_keys_bind_what_was_added_before() {
    let (user, registry) = author();
    let check = || user.run("check --demo --select acme,placement --fail-on never");
    sign(&user, "ours", FORMS[0]);
    user.run(ADD).exits(0).never_says("signature");
    trust(&user, "[../../theirs.pub, ../../ours.pub]");
    check().exits(2).says("was not added with a signature");
    user.run(ADD).exits(0);
    drop(registry);
    check().exits(0);
    for without_ours in ["[../../theirs.pub]", "[]", ""] {
        trust(&user, without_ours);
        check().exits(2).says("was not added with a signature");
        user.run("policy list --policy oci://$REGISTRY/acme:1")
            .refuses("was not added with a signature");
    }
}

#[test]
fn keys_of_other_types_are_verified() {
    let (user, _registry) = author();
    for algorithm in [
        "ec -pkeyopt ec_paramgen_curve:P-384",
        "rsa -pkeyopt rsa_keygen_bits:3072",
    ] {
        for (version, form) in FORMS.iter().enumerate() {
            user.does(&format!("openssl genpkey -algorithm {algorithm} -out key.pem; cosign import-key-pair --key key.pem -o ours --yes"));
            push(&user, &version.to_string());
            user.run(&format!("{ADD} --key ours.pub")).exits(2);
            sign(&user, "ours", form);
            user.run(&format!("{ADD} --key ours.pub")).exits(0);
        }
    }
}

#[test]
fn a_file_that_is_no_public_key_is_refused_and_never_shown() {
    let (user, _registry) = author();
    let private = user.read("ours.key");
    user.write("empty.pub", "");
    user.write("cut.pub", user.read("ours.pub").replace("MFkw", ""));
    user.does("openssl genpkey -algorithm ed25519 | openssl pkey -pubout -out edwards.pub");
    for (file, cause) in [
        (
            "edwards.pub",
            "edwards.pub holds a type of key that is not supported",
        ),
        ("ours.key", "ours.key holds a private key"),
        ("empty.pub", "empty.pub holds no public key"),
        ("cut.pub", "cut.pub holds a damaged public key"),
        ("absent.pub", "cannot read absent.pub"),
    ] {
        user.run(&format!("{ADD} --key {file}"))
            .refuses(cause)
            .never_says(private.lines().nth(1).unwrap());
    }
    user.run("policy add acme.yaml --key ours.pub")
        .refuses("no oci:// reference");
}

#[test]
fn a_signature_is_found_behind_a_login_and_through_the_api_for_referrers() {
    let mut user = User::default();
    // The real registry is older than that API, so it is answered from the tag that stands in for it.
    let (_registry, address) = start_behind(&mut user, |request| {
        let is_plugin = request
            .header("User-Agent")
            .concat()
            .starts_with("oc-noderoles");
        if is_plugin && request.path.contains("/manifests/sha256-") {
            return Reply::new(404, "", "");
        }
        if is_plugin {
            request.path = request
                .path
                .replace("/referrers/sha256:", "/manifests/sha256-");
        }
        with_token_service(request)
    });
    user.write(
        ".docker/config.json",
        json!({"auths": {&address: {"auth": LOGIN}}}).to_string(),
    );
    prepare(&mut user);
    sign(&user, "ours", FORMS[0]);
    user.run(&format!("{ADD} --key ours.pub --plain-http"))
        .exits(0);
}

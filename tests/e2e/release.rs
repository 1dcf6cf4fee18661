//! The archives of `packaging/release`, each on its own system or an imitation of it.

use noderoles_tests::api_server::ADMIN_TOKEN;
use noderoles_tests::objects::{demo, substance};
use noderoles_tests::{ApiServer, User};
use serde_json::{Value, json};
use std::path::Path;

const DEMO: [&str; 3] = [
    "check --demo",
    "check --demo --policy policy.yaml",
    "what-if --demo adm upgrade",
];

/// Each answer has to be the installed plugin's, with nothing compiled.
fn answers_alike(user: &User, program: &str) {
    user.does("cp fixtures/frozen/policy-v1.yaml policy.yaml");
    let without_time = |mut answer: Value| {
        answer["source"].take();
        answer
    };
    for command in DEMO {
        let run = user
            .shell(&format!("{program} {command} -v -o json"))
            .exits(1);
        let answer = run.never_says("compiled").json();
        assert_eq!(
            without_time(answer),
            without_time(user.json(command)),
            "{command}"
        );
    }
    // A policy of the user's own needs the compiler, and its traps need the system's signals.
    user.does("cp modules/misfit.wasm .");
    for (action, cause) in [("panic", "it crashed"), ("recurse", "overflowed its stack")] {
        user.shell(&format!(
            "{program} check --demo --policy misfit.wasm --set misfit.do={action} --set misfit.amount=10000000"
        ))
        .exits(2)
        .says(cause)
        .says("master-in-custom-pool");
    }
    let of_files = user.shell(&format!(
        "cp -r $CHECKOUT/policies/demo dump; {program} check -f dump -o json"
    ));
    assert_eq!(
        substance(&of_files.exits(1).json()),
        substance(&user.json("check -f dump"))
    );
}

/// Nothing but the working folder: no library, no `/proc`, no `/tmp` and no variable.
const EMPTY_ROOT: &str =
    "bwrap --unshare-all --clearenv --ro-bind . /work --remount-ro / --chdir /work";

#[test]
fn linux_on_x86_64_needs_nothing_else() {
    let user = User::default();
    user.does("tar -xzf $NODEROLES_RELEASE/*-linux-amd64.tar.gz oc-noderoles");
    answers_alike(&user, &format!("{EMPTY_ROOT} ./oc-noderoles"));
}

#[test]
fn linux_on_arm64_runs_under_qemu() {
    let user = User::default();
    user.does("tar -xzf $NODEROLES_RELEASE/*-linux-arm64.tar.gz oc-noderoles; cp $(command -v qemu-aarch64-static) qemu");
    answers_alike(&user, &format!("{EMPTY_ROOT} ./qemu ./oc-noderoles"));
}

/// Rust's library takes random numbers from a DLL that Windows has and wine 8 lacks. This one forwards to wine's own.
const LINK_MISSING_DLL: &str = r##"
    echo '#![no_std]' | "$RUSTC" - --crate-type lib --emit obj --target x86_64-pc-windows-gnu -o empty.o
    "$("$RUSTC" --print target-libdir)/../bin/rust-lld" -flavor link empty.o /dll /noentry \
        /export:ProcessPrng=advapi32.SystemFunction036 /out:bcryptprimitives.dll"##;

fn on_windows() -> User {
    let mut user = User::default();
    user.set("WINEDEBUG", "-all");
    user.does("python3 -m zipfile --extract $NODEROLES_RELEASE/*-windows-amd64.zip .");
    // rustup's own `rustc` finds no toolchain from this user's home.
    user.set("RUSTC", Path::new(env!("CARGO")).with_file_name("rustc"));
    user.does(LINK_MISSING_DLL);
    user
}

#[test]
fn windows_runs_under_wine() {
    let user = on_windows();
    answers_alike(&user, "wine oc-noderoles.exe");
    user.shell("mkdir other; cd other; wine ../oc-noderoles.exe check -f '..\\dump' -o sarif")
        .says("file:///Z:/")
        .says("/dump/nodes.yaml");
}

#[test]
fn windows_finds_the_kubeconfig_and_its_credential_command_as_kubectl_does() {
    let server = ApiServer::openshift(&demo());
    let user = on_windows();
    let mut kubeconfig = server.kubeconfig();
    let authority = std::fs::read(server.folder.join("apiserver.crt")).unwrap();
    user.write("network/.kube/ca.crt", authority);
    kubeconfig["clusters"][0]["cluster"]["certificate-authority"] = "ca.crt".into();
    let version = "client.authentication.k8s.io/v1";
    kubeconfig["users"][0]["user"] =
        json!({"exec": {"apiVersion": version, "command": "cloud", "interactiveMode": "Never"}});
    user.write("network/.kube/config", kubeconfig.to_string());
    let credential =
        json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": ADMIN_TOKEN}});
    user.write("tools/cloud.cmd", format!("@echo {credential}\r\n"));
    // wine sets the variables of the home folder itself, so they are changed from inside.
    user.write(
        "check.cmd",
        "@set HOME=\r\n@set HOMEDRIVE=%CD:~0,2%\r\n@set HOMEPATH=%CD:~2%\\network\r\n@set PATH=%CD%\\tools;%PATH%\r\n@oc-noderoles.exe check -o json\r\n",
    );
    let report = user.shell("wine cmd /c check.cmd").json();
    assert_eq!(substance(&report), substance(&server.user().json("check")));
}

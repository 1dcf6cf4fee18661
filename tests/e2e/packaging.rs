//! `install.sh` and the release archive.

use crate::support::pack;
use noderoles_tests::User;
use noderoles_tests::objects::{items, parse, text};
use serde_json::json;

/// Makes a release in `dist`, and installs it in `prefix` with no Rust on PATH.
pub fn install_from_archive(user: &User) -> noderoles_tests::Run {
    pack(user, &["linux-amd64"]);
    user.does("tar -xzf dist/*.tar.gz install.sh; PATH=/usr/bin:/bin CARGO_HOME=none ./install.sh --prefix prefix --demo --archive dist/*.tar.gz")
}

#[test]
fn a_release_is_verified_installed_and_uninstalled() {
    let mut user = User::default();
    user.set("XDG_CACHE_HOME", user.path("cache"));
    install_from_archive(&user)
        .says("master-in-custom-pool")
        .says("This upgrade would hang")
        .says("is not on PATH");
    user.does("prefix/bin/kubectl-noderoles policy list -v")
        .never_says("compiled sha256");

    let platform = &parse(&user.read("dist/noderoles.yaml"))[0]["spec"]["platforms"][0];
    let archive = text(&platform["uri"])
        .strip_prefix("https://example.com/v1/")
        .unwrap();
    user.does(&format!("openssl dgst -sha256 dist/{archive}"))
        .says(text(&platform["sha256"]));
    user.does(&format!(
        "mkdir unpacked; tar -xzf dist/{archive} -C unpacked; unpacked/{} --version",
        text(&platform["bin"])
    ));
    user.does("PATH=$HOME/prefix/bin:/usr/bin:/bin unpacked/install.sh --prefix=prefix")
        .never_says("not on PATH");

    user.shell(&format!(
        "echo >>dist/{archive}; ./install.sh --prefix prefix --archive dist/{archive}"
    ))
    .refuses("checksum");
    user.does(
        "./install.sh --prefix prefix --uninstall; rmdir prefix/bin; test ! -e cache/oc-noderoles",
    );
}

#[test]
fn one_krew_manifest_has_each_systems_archive() {
    let user = User::default();
    user.write("program", "text");
    let pack = "$CHECKOUT/packaging/pack https://example.com/v1/ dist";
    user.does(&format!(
        "{pack} windows-amd64=program; {pack} linux-arm64=program darwin-arm64=program"
    ));
    user.does("cd dist; sha256sum --check SHA256SUMS");
    let manifest = &parse(&user.read("dist/noderoles.yaml"))[0];
    let mut systems = Vec::new();
    for platform in items(&manifest["spec"]["platforms"]) {
        let archive = text(&platform["uri"]).replace("https://example.com/v1/", "dist/");
        user.does(&format!("sha256sum {archive}"))
            .says(text(&platform["sha256"]));
        let module = if archive.ends_with(".zip") {
            "zipfile"
        } else {
            "tarfile"
        };
        user.does(&format!(
            "rm -rf store; python3 -m {module} --extract {archive} store"
        ));
        for file in items(&platform["files"]) {
            assert!(
                user.path("store").join(text(&file["from"])).is_file(),
                "{file}"
            );
        }
        let labels = &platform["selector"]["matchLabels"];
        systems.push(json!([labels["os"], labels["arch"], platform["bin"]]));
    }
    assert_eq!(
        json!(systems),
        json!([
            ["darwin", "arm64", "oc-noderoles"],
            ["linux", "arm64", "oc-noderoles"],
            ["windows", "amd64", "oc-noderoles.exe"]
        ])
    );
}

#[test]
fn help_and_version_say_what_users_need() {
    let user = User::default();
    user.run("--version").says("(policy interface 1.1)");
    for command in [
        "",
        "check",
        "map",
        "explain",
        "what-if",
        "fix",
        "undo",
        "policy",
        "rbac",
        "completion",
    ] {
        user.run(&format!("{command} --help"))
            .exits(0)
            .says("Examples:")
            .never_says("PLUGIN");
    }
}

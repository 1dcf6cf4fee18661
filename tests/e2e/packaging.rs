//! `install.sh` and the release archive.

use noderoles_tests::User;
use noderoles_tests::objects::{parse, text};

/// Makes a release in `dist`, and installs it in `prefix` with no Rust on PATH.
pub fn install_from_archive(user: &User) -> noderoles_tests::Run {
    user.does("CARGO_TARGET_DIR=${NODEROLES_E2E%/*} $CHECKOUT/packaging/release https://example.com/v1 dist");
    user.does("tar -xzf dist/*.tar.gz install.sh; PATH=/usr/bin:/bin CARGO_HOME=none ./install.sh --prefix prefix --demo --archive dist/*.tar.gz")
}

#[test]
fn a_release_is_verified_installed_and_uninstalled() {
    let mut user = User::default();
    user.set("XDG_CACHE_HOME", user.path("cache"));
    install_from_archive(&user)
        .says("master-in-custom-pool")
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
    user.does("./install.sh --prefix prefix --uninstall; rmdir prefix/bin cache");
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

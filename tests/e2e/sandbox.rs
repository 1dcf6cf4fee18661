//! Each guard of the sandbox, with a module that stays within it and one that goes beyond.

use crate::support::{column, misfit, misfit_variant, misfit_with};
use noderoles_tests::generate::{self, Fault};
use noderoles_tests::objects::{ROLE, faults, find, items, list, text};
use noderoles_tests::{Run, User};
use serde_json::{Value, json};

/// The demo has an error, so a complete run exits 1.
#[track_caller]
fn runs(user: &User, flags: &str) -> Value {
    user.run(&format!("check --demo {flags} -o json"))
        .exits(1)
        .json()
}

#[track_caller]
fn is_stopped(user: &User, flags: &str, cause: &str) -> Run {
    let run = user.run(&format!("check --demo {flags} -o json")).exits(2);
    let report = run.json();
    let [problem] = column(&report["problems"], "/message")[..] else {
        panic!("not one problem: {run}")
    };
    assert!(
        problem.contains(".wasm was stopped") || problem.contains("misfit was stopped"),
        "{problem}"
    );
    assert!(problem.contains(cause), "{problem}");
    assert!(
        faults(&report).contains(&"no-role windows-0".into()),
        "the other policies must still report"
    );
    run
}

/// What the misfit policy said.
fn said(report: &Value) -> &str {
    text(
        &items(&report["findings"])
            .iter()
            .find(|finding| finding["rule"] == "misfit/deed")
            .unwrap()["message"],
    )
}

#[test]
fn time_is_capped() {
    let user = User::default();
    for action in ["loop", "sleep"] {
        runs(&user, &misfit(action, 5, ""));
        is_stopped(
            &user,
            &format!("{} --policy-timeout 2s", misfit(action, 1 << 30, "")),
            "time limit",
        );
    }
    misfit_variant(&user, "loop.wasm", "loop");
    is_stopped(
        &user,
        "--policy loop.wasm --policy-timeout 2s",
        "time limit",
    );
}

#[test]
fn memory_stack_and_output_are_capped() {
    let user = User::default();
    for (action, within, beyond, cause) in [
        ("allocate", 200, 300, "memory limit"),
        ("recurse", 1000, 100_000_000, "stack"),
        ("flood", 1000, 20_000, "past its limit"),
    ] {
        assert!(!said(&runs(&user, &misfit(action, within, "x"))).is_empty());
        is_stopped(&user, &misfit(action, beyond, "x"), cause);
    }
}

#[test]
fn a_long_text_is_shortened_and_stops_nothing() {
    let user = User::default();
    assert_eq!(
        said(&runs(&user, &misfit("say", 16_000, "x"))).len(),
        16_000
    );
    let report = runs(&user, &misfit("say", 17_000, "x"));
    assert_eq!(said(&report), "x".repeat((16 << 10) - 3) + "...");
}

/// Each fix relies on every pool, so the answer is larger than the base of its limit.
#[test]
fn the_limits_grow_with_the_input() {
    let user = User::default();
    let mut objects = Vec::new();
    for mut object in generate::cluster(5000, |_| Some(Fault::TwoCustomPools)) {
        if object["kind"] == "Node" {
            object["status"]["images"].take();
        }
        objects.push(object);
    }
    let pool = find(&mut objects, "MachineConfigPool", "infra").clone();
    for number in 0..50 {
        let mut other = pool.clone();
        other["metadata"]["name"] = format!("pool-{number}").into();
        other["spec"]["nodeSelector"] =
            json!({"matchLabels": {format!("{ROLE}pool-{number}"): ""}});
        objects.push(other);
    }
    user.write("cluster.json", list(&objects).to_string());
    user.run("check -f cluster.json --select pool-exclusivity")
        .exits(1)
        .says("multiple-custom-pools (4997)");
}

#[test]
fn logs_and_panics_reach_the_author() {
    let user = User::default();
    user.run(&format!("check --demo {}", misfit("log", 0, "breadcrumb")))
        .never_says("misfit: breadcrumb");
    user.run(&format!(
        "check --demo -v {}",
        misfit("log", 0, "breadcrumb")
    ))
    .says("misfit: breadcrumb");
    is_stopped(&user, &misfit("panic", 0, "last-words"), "last-words");
}

#[test]
fn there_are_no_files_environment_or_sockets() {
    let user = User::default();
    user.write("private", "hunter2");
    for path in ["private", "$HOME/private"] {
        assert_eq!(said(&runs(&user, &misfit("read-file", 0, path))), "None");
    }
    assert_eq!(said(&runs(&user, &misfit("read-environment", 0, ""))), "[]");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let report = runs(
        &user,
        &misfit("connect", 0, &listener.local_addr().unwrap().to_string()),
    );
    assert_eq!(said(&report), "connected: false");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn a_policy_sees_only_the_fields_that_it_asked_for() {
    let report = runs(&User::default(), &misfit("show", 0, ""));
    let seen = said(&report);
    // The built-in policies of the same run read both of the others.
    assert!(
        seen.contains("labels")
            && !seen.contains("annotations")
            && !seen.contains("kubeletVersion"),
        "{seen}"
    );
}

#[test]
fn reads_need_a_grant_from_the_user_and_secrets_get_none() {
    let user = User::default();
    let grants = "apiVersion: noderoles/v1\ngrants:\n  misfit:\n  - {resource: configmaps, read: [data]}\n  \
                  - {resource: secrets}\n  - {resource: machineconfigs.machineconfiguration.openshift.io, read: [spec]}\n";
    for file in [
        "config.yaml",
        "noderoles.yaml",
        ".noderoles.yaml",
        "oc-noderoles/config.yaml",
    ] {
        user.write(file, grants);
    }
    for (variant, wanted) in [
        ("ungranted-kind", "configmaps"),
        ("ungranted-field", "spec.config"),
    ] {
        misfit_variant(&user, "greedy.wasm", variant);
        is_stopped(&user, "--policy greedy.wasm", wanted);
        user.shell("XDG_CONFIG_HOME=. oc-noderoles check --demo --policy greedy.wasm")
            .exits(2);
        runs(&user, "--policy greedy.wasm --config config.yaml");
    }
    misfit_variant(&user, "thief.wasm", "secrets");
    is_stopped(&user, "--policy thief.wasm --config config.yaml", "Secrets");
    user.run("policy add thief.wasm --grant").refuses("Secrets");
}

#[test]
fn no_default_grant_covers_a_pods_environment_commands_or_annotations() {
    let user = User::default();
    for field in [
        "spec.containers",
        "spec.volumes",
        "metadata.annotations",
        "status.conditions",
    ] {
        misfit_variant(&user, "nosy.wasm", &format!("pod:{field}"));
        is_stopped(&user, "--policy nosy.wasm", field);
    }
    misfit_variant(&user, "modest.wasm", "pod:spec.priority");
    runs(&user, "--policy modest.wasm");
}

#[test]
fn a_patch_needs_a_grant_and_then_counts_as_disruptive() {
    let user = User::default();
    is_stopped(&user, &misfit("scale", 0, ""), "spec.replicas");
    misfit_variant(&user, "scaler.wasm", "replicas");
    is_stopped(&user, "--policy scaler.wasm", "more than is granted");

    user.run("policy add scaler.wasm")
        .exits(2)
        .says("Beyond the default grants")
        .says("--grant");
    user.run("policy list").never_says("misfit");
    user.run("policy add scaler.wasm --grant").exits(0);
    let plan = user.json("fix --dry-run --demo --select misfit --set misfit.do=scale");
    assert_eq!(
        (
            column(&plan["fixes"], "/status"),
            column(&plan["fixes"], "/grade")
        ),
        (vec!["held"], vec!["disruptive"])
    );
}

#[test]
fn a_fix_relies_only_on_what_its_policy_reads() {
    let user = User::default();
    let report = runs(&user, &misfit("rely-on-nodes", 0, "spec.taints"));
    assert_eq!(said(&report), "relabel");
    let unread_field = misfit("rely-on-nodes", 0, "spec.podCIDR");
    is_stopped(&user, &unread_field, "spec.podCIDR of every Node");
    let unread_kind = misfit("rely-on-pools", 0, "metadata.labels");
    is_stopped(&user, &unread_kind, "of every MachineConfigPool");
}

#[test]
fn an_added_module_is_verified_at_each_load() {
    let user = User::default();
    user.run("policy add modules/misfit.wasm").exits(0);
    runs(&user, "--require misfit");
    user.does("cp modules/role-requirements.wasm .local/share/oc-noderoles/policies/*.wasm");
    is_stopped(&user, "", "digest");
    user.run("policy remove misfit").exits(0);
    runs(&user, "");
}

#[test]
fn a_module_for_a_newer_interface_says_to_upgrade() {
    let user = User::default();
    user.write(
        "future.wasm",
        misfit_with("policy/guest@1.1.0", "policy/guest@1.9.0"),
    );
    is_stopped(&user, "--policy future.wasm", "Upgrade the plugin");
}

#[test]
fn the_cache_survives_damage_and_parallel_runs() {
    let mut user = User::default();
    user.set("XDG_CACHE_HOME", user.path("cache"));
    user.does("mkdir own; cp modules/{misfit,role-requirements}.wasm fixtures/frozen/interface-1.0.wasm own");
    let check = "check --demo --policy own --fail-on never -v";
    user.does(&format!(
        "for run in 1 2 3; do oc-noderoles {check} >$run & done; wait; cmp 1 2; cmp 1 3"
    ));
    let expected = user.read("1");
    assert_eq!(
        user.run(check).never_says("compiled sha256").stdout,
        expected
    );

    let entries: Vec<_> = user
        .path("cache/oc-noderoles/compiled")
        .read_dir()
        .unwrap()
        .map(|one| one.unwrap().path())
        .collect();
    assert_eq!(entries.len(), 3 + crate::support::compiled_at_first(6));
    let mut bytes = std::fs::read(&entries[0]).unwrap();
    std::fs::write(&entries[1], &bytes).unwrap();
    bytes[20_000] ^= 1;
    std::fs::write(&entries[0], &bytes).unwrap();
    std::fs::write(&entries[2], "").unwrap();
    let run = user.run(check);
    assert_eq!(
        (run.stderr.matches("compiled sha256").count(), &run.stdout),
        (3, &expected)
    );
    user.run(check).never_says("compiled sha256");

    user.does("chmod o+w cache/oc-noderoles/compiled");
    user.run(check)
        .says("others can write")
        .says("compiled sha256");
}

#[test]
fn it_runs_with_limited_address_space() {
    let mut user = User::default();
    let expected = faults(&runs(&user, ""));
    user.plugin = "ulimit -v 8000000; oc-noderoles";
    assert_eq!(faults(&runs(&user, "")), expected);
    user.run("fix --dry-run --demo").exits(0).says("Write 1");
    // Enough for its memory to be moved several times.
    runs(&user, &misfit("allocate", 150, ""));
}

mod unshared {
    use super::*;

    #[test]
    fn a_cache_that_allows_no_execution_is_pointed_out() {
        let user = User::default();
        let check =
            "oc-noderoles check --demo --no-builtin --policy modules/misfit.wasm --fail-on never";
        let with_cache = |options: &str| {
            user.does(&format!(
                "mkdir -p cache; unshare --map-root-user --mount sh -ec \
                 'mount -t tmpfs -o {options} none cache; XDG_CACHE_HOME=$PWD/cache {check}'"
            ))
        };
        with_cache("noexec")
            .says("mounted noexec")
            .says("XDG_CACHE_HOME");
        with_cache("exec").never_says("noexec");
    }
}

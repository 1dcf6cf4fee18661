//! The compiled built-in policies on the founding cases and on healthy clusters, and choosing among policies.

use crate::support::{column, misfit_variant};
use noderoles_tests::User;
use noderoles_tests::objects::{faults, items};

#[test]
fn each_founding_case_is_caught_and_its_twin_is_not() {
    let user = User::default();
    for (case, flags, expected) in [
        (
            "master-in-custom-pool",
            "",
            "master-in-custom-pool master-0",
        ),
        (
            "default-selector-unmatched",
            "",
            "default-selector-unmatched master-config",
        ),
        ("windows-no-role", "", "no-role windows-0"),
        ("upi-phantom-machines", "", "phantom-machine"),
        (
            "upi-leftover-manifests",
            "--set machine-backing.upi=true",
            "upi-leftover-manifest",
        ),
        ("upi-user-data-removed", "", "user-data-removed"),
        ("zone-outside-region", "", "zone-outside-region"),
        ("zones-not-honoured", "", "zones-not-honoured"),
    ] {
        let check = |twin| {
            user.run(&format!(
                "check -f fixtures/founding/{case}/{twin} {flags} --fail-on warning -o json"
            ))
        };
        let found = faults(&check("faulty").exits(1).json());
        assert!(
            found.iter().any(|fault| fault.starts_with(expected)),
            "{case}: {found:?}"
        );
        assert_eq!(faults(&check("healthy").exits(0).json()), [""; 0], "{case}");
    }
}

#[test]
fn no_healthy_cluster_gets_an_error_or_a_warning() {
    let user = User::default();
    let shapes: Vec<_> = user.path("fixtures/healthy").read_dir().unwrap().collect();
    assert!(shapes.len() >= 14);
    for shape in shapes {
        let report = user
            .run(&format!(
                "check -f {:?} --fail-on warning -o json",
                shape.unwrap().path()
            ))
            .exits(0)
            .json();
        assert!(items(&report["checked"]).len() >= 3, "{}", report["source"]);
    }
}

#[test]
fn a_healthy_cluster_takes_a_few_lines() {
    let run = User::default()
        .run("check -f fixtures/healthy/standard.yaml")
        .exits(0)
        .says("No findings.");
    assert!(run.stdout.lines().count() <= 8, "{run}");
}

#[test]
fn a_swapped_module_changes_the_verdict() {
    let user = User::default();
    let check = "check -f fixtures/founding/master-in-custom-pool/faulty";
    user.run(check).exits(1);
    misfit_variant(&user, "policies/lenient.wasm", "name=pool-exclusivity");
    user.run(&format!("{check} --policy policies"))
        .exits(0)
        .says("replaces the built-in pool-exclusivity");
}

#[test]
fn rules_are_selected_ignored_and_required() {
    let user = User::default();
    assert_eq!(
        faults(&user.json("check --demo --select compute-label/no-role")),
        ["no-role windows-0"]
    );
    let report = user.json("check --demo --ignore compute-label,zone-validity/zone-outside-region");
    let rules = column(&report["findings"], "/rule");
    assert!(rules.contains(&"pool-exclusivity/master-in-custom-pool"));
    assert!(
        !rules
            .iter()
            .any(|rule| rule.starts_with("compute-label") || rule.ends_with("outside-region"))
    );
    user.run("check --demo --select no-rol")
        .refuses("did you mean `compute-label/no-role`");

    let plain = "check -f fixtures/healthy/kubernetes.yaml";
    user.run(plain).exits(0);
    user.run(&format!(
        "{plain} --require pool-exclusivity --allow-incomplete"
    ))
    .exits(2)
    .says("is required");
}

#[test]
fn a_run_that_checked_nothing_never_passes() {
    let user = User::default();
    user.write("empty/README.md", "nothing");
    user.run("check -f empty --allow-incomplete --fail-on never")
        .exits(2)
        .says("nothing was checked");
    user.run("check --demo --no-builtin")
        .exits(2)
        .says("nothing was checked");
}

#[test]
fn a_file_that_is_not_a_policy_is_named() {
    let user = User::default();
    user.write("notes.wasm", "hello");
    user.run("check --demo --policy notes.wasm")
        .refuses("notes.wasm is not a policy");
    user.run("check --demo --policy absent.wasm")
        .refuses("absent.wasm");
    user.does("head -c 5000 modules/misfit.wasm >cut.wasm");
    user.run("check --demo --policy cut.wasm")
        .refuses("cut.wasm is not a policy");
}

#[test]
fn a_wrong_setting_is_an_error() {
    let user = User::default();
    user.run("check --demo --set machine-backing.up=true")
        .refuses("did you mean `upi`");
    user.run("check --demo --set machine-backing.upi=7")
        .refuses("must be true or false");
    user.run("check --demo --set upi")
        .refuses("POLICY.KEY=VALUE");
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let user = User::default();
    user.run("check --demo").never_says("\x1b");
    user.run("check --demo --color always").says("\x1b[");
}

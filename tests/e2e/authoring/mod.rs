//! Writing and testing policies, and the examples.

use noderoles_tests::User;

const EXAMPLES: &str = "$CHECKOUT/policies/examples";

#[test]
fn the_rust_example_passes_its_cases_as_a_wasi_component() {
    let test =
        format!("policy test {EXAMPLES}/role-requirements --policy modules/role-requirements.wasm");
    User::default().run(&test).exits(0).says("3 passed");
}

#[test]
fn a_failing_case_shows_a_diff_and_update_accepts_it() {
    let user = User::default();
    user.does(&format!(
        "cp -r {EXAMPLES}/role-requirements/tests modules/role-requirements.wasm .; cp tests/unmet/nodes.yaml tests/met"
    ));
    user.run("policy test")
        .exits(1)
        .says("FAILED met")
        .says("+- rule: missing-label")
        .says("2 passed, 1 failed");
    user.run("policy test --update")
        .exits(0)
        .says("updated met");
    user.run("policy test").exits(0);
}

#[test]
fn a_case_fails_if_a_fix_does_not_converge_or_the_policy_panics() {
    let user = User::default();
    user.does("mkdir -p tests/case; cp fixtures/healthy/compact.yaml tests/case; cp modules/misfit.wasm .");
    for (action, message) in [("never-satisfied", "does not hold"), ("panic", "oops")] {
        user.write(
            "tests/case/expected.yaml",
            format!("{{apiVersion: noderoles/v1, settings: {{do: {action}, text: oops}}}}"),
        );
        user.run("policy test --update").exits(1).says(message);
    }
}

#[test]
fn inspect_shows_all_that_a_module_reads_and_may_patch() {
    let run = User::default()
        .run("policy inspect modules/role-requirements.wasm")
        .exits(0);
    let patches = run.stdout.split_once("May patch").unwrap().1.to_owned();
    assert!(
        patches.contains("spec.taints") && patches.contains("spec.template.spec.metadata.labels"),
        "{patches}"
    );
    run.says("missing-label")
        .says("For each role")
        .says("sha256:")
        .says("within the default grants");
}

#[test]
fn a_new_project_never_overwrites_anything() {
    let user = User::default();
    user.write("taken/notes", "mine");
    user.run("policy new taken").refuses("already exists");
    user.run("policy new ../Evil")
        .refuses("cannot name a policy");
}

mod python {
    use super::*;

    #[test]
    fn the_python_example_passes_its_cases() {
        let test =
            format!("policy test {EXAMPLES}/kubelet-skew --policy modules/kubelet-skew.wasm");
        User::default().run(&test).exits(0).says("2 passed");
    }
}

mod registry;
mod yaml;

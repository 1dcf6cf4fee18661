//! How `fix` chooses and proves fixes, seen in dry runs on files.

use crate::support::{column, misfit};
use noderoles_tests::objects::{ROLE, items, list, text};
use noderoles_tests::{User, generate};
use serde_json::Value;

/// The misfit policy's fixes for worker-1 of a healthy cluster, with the built-in policies turned off.
fn plan(action: &str, label: &str) -> Value {
    let source = "-f fixtures/healthy/infra-with-pool.yaml --no-builtin";
    User::default()
        .run(&format!(
            "fix --dry-run {source} {} -o json",
            misfit(action, 0, label)
        ))
        .exits(0)
        .json()
}

#[test]
fn a_dry_run_shows_diffs_grades_and_commands() {
    let run = User::default()
        .run("fix --dry-run -f fixtures/founding/windows-no-role/faulty")
        .exits(0);
    run.says("safe")
        .says(&format!("+    {ROLE}worker: \"\""))
        .says(&format!("$ oc label node windows-0 {ROLE}worker="));
}

#[test]
fn files_and_the_demo_allow_only_a_client_dry_run() {
    for flags in [
        "--demo --yes",
        "--demo --dry-run=server",
        "-f fixtures/healthy/compact.yaml --yes",
    ] {
        User::default()
            .run(&format!("fix {flags}"))
            .refuses("only --dry-run");
    }
}

#[test]
fn a_fix_that_does_not_hold_is_dropped_with_the_reason() {
    assert_eq!(column(&plan("label", "a")["fixes"], "/status"), ["planned"]);
    for (action, label, reason) in [
        ("never-satisfied", "a", "would remain"),
        ("unlabel", &format!("{ROLE}worker"), "it would cause"),
        ("contradict", "a", "contradicts"),
    ] {
        let plan = plan(action, label);
        let reasons = column(&plan["fixes"], "/reason");
        assert!(
            !reasons.is_empty() && reasons.iter().all(|given| given.contains(reason)),
            "{reasons:?}"
        );
        assert!(items(&plan["writes"]).is_empty());
    }
}

#[test]
fn identical_patches_merge() {
    let plan = plan("label-twice", "a");
    assert_eq!(
        (
            items(&plan["fixes"]).len(),
            items(&plan["writes"]).len(),
            items(&plan["writes"][0]["edits"]).len()
        ),
        (2, 1, 1)
    );
}

#[test]
fn a_fix_that_reboots_is_held_whatever_its_policy_claims() {
    let plan = plan("label", &format!("{ROLE}infra"));
    assert_eq!(
        (
            column(&plan["fixes"], "/status"),
            column(&plan["fixes"], "/grade")
        ),
        (vec!["held"], vec!["disruptive"])
    );
    assert!(items(&plan["writes"]).is_empty());
}

#[test]
fn a_label_that_comes_from_a_machine_is_fixed_from_the_top_down() {
    let plan = User::default().json("fix --dry-run --demo --node windows-0");
    assert_eq!(
        column(&plan["writes"], "/object/kind"),
        ["MachineSet", "Machine", "Node"]
    );
}

#[test]
fn five_hundred_fixes_take_as_many_policy_runs_as_five() {
    let user = User::default();
    let policy_runs = |fixes: usize| {
        let objects: Vec<_> = generate::cluster(fixes + 7, |index| {
            (index >= 7).then_some(generate::Fault::NoRole)
        })
        .collect();
        user.write("cluster.json", list(&objects).to_string());
        let run = user
            .run("fix --dry-run -f cluster.json -v -o json")
            .exits(0);
        assert_eq!(items(&run.json()["writes"]).len(), fixes);
        run.stderr.matches(" took ").count()
    };
    let few = policy_runs(5);
    assert!(few > 0);
    assert_eq!(policy_runs(500), few);
}

#[test]
fn a_suggested_patch_is_held_to_the_proof_of_a_fix() {
    let advising = |command: &str| plan("advise", &format!("'{command}'"))["fixes"][0].take();
    let sound = advising("label node infra-0 advised=yes");
    assert!(sound["reason"].is_null() && text(&sound["help"]).contains("$ oc label"));
    for (command, reason) in [
        ("label node infra-0 other=yes", "would remain"),
        (
            "label node infra-0 worker-0 worker-1 advised=yes node-role.kubernetes.io/worker-",
            "it would cause",
        ),
    ] {
        let unsound = advising(command);
        assert_eq!(
            (&unsound["status"], &unsound["help"]),
            (&"manual".into(), &"Try this:".into())
        );
        assert!(text(&unsound["reason"]).contains(reason), "{unsound}");
    }
}

#[test]
fn no_file_is_read_for_a_policys_advice() {
    let user = User::default();
    user.write(
        "node.yaml",
        "{ apiVersion: v1, kind: Node, metadata: { name: infra-0 } }",
    );
    // Following this would fail the proof, as the label is the wrong one.
    let policy = misfit("advise", 0, "'label -f node.yaml other=yes'");
    let fixes = &user.json(&format!(
        "fix --dry-run -f fixtures/healthy/infra-with-pool.yaml {policy}"
    ))["fixes"];
    assert_eq!(column(fixes, "/rule"), ["misfit/deed"]);
    assert!(fixes[0]["reason"].is_null(), "{fixes}");
}

#[test]
fn what_the_plan_resolves_is_not_left_to_decide() {
    let user = User::default();
    let valued = format!(
        "{{ apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {{ name: cluster }}, \
        spec: {{ defaultNodeSelector: {ROLE}worker=true }} }}"
    );
    user.write("scheduler.yaml", valued);
    let source = "-f fixtures/healthy/standard.yaml --with scheduler.yaml";
    user.run(&format!("check {source}"))
        .exits(1)
        .says("workload-unplaceable");
    let fixes = &user.json(&format!("fix --dry-run {source}"))["fixes"];
    assert_eq!(column(fixes, "/status"), ["planned"]);
    let alone = &user.json(&format!("fix --dry-run {source} --select placement"))["fixes"];
    assert_eq!(column(alone, "/status"), ["manual"]);
}

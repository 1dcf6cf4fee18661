//! One name, several objects.

use super::*;
use crate::support::column;

/// Writes both ways round, as the order of the files must not decide.
fn in_either_order(first: &Value, second: &Value, check: impl Fn(&User, [&str; 2])) {
    for folders in [["a", "z"], ["z", "a"]] {
        let user = User::default();
        user.write(&format!("repo/{}/pool.yaml", folders[0]), yaml(first));
        user.write(&format!("repo/{}/pool.yaml", folders[1]), yaml(second));
        check(&user, folders);
    }
}

fn stored(mut object: Value, uid: &str, revision: Option<&str>) -> Value {
    object["metadata"]["uid"] = uid.into();
    object["metadata"]["resourceVersion"] = revision.into();
    object
}

#[test]
fn equal_copies_count_once() {
    let user = User::default();
    user.write("repo/a.yaml", yaml(&faulty_pool()));
    user.write("repo/b.json", faulty_pool().to_string());
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);
    let counts = &user.json("check -f repo")["objects"];
    assert_eq!(*counts, json!({"MachineConfigPool": 1}));
}

#[test]
fn a_conflict_names_both_files_and_what_to_run() {
    let recreated = [(faulty_pool(), "1"), (healthy_pool(), "2")]
        .map(|(pool, uid)| stored(pool, uid, Some(uid)));
    for [first, second] in [[faulty_pool(), healthy_pool()], recreated] {
        in_either_order(&first, &second, |user, _| {
            user.run("check -f repo")
                .exits(2)
                .says("differs between repo/a/pool.yaml:1 and repo/z/pool.yaml:1")
                .says("once with `-f repo/a`, and once with `-f repo/z`");
            let report = user.json("check -f repo");
            assert_eq!(column(&report["problems"], "/code"), ["conflict"]);
        });
    }
}

#[test]
fn copies_with_one_uid_resolve_to_the_newest() {
    let newer = stored(faulty_pool(), "1", Some("100"));
    let older = stored(healthy_pool(), "1", Some("99"));
    in_either_order(&newer, &older, |user, _| {
        assert_eq!(faults_in(user, "-f repo"), [POOL_FAULT]);
    });

    let [newer, older] = [faulty_pool(), healthy_pool()].map(|pool| stored(pool, "1", None));
    in_either_order(&newer, &older, |user, [new, old]| {
        user.run("check -f repo").exits(2);
        user.write(&format!("repo/{new}/timestamp"), "2026-02-01T00:00:00Z");
        user.write(&format!("repo/{old}/timestamp"), "2026-01-01T00:00:00Z");
        assert_eq!(faults_in(user, "-f repo"), [POOL_FAULT]);
    });
}

#[test]
fn a_later_source_overrides_an_earlier_one() {
    in_either_order(
        &faulty_pool(),
        &healthy_pool(),
        |user, [faulty, healthy]| {
            let source = format!("-f repo/{healthy} -f repo/{faulty}");
            assert_eq!(faults_in(user, &source), [POOL_FAULT]);
            user.run(&format!("check -f repo/{faulty} -f repo/{healthy}"))
                .exits(0)
                .says("the second is used");
        },
    );
}

#[test]
fn the_files_of_a_change_conflict_unless_their_order_is_given() {
    let source = "--from fixtures/healthy/standard.yaml";
    in_either_order(
        &faulty_pool(),
        &healthy_pool(),
        |user, [faulty, healthy]| {
            for command in ["what-if apply -f repo", "check --with repo"] {
                user.run(&format!("{command} {source}"))
                    .exits(2)
                    .says("differs between");
            }
            user.run(&format!(
                "what-if apply -f repo/{faulty} -f repo/{healthy} {source}"
            ))
            .exits(0);
        },
    );
}

#[test]
fn a_policy_that_only_informs_overrides_nothing() {
    let user = User::default();
    user.write("pool.yaml", yaml(&faulty_pool()));
    for (compliance, object, code) in [
        ("mustnothave", pool_with(json!({})), 1),
        ("mustonlyhave", healthy_pool(), 2),
        ("musthave", healthy_pool(), 2),
    ] {
        user.write(
            "policy.yaml",
            yaml(&acm_policy("inform", compliance, &object)),
        );
        user.run("check -f pool.yaml -f policy.yaml")
            .exits(code)
            .says("error  pool-exclusivity/missing-worker-config");
    }
}

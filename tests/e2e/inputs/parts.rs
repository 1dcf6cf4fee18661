//! A part is no evidence that anything is absent, and never replaces a whole.

use super::*;
use crate::support::{column, conforming};
use noderoles_tests::objects::list;

const CLUSTER: &str = "fixtures/healthy/standard.yaml";

#[test]
fn node_stubs_draw_no_error_but_what_they_state_is_checked() {
    let user = with_repository();
    let stub = node_stub("master-0", json!({"example.com/rack": "a"}));
    user.write("repo/stub.yaml", yaml(&stub));
    user.run("check -f repo")
        .exits(0)
        .says("No findings in what could be checked")
        .says("only a part");
    let report = conforming(user.json("check -f repo"));
    assert_eq!(column(&report["unexamined"], "/object/name"), ["master-0"]);

    for mark in [
        json!({"metadata": {"uid": "1"}}),
        json!({"metadata": {"labels": {"kubernetes.io/hostname": "master-0"}}}),
        json!({"status": {"phase": "Running"}}),
    ] {
        let mut whole = stub.clone();
        json_patch::merge(&mut whole, &mark);
        user.write("repo/stub.yaml", yaml(&list(&[whole])));
        assert!(faults_in(&user, "-f repo").contains(&"no-role master-0".into()));
    }

    let zones = json!({
        "topology.kubernetes.io/region": "eu-west-1",
        "topology.kubernetes.io/zone": "us-east-1a",
    });
    let mut misplaced = node_stub("a", zones);
    misplaced["spec"] = json!({"providerID": "aws:///us-east-1a/i-1"});
    user.write("repo/stub.yaml", yaml(&misplaced));
    assert_eq!(faults_in(&user, "-f repo"), ["zone-outside-region a"]);
}

#[test]
fn a_part_in_a_later_source_is_merged_over_the_whole() {
    let user = User::default();
    let stub = node_stub("master-0", json!({format!("{ROLE}infra"): ""}));
    user.write("stub.yaml", yaml(&stub));
    user.write("pool.yaml", yaml(&healthy_pool()));
    assert_eq!(
        faults_in(&user, &format!("-f {CLUSTER} -f pool.yaml -f stub.yaml")),
        ["master-in-custom-pool master-0"]
    );
    assert!(faults_in(&user, &format!("-f stub.yaml -f {CLUSTER}")).is_empty());
}

#[test]
fn a_part_beside_its_whole_matters_only_if_it_changes_it() {
    let user = with_repository();
    user.write("repo/a.yaml", yaml(&faulty_pool()));
    let mut waiting = pool_with(Value::Null);
    waiting["status"] = json!({"machineCount": 3});
    user.write("repo/z.yaml", yaml(&waiting));
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);

    user.write("repo/z.yaml", yaml(&pool_with(json!({"paused": true}))));
    user.run("check -f repo")
        .exits(2)
        .says("missing-worker-config")
        .says("run with `-f repo/a.yaml -f repo/z.yaml`");
}

#[test]
fn a_kustomize_patch_is_a_part_and_so_is_what_it_completes() {
    let user = with_repository();
    let spec = &healthy_pool()["spec"];
    let halves = ["nodeSelector", "machineConfigSelector"].map(|key| json!({key: spec[key]}));
    user.write("repo/base.yaml", yaml(&pool_with(halves[0].clone())));
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);

    user.write("repo/patch.yaml", yaml(&pool_with(halves[1].clone())));
    user.write(
        "repo/kustomization.yaml",
        "resources: [base.yaml]\npatches: [{path: patch.yaml}]",
    );
    user.run("check -f repo")
        .exits(2)
        .says("Run with `-k repo`")
        .never_says("missing-worker-config\n");
}

#[test]
fn a_pattern_with_no_name_is_passed_over_unless_it_could_be_applied() {
    let user = with_repository();
    let pattern = "apiVersion: v1\nkind: Pod\nmetadata: {labels: {a: b}}\nstatus: {phase: Running}";
    user.write("repo/assert.yaml", pattern);
    user.run("check -v -f repo")
        .exits(0)
        .says("passed over repo/assert.yaml:1: it is nameless");

    let mut nameless = faulty_pool();
    nameless["metadata"] = json!({"nmae": "infra"});
    let mut host = node_stub("", json!({"kubernetes.io/hostname": "a"}));
    host["status"] = json!({"phase": "Running"});
    for object in [nameless, host] {
        user.write("repo/assert.yaml", yaml(&object));
        user.run("check -f repo").exits(2).says("`metadata.name`");
    }
}

#[test]
fn a_change_to_a_part_is_unknown() {
    let user = with_repository();
    user.write("repo/a.yaml", yaml(&node_stub("a", json!({"x": "z"}))));
    let forecast = user.json("what-if --from repo label node a example.com/team=b");
    assert_eq!(forecast["disruptive"], "unknown");
    let reasons = column(&forecast["unexamined"], "/reason");
    assert!(reasons.contains(&"the source holds only a part of it"));
}

//! What users of a release have stored or compiled still works. The files in `fixtures/frozen` are never made again.

use crate::support::column;
use noderoles_tests::User;
use noderoles_tests::objects::{brief, faults, items};

#[test]
fn what_the_first_release_stored_still_opens() {
    let user = User::default();
    user.does(
        "mkdir -p .local/share/oc-noderoles/policies .local/state/oc-noderoles/journal; cd fixtures/frozen
         cp installed-v1.json ~/.local/share/oc-noderoles/policies/frozen.json
         cp interface-1.0.wasm ~/.local/share/oc-noderoles/policies/$(grep -o '[0-9a-f]\\{64\\}' installed-v1.json).wasm
         cp journal-v1.jsonl ~/.local/state/oc-noderoles/journal/20260105-102700-3f9a.jsonl",
    );
    let report = user
        .run("check --demo --config fixtures/frozen/config-v1.yaml -o json")
        .exits(1)
        .json();
    assert_eq!(
        brief(items(&report["waived"])),
        ["no-role windows-0", "no-team master-0"]
    );
    assert_eq!(report["summary"]["error"], 9);
    let journals = user.json("undo --list");
    assert_eq!(
        (
            column(&journals["items"], "/id"),
            &journals["items"][0]["writes"]
        ),
        (vec!["20260105-102700-3f9a"], &1.into())
    );
}

#[test]
fn the_frozen_module_of_interface_1_0_runs() {
    let (user, flags) = (
        User::default(),
        "--demo --no-builtin --policy fixtures/frozen/interface-1.0.wasm",
    );
    let inspection = user.json("policy inspect fixtures/frozen/interface-1.0.wasm");
    assert_eq!(
        inspection["digest"],
        "sha256:1231965ad06b8e144fa0ab3e1f99ebc6f6b7d3b606902fd34ffd91139c886f4e"
    );
    assert_eq!(faults(&user.json(&format!("check {flags}"))).len(), 10);
    let plan = user.json(&format!(
        "fix --dry-run {flags} --node worker-0 --set frozen.default-team=search"
    ));
    assert_eq!(
        plan["writes"][0]["commands"][0],
        "oc label node worker-0 example.com/team=search"
    );
    let forecast = user.json(&format!(
        "what-if label node worker-0 example.com/team=search {flags}"
    ));
    assert_eq!(
        (
            column(&forecast["changes"], "/to"),
            items(&forecast["resolved"]).len()
        ),
        (vec!["search"], 1)
    );
    assert_eq!(
        column(&forecast["effects"], "/message"),
        ["Its alerts are routed anew."]
    );
    assert_eq!(column(&forecast["followOns"], "/object/name"), ["worker-0"]);
}

#[test]
fn a_signed_policy_in_yaml_that_was_added_still_runs() {
    let user = User::default();
    user.does(
        "added=~/.local/share/oc-noderoles/policies; mkdir -p $added; cd fixtures/frozen
         cp installed-v1-signed.json $added/frozen-yaml.json
         cp policy-v1.yaml $added/$(grep digest installed-v1-signed.json | grep -o '[0-9a-f]\\{64\\}').yaml",
    );
    let flags = "--demo --config fixtures/frozen/config-v1-keys.yaml --select frozen-yaml";
    let report = user.run(&format!("check {flags} -o json")).exits(1).json();
    assert_eq!(
        column(&report["findings"], "/message"),
        [
            "demo-worker-0 with the roles worker has no rack.",
            "demo-worker-3 with the roles worker has no rack.",
            "There are 6 workers in ap-northeast-1a, ap-northeast-1c and ap-northeast-1d.",
        ]
    );
    assert_eq!(items(&report["checked"]).len(), 3);
    user.run(&format!("check {flags}"))
        .says("oc describe node worker-0")
        .says("example.com/rack=ap-northeast-1a")
        .says("PreferNoSchedule");
    user.run(&format!("map {flags} --by os")).says("windows");

    // The record's signature is what lets it run.
    user.write("nobody.yaml", "apiVersion: noderoles/v1\ntrustedKeys: []\n");
    user.run("check --demo --config nobody.yaml")
        .exits(2)
        .says("was not added with a signature");
}

//! The manual's gates on a live cluster, and where `what-if` is more lenient than `oc`.

use crate::support::{code_blocks, column};
use noderoles_tests::ApiServer;
use noderoles_tests::objects::{ROLE, demo, faults, fixture};
use serde_json::json;

#[test]
fn the_infra_node_runbook_does_what_its_rehearsal_says() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    let faults_before = faults(&user.json("check"));
    let before = server.contents();
    let rehearsal =
        user.run("what-if script $CHECKOUT/docs/infra-nodes.sh --allow-disruptive -o json");
    let forecast = rehearsal.exits(0).json();
    assert_eq!(server.contents(), before);

    user.does("sh -e $CHECKOUT/docs/infra-nodes.sh");
    let mut after = server.contents();
    after.retain(|path, object| before.get(path) != Some(object));
    let mut changed: Vec<_> = after
        .keys()
        .filter_map(|path| path.rsplit('/').next())
        .collect();
    let mut foreseen = column(&forecast["targets"], "/name");
    changed.sort();
    foreseen.sort();
    assert_eq!(foreseen, changed);
    assert_eq!(server.labels("worker-2")[format!("{ROLE}infra")], "");
    assert_eq!(faults(&user.json("check")), faults_before);
}

#[test]
fn the_pull_request_gate_fails_and_still_comments() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    let page = "docs/pull-requests.md";
    let transcript = &code_blocks(page, "console")[0];
    let commands = transcript
        .lines()
        .filter_map(|line| line.strip_prefix("$ "));
    for command in commands.filter(|command| !command.contains("noderoles")) {
        user.does(command);
    }
    user.does("oc apply -f applied; git update-ref refs/remotes/origin/main main");
    let gate = format!(
        "gh() {{ cat \"${{@: -1}}\"; }}\n{}",
        code_blocks(page, "sh")[0]
    );
    user.shell(&gate)
        .exits(1)
        .says("**This starts a rollout.")
        .says("`machineconfig/99-nosmt` | deleted");
    user.does("git checkout -q prod");
    user.shell(&gate).exits(0).says("This would change nothing");
}

#[test]
fn another_namespace_is_taken_only_where_there_is_no_doubt() {
    let budget = |namespace: &str, name: &str| {
        let metadata = json!({"name": name, "namespace": namespace, "labels": {"of": name}});
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": {"maxUnavailable": 1}})
    };
    let mut objects = fixture("healthy/standard.yaml");
    objects.extend([
        budget("web", "single"),
        budget("web", "twin"),
        budget("shop", "twin"),
    ]);
    let server = ApiServer::openshift(&objects);
    let user = server.user();
    for targets in ["single", "-l of=single"] {
        let run = user.run(&format!("what-if label pdb {targets} a=b -o json"));
        assert_eq!(
            column(&run.says("Add `-n web`").json()["targets"], "/namespace"),
            ["web"]
        );
    }
    for targets in ["twin", "-l of=twin"] {
        user.run(&format!("what-if label pdb {targets} a=b"))
            .refuses("-n");
    }
    user.run("what-if patch mcp worker -p '{spec: {maxUnavailable: 2}}'")
        .exits(0)
        .says("Add `--type merge`")
        .never_says("installer manifests");
}

//! `apply --base` and `diff`.

use crate::support::{column, conforming};
use noderoles_tests::User;
use noderoles_tests::objects::{ROLE, brief, find, fixture, items, list};
use serde_json::{Value, json};

const FORECAST: &str = "what-if --from fixtures/healthy/standard.yaml --with base apply";
const CHRONY: &str = "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, \
    metadata: {name: 99-chrony, labels: {machineconfiguration.openshift.io/role: worker}}, \
    spec: {config: {ignition: {version: 3.4.0}, storage: {files: [{path: /etc/chrony.conf, contents: {source: 'data:,a'}}]}}}}";
const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}";
const COMMIT: &str =
    "git add -A; git -c user.name=ci -c user.email=ci@example.com commit -q -m change";

/// A repository whose only commit has these files.
fn repository(files: &[(&str, &str)]) -> User {
    let user = User::default();
    for (file, content) in files {
        user.write(&format!("repo/{file}"), content);
    }
    user.does(&format!("cd repo; git init -q -b main; {COMMIT}"));
    user
}

fn edits(forecast: &Value) -> Vec<String> {
    let line = |edit: &Value| {
        format!(
            "{} {} {}",
            edit["object"]["name"], edit["action"], edit["fields"]
        )
        .replace('"', "")
    };
    items(&forecast["edits"]).iter().map(line).collect()
}

#[test]
fn what_only_the_base_has_is_deleted() {
    let user = User::default();
    for side in ["base", "head"] {
        user.write(&format!("{side}/namespace.yaml"), NAMESPACE);
    }
    user.write("base/chrony.yaml", CHRONY);
    user.run(&format!("{FORECAST} -f head --fail-on-unknown"))
        .exits(0);
    let forecast = conforming(user.json(&format!("{FORECAST} -f head --base base")));
    assert_eq!(edits(&forecast), ["99-chrony deleted null"]);

    let kept = CHRONY.replace(
        "labels:",
        "annotations: {argocd.argoproj.io/sync-options: 'Prune=false'}, labels:",
    );
    user.write("base/chrony.yaml", kept);
    user.run(&format!("{FORECAST} -f head --base base"))
        .exits(0)
        .says("keeps it");
    user.run("diff base head --fail-on-unknown").exits(0);
}

#[test]
fn a_field_goes_although_nothing_says_that_it_was_applied() {
    let user = User::default();
    let node =
        |rest: &str| format!("{{apiVersion: v1, kind: Node, metadata: {{name: worker-0{rest}}}}}");
    user.write(
        "base.yaml",
        node(", labels: {topology.kubernetes.io/zone: us-east-2a}"),
    );
    user.write("head.yaml", node(", annotations: {team: web}"));
    for method in ["", "--server-side"] {
        let forecast = user.json(&format!("what-if --from fixtures/healthy/standard.yaml apply -f head.yaml --base base.yaml {method}"));
        assert_eq!(
            edits(&forecast),
            [
                "worker-0 edited [metadata.annotations.team,metadata.labels[topology.kubernetes.io/zone]]"
            ]
        );
    }
}

#[test]
fn wrapped_objects_count() {
    let policy = |objects: &[&str]| {
        let templates: Vec<_> = objects
            .iter()
            .map(|object| format!("{{complianceType: musthave, objectDefinition: {object}}}"))
            .collect();
        format!(
            "{{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {{name: nodes}}, \
             spec: {{remediationAction: enforce, object-templates: [{}]}}}}",
            templates.join(", ")
        )
    };
    let user = User::default();
    let label = "{apiVersion: v1, kind: Node, metadata: {name: worker-0, labels: {team: web}}}";
    user.write("base/policy.yaml", policy(&[NAMESPACE, CHRONY, label]));
    user.write("head/policy.yaml", policy(&[NAMESPACE]));
    assert_eq!(
        edits(&user.json(&format!("{FORECAST} -f head --base base"))),
        [
            "99-chrony deleted null",
            "worker-0 edited [metadata.labels.team]"
        ]
    );
}

#[test]
fn what_no_policy_reads_is_unknown_only_if_it_changes() {
    let user = User::default();
    let unread = |value: &str| {
        format!(
            "{{apiVersion: example.com/v1, kind: Profile, metadata: {{name: a}}, spec: {{key: {value}}}}}\n---\n\
             {{apiVersion: v1, kind: ConfigMap, metadata: {{name: b, namespace: web}}, data: {{key: {value}}}}}"
        )
    };
    user.write("base/unread.yaml", unread("one"));
    for side in ["base", "head"] {
        user.write(&format!("{side}/namespace.yaml"), NAMESPACE);
    }
    for (head, change) in [
        (unread("\n  'one'"), None),
        (unread("two"), Some("changed")),
        (NAMESPACE.into(), Some("deleted")),
    ] {
        user.write("head/unread.yaml", head);
        for command in [
            "what-if --from fixtures/healthy/standard.yaml apply -f head --base base",
            "diff base head",
        ] {
            let forecast = user.json(command);
            let reasons = column(&forecast["unexamined"], "/reason");
            let expected = change.map(|change| {
                ["ConfigMap", "Profile"]
                    .map(|kind| format!("it is {change}, and no policy reads this {kind}"))
            });
            assert_eq!(
                reasons,
                expected.iter().flatten().collect::<Vec<_>>(),
                "{command}"
            );
            assert_eq!(forecast["disruptive"] == "unknown", change.is_some());
        }
    }
}

#[test]
fn reading_a_revision_leaves_the_repository_alone() {
    let user = repository(&[
        ("shared/chrony.yaml", CHRONY),
        ("shared/kustomization.yaml", "resources: [chrony.yaml]"),
        ("prod/namespace.yaml", NAMESPACE),
        (
            "prod/kustomization.yaml",
            "resources: [../shared, namespace.yaml]",
        ),
        (".gitattributes", "shared/* export-ignore"),
    ]);
    user.write(
        "repo/prod/kustomization.yaml",
        "resources: [namespace.yaml]",
    );
    user.write(
        "repo/.git/hooks/post-index-change",
        "#!/bin/sh\ntouch hook-ran",
    );
    user.does("chmod +x repo/.git/hooks/*; mkdir tmp");
    let files = || {
        user.does("find repo tmp -type f -printf '%p %s %T@\\n' | sort")
            .stdout
    };
    let before = files();
    for command in [
        "oc-noderoles diff -k --base main repo/prod",
        "cd repo/prod; oc-noderoles diff -k --base HEAD .",
    ] {
        let run = user
            .shell(&format!("export TMPDIR=$HOME/tmp; {command} -o json"))
            .exits(1)
            .never_says("/tmp/.tmp");
        assert_eq!(edits(&conforming(run.json())), ["99-chrony deleted null"]);
    }
    assert_eq!(files(), before);
}

#[test]
fn a_folder_may_be_new_or_gone() {
    let user = repository(&[("old/chrony.yaml", CHRONY)]);
    user.does("mv repo/old repo/new");
    assert_eq!(
        edits(&user.json("diff --base main repo/old")),
        ["99-chrony deleted null"]
    );
    assert_eq!(
        edits(&user.json("diff --base main repo/new")),
        ["99-chrony created null"]
    );
    user.run("what-if --demo apply --base main -f repo/new")
        .exits(1)
        .says("reboot");
    user.run("diff --base main repo/new --allow-disruptive")
        .exits(0);
    user.does("mkdir empty");
    user.run("diff empty empty").refuses("neither side holds");
    user.run("diff --base main repo/neither")
        .refuses("here or in main");
}

#[test]
fn a_folder_that_was_moved_may_hide_a_deletion() {
    let user = repository(&[
        ("old/chrony.yaml", CHRONY),
        ("old/namespace.yaml", NAMESPACE),
    ]);
    user.write("repo/new/namespace.yaml", NAMESPACE);
    let forecast = "what-if --demo --with repo/new apply --base main --fail-on-unknown -f repo/new";
    user.run(forecast).exits(0);
    user.does("rm -r repo/old");
    user.run(forecast).exits(1).says("name its old place too");
    user.run(&format!("{forecast} -f repo/old"))
        .never_says("old place");
}

#[test]
fn a_manifest_that_stays_but_is_no_longer_applied_is_deleted() {
    for retirement in [
        "mv chrony.yaml chrony.yaml.off",
        "echo 'resources: [namespace.yaml]' >kustomization.yaml",
    ] {
        let user = User::default();
        user.write("base/chrony.yaml", CHRONY);
        user.write("base/namespace.yaml", NAMESPACE);
        user.does(&format!("cp -r base head; cd head; {retirement}"));
        for command in [&format!("{FORECAST} -f head --base base"), "diff base head"] {
            let forecast = user
                .run(&format!("{command} -o json"))
                .says("is left out")
                .json();
            assert_eq!(edits(&forecast), ["99-chrony deleted null"], "{command}");
        }
    }
}

#[test]
fn a_base_that_is_in_doubt_is_named() {
    let user = repository(&[
        ("prod/namespace.yaml", NAMESPACE),
        ("broken/pool.yaml", "kind: MachineConfigPool\nspec: ["),
    ]);
    let diff = |words: &str| user.shell(&format!("cd repo; oc-noderoles diff {words}"));
    diff("--base origin/main prod").refuses("git fetch");
    diff("--base=--help prod").refuses("neither a path nor");
    diff("--base main prod prod").refuses("two paths, or one");
    diff("--base main broken")
        .exits(2)
        .says("main:./broken/pool.yaml:");
    user.run("diff --base main fixtures/../..").exits(2);

    user.write("repo/prod/chrony.yaml", CHRONY);
    user.does(&format!(
        "cd repo; git checkout -q -b ahead; {COMMIT}; git checkout -q main"
    ));
    diff("--base ahead prod").says("counts as deleted");
    user.does("mkdir repo/ahead");
    diff("--base ahead prod").refuses("both a path and a git revision");

    let link = "git update-index --add --cacheinfo \"160000,$(git rev-parse HEAD),prod/vendor\"";
    user.does(&format!("cd repo; mkdir prod/vendor; {link}; {COMMIT}"));
    diff("--base main prod").refuses("prod/vendor is a submodule");
}

#[test]
fn with_no_cluster_a_config_of_the_workers_is_judged_by_its_content() {
    let user = User::default();
    user.write("old.yaml", NAMESPACE);
    let live = CHRONY.replace("/etc/chrony.conf", "/var/lib/kubelet/config.json");
    for (config, disruptive) in [
        (CHRONY.into(), "yes"),
        (live, "unknown"),
        (CHRONY.replace(": worker", ": gpu"), "unknown"),
    ] {
        user.write("new.yaml", format!("{NAMESPACE}\n---\n{config}"));
        assert_eq!(
            user.json("diff old.yaml new.yaml")["disruptive"],
            disruptive,
            "{config}"
        );
    }
}

#[test]
fn one_commit_can_add_infra_nodes_and_move_the_routers() {
    let user = User::default();
    let infra = format!("{ROLE}infra");
    let mut set = find(
        &mut fixture("healthy/standard.yaml"),
        "MachineSet",
        "shop-worker-a",
    )
    .take();
    set = serde_json::from_str(&set.to_string().replace("shop-worker-a", "shop-infra-a")).unwrap();
    set["spec"]["replicas"] = 2.into();
    set["spec"]["template"]["spec"]["metadata"] = json!({"labels": {&infra: ""}});
    set["spec"]["template"]["spec"]["taints"] = json!([{"key": infra, "effect": "NoSchedule"}]);
    user.write("head/set.json", set.to_string());
    for (tolerations, code) in [
        (json!([{"key": infra, "operator": "Exists"}]), 0),
        (json!([]), 1),
    ] {
        let routers = json!({
            "apiVersion": "operator.openshift.io/v1", "kind": "IngressController",
            "metadata": {"name": "default", "namespace": "openshift-ingress-operator"},
            "spec": {"nodePlacement": {"nodeSelector": {"matchLabels": {&infra: ""}}, "tolerations": tolerations}},
        });
        user.write("head/routers.json", routers.to_string());
        let run = user
            .run("what-if --from fixtures/healthy/standard.yaml apply -f head --allow-disruptive")
            .exits(code);
        assert_eq!(run.stdout.contains("No node can take"), code == 1, "{run}");
    }
}

#[test]
fn two_dumps_are_compared_as_they_are() {
    let user = User::default();
    let mut objects = fixture("healthy/standard.yaml");
    // A forecast would have this Machine put the label back.
    find(&mut objects, "Machine", "shop-worker-0")["spec"]["metadata"] =
        json!({"labels": {format!("{ROLE}worker"): ""}});
    let metadata = json!({"name": "web-1", "namespace": "web", "ownerReferences": [{"kind": "ReplicaSet", "name": "web", "controller": true}]});
    objects.push(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": "worker-1"}}));
    user.write("old.json", list(&objects).to_string());
    user.run("diff old.json old.json --fail-on-unknown")
        .exits(0)
        .says("0 objects changed");

    let labels = &mut find(&mut objects, "Node", "worker-0")["metadata"]["labels"];
    labels
        .as_object_mut()
        .unwrap()
        .remove(&format!("{ROLE}worker"));
    find(&mut objects, "Node", "worker-1")["status"]["images"] = json!([{"names": ["web"]}]);
    find(&mut objects, "ClusterVersion", "version")["spec"]["upstream"] = "example.com".into();
    objects.retain(|object| object["kind"] != "MachineSet");
    find(&mut objects, "Pod", "web-1")["metadata"]["name"] = "web-2".into();
    user.write("new.json", list(&objects).to_string());

    let forecast = conforming(user.run("diff old.json new.json -o json").exits(1).json());
    assert_eq!(
        brief(items(&forecast["introduced"])),
        ["no-pool worker-0", "no-role worker-0"]
    );
    assert_eq!(
        edits(&forecast),
        [
            "version edited [spec.upstream]".into(),
            format!("worker-0 edited [metadata.labels[{ROLE}worker]]")
        ]
    );
    assert!(
        column(&forecast["unexamined"], "/reason")
            .concat()
            .contains("the second dump holds no machinesets")
    );
    assert_eq!(
        brief(items(&user.json("diff new.json old.json")["resolved"])),
        ["no-pool worker-0", "no-role worker-0"]
    );

    user.write("tree.yaml", CHRONY);
    user.run("diff old.json tree.yaml")
        .refuses("what-if --from");
}

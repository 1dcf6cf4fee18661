//! `what-if`, on files.

use crate::support::{column, conforming};
use noderoles_tests::User;
use noderoles_tests::objects::{ROLE, brief, find, fixture, items};
use serde_json::{Value, json};

const STANDARD: &str = "--from fixtures/healthy/standard.yaml";

fn pool_changes(forecast: &Value) -> Vec<Value> {
    let changes = items(&forecast["changes"])
        .iter()
        .filter(|change| change["fact"] == "pool");
    changes
        .map(|change| json!([change["object"]["name"], change["from"], change["to"]]))
        .collect()
}

#[test]
fn the_first_founding_case_is_foreseen() {
    let case = "fixtures/founding/master-in-custom-pool/healthy";
    let source = format!("-f {case}/nodes.yaml -f {case}/machine-config.yaml");
    let run = User::default().run(&format!(
        "what-if {source} --with {case}/pool.yaml label node master-0 {ROLE}nic= -o json"
    ));
    assert_eq!(
        brief(items(&run.exits(1).json()["introduced"])),
        ["master-in-custom-pool master-0"]
    );
}

#[test]
fn a_change_of_pool_is_disruptive_only_if_the_config_differs() {
    let user = User::default();
    let change = format!(
        "what-if --from fixtures/healthy/infra-with-pool.yaml label node worker-0 {ROLE}infra="
    );
    let forecast = user.run(&format!("{change} -o json")).exits(1).json();
    assert_eq!(
        pool_changes(&forecast),
        [json!(["worker-0", "worker", "infra"])]
    );
    assert_eq!(column(&forecast["effects"], "/disruptive")[0], "yes");
    user.run(&format!("{change} --allow-disruptive"))
        .exits(0)
        .says("rebooted");
    user.run(&format!(
        "what-if {STANDARD} label node worker-0 {ROLE}infra="
    ))
    .exits(0)
    .says("no disruption foreseen");
}

#[test]
fn what_controllers_do_next_is_followed() {
    let user = User::default();
    let forecast = user.json(&format!(
        "what-if {STANDARD} patch scheduler cluster --type merge -p '{{spec: {{mastersSchedulable: true}}}}'"
    ));
    assert_eq!(
        column(&forecast["followOns"], "/object/name"),
        ["master-0", "master-1", "master-2"]
    );

    let patch = json!({"spec": {"metadata": {"labels": {format!("{ROLE}infra"): ""}}}});
    let forecast = user.json(&format!(
        "what-if {STANDARD} patch machine shop-worker-0 --type merge -p '{patch}'"
    ));
    assert_eq!(column(&forecast["changes"], "/to"), ["infra,worker"]);

    user.run(&format!(
        "what-if --from fixtures/healthy/windows-workers.yaml label nodes -l kubernetes.io/os=windows {ROLE}worker-"
    ))
    .says("back");
    for removal in [
        "delete machine shop-worker-0",
        "scale machineset shop-worker-a --replicas 0",
    ] {
        let forecast = user
            .run(&format!("what-if {STANDARD} {removal} -o json"))
            .exits(1)
            .json();
        assert_eq!(
            column(&forecast["effects"], "/disruptive")[0],
            "yes",
            "{removal}"
        );
        assert!(
            column(&forecast["deleted"], "/name").contains(&"worker-0"),
            "{removal}"
        );
    }
}

#[test]
fn a_command_that_oc_would_refuse_is_refused() {
    let user = User::default();
    for (change, message) in [
        (
            "label node worker-0 kubernetes.io/os=windows",
            "--overwrite",
        ),
        ("label node worker-9 a=b", "not found"),
        ("label node worker-0 'a=b c'", "not a valid value"),
        ("adm taint node worker-0 a=b:Never", "NoSchedule"),
        ("taint node worker-0 a-", "no taint"),
        ("delete route web", "cannot be foreseen"),
    ] {
        user.run(&format!("what-if {STANDARD} {change}"))
            .refuses(message);
    }
}

#[test]
fn what_no_policy_examined_is_never_called_harmless() {
    let user = User::default();
    user.write(
        "change/same.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: web}}",
    );
    user.write(
        "change/tuning.yaml",
        "{apiVersion: example.com/v1, kind: Profile, metadata: {name: real-time}}",
    );
    user.write(
        "other.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: web}}",
    );
    for (change, unread) in [
        ("apply -f change", "the kind Profile"),
        ("delete -f change", "the kind Profile"),
        ("apply -f other.yaml", "this ConfigMap"),
        (
            "patch clusterversion version -p '{spec: {upstream: example.com}}'",
            "spec.upstream",
        ),
        ("delete clusterversion version", "its deletion"),
        ("delete configmaps --all", "only some configmaps"),
    ] {
        let forecast = user
            .run(&format!(
                "what-if {STANDARD} {change} --fail-on-unknown -o json"
            ))
            .exits(1)
            .json();
        let forecast = conforming(forecast);
        let reasons = column(&forecast["unexamined"], "/reason");
        assert!(
            reasons.len() == 1 && reasons[0].contains(unread),
            "{reasons:?}"
        );
        assert_ne!(forecast["disruptive"], "no");
        let effects = items(&forecast["effects"]);
        let effect = effects
            .iter()
            .find(|effect| effect["code"] == "unexamined")
            .unwrap();
        assert!(
            effect["disruptive"] == "unknown" && effect["message"].to_string().contains(unread),
            "{effect}"
        );
    }
    user.run(&format!("what-if {STANDARD} apply -f change"))
        .exits(0)
        .never_says("no disruption foreseen");
    user.run(&format!(
        "what-if {STANDARD} patch mcp worker -p '{{spec: {{maxUnavailable: 2}}}}' --fail-on-unknown"
    ))
    .exits(0);

    user.write(
        "change/config.yaml",
        "kind: MachineConfig\nspec:\n  kernelArguments:\n  - {{ .Values.argument }}\n",
    );
    user.run(&format!("what-if {STANDARD} apply -f change"))
        .refuses("change/config.yaml:4");
}

#[test]
fn scaling_a_workload_to_zero_takes_it_down() {
    let user = User::default();
    let scale = "what-if --from fixtures/healthy/infra-without-pool.yaml scale deploy storefront";
    let forecast = user
        .run(&format!("{scale} --replicas 0 -o json"))
        .exits(1)
        .json();
    assert_eq!(forecast["disruptive"], "yes");
    assert_eq!(column(&forecast["effects"], "/code"), ["workload-down"]);
    user.run(&format!("{scale} --replicas 9 --fail-on-unknown -v"))
        .exits(0)
        .says("No running pod stops for it.");
}

#[test]
fn controllers_react_to_with() {
    let user = User::default();
    let machine = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": "shop-worker-0"},
        "spec": {"metadata": {"labels": {format!("{ROLE}infra"): ""}}},
    });
    user.write("with/machine.json", machine.to_string());
    user.write(
        "with/tuning.yaml",
        "{apiVersion: example.com/v1, kind: Profile, metadata: {name: real-time}}",
    );
    let map = user.json(&format!("map {STANDARD} --with with -l {ROLE}infra"));
    assert_eq!(column(&map["items"], "/object/name"), ["worker-0"]);
    let report = conforming(user.json(&format!("check {STANDARD} --with with")));
    assert_eq!(column(&report["unexamined"], "/file"), ["with/tuning.yaml"]);
}

#[test]
fn a_command_can_be_pasted_whole() {
    let user = User::default();
    let plain = user.json(&format!("what-if {STANDARD} delete node worker-0"));
    let pasted = user.json(&format!(
        "what-if {STANDARD} oc delete --wait=false --force node worker-0 --grace-period 0 --dry-run=server"
    ));
    assert_eq!(pasted["effects"], plain["effects"]);
}

#[test]
fn an_orphaning_deletion_spares_what_the_object_owns() {
    let user = User::default();
    for (target, name) in [
        ("machineset", "shop-worker-a"),
        ("deployment", "storefront"),
    ] {
        let delete = format!(
            "what-if --from fixtures/healthy/infra-without-pool.yaml {STANDARD} delete {target} {name}"
        );
        assert_eq!(user.json(&delete)["disruptive"], "yes");
        let forecast = user.json(&format!("{delete} --cascade=orphan"));
        assert_eq!(forecast["disruptive"], "no", "{forecast:#}");
        assert_eq!(column(&forecast["deleted"], "/name"), [name]);
    }
    let forecast = user.json(&format!(
        "what-if {STANDARD} delete machine shop-worker-0 --cascade=orphan"
    ));
    assert_eq!(forecast["disruptive"], "yes");
}

#[test]
fn a_replacement_by_force_costs_what_a_deletion_does() {
    let user = User::default();
    let set = find(
        &mut fixture("healthy/standard.yaml"),
        "MachineSet",
        "shop-worker-a",
    )
    .take();
    user.write("set.json", set.to_string());
    user.run(&format!(
        "what-if {STANDARD} replace -f set.json --fail-on-unknown"
    ))
    .exits(0);
    let forecast = user
        .run(&format!(
            "what-if {STANDARD} replace -f set.json --force -o json"
        ))
        .exits(1)
        .json();
    assert_eq!(
        column(&forecast["deleted"], "/name"),
        ["shop-worker-0", "worker-0"]
    );
}

#[test]
fn openshifts_schemas_drop_and_refuse_common_slips() {
    let user = User::default();
    let patch = |spec: &str| {
        user.run(&format!(
            "what-if {STANDARD} patch mcp worker --type merge -p '{{spec: {spec}}}'"
        ))
    };
    patch("{nodeSelector: {role: infra}}").says("would change nothing");
    patch("{nodeSelector: {matchLabels: {role: infra}}}").says("It changes");
    patch("{paused: \"true\"}").refuses("without quotes");
}

#[test]
fn a_server_side_apply_says_when_the_source_lacks_the_owners() {
    let user = User::default();
    user.write(
        "node.yaml",
        "{apiVersion: v1, kind: Node, metadata: {name: worker-0, labels: {a: b}}}",
    );
    user.run(&format!(
        "what-if {STANDARD} apply -f node.yaml --fail-on-unknown"
    ))
    .exits(0);
    user.run(&format!(
        "what-if {STANDARD} apply -f node.yaml --fail-on-unknown --server-side"
    ))
    .exits(1)
    .says("--show-managed-fields");
    for flag in ["--prune", "--overwrite=false"] {
        user.run(&format!("what-if {STANDARD} apply -f node.yaml {flag}"))
            .refuses("cannot be foreseen");
    }
}

#[test]
fn the_answer_comes_first_and_then_what_is_gravest() {
    let user = User::default();
    let run = user.run(&format!(
        "what-if {STANDARD} scale machinesets --all --replicas 0"
    ));
    let first_line = run.stdout.lines().next().unwrap();
    assert!(
        first_line.starts_with("This is disruptive, and brings"),
        "{run}"
    );
    let (_, effects) = run.stdout.split_once("\nEffects\n").unwrap();
    assert!(
        effects.starts_with("  disruptive: node/worker-0, node/worker-1, node/worker-2\n"),
        "{run}"
    );

    let change = format!(
        "what-if --from fixtures/healthy/infra-with-pool.yaml label node worker-0 master-0 {ROLE}infra="
    );
    user.run(&change)
        .says("harmless effect")
        .never_says("not disruptive:");
    user.run(&format!("{change} -v"))
        .says("not disruptive: node/master-0");
}

#[test]
fn rules_that_cannot_apply_are_listed_only_on_request() {
    let user = User::default();
    for command in ["check", "what-if label node worker-0 a=b"] {
        user.run(&format!("{command} --demo"))
            .says("holds no Config of the image registry")
            .never_says("installer manifests");
        user.run(&format!("{command} --demo -v"))
            .says("installer manifests");
    }
}

#[test]
fn a_drain_and_an_outage_take_nodes_as_oc_does() {
    let user = User::default();
    let forecast = |words: &str| {
        user.run(&format!(
            "what-if --from $CHECKOUT/docs/shop.yaml {words} -o json"
        ))
    };
    let zone = "-l topology.kubernetes.io/zone=b";
    for (verb, forms) in [
        (
            "adm drain --delete-emptydir-data",
            ["worker-1", "node/worker-1", zone],
        ),
        (
            "outage",
            ["nodes worker-1", "worker-1", &format!("nodes {zone}")],
        ),
    ] {
        let [first, others @ ..] =
            forms.map(|form| conforming(forecast(&format!("{verb} {form}")).exits(1).json()));
        assert_eq!(column(&first["targets"], "/name"), ["worker-1"]);
        assert!(
            others
                .iter()
                .all(|other| other["effects"] == first["effects"])
        );
        forecast(verb).refuses("which node?");
        forecast(&format!("{verb} worker-9")).refuses("was not found");
        forecast(&format!("{verb} pod/web-a")).refuses("is not a node");
    }
    forecast("adm drain worker-1 --delete-emptydir-data=false")
        .exits(1)
        .says("refuses to drain");
    forecast("adm drain worker-1 --pod-selector app=search --timeout 5m --allow-disruptive")
        .exits(0)
        .never_says("web-b");
}

#[test]
fn files_that_may_name_more_targets_make_any_verbs_forecast_incomplete() {
    let user = User::default();
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker-0"}, "spec": {"unschedulable": false}});
    user.write("change/node.json", node.to_string());
    let is_complete =
        |verb: &str| user.json(&format!("what-if {STANDARD} {verb} -f change"))["complete"] == true;
    let verbs = [
        "apply",
        "label a=b",
        "delete",
        "patch -p '{\"spec\":{\"unschedulable\":true}}'",
    ];
    assert_eq!(verbs.map(is_complete), [true; 4]);
    user.write("change/Chart.yaml", "apiVersion: v2\nname: x");
    assert_eq!(verbs.map(is_complete), [false; 4]);
}

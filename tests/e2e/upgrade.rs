//! `what-if adm upgrade` on files.

use crate::support::conforming;
use noderoles_tests::User;
use noderoles_tests::generate::{self, node_name};
use noderoles_tests::objects::items;
use serde_json::{Value, json};

const SHOP: &str = "what-if --from $CHECKOUT/docs/shop.yaml --from $CHECKOUT/docs/platform.yaml";

#[test]
fn json_has_each_nodes_wave_and_no_pod_that_only_moves() {
    let run = User::default().run(&format!("{SHOP} adm upgrade --allow-disruptive -o json"));
    let forecast = conforming(run.exits(1).json());
    let reboots = items(&forecast["effects"])
        .iter()
        .filter(|effect| effect["code"] == "node-reboots");
    let turns: Vec<_> = reboots
        .map(|effect| json!([effect["series"], effect["wave"]]))
        .collect();
    assert_eq!(
        json!(turns),
        json!([
            ["master", 1],
            ["master", 2],
            ["master", 3],
            ["worker", 1],
            ["worker", 2],
            ["worker", 3]
        ])
    );
    let effects = items(&forecast["effects"]).iter();
    let codes: Vec<_> = effects
        .filter_map(|effect| effect["code"].as_str())
        .collect();
    assert!(
        codes.contains(&"pod-blocked") && !codes.contains(&"pod-moves"),
        "{codes:?}"
    );
}

#[test]
fn what_was_not_examined_can_fail_it() {
    let user = User::default();
    for (shape, why) in [
        ("standard", "holds no running pods"),
        ("hosted-control-plane", "cannot be rehearsed"),
    ] {
        let upgrade =
            format!("what-if --from fixtures/healthy/{shape}.yaml adm upgrade --allow-disruptive");
        user.run(&upgrade)
            .exits(0)
            .says(why)
            .never_says("upgrade can finish.");
        user.run(&format!("{upgrade} --fail-on-unknown")).exits(1);
    }
}

#[test]
fn a_target_has_to_be_a_version() {
    let user = User::default();
    for target in ["latest", "4", "4.x", "4.19.1.2", "''"] {
        user.run(&format!("{SHOP} adm upgrade --to {target}"))
            .exits(2)
            .says("like 4.19 or 4.19.3");
    }
    user.run(&format!("{SHOP} adm upgrade --to 4.19.0-rc.1"))
        .exits(1)
        .says("would hang");
}

/// A pod on each node, and in each hundred one that a budget of its own holds.
fn pods(nodes: usize) -> impl Iterator<Item = Value> {
    (0..nodes).flat_map(|index| {
        let name = format!("app-{index}");
        let metadata = json!({"name": name, "namespace": "web", "labels": {"app": name}});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": node_name(index)}, "status": {"phase": "Running"}});
        let spec = json!({"minAvailable": 1, "selector": {"matchLabels": {"app": name}}});
        let budget = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec});
        [Some(pod), (index % 100 == 99).then_some(budget)].into_iter().flatten()
    })
}

#[test]
fn it_fits_on_one_screen_at_500_nodes() {
    let user = User::default();
    let objects: Vec<_> = generate::cluster(500, generate::usual_faults)
        .chain(pods(500))
        .collect();
    user.write(
        "cluster.json",
        json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(),
    );
    let run = user
        .shell("COLUMNS=110 oc-noderoles what-if --from cluster.json adm upgrade")
        .exits(1);
    assert!(
        run.stdout.starts_with("This upgrade would hang.") && run.stdout.lines().count() <= 40,
        "{run}"
    );
    run.says("never start").says("in no pool");
}

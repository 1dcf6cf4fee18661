//! The parts of interface 1.1, through the sandbox. See `tests/probe`, of which a frozen build has to do the same.

use crate::support::{column, conforming};
use noderoles_tests::User;
use noderoles_tests::objects::{ROLE, brief, items};
use serde_json::{Value, json};

pub const PROBE: &str = "--policy modules/probe.wasm";
const MODULES: [&str; 2] = ["modules/probe.wasm", "fixtures/frozen/interface-1.1.wasm"];

pub fn pinned_pod() -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "db", "namespace": "web", "labels": {"pinned": ""}},
        "spec": {"nodeName": "worker-0", "containers": [{"name": "db", "image": "db"}]},
    })
}

#[test]
fn digests_are_keyed_afresh_in_each_run_and_show_no_contents() {
    for module in MODULES {
        let user = User::default();
        for name in ["a", "b"] {
            let config = json!({
                "apiVersion": "machineconfiguration.openshift.io/v1",
                "kind": "MachineConfig",
                "metadata": {"name": name},
                "spec": {"config": {"passwd": "hush"}},
            });
            user.write(&format!("configs/{name}.json"), config.to_string());
        }
        let check = format!("check -f configs --policy {module} --select probe -o json");
        let first = user.run(&check).never_says("hush").json();
        let second = user.run(&check).json();
        assert_eq!(brief(items(&first["findings"])), ["twin b"]);
        assert_ne!(first["findings"][0]["help"], second["findings"][0]["help"]);

        conforming(user.json(&format!("policy inspect {module}")));
        user.run(&format!("policy inspect {module}"))
            .says("and a digest of spec");
    }
}

#[test]
fn a_policy_builds_on_a_built_in_ones_effects() {
    for module in MODULES {
        let user = User::default();
        user.write("pod.json", pinned_pod().to_string());
        let source = "--from fixtures/healthy/infra-with-pool.yaml --from pod.json";
        let change = format!("label node worker-0 {ROLE}infra=");
        // Harm is a finding, which --allow-disruptive does not accept.
        let run = user.run(&format!(
            "what-if {source} --policy {module} {change} --allow-disruptive -o json"
        ));
        let forecast = conforming(run.exits(1).json());
        let effects = items(&forecast["effects"]);
        assert_eq!(effects[0]["code"], "node-reboots");
        let built_on_it = effects.iter().find(|effect| effect["code"] == "pod-moves");
        assert_eq!(built_on_it.unwrap()["wave"], 1);
        assert_eq!(
            brief(items(&forecast["introduced"])),
            ["pinned db", "workload-down db"]
        );
    }
}

#[test]
fn a_reaction_creates_an_object() {
    for module in MODULES {
        let change = "label node worker-0 example.com/tenant=acme";
        let forecast =
            conforming(User::default().json(&format!("what-if --demo --policy {module} {change}")));
        assert_eq!(column(&forecast["followOns"], "/action"), ["create"]);
        assert_eq!(column(&forecast["followOns"], "/object/name"), ["acme"]);
    }
}

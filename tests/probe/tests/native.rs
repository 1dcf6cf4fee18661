//! Each part of interface 1.1, in the engine. `tests/e2e/interface.rs` has them in the sandbox.

use noderoles_sdk::json;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::testing::engine::model::{Disruption, Operation};
use noderoles_sdk::testing::engine::policy::Purpose;
use noderoles_sdk::testing::engine::scenario::{Scenario, Step};
use noderoles_sdk::testing::engine::snapshot::{Resource, Snapshot};
use probe::policy as probe;

const POD: &str = "{ apiVersion: v1, kind: Pod, metadata: { name: db, namespace: web, labels: { pinned: '' } }, spec: { nodeName: worker-0 } }";
const INFRA: &str = "node-role.kubernetes.io/infra=";

fn cluster() -> Fixture {
    Fixture::load("../fixtures/healthy/infra-with-pool.yaml")
        .with(POD)
        .live()
}

fn config(name: &str, spec: &str) -> String {
    let api_version = "machineconfiguration.openshift.io/v1";
    format!(
        "---\n{{ apiVersion: {api_version}, kind: MachineConfig, metadata: {{ name: {name} }}, spec: {spec} }}\n"
    )
}

#[test]
fn digests_compare_contents_without_showing_them() {
    let configs = [
        config("a", "{ fips: true, kernelType: hush }"),
        config("b", "{ fips: true, kernelType: other }"),
        config("c", "{ kernelType: hush, fips: true }"),
    ];
    let findings = Fixture::yaml(&configs.concat()).check(&probe()).findings;
    let [twin] = &findings[..] else {
        panic!("{findings:#?}");
    };
    assert_eq!(
        (twin.object.name.as_str(), twin.message.as_str()),
        ("c", "It equals a.")
    );
    assert!(
        twin.help.contains("_digests") && !twin.help.contains("hush"),
        "{}",
        twin.help
    );
}

#[test]
fn a_policy_builds_on_the_effects_of_another() {
    let before = cluster();
    let policies = [pool_exclusivity::policy(), probe()];
    let evicts = |after: Fixture| {
        let effects = before.forecast_together(&policies, &after).effects;
        effects.iter().any(|effect| effect.object.name == "db")
    };
    assert!(evicts(before.label("worker-0", INFRA)));
    assert!(!evicts(before.label("worker-1", INFRA)));
    assert!(!evicts(before.label("worker-0", "team=web")));
}

#[test]
fn a_reaction_creates_an_object() {
    let before = cluster();
    let forecast = before.forecast(
        &probe(),
        &before.label("worker-0", "example.com/tenant=shop"),
    );
    assert!(forecast.settled.has("Namespace/shop"));
    assert_eq!(forecast.disruption, noderoles_sdk::Disruption::No);
}

fn operation(snapshot: &Snapshot, name: &str) -> Step {
    let operation = Operation {
        name: name.into(),
        targets: vec![Resource::nodes().object(None, "worker-0")],
        options: json!({"force": true}).as_object().unwrap().clone(),
    };
    Step {
        operation: Some(operation),
        ..Step::to(snapshot.clone())
    }
}

#[test]
fn an_operation_has_coded_effects_and_findings_of_its_own() {
    cluster().in_scenario(&[probe()], Purpose::Forecast, |mut scenario, _| {
        let aftermath = scenario.play(operation(scenario.now(), "drain"));
        let effects = serde_json::to_value(&aftermath.effects).unwrap();
        let expected = json!([{
            "object": {"apiVersion": "v1", "kind": "Pod", "namespace": "web", "name": "db"},
            "disruptive": "yes",
            "message": "It is evicted.",
            "causes": [],
            "code": "pod-moves",
            "wave": 1,
        }]);
        assert_eq!(effects, expected);
        assert_eq!(aftermath.findings[0].1.rule, "probe/pinned");
        assert_eq!(aftermath.unexamined, []);
    });
}

#[test]
fn an_operation_that_no_policy_knows_is_unknown() {
    cluster().in_scenario(&[probe()], Purpose::Forecast, |mut scenario, _| {
        let aftermath = scenario.play(operation(scenario.now(), "outage"));
        assert_eq!(aftermath.disruption(), Disruption::Unknown);
        assert_eq!(
            aftermath.unexamined[0].reason,
            "no policy examined the outage"
        );
    });
}

#[test]
fn objects_on_demand_are_wanted_only_once_a_policy_looks_for_them() {
    let cluster = cluster();
    cluster.in_scenario(&[probe()], Purpose::Check, |_, demand| {
        assert!(demand.kind(None, "Pod").is_none());
    });
    cluster.in_scenario(&[probe()], Purpose::Forecast, |with_pods, demand| {
        let at_once = demand.narrowed(|query| !demand.is_on_demand(query));
        let mut scenario = Scenario::new(
            with_pods.catalog(),
            demand,
            cluster.snapshot(&at_once),
            Purpose::Forecast,
        );
        scenario.play(operation(scenario.now(), "outage"));
        assert!(scenario.wanted().is_empty());

        scenario.play(operation(scenario.now(), "drain"));
        let wanted: Vec<_> = scenario.wanted().iter().map(ToString::to_string).collect();
        assert_eq!(wanted, ["pods"]);
    });
}

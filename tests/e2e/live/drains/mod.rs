//! Forecasts seeded drains, and then has the real `oc`, scheduler and controllers perform them.

mod kubelets;
mod rehearsed;
mod scenario;

use kubelets::{Kubelets, node_of, state};
use noderoles_tests::ApiServer;
use noderoles_tests::api_server::merge;
use noderoles_tests::objects::{items, name, text};
use rehearsed::{Rehearsed, in_namespace};
use scenario::Scenario;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::process::{Child, Stdio};
use std::time::Duration;

const BATCHES: u64 = 3;
/// These run side by side, as most of a drain is waiting.
const DRAINS_IN_A_BATCH: u64 = 70;

/// Longer than the 5 seconds after which `oc` tries an eviction again.
const AT_REST: Duration = Duration::from_secs(7);
/// A disagreement stands only after this long, so that a slow machine fails nothing.
const PATIENCE: Duration = Duration::from_secs(45);

/// The test shows little unless its forecasts say all of this.
const COVERED: [&str; 17] = [
    "pod-moves",
    "pod-pending",
    "pod-blocked",
    "pod-lost",
    "its CPU request",
    "its memory request",
    "the limit on pods",
    "its volume",
    "its anti-affinity",
    "its pod affinity",
    "its spread",
    "its host port",
    "pods, so this pod can never be evicted",
    "a pod with several",
    "cannot count its replicas",
    "Nothing refills it",
    "refuses to drain",
];

#[test]
fn every_pod_fares_as_forecast() {
    let server = ApiServer::with_controllers();
    let first_seed = std::env::var("NODEROLES_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut drains = Vec::new();
    let mut failures = Vec::new();
    for batch in 0..BATCHES {
        let first = first_seed + batch * DRAINS_IN_A_BATCH;
        let kubelets = Kubelets {
            server: &server,
            batch: batch.to_string(),
        };
        let rehearsed = rehearse(&kubelets, first..first + DRAINS_IN_A_BATCH);
        failures.extend(perform(&kubelets, &rehearsed));
        drains.extend(rehearsed);
    }
    let mut counts = BTreeMap::<_, usize>::new();
    for drain in &drains {
        for (pod, effect) in drain.effects() {
            let outcome = if drain.is_tight(pod) {
                "tight"
            } else {
                text(&effect["code"])
            };
            *counts.entry(outcome).or_default() += 1;
        }
    }
    println!("{} drains: {counts:?}", drains.len());
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));

    let tight = counts.get("tight").copied().unwrap_or(0);
    assert!(
        5 * tight < counts.values().sum(),
        "too many pods escape the comparison: {counts:?}"
    );
    let said: String = drains
        .iter()
        .map(|drain| drain.forecast.to_string())
        .collect();
    let unsaid: Vec<_> = COVERED
        .iter()
        .filter(|words| !said.contains(*words))
        .collect();
    assert!(unsaid.is_empty(), "no forecast says {unsaid:?}");
}

/// Sets the scenarios up, and forecasts a drain in each.
fn rehearse(kubelets: &Kubelets, seeds: Range<u64>) -> Vec<Rehearsed> {
    let mut scenarios: Vec<_> = seeds
        .map(|seed| Scenario::new(seed, &kubelets.batch))
        .collect();
    for object in scenarios.iter().flat_map(|scenario| &scenario.objects) {
        kubelets.server.create(object);
    }
    let pods = kubelets.work_until(|_, quiet| quiet > AT_REST);
    for scenario in &mut scenarios {
        for pod in in_namespace(&pods, &scenario.name.clone()) {
            if node_of(pod).is_some() && scenario.one_in(9) {
                kubelets.make_unready(pod);
            }
        }
    }
    let mut user = kubelets.server.user();
    // `oc` takes longer to hand over than the forecast does.
    user.plugin = "oc-noderoles";
    loop {
        let pods = kubelets.work_until(|_, _| true);
        let forecast = |scenario| Rehearsed::new(scenario, &pods, &user);
        let drains = scenarios.iter_mut().map(forecast).collect();
        // A pod that came late would have been missed.
        if state(&kubelets.pods()) == state(&pods) {
            return drains;
        }
    }
}

/// Returns a report of each drain that went otherwise than forecast.
fn perform(kubelets: &Kubelets, drains: &[Rehearsed]) -> Vec<String> {
    let user = kubelets.server.user();
    let before = kubelets.pods();
    let mut running = Vec::new();
    for drain in drains {
        // The node controller would add this taint. It would also find every kubelet dead.
        for node in &drain.nodes {
            taint_as_cordoned(kubelets.server, node);
        }
        let mut command = user.command(&format!("exec oc {}", drain.command()));
        running.push(Running(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        ));
    }
    let mut failures = Vec::new();
    kubelets.work_until(|pods, quiet| {
        if quiet < AT_REST {
            return false;
        }
        failures.clear();
        for (drain, Running(oc)) in drains.iter().zip(&mut running) {
            let has_succeeded = oc.try_wait().unwrap().map(|status| status.success());
            let disagreements = drain.disagreements(pods, has_succeeded);
            if !disagreements.is_empty() {
                failures.push(report(drain, &disagreements, [&before, pods]));
            }
        }
        failures.is_empty() || quiet > PATIENCE
    });
    failures
}

fn taint_as_cordoned(server: &ApiServer, node: &str) {
    let path = format!("/api/v1/nodes/{node}");
    let mut taints = items(&server.get(&path)["spec"]["taints"]).to_vec();
    taints.push(json!({"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}));
    merge(
        server.plain_port,
        &path,
        &json!({"spec": {"taints": taints}}),
    );
}

fn report(drain: &Rehearsed, disagreements: &[String], pods: [&[Value]; 2]) -> String {
    let mut lines = vec![format!("oc {}", drain.command())];
    lines.extend_from_slice(disagreements);
    for (pod, effect) in drain.effects() {
        lines.push(format!("  forecast {pod}: {}", effect["message"]));
    }
    for (moment, pods) in ["before", "after"].into_iter().zip(pods) {
        for pod in in_namespace(pods, &drain.namespace) {
            let condition = &pod["status"]["conditions"][0];
            lines.push(format!(
                "  {moment} {} on {:?}: {} {}",
                name(pod),
                node_of(pod),
                condition["type"],
                condition["status"]
            ));
        }
    }
    lines.join("\n")
}

/// An `oc` that hangs is ended with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

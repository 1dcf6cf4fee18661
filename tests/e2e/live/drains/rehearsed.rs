//! One drain: what was forecast, and how that differs from what happened.

use super::kubelets::node_of;
use super::scenario::Scenario;
use noderoles_tests::User;
use noderoles_tests::objects::{items, name, text};
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const FLAGS: [&str; 3] = ["--ignore-daemonsets", "--delete-emptydir-data", "--force"];

pub struct Rehearsed {
    pub namespace: String,
    pub nodes: Vec<String>,
    flags: Vec<&'static str>,
    /// The pods of its namespace before the drain.
    before: Vec<Value>,
    pub forecast: Value,
}

impl Rehearsed {
    pub fn new(scenario: &mut Scenario, all_pods: &[Value], user: &User) -> Self {
        let before: Vec<_> = in_namespace(all_pods, &scenario.name).cloned().collect();
        let mut nodes = scenario.nodes.clone();
        scenario.random.shuffle(&mut nodes);
        let pods_on = |node: &String| {
            before
                .iter()
                .filter(|pod| node_of(pod) == Some(node))
                .count()
        };
        nodes.sort_by_key(|node| Reverse(pods_on(node)));
        nodes.truncate(if scenario.one_in(4) { 2 } else { 1 });
        let mut flags = FLAGS.to_vec();
        if scenario.one_in(7) {
            flags.remove(scenario.random.usize(..FLAGS.len()));
        } else if scenario.one_in(20) {
            flags.push("--disable-eviction");
        }
        let mut drain = Self {
            namespace: scenario.name.clone(),
            nodes,
            flags,
            before,
            forecast: Value::Null,
        };
        drain.forecast = user.json(&format!("what-if {}", drain.command()));
        // `oc` would never get past a node that hangs.
        let words = drain.forecast.to_string();
        if drain.nodes.len() > 1
            && (words.contains("gives up on an earlier one")
                || words.contains("may never let it go"))
        {
            drain.nodes.truncate(1);
            drain.forecast = user.json(&format!("what-if {}", drain.command()));
        }
        drain
    }

    /// The same words serve the plugin and `oc`.
    pub fn command(&self) -> String {
        format!(
            "adm drain {} {}",
            self.nodes.join(" "),
            self.flags.join(" ")
        )
    }

    /// The effects on pods, by their names.
    pub fn effects(&self) -> BTreeMap<&str, &Value> {
        let mut by_pod = BTreeMap::new();
        for effect in items(&self.forecast["effects"])
            .iter()
            .filter(|effect| effect["object"]["kind"] == "Pod")
        {
            let earlier = by_pod.insert(text(&effect["object"]["name"]), effect);
            assert!(earlier.is_none(), "a pod has two effects: {effect}");
        }
        by_pod
    }

    /// Whether the forecast leaves the outcome of this pod's workload to the order of packing.
    pub fn is_tight(&self, pod: &str) -> bool {
        self.says_of(workload_of(pod), "This is tight")
    }

    fn says_of(&self, workload: &str, words: &str) -> bool {
        let mut effects = self.effects().into_iter();
        effects.any(|(pod, effect)| {
            workload_of(pod) == workload && text(&effect["message"]).contains(words)
        })
    }

    /// `has_succeeded` is None while `oc` still runs.
    pub fn disagreements(&self, all_pods: &[Value], has_succeeded: Option<bool>) -> Vec<String> {
        let after: Vec<_> = in_namespace(all_pods, &self.namespace).collect();
        let workloads: BTreeSet<_> = self
            .before
            .iter()
            .map(|pod| workload_of(name(pod)))
            .collect();
        let (tight, settled): (Vec<_>, Vec<_>) = workloads
            .into_iter()
            .partition(|workload| self.is_tight(workload));
        let mut found: Vec<_> = settled
            .into_iter()
            .flat_map(|workload| self.of_workload(workload, &after))
            .collect();

        let mut findings = items(&self.forecast["introduced"]).iter();
        let is_to_fail = findings.any(|finding| {
            finding["rule"] == "availability/drain-blocked" && finding["severity"] == "error"
        });
        if tight.is_empty() && is_to_fail == (has_succeeded == Some(true)) {
            found.push(format!(
                "oc was to fail: {is_to_fail}, and has succeeded: {has_succeeded:?}"
            ));
        }
        found
    }

    /// Replicas stand in for each other, so where the forecast says so, only their counts are compared.
    fn of_workload(&self, workload: &str, after: &[&Value]) -> Vec<String> {
        let is_ours = |pod: &&Value| workload_of(name(pod)) == workload;
        let is_same = |a: &Value, b: &Value| a["metadata"]["uid"] == b["metadata"]["uid"];
        let is_new = |pod: &&Value| self.before.iter().all(|old| !is_same(old, pod));
        let replacements = after.iter().copied().filter(is_ours).filter(is_new);
        let arrived: Vec<_> = replacements
            .filter(|pod| node_of(pod).is_some())
            .map(name)
            .collect();
        let effects = self.effects();
        let code_of = |pod: &Value| {
            effects
                .get(name(pod))
                .map_or("stays", |effect| text(&effect["code"]))
        };

        // Nothing tells which pod of a ReplicaSet a new one replaces.
        let mut unnamed_arrivals = arrived.len();
        let mut pods: Vec<_> = self.before.iter().filter(is_ours).collect();
        pods.sort_by_key(|pod| code_of(pod) != "pod-moves");

        let (mut foreseen, mut observed) = (Vec::new(), Vec::new());
        for pod in pods {
            let is_still_there = after.iter().any(|now| is_same(now, pod));
            let outcome = match pod["metadata"]["ownerReferences"][0]["kind"].as_str() {
                _ if is_still_there && code_of(pod) == "stays" => "stays",
                _ if is_still_there => "pod-blocked",
                None => "pod-lost",
                Some("StatefulSet") if arrived.contains(&name(pod)) => "pod-moves",
                Some("ReplicaSet") if unnamed_arrivals > 0 => {
                    unnamed_arrivals -= 1;
                    "pod-moves"
                }
                Some(_) => "pod-pending",
            };
            foreseen.push(code_of(pod));
            observed.push(outcome);
        }
        if self.says_of(workload, "may befall another") {
            foreseen.sort_unstable();
            observed.sort_unstable();
        }
        match foreseen == observed {
            true => Vec::new(),
            false => vec![format!(
                "{workload}: forecast {foreseen:?}, but saw {observed:?}"
            )],
        }
    }
}

pub fn in_namespace<'a>(pods: &'a [Value], namespace: &'a str) -> impl Iterator<Item = &'a Value> {
    pods.iter()
        .filter(move |pod| pod["metadata"]["namespace"] == namespace)
}

fn workload_of(pod: &str) -> &str {
    pod.split('-').next().unwrap()
}

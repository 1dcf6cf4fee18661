//! Shared by the tests of the built-in policies. The including test imports its `policy`.
#![allow(dead_code)]

use crate::policy;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::wire::{Fact, Finding};
use noderoles_sdk::{Disruption, Grade, Severity};
use std::fs;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");
/// A day after the fixtures' Machines were made.
const NOW: &str = "2026-01-06T10:00:00Z";

/// A healthy cluster, as files.
pub fn files(shape: &str) -> Fixture {
    Fixture::load(format!("{FIXTURES}/healthy/{shape}.yaml")).at(NOW)
}

pub fn live(shape: &str) -> Fixture {
    files(shape).live()
}

/// Such as `windows-no-role/faulty`.
pub fn founding(twin: &str) -> Fixture {
    Fixture::load(founding_path(twin))
}

pub fn founding_path(path: &str) -> String {
    format!("{FIXTURES}/founding/{path}")
}

pub fn demo() -> Fixture {
    Fixture::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../demo")).at(NOW)
}

/// A custom pool that inherits from `worker` and selects its own role. `hash` ends the name of its rendered config.
pub fn custom_pool(name: &str, hash: Option<&str>) -> String {
    let target = hash
        .map(|hash| format!("configuration: {{ name: rendered-{name}-{hash} }}"))
        .unwrap_or_default();
    format!(
        "apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {{ name: {name} }}
spec:
  nodeSelector: {{ matchLabels: {{ node-role.kubernetes.io/{name}: '' }} }}
  machineConfigSelector:
    matchExpressions: [{{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, {name}] }}]
  {target}"
    )
}

/// A workload named `app` in the namespace `web`, with these entries in its pod's spec.
pub fn workload(kind: &str, pod_spec: &str) -> String {
    let spec = format!("spec: {{ template: {{ spec: {{ {pod_spec} }} }} }}");
    format!(
        "{{ apiVersion: apps/v1, kind: {kind}, metadata: {{ name: app, namespace: web }}, {spec} }}"
    )
}

pub trait Expect {
    /// Each finding as `rule object-name`, sorted.
    fn found(&self) -> Vec<String>;

    /// The only finding, which must be this `rule object-name` and have the phrase in its message.
    fn finds(&self, expected: &str, phrase: &str) -> Finding;

    /// The rule runs, and no rule finds anything.
    fn passes(&self, rule: &str);

    /// The code with which the rule did not run.
    fn skips(&self, rule: &str) -> String;

    /// None if no such fact is stated.
    fn fact(&self, node: &str, key: &str) -> Option<Fact>;

    /// Going to `after` has an effect on this object that has the phrase in its message.
    fn foresees(&self, after: &Fixture, object: &str, disruption: Disruption, phrase: &str);

    /// The worst effect of going to `after`, if it has any.
    fn worst_effect(&self, after: &Fixture) -> Option<Disruption>;
}

impl Expect for Fixture {
    fn found(&self) -> Vec<String> {
        let findings = self.check(&policy()).findings;
        let mut found: Vec<_> = findings
            .iter()
            .map(|it| format!("{} {}", it.rule, it.object.name))
            .collect();
        found.sort();
        found
    }

    #[track_caller]
    fn finds(&self, expected: &str, phrase: &str) -> Finding {
        assert_eq!(self.found(), [expected]);
        let finding = self.check(&policy()).findings.remove(0);
        assert!(
            finding.message.contains(phrase),
            "{:?} lacks {phrase:?}",
            finding.message
        );
        finding
    }

    #[track_caller]
    fn passes(&self, rule: &str) {
        let outcome = self.check(&policy());
        assert_eq!(outcome.findings, []);
        assert_eq!(
            outcome.not_run.iter().find(|skipped| skipped.rule == rule),
            None
        );
    }

    #[track_caller]
    fn skips(&self, rule: &str) -> String {
        self.check(&policy())
            .not_run
            .into_iter()
            .find(|skipped| skipped.rule == rule)
            .expect("the rule ran")
            .code
    }

    fn fact(&self, node: &str, key: &str) -> Option<Fact> {
        self.facts(&policy())
            .into_iter()
            .find(|fact| fact.object.name == node && fact.key == key)
    }

    #[track_caller]
    fn foresees(&self, after: &Fixture, object: &str, disruption: Disruption, phrase: &str) {
        let effects = self.forecast(&policy(), after).effects;
        let mut candidates = effects
            .iter()
            .filter(|it| it.object.name == object && it.disruptive == disruption);
        assert!(
            candidates.any(|effect| effect.message.contains(phrase)),
            "{effects:#?}"
        );
    }

    fn worst_effect(&self, after: &Fixture) -> Option<Disruption> {
        self.forecast(&policy(), after)
            .effects
            .iter()
            .map(|effect| effect.disruptive)
            .max()
    }
}

pub fn grade(finding: &Finding) -> Grade {
    finding.fix.as_ref().expect("the finding has a fix").grade
}

/// The kinds that the fix patches, in order.
pub fn patched_kinds(finding: &Finding) -> Vec<&str> {
    finding
        .fix
        .iter()
        .flat_map(|fix| &fix.patches)
        .map(|patch| patch.object.kind.as_str())
        .collect()
}

fn entries(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(format!("{FIXTURES}/{folder}"))
        .expect("the fixtures exist")
        .flatten();
    entries
        .map(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .trim_end_matches(".yaml")
                .to_owned()
        })
        .collect()
}

#[test]
fn healthy_clusters_raise_no_alarm() {
    let rules = policy().manifest().rules;
    let shapes = entries("healthy")
        .into_iter()
        .map(|shape| (files(&shape), shape));
    let twins = entries("founding")
        .into_iter()
        .map(|case| (founding(&format!("{case}/healthy")), case));
    let clusters: Vec<_> = shapes.chain(twins).collect();
    assert!(clusters.len() > 20);
    for (cluster, name) in clusters {
        for finding in [cluster.live(), cluster]
            .iter()
            .flat_map(|cluster| cluster.check(&policy()).findings)
        {
            let default = rules
                .iter()
                .find(|rule| rule.id == finding.rule)
                .map(|rule| rule.severity);
            assert_eq!(
                finding.severity.or(default),
                Some(Severity::Note),
                "{name}: {finding:#?}"
            );
        }
    }
}

#[test]
fn no_change_has_no_effect() {
    for cluster in [demo(), demo().live(), live("mid-upgrade")] {
        assert_eq!(cluster.worst_effect(&cluster), None);
    }
}

#[test]
fn repairing_the_founding_faults_disrupts_nothing() {
    for case in [
        "master-in-custom-pool",
        "default-selector-unmatched",
        "windows-no-role",
    ] {
        let [faulty, healthy] =
            ["faulty", "healthy"].map(|twin| founding(&format!("{case}/{twin}")));
        for (before, after) in [(faulty.live(), healthy.live()), (faulty, healthy)] {
            assert!(
                before.worst_effect(&after) <= Some(Disruption::No),
                "{case}"
            );
        }
    }
}

#[test]
fn odd_values_cause_no_panic() {
    let kinds = [
        "Node",
        "Machine",
        "MachineSet",
        "MachineConfigPool",
        "Scheduler",
        "IngressController",
        "Deployment",
    ];
    let oddities = [
        "{ spec: null, status: null }",
        "{ spec: 7, status: [], metadata: { labels: null, annotations: null, creationTimestamp: 5 } }",
        "{ spec: { taints: [null, 1, {}], replicas: -1, nodeSelector: { matchExpressions: [null] }, template: x } }",
        "{ spec: { replicas: 9223372036854775807, maxUnavailable: [], providerID: 3 }, status: { conditions: [3] } }",
    ];
    let healthy = files("managed");
    for (kind, oddity) in kinds
        .into_iter()
        .flat_map(|kind| oddities.map(|oddity| (kind, oddity)))
    {
        let odd = healthy.patch(kind, oddity);
        assert!(
            odd.check(&policy())
                .findings
                .iter()
                .all(|finding| !finding.message.is_empty())
        );
        odd.facts(&policy());
        healthy.forecast(&policy(), &odd);
    }
}

#[test]
fn every_rule_is_documented_under_the_same_headings() {
    for rule in policy().manifest().rules {
        let headings: Vec<_> = rule
            .documentation
            .lines()
            .filter(|line| line.starts_with('#'))
            .collect();
        assert_eq!(
            headings,
            ["## What it finds", "## Why it matters", "## What to do"],
            "{}",
            rule.id
        );
    }
}

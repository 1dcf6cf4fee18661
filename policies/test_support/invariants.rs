//! What holds for every built-in policy.

use super::clusters::{FIXTURES, load, names_in};
use super::snapshot::effective_severity;
use super::{Expect, demo, files, founding, live};
use crate::policy;
use noderoles_sdk::{Disruption, Severity};

#[test]
fn healthy_clusters_raise_no_alarm() {
    let mut paths = Vec::new();
    for file in names_in(&format!("{FIXTURES}/healthy")) {
        paths.push(format!("{FIXTURES}/healthy/{file}"));
    }
    for case in names_in(&format!("{FIXTURES}/founding")) {
        paths.push(format!("{FIXTURES}/founding/{case}/healthy"));
    }
    assert!(paths.len() > 20);

    for path in paths {
        let as_files = load(&path);
        for cluster in [as_files.live(), as_files] {
            for finding in cluster.check(&policy()).findings {
                let severity = effective_severity(&finding);
                assert_eq!(severity, Severity::Note, "{path}: {finding:#?}");
            }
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
        odd.explain(&policy(), kind);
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

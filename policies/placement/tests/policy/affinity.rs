//! Which node affinities leave a workload somewhere to run.

use crate::policy;
use crate::support::{live, workload};

fn affinity(terms: &str) -> String {
    let required = format!(
        "requiredDuringSchedulingIgnoredDuringExecution: {{ nodeSelectorTerms: [{terms}] }}"
    );
    format!("affinity: {{ nodeAffinity: {{ {required} }} }}")
}

#[test]
fn affinity_follows_the_schedulers_rules() {
    let cluster = live("standard")
        .label("worker-0", "cores=8")
        .label("worker-1", "cores=many");
    let expression = |rest| format!("{{ matchExpressions: [{{ {rest} }}] }}");
    let field = |rest| format!("{{ matchFields: [{{ key: metadata.name, {rest} }}] }}");
    let cases = [
        (expression("key: cores, operator: Gt, values: ['7']"), true),
        (expression("key: cores, operator: Gt, values: ['8']"), false),
        (expression("key: cores, operator: Lt, values: ['9']"), true),
        (
            expression("key: cores, operator: NotIn, values: ['8', many]"),
            true,
        ),
        (
            expression("key: node-role.kubernetes.io/worker, operator: DoesNotExist"),
            false,
        ),
        (
            expression(
                "key: kubernetes.io/hostname, operator: NotIn, values: [worker-0, worker-1, worker-2]",
            ),
            false,
        ),
        (
            expression("key: cores, operator: Exists, values: [x]"),
            false,
        ),
        (field("operator: In, values: [worker-2]"), true),
        (field("operator: In, values: [master-0]"), false),
        (field("operator: NotIn, values: [worker-0]"), true),
        (
            format!("{{}}, {}", expression("key: cores, operator: Exists")),
            true,
        ),
        ("{}".into(), false),
        (String::new(), false),
    ];
    for (terms, fits) in cases {
        let deployment = workload("Deployment", &affinity(&terms));
        let findings = cluster.with(&deployment).check(&policy()).findings;
        assert_eq!(findings.is_empty(), fits, "{terms}");
    }
}

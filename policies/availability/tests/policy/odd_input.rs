//! Objects that no API server would have accepted.

use crate::policy;
use noderoles_sdk::testing::Fixture;

const ODDITIES: [&str; 7] = [
    "{ spec: null, status: null }",
    "{ spec: 7, status: [], metadata: { labels: null, ownerReferences: [3, { controller: true }], finalizers: {} } }",
    "{ spec: { containers: [null, { resources: 1, ports: [x] }], volumes: [1], tolerations: [[]], nodeName: nowhere } }",
    "{ spec: { containers: [{ resources: { requests: { cpu: 9e99, memory: -1, pods: x } } }], priority: -9223372036854775808 } }",
    "{ spec: { topologySpreadConstraints: [{ maxSkew: -1 }], affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [1] } } } }",
    "{ spec: { minAvailable: 9223372036854775807%, maxUnavailable: [], selector: { matchExpressions: [null] } } }",
    "{ status: { allocatable: { cpu: 9e99, pods: [] }, conditions: [3], expectedPods: 9223372036854775807 } }",
];

#[test]
fn a_drain_and_an_outage_survive_them() {
    let shop = Fixture::load("../../docs/shop.yaml");
    for kind in ["Node", "Pod", "PodDisruptionBudget"] {
        for oddity in ODDITIES {
            let odd = shop.patch(kind, oddity);
            for name in ["drain", "outage"] {
                let after = odd.operation(name, &["worker-0"], "{ delete-emptydir-data: true }");
                let effects = odd.forecast(&policy(), &after).effects;
                assert!(
                    effects
                        .iter()
                        .any(|effect| effect.object.name == "worker-0"),
                    "{name}, {kind} {oddity}"
                );
            }
        }
    }
}

//! What the fixes leave behind, where the patches in a snapshot do not show it.

use crate::policy;
use crate::steps::{GPU, annotated};
use crate::support::{Expect, custom_pool, files, founding, live};
use noderoles_sdk::testing::Fixture;

fn pool_after_fixes(cluster: &Fixture, node: &str) -> String {
    let fixed = cluster.fixed(&policy());
    let fact = fixed.fact(node, "pool").expect("the pool is known");
    fact.value.expect("the node is in a pool")
}

#[test]
fn a_master_in_a_custom_pool_ends_with_the_labels_of_its_healthy_twin() {
    let labels = |cluster: Fixture| cluster.get("Node/master-0", "metadata.labels");
    let healthy = labels(founding("master-in-custom-pool/healthy"));
    let faulty = founding("master-in-custom-pool/faulty");
    for cluster in [faulty.live(), faulty] {
        assert_eq!(labels(cluster.fixed(&policy())), healthy);
    }
}

#[test]
fn a_node_in_two_custom_pools_ends_in_the_one_whose_config_it_runs() {
    let cluster = live("infra-with-pool")
        .with(&custom_pool("gpu", Some("1")))
        .label("worker-1", GPU)
        .label("infra-0", GPU);
    assert_eq!(pool_after_fixes(&cluster, "infra-0"), "infra");
}

#[test]
fn a_master_in_no_pool_ends_in_the_master_pool() {
    let cluster = live("standard").label("master-0", "node-role.kubernetes.io/master-");
    assert_eq!(pool_after_fixes(&cluster, "master-0"), "master");
}

#[test]
fn a_machine_ends_with_the_labels_that_it_had_before_the_fault() {
    let gpu = "{ metadata: { labels: { node-role.kubernetes.io/gpu: '' } } }";
    let template = format!("{{ spec: {{ template: {{ spec: {gpu} }} }} }}");
    let in_infra_pool = annotated("desiredConfig", "rendered-infra-1");
    let healthy = files("managed");
    let faulty = healthy
        .with(&custom_pool("infra", Some("1")))
        .with(&custom_pool("gpu", Some("2")))
        .patch("MachineSet/shop-infra-a", &template)
        .patch("Machine/shop-infra-0", &format!("{{ spec: {gpu} }}"))
        .patch("Node/infra-0", &in_infra_pool)
        .label("infra-0", GPU);
    let labels = |cluster: Fixture| cluster.get("Machine/shop-infra-0", "spec.metadata.labels");
    assert_eq!(labels(faulty.fixed(&policy())), labels(healthy));
}

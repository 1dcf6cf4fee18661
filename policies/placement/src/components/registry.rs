//! Where the image registry runs.

use crate::constraints::{Constraints, placement_of, spread_keys};
use crate::service::Service;
use crate::volumes::Volume;
use noderoles_sdk::{Cluster, Need, Node, Object, Profile, Requirement, Version, keys, kinds};

const NAMESPACE: &str = "openshift-image-registry";
const SELECTOR: &str = "spec.nodeSelector";
const SPREAD: &str = "spec.topologySpreadConstraints";
const STRATEGY: &str = "spec.rolloutStrategy";
const CLAIM: &str = "spec.storage.pvc.claim";
const PLACEMENT_FIELDS: &[&str] = &["spec.affinity", SELECTOR, "spec.tolerations"];

pub fn need() -> Need {
    Need::of(kinds::IMAGE_REGISTRY_CONFIG)
        .fields(PLACEMENT_FIELDS)
        .fields(&[
            "spec.managementState",
            "spec.replicas",
            SPREAD,
            STRATEGY,
            CLAIM,
        ])
}

pub fn service(cluster: &Cluster, config: Object) -> Option<Service> {
    let replicas = config.get("spec.replicas").count();
    let is_unmanaged = matches!(
        config.known("spec.managementState"),
        Some("Removed" | "Unmanaged")
    );
    let is_templated = PLACEMENT_FIELDS
        .iter()
        .chain(&["spec.replicas", "spec.managementState"])
        .any(|field| config.is_templated(field));
    if is_unmanaged || replicas == Some(0) || is_templated {
        return None;
    }
    // The operator keeps a pair apart, unless it is given an affinity.
    let is_kept_apart = replicas == Some(2) && lacks(config, "spec.affinity");
    Some(Service {
        object: config,
        component: "",
        pods: "the image registry's pods".into(),
        field: SELECTOR,
        placement_fields: PLACEMENT_FIELDS,
        namespace: NAMESPACE,
        workload: (kinds::DEPLOYMENT, "image-registry".into()),
        constraints: constraints(cluster, config),
        nodes_needed: if is_kept_apart { 2 } else { 1 },
        outage: "builds and pulls from it fail",
        stops_first: config.known(STRATEGY) == Some("Recreate"),
        host_ports: Vec::new(),
        replica_volumes: Vec::new(),
    })
}

fn lacks(config: Object, field: &str) -> bool {
    config.get(field).is_null() && !config.is_part()
}

fn constraints(cluster: &Cluster, config: Object) -> Constraints {
    let mut constraints = Constraints::from(placement_of(config, "spec"));
    let requirements = &mut constraints.own.selector.requirements;
    if !requirements.iter().any(|wanted| wanted.key == keys::OS) {
        requirements.push(Requirement::equals(keys::OS, "linux"));
    }
    let spreads_by_default = lacks(config, SELECTOR)
        && lacks(config, SPREAD)
        && Profile::of(cluster).is_at_least(Version(4, 11));
    constraints.spread_keys = match spreads_by_default {
        true => default_spread_keys(cluster),
        false => spread_keys(config, config.get(SPREAD)),
    };
    let claim = config.known(CLAIM);
    constraints
        .volumes
        .extend(claim.and_then(|name| Volume::claimed_as(cluster, NAMESPACE, name)));
    constraints
}

fn default_spread_keys(cluster: &Cluster) -> Vec<&'static str> {
    let has_zones = Node::seen(cluster)
        .iter()
        .any(|node| node.labels().has(keys::ZONE));
    let mut spread = vec![keys::WORKER];
    spread.extend(has_zones.then_some(keys::ZONE));
    spread
}

//! Where the ingress operator puts routers.

use crate::constraints::Constraints;
use crate::service::Service;
use noderoles_sdk::{
    Cluster, Need, NotRun, Object, Operator, Placement, Profile, Requirement, Selector, Term,
    Topology, keys, kinds,
};

pub const NODE_PLACEMENT: &str = "spec.nodePlacement";
const DEFAULT_PLACEMENT: &str = "status.defaultPlacement";
const STRATEGY_FIELDS: [&str; 2] = [
    "status.endpointPublishingStrategy.type",
    "spec.endpointPublishingStrategy.type",
];

pub fn needs() -> Vec<Need> {
    let controllers = Need::of(kinds::INGRESS_CONTROLLER)
        .in_namespace("openshift-ingress-operator")
        .fields(&[
            NODE_PLACEMENT,
            "spec.replicas",
            "metadata.deletionTimestamp",
        ])
        .fields(&STRATEGY_FIELDS);
    let mut needs = Profile::needs();
    needs.push(controllers);
    needs.push(Need::of(kinds::INGRESS_CONFIG).fields(&[DEFAULT_PLACEMENT]));
    needs
}

/// The IngressControllers that want routers.
pub fn controllers(cluster: &Cluster) -> Result<Vec<Object>, NotRun> {
    let wants_routers = |it: &Object| {
        !it.is_deleting()
            && it.get("spec.replicas").int() != Some(0)
            && !it.is_templated(NODE_PLACEMENT)
    };
    Ok(cluster
        .objects(kinds::INGRESS_CONTROLLER)?
        .iter()
        .copied()
        .filter(wants_routers)
        .collect())
}

/// The routers of every IngressController whose selector the operator accepts.
pub fn services(cluster: &Cluster) -> Vec<Service> {
    controllers(cluster)
        .unwrap_or_default()
        .into_iter()
        .filter_map(|it| service(cluster, it).ok())
        .collect()
}

/// The error says why the operator refuses the node selector.
pub fn service(cluster: &Cluster, controller: Object) -> Result<Service, String> {
    let profile = Profile::of(cluster);
    let config = cluster
        .named(kinds::INGRESS_CONFIG, "cluster")
        .ok()
        .flatten();
    let on_control_plane =
        config.is_some_and(|config| config.known(DEFAULT_PLACEMENT) == Some("ControlPlane"));
    let topology = if on_control_plane {
        profile.control_plane
    } else {
        profile.infrastructure
    };

    let placement = controller.get(NODE_PLACEMENT);
    let mut constraints = Constraints::from(Placement::new(placement));
    if placement.key("nodeSelector").is_null() {
        let role = if on_control_plane {
            keys::MASTER
        } else {
            keys::WORKER
        };
        constraints.own.selector.requirements = vec![
            Requirement::equals(keys::OS, "linux"),
            Requirement::equals(role, ""),
        ];
        constraints.own_source = "the default for routers";
    } else {
        constraints.own.selector = Selector::from_label_selector(placement.key("nodeSelector"))?;
        let is_plain = |it: &&Requirement| it.operator == Operator::In && it.values.len() == 1;
        if let Some(other) = constraints
            .own
            .selector
            .requirements
            .iter()
            .find(|it| !is_plain(it))
        {
            return Err(format!(
                "only matchLabels and In with one value work, not {other}"
            ));
        }
    }
    if !on_control_plane {
        let not_remote = Requirement {
            key: "node.openshift.io/remote-worker",
            operator: Operator::NotIn,
            values: vec![""],
        };
        constraints.own.affinity = Some(vec![Term {
            labels: Selector {
                requirements: vec![not_remote],
            },
            names: Vec::new(),
        }]);
    }

    // With no Infrastructure in sight this may be a single node, where routers share it unless they bind its ports.
    let may_be_single =
        topology == Topology::SingleReplica || cluster.seen(kinds::INFRASTRUCTURE).is_empty();
    let replicas = controller
        .get("spec.replicas")
        .count()
        .unwrap_or(if may_be_single { 1 } else { 2 });
    let binds_ports = STRATEGY_FIELDS
        .iter()
        .find_map(|field| controller.known(field))
        == Some("HostNetwork");
    Ok(Service {
        object: controller,
        part: "",
        pods: "its routers".into(),
        field: NODE_PLACEMENT,
        namespace: "openshift-ingress",
        constraints,
        nodes_needed: if topology == Topology::SingleReplica && !binds_ports {
            1
        } else {
            replicas
        },
        outage: "its routes are down",
    })
}

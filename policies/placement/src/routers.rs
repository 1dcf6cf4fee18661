//! Where the ingress operator puts routers.

use crate::constraints::{Constraints, placement_of};
use crate::service::Service;
use noderoles_sdk::{
    Cluster, Json, Need, NotRun, Object, Operator, Platform, Profile, Requirement, Selector, Term,
    Topology, Version, keys, kinds,
};

pub const NODE_PLACEMENT: &str = "spec.nodePlacement";
pub const NODE_SELECTOR: &str = "spec.nodePlacement.nodeSelector";
const DEFAULT_PLACEMENT: &str = "status.defaultPlacement";
const STRATEGY_FIELDS: [&str; 2] = [
    "status.endpointPublishingStrategy.type",
    "spec.endpointPublishingStrategy.type",
];
const HOST_NETWORK: &str = "spec.endpointPublishingStrategy.hostNetwork";
const DEFAULT_PORTS: [(&str, i64); 3] = [("httpPort", 80), ("httpsPort", 443), ("statsPort", 1936)];

pub fn needs() -> Vec<Need> {
    let controllers = Need::of(kinds::INGRESS_CONTROLLER)
        .in_namespace("openshift-ingress-operator")
        .fields(&[
            NODE_PLACEMENT,
            "spec.replicas",
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp",
            HOST_NETWORK,
        ])
        .fields(&STRATEGY_FIELDS);
    let mut needs = Profile::needs();
    needs.push(controllers);
    needs.push(Need::of(kinds::INGRESS_CONFIG).fields(&[DEFAULT_PLACEMENT]));
    needs
}

/// The IngressControllers that want routers, in the order in which they got them.
pub fn controllers(cluster: &Cluster) -> Result<Vec<Object>, NotRun> {
    let mut controllers = cluster.objects(kinds::INGRESS_CONTROLLER)?.to_vec();
    controllers.retain(|controller| {
        !controller.is_deleting()
            && controller.get("spec.replicas").int() != Some(0)
            && !controller.is_templated(NODE_PLACEMENT)
            && !controller.leaves_open(NODE_SELECTOR)
    });
    controllers.sort_by_key(|controller| {
        (
            controller.name() != "default",
            controller.created().unwrap_or(i64::MAX),
        )
    });
    Ok(controllers)
}

/// The routers of every IngressController whose selector the operator accepts.
pub fn services(cluster: &Cluster) -> Vec<Service> {
    controllers(cluster)
        .unwrap_or_default()
        .into_iter()
        .filter_map(|controller| service(cluster, controller).ok())
        .collect()
}

/// The error says why the operator refuses the node selector.
pub fn service(cluster: &Cluster, controller: Object) -> Result<Service, String> {
    let on_control_plane = match cluster.named(kinds::INGRESS_CONFIG, "cluster") {
        Ok(Some(config)) => config.known(DEFAULT_PLACEMENT) == Some("ControlPlane"),
        _ => false,
    };
    Ok(Service {
        object: controller,
        component: "",
        pods: "its routers".into(),
        field: NODE_PLACEMENT,
        placement_fields: &[NODE_PLACEMENT],
        namespace: "openshift-ingress",
        workload: (kinds::DEPLOYMENT, format!("router-{}", controller.name())),
        constraints: constraints(cluster, controller, on_control_plane)?,
        nodes_needed: nodes_needed(cluster, controller, on_control_plane),
        outage: "its routes are down",
        stops_first: false,
        host_ports: host_ports(Profile::of(cluster), controller),
        replica_volumes: Vec::new(),
    })
}

/// Off the clouds, routers are on the host's network by default.
fn is_on_host_network(profile: &Profile, controller: Object) -> bool {
    use Platform::{BareMetal, Nutanix, OpenStack, VSphere};
    if let Some(strategy) = STRATEGY_FIELDS
        .iter()
        .find_map(|field| controller.known(field))
    {
        return strategy == "HostNetwork";
    }
    let is_off_the_clouds = matches!(
        profile.platform,
        Platform::None | BareMetal | Nutanix | OpenStack | VSphere
    );
    is_off_the_clouds && !controller.is_part() && !controller.is_templated(STRATEGY_FIELDS[1])
}

fn host_ports(profile: &Profile, controller: Object) -> Vec<i64> {
    if !is_on_host_network(profile, controller) || controller.leaves_open(HOST_NETWORK) {
        return Vec::new();
    }
    let port = |(field, default)| {
        let stated = controller.get(HOST_NETWORK).key(field).int();
        stated.filter(|&port| port > 0).unwrap_or(default)
    };
    DEFAULT_PORTS.map(port).into()
}

fn constraints(
    cluster: &Cluster,
    controller: Object,
    on_control_plane: bool,
) -> Result<Constraints, String> {
    let mut constraints = Constraints::from(placement_of(controller, NODE_PLACEMENT));
    let selector = controller.get(NODE_SELECTOR);
    if selector.is_null() {
        constraints.own.selector = default_selector(on_control_plane);
        constraints.own_source = "the default for routers";
    } else {
        constraints.own.selector = parse_selector(selector)?;
    }
    if !on_control_plane && !Profile::of(cluster).is_before(Version(4, 13)) {
        constraints.own.affinity = Some(vec![not_on_remote_workers()]);
    }
    Ok(constraints)
}

fn default_selector(on_control_plane: bool) -> Selector {
    let role = if on_control_plane {
        keys::MASTER
    } else {
        keys::WORKER
    };
    let requirements = vec![
        Requirement::equals(keys::OS, "linux"),
        Requirement::equals(role, ""),
    ];
    Selector { requirements }
}

fn parse_selector(selector: Json) -> Result<Selector, String> {
    let selector = Selector::from_label_selector(selector)?;
    for requirement in &selector.requirements {
        if requirement.operator != Operator::In || requirement.values.len() != 1 {
            return Err(format!(
                "only matchLabels and In with one value work, not {requirement}"
            ));
        }
    }
    Ok(selector)
}

fn not_on_remote_workers() -> Term {
    let mut term = Term::default();
    term.labels.requirements.push(Requirement {
        key: "node.openshift.io/remote-worker",
        operator: Operator::NotIn,
        values: vec![""],
    });
    term
}

/// Each router takes a node of its own, but on a single node they share it unless they bind its ports.
fn nodes_needed(cluster: &Cluster, controller: Object, on_control_plane: bool) -> usize {
    let profile = Profile::of(cluster);
    let topology = if on_control_plane {
        profile.control_plane
    } else {
        profile.infrastructure
    };
    let is_single_node = topology == Topology::SingleReplica;
    if is_single_node && !is_on_host_network(profile, controller) {
        return 1;
    }
    let may_be_single_node = is_single_node || cluster.seen(kinds::INFRASTRUCTURE).is_empty();
    let may_want_one = may_be_single_node || controller.is_part();
    let default_replicas = if may_want_one { 1 } else { 2 };
    controller
        .get("spec.replicas")
        .count()
        .unwrap_or(default_replicas)
}

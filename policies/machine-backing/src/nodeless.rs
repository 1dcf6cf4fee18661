//! Machines that have no Node.

use noderoles_sdk::{
    Cluster, Coverage, Machine, Need, Node, NotRun, Object, Platform, Profile, evidence, kinds,
    text,
};
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

const ADDRESSES: &str = "status.addresses[*].address";
const BARE_METAL_HOST: &str = "metadata.annotations[metal3.io/BareMetalHost]";

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(evidence::needs());
    needs.push(
        Node::need()
            .fields(Node::MACHINE)
            .fields(Node::PROVIDER_ID)
            .fields(&[ADDRESSES]),
    );
    needs.push(Machine::need().fields(&[
        Machine::CREATED,
        "metadata.deletionTimestamp",
        "spec.providerID",
        "status.authoritativeAPI",
        "status.errorMessage",
        "status.providerStatus.conditions[*].message",
        "status.providerStatus.conditions[*].status",
        ADDRESSES,
        BARE_METAL_HOST,
    ]));
    needs
}

/// A Machine with no Node, which is neither being deleted nor left to the Cluster API.
pub struct NodelessMachine {
    pub machine: Machine,
    /// Whether it has had its hour to become a node.
    pub is_overdue: bool,
    pub likely_host: Option<LikelyHost>,
}

/// A node that looks like a Machine's host.
#[derive(Clone, Copy)]
pub struct LikelyHost {
    pub node: Node,
    /// What the two share: `provider ID`, `name` or `address`.
    pub shared: &'static str,
}

impl NodelessMachine {
    pub fn all(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        cluster.derived(find).as_deref().map_err(Clone::clone)
    }

    /// The same, but fails if there are any and the input may lack some nodes, one of which could be their host.
    pub fn checked_against_every_node(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        let machines = Self::all(cluster)?;
        if !machines.is_empty() {
            evidence::every_node(cluster)?;
        }
        Ok(machines)
    }

    /// On bare metal a Machine may wait for a host, or stay unlinked, for good.
    pub fn is_on_bare_metal(&self, cluster: &Cluster) -> bool {
        Profile::of(cluster).platform == Platform::BareMetal
            || !self.machine.get(BARE_METAL_HOST).is_null()
    }
}

/// What the Machine's controller says is wrong, in quotes.
pub fn error_of(machine: Machine) -> Option<String> {
    if let Some(message) = machine.get("status.errorMessage").text() {
        return Some(text::excerpt(message));
    }
    let conditions = machine.get("status.providerStatus.conditions").items();
    let failed = conditions
        .iter()
        .find(|condition| condition.key("status").bool() == Some(false))?;
    failed.key("message").text().map(text::excerpt)
}

fn find(cluster: &Cluster) -> Result<Vec<NodelessMachine>, NotRun> {
    let node_names = LazyCell::new(|| node_names(cluster));
    let nodes_by_identifier = LazyCell::new(|| nodes_by_identifier(cluster));
    let mut nodeless = Vec::new();
    for machine in Machine::all(cluster)? {
        let has_node = match machine.node_name() {
            Some(name) => !would_see_node(cluster, machine) || node_names.contains(name),
            None => false,
        };
        // A part has no status, which is where the link to a node would be.
        let may_have_node = has_node || machine.is_part();
        if may_have_node || is_being_deleted(machine) || is_left_to_cluster_api(machine) {
            continue;
        }
        nodeless.push(NodelessMachine {
            machine,
            is_overdue: machine.is_overdue(cluster),
            likely_host: likely_host(machine, &nodes_by_identifier),
        });
    }
    Ok(nodeless)
}

/// Whether the input would hold the Machine's node if that existed. In files a missing node was more likely left out,
/// unless its Machine has failed.
fn would_see_node(cluster: &Cluster, machine: Machine) -> bool {
    cluster.coverage(kinds::NODE) == Coverage::Whole
        || (machine.has_ended() && evidence::has_every_node(cluster))
}

fn is_being_deleted(machine: Machine) -> bool {
    machine.is_deleting() || machine.phase() == Some("Deleting")
}

fn is_left_to_cluster_api(machine: Machine) -> bool {
    machine
        .known("status.authoritativeAPI")
        .is_some_and(|api| api != "MachineAPI")
}

fn likely_host(machine: Machine, nodes: &HashMap<String, Node>) -> Option<LikelyHost> {
    for (shared, identifier) in identifiers(*machine) {
        if let Some(&node) = nodes.get(&identifier) {
            return Some(LikelyHost { node, shared });
        }
    }
    None
}

fn node_names(cluster: &Cluster) -> HashSet<&'static str> {
    let nodes = cluster.seen(kinds::NODE);
    nodes.iter().map(|node| node.name()).collect()
}

fn nodes_by_identifier(cluster: &Cluster) -> HashMap<String, Node> {
    let mut nodes = HashMap::new();
    for node in Node::seen(cluster) {
        for (_, identifier) in identifiers(*node) {
            nodes.insert(identifier, node);
        }
        if let Some(machine_name) = node.machine_name() {
            nodes.insert(machine_name.into(), node);
        }
    }
    nodes
}

/// The values that can tie a Machine to a node, each after what messages call it. They are in lower case, since
/// Azure's provider IDs differ in case between the two.
fn identifiers(object: Object) -> Vec<(&'static str, String)> {
    let mut identifiers = Vec::new();
    if let Some(provider_id) = object.known("spec.providerID") {
        identifiers.push(("provider ID", provider_id.to_ascii_lowercase()));
    }
    identifiers.push(("name", object.name().to_ascii_lowercase()));
    for item in object.get("status.addresses").items() {
        if let Some(address) = object.trusted(item.key("address")) {
            identifiers.push(("address", address.to_ascii_lowercase()));
        }
    }
    identifiers
}

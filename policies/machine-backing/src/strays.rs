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
pub struct Stray {
    pub machine: Machine,
    /// Whether it has had its hour to become a node.
    pub is_overdue: bool,
    /// A node that looks like its host, and what they share.
    pub likely_host: Option<(Node, &'static str)>,
}

impl Stray {
    pub fn all(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        cluster.derived(find).as_deref().map_err(Clone::clone)
    }

    /// Those of which it can be said that no node is their host. The nodes matter only if there are any.
    pub fn among_every_node(cluster: &Cluster) -> Result<&'static [Self], NotRun> {
        let strays = Self::all(cluster)?;
        if strays.is_empty() {
            Ok(strays)
        } else {
            evidence::every_node(cluster).map(|_| strays)
        }
    }

    /// On bare metal a Machine may wait for a host, or stay unlinked, for good.
    pub fn is_on_bare_metal(&self, cluster: &Cluster) -> bool {
        Profile::of(cluster).platform == Platform::BareMetal
            || !self.machine.get(BARE_METAL_HOST).is_null()
    }
}

/// What the Machine's controller says is wrong, in quotes.
pub fn error_of(machine: Machine) -> Option<String> {
    let failed_condition = || {
        let mut conditions = machine
            .get("status.providerStatus.conditions")
            .items()
            .iter();
        conditions
            .find(|condition| condition.key("status").bool() == Some(false))?
            .key("message")
            .text()
    };
    machine
        .get("status.errorMessage")
        .text()
        .or_else(failed_condition)
        .map(text::excerpt)
}

fn find(cluster: &Cluster) -> Result<Vec<Stray>, NotRun> {
    let mut machines = Machine::all(cluster)?;
    // From files, a missing node is more likely a gap in the input, unless its Machine has failed.
    let is_live = cluster.coverage(kinds::NODE) == Coverage::Whole;
    let names = LazyCell::new(|| {
        cluster
            .seen(kinds::NODE)
            .iter()
            .map(|node| node.name())
            .collect::<HashSet<_>>()
    });
    machines.retain(|machine| {
        let can_tell = || is_live || (machine.has_ended() && evidence::every_node(cluster).is_ok());
        let is_linked = machine
            .node_name()
            .is_some_and(|name| !can_tell() || names.contains(name));
        let is_leaving = || machine.is_deleting() || machine.phase() == Some("Deleting");
        !is_linked
            && !is_leaving()
            && matches!(
                machine.known("status.authoritativeAPI"),
                None | Some("MachineAPI")
            )
    });
    let hosts = if machines.is_empty() {
        HashMap::new()
    } else {
        nodes_by_clue(cluster)
    };
    let stray = |machine: Machine| Stray {
        machine,
        is_overdue: machine.is_overdue(cluster),
        likely_host: clues(*machine).find_map(|(what, clue)| Some((*hosts.get(&clue)?, what))),
    };
    Ok(machines.into_iter().map(stray).collect())
}

fn nodes_by_clue(cluster: &Cluster) -> HashMap<String, Node> {
    let mut hosts = HashMap::new();
    for node in Node::seen(cluster) {
        hosts.extend(clues(*node).map(|(_, clue)| (clue, node)));
        hosts.extend(node.machine_name().map(|name| (name.into(), node)));
    }
    hosts
}

/// What can tie a Machine to a node, in lower case: Azure's provider IDs differ in case between the two.
fn clues(object: Object) -> impl Iterator<Item = (&'static str, String)> {
    let addresses = object
        .get("status.addresses")
        .items()
        .iter()
        .map(move |it| ("address", object.trusted(it.key("address"))));
    let others = [
        ("provider ID", object.known("spec.providerID")),
        ("name", Some(object.name())),
    ];
    others
        .into_iter()
        .chain(addresses)
        .filter_map(|(what, clue)| Some((what, clue?.to_ascii_lowercase())))
}

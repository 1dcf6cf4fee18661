//! Nodes that are not there yet: those on their way, and those that an autoscaler would add.

use super::footprint::ALLOCATABLE;
use crate::plan::Plan;
use noderoles_sdk::{
    Json, Labels, Machine, MachineSet, Need, Node, Object, Prospect, Taint, keys, kinds,
};
use std::collections::{HashMap, HashSet};

const CPUS: &str = "metadata.annotations[machine.openshift.io/vCPU]";
const MEBIBYTES: &str = "metadata.annotations[machine.openshift.io/memoryMb]";
const GPUS: &str = "metadata.annotations[machine.openshift.io/GPU]";
/// The kubelet's limit on OpenShift.
const POD_SLOTS: &str = "250";

pub fn needs() -> Vec<Need> {
    let mut needs = Prospect::needs();
    needs.push(MachineSet::need().fields(&[CPUS, MEBIBYTES, GPUS]));
    needs
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// This MachineSet lacks replicas.
    Coming(&'static str),
    /// An autoscaler may grow this MachineSet.
    Autoscaled(&'static str),
    /// A master is replaced.
    ControlPlane,
}

pub struct Spares {
    pub origin: Origin,
    /// The node that they will be like.
    pub sibling: Option<Node>,
    pub nodes: Vec<Node>,
}

/// No group has more than `most` nodes. Those that come by themselves are first.
pub fn all(plan: &Plan, most: usize) -> Vec<Spares> {
    let mut all = Vec::new();
    for &master in &plan.replaced_masters {
        let taints = master.taints().filter(|taint| !taint.is_automatic());
        let blueprint = Blueprint {
            labels: master.labels(),
            taints: taints.collect(),
            allocatable: master.get(ALLOCATABLE),
        };
        all.push(blueprint.spares(Origin::ControlPlane, Some(master), 1));
    }
    let mut members = members_by_set(plan);
    let dark_zones = dark_zones(plan);
    for set in MachineSet::seen(plan.after) {
        let mut members = members.remove(set.name()).unwrap_or_default();
        // The input may lack some of its Machines, or all.
        members.staying += set.ready_replicas().saturating_sub(members.seen);
        let coming = set.replicas().saturating_sub(members.staying);
        let autoscaled = set
            .autoscaler_maximum()
            .saturating_sub(members.staying + coming);
        let blueprint = Blueprint::of_set(set, members.sibling);
        let zone = blueprint.labels.get(keys::ZONE);
        if set.is_deleting() || zone.is_some_and(|zone| dark_zones.contains(zone)) {
            continue;
        }
        all.push(blueprint.spares(
            Origin::Coming(set.name()),
            members.sibling,
            coming.min(most),
        ));
        // An autoscaler adds a node only for a pod that fits what it knows of the set.
        let is_empty = members.sibling.is_none() && members.staying + coming == 0;
        let labels = match is_empty {
            true => set.labels_seen_from_zero(),
            false => blueprint.labels,
        };
        let known = Blueprint {
            labels,
            ..blueprint
        };
        all.push(known.spares(
            Origin::Autoscaled(set.name()),
            members.sibling,
            autoscaled.min(most),
        ));
    }
    all.retain(|spares| !spares.nodes.is_empty());
    all.sort_by_key(|spares| matches!(spares.origin, Origin::Autoscaled(_)));
    all
}

#[derive(Default)]
struct Members {
    seen: usize,
    /// The Machines that count as replicas, and bring no new node.
    staying: usize,
    sibling: Option<Node>,
}

fn members_by_set(plan: &Plan) -> HashMap<&'static str, Members> {
    let cluster = plan.before;
    let mut by_set = HashMap::<_, Members>::new();
    for machine in Machine::seen(cluster) {
        let Some(set) = MachineSet::of_machine(cluster, machine) else {
            continue;
        };
        let members = by_set.entry(set.name()).or_default();
        members.seen += 1;
        if machine.is_settled(cluster) && !plan.departing_machines.contains(machine.name()) {
            members.staying += 1;
        }
        if members.sibling.is_none() {
            let node = machine
                .node_name()
                .and_then(|name| cluster.named(kinds::NODE, name).ok());
            members.sibling = node.flatten().map(Node);
        }
    }
    by_set
}

/// A zone that loses all its nodes at once is taken to be able to start no other.
fn dark_zones(plan: &Plan) -> HashSet<&'static str> {
    let dark: HashSet<_> = plan.dark.iter().map(|node| node.name()).collect();
    let mut zones: HashSet<_> = plan.dark.iter().filter_map(|node| node.zone()).collect();
    for node in Node::seen(plan.after) {
        if let Some(zone) = node.zone().filter(|_| !dark.contains(node.name())) {
            zones.remove(zone);
        }
    }
    zones
}

struct Blueprint {
    labels: Labels,
    taints: Vec<Taint>,
    allocatable: Json,
}

impl Blueprint {
    fn of_set(set: MachineSet, sibling: Option<Node>) -> Self {
        let mut labels: Vec<_> = set.labels_at_birth().iter().collect();
        let mut add = |key, value| {
            if labels.iter().all(|(known, _)| *known != key) {
                labels.push((key, value));
            }
        };
        // Labels that were set by hand do not reach a new node.
        for (key, value) in sibling.iter().flat_map(|node| node.labels().iter()) {
            if keys::is_from_hardware(key) || !keys::is_administrators(key) {
                add(key, value);
            }
        }
        add(keys::ARCH, "amd64");

        let taints = set.taints_at_birth().collect();
        let labels = labels
            .into_iter()
            .map(|(key, value)| (key, Json::Text(value)));
        Self {
            labels: Labels::new(map(labels)),
            taints,
            allocatable: sibling.map_or_else(|| stated_size(set), |node| node.get(ALLOCATABLE)),
        }
    }

    fn spares(&self, origin: Origin, sibling: Option<Node>, count: usize) -> Spares {
        let like = match (origin, sibling) {
            (Origin::Coming(set), _) => format!("{set}/coming"),
            (Origin::Autoscaled(set), _) => format!("{set}/autoscaled"),
            (Origin::ControlPlane, master) => master.map_or("", |node| node.name()).into(),
        };
        // No real node has a slash in its name.
        let node = |number| self.node(format!("{like}/{number}").leak());
        Spares {
            origin,
            sibling,
            nodes: (0..count).map(node).collect(),
        }
    }

    fn node(&self, name: &'static str) -> Node {
        let labels = self.labels.with(keys::HOSTNAME, Some(name)).iter();
        let labels = map(labels.map(|(key, value)| (key, Json::Text(value))));
        let taints: Vec<_> = self.taints.iter().map(|taint| taint.to_json()).collect();
        Node(Object::new(map([
            (
                "metadata",
                map([("name", Json::Text(name)), ("labels", labels)]),
            ),
            ("spec", map([("taints", Json::List(taints.leak()))])),
            ("status", map([("allocatable", self.allocatable)])),
        ])))
    }
}

/// What the Machine API has noted on a set, for the autoscaler to go by while it has no node.
fn stated_size(set: MachineSet) -> Json {
    let Some(mebibytes) = set.get(MEBIBYTES).int() else {
        return Json::Null;
    };
    map([
        ("cpu", set.get(CPUS)),
        ("memory", Json::Text(format!("{mebibytes}Mi").leak())),
        ("nvidia.com/gpu", set.get(GPUS)),
        ("pods", Json::Text(POD_SLOTS)),
    ])
}

fn map(entries: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    Json::Map(Vec::from_iter(entries).leak())
}

//! The room that pods take on a node, and the room that a node has.

use super::quantity::{self, ONE};
use noderoles_sdk::Json;

/// The field of a Node that gives its room.
pub const ALLOCATABLE: &str = "status.allocatable";
const POD_SLOTS: &str = "pods";

/// How much there is of each named thing. What is not listed is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Amounts(Vec<(&'static str, i64)>);

impl Amounts {
    /// From a map of quantities.
    pub fn of_quantities(map: Json) -> Self {
        let amount =
            |&(name, value): &(&'static str, Json)| Some((name, quantity::parse(value.text()?)?));
        map.entries().iter().filter_map(amount).collect()
    }

    fn find(&self, name: &str) -> Option<i64> {
        let entry = self.0.iter().find(|(known, _)| *known == name);
        entry.map(|&(_, amount)| amount)
    }

    pub fn get(&self, name: &str) -> i64 {
        self.find(name).unwrap_or(0)
    }

    /// Takes in other amounts. `combine` is for the names that both have.
    fn merge(&mut self, other: &Self, combine: fn(i64, i64) -> i64) {
        for &(name, theirs) in &other.0 {
            match self.0.iter_mut().find(|(known, _)| *known == name) {
                Some((_, ours)) => *ours = combine(*ours, theirs),
                None => self.0.push((name, theirs)),
            }
        }
    }

    fn add(&mut self, other: &Self) {
        self.merge(other, i64::saturating_add);
    }

    fn raise_to(&mut self, other: &Self) {
        self.merge(other, i64::max);
    }

    fn overwrite_with(&mut self, other: &Self) {
        self.merge(other, |_, theirs| theirs);
    }
}

impl FromIterator<(&'static str, i64)> for Amounts {
    fn from_iter<All: IntoIterator<Item = (&'static str, i64)>>(entries: All) -> Self {
        let mut amounts = Self::default();
        for entry in entries {
            match amounts.0.iter_mut().find(|(known, _)| *known == entry.0) {
                Some((_, amount)) => *amount = amount.saturating_add(entry.1),
                None => amounts.0.push(entry),
            }
        }
        amounts
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct HostPort {
    number: i64,
    protocol: &'static str,
    /// None stands for every address.
    address: Option<&'static str>,
}

impl HostPort {
    fn new(port: Json, uses_host_network: bool) -> Option<Self> {
        let given = |key| port.key(key).int().filter(|number| *number > 0);
        let implied = given("containerPort").filter(|_| uses_host_network);
        let address = port.key("hostIP").text();
        Some(Self {
            number: given("hostPort").or(implied)?,
            protocol: port.key("protocol").text().unwrap_or("TCP"),
            address: address.filter(|address| !matches!(*address, "" | "0.0.0.0")),
        })
    }

    fn clashes_with(self, other: Self) -> bool {
        let addresses_differ = self.address.zip(other.address).is_some_and(|(a, b)| a != b);
        self.number == other.number && self.protocol == other.protocol && !addresses_differ
    }
}

/// Of one pod, or of all that are on a node.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Footprint {
    requests: Amounts,
    /// The number of volumes of each CSI driver.
    pub attachments: Amounts,
    ports: Vec<HostPort>,
}

impl Footprint {
    /// From the spec of a pod or a template. Volumes are left out.
    pub fn of(spec: Json) -> Self {
        let uses_host_network = spec.key("hostNetwork").bool() == Some(true);
        let mut footprint = Self::default();
        let mut peak_while_starting = Amounts::default();
        for &container in spec.key("initContainers").items() {
            if container.key("restartPolicy").text() == Some("Always") {
                footprint.add_container(container, uses_host_network);
            } else {
                // It runs beside the sidecars that were listed before it.
                let mut at_once = requests_of(container);
                at_once.add(&footprint.requests);
                peak_while_starting.raise_to(&at_once);
            }
        }
        for &container in spec.key("containers").items() {
            footprint.add_container(container, uses_host_network);
        }
        let requests = &mut footprint.requests;
        requests.raise_to(&peak_while_starting);
        requests.overwrite_with(&Amounts::of_quantities(spec.get("resources.requests")));
        requests.add(&Amounts::of_quantities(spec.key("overhead")));
        requests.0.push((POD_SLOTS, ONE));
        footprint
    }

    /// Of the pod that a template would make, going also by one that it has made. Admission adds
    /// containers, overhead and default requests, and will do so again.
    pub fn of_replacement(template: Json, pod: Json) -> Self {
        let containers = |spec: Json| {
            let lists = ["containers", "initContainers"].map(|list| spec.key(list).items().len());
            lists.iter().sum::<usize>()
        };
        let stated = Self::of(template);
        let mut footprint = Self::of(pod);
        if containers(pod) > containers(template) || !pod.key("overhead").is_null() {
            footprint.requests.raise_to(&stated.requests);
        } else {
            footprint.requests.overwrite_with(&stated.requests);
        }
        if !stated.ports.is_empty() {
            footprint.ports = stated.ports;
        }
        footprint
    }

    fn add_container(&mut self, container: Json, uses_host_network: bool) {
        self.requests.add(&requests_of(container));
        let ports = container.key("ports").items().iter();
        self.ports
            .extend(ports.filter_map(|&port| HostPort::new(port, uses_host_network)));
    }

    pub fn add(&mut self, other: &Self) {
        self.requests.add(&other.requests);
        self.attachments.add(&other.attachments);
        self.ports.extend_from_slice(&other.ports);
    }

    pub fn cpu(&self) -> i64 {
        self.requests.get("cpu")
    }

    /// What keeps it off a node that holds these pods already.
    pub fn shortage(&self, capacity: &Capacity, loads: &[&Self]) -> Option<Shortage> {
        for &(resource, request) in self.requests.0.iter().filter(|(_, request)| *request > 0) {
            let taken = loads.iter().map(|load| load.requests.get(resource));
            let needed = taken.fold(request, i64::saturating_add);
            if capacity
                .allocatable_of(resource)
                .is_some_and(|limit| needed > limit)
            {
                return Some(Shortage::Resource(resource, request));
            }
        }
        for &(driver, volumes) in &self.attachments.0 {
            let taken: i64 = loads.iter().map(|load| load.attachments.get(driver)).sum();
            if capacity
                .attachments
                .find(driver)
                .is_some_and(|limit| volumes + taken > limit)
            {
                return Some(Shortage::Attachments(driver));
            }
        }
        let taken = || loads.iter().flat_map(|load| &load.ports);
        let is_taken = |port: &&HostPort| taken().any(|other| port.clashes_with(*other));
        let port = self.ports.iter().find(is_taken)?;
        Some(Shortage::Port(port.number))
    }
}

/// A lone limit is the request too.
fn requests_of(container: Json) -> Amounts {
    let resources = container.key("resources");
    let mut requests = Amounts::of_quantities(resources.key("limits"));
    requests.overwrite_with(&Amounts::of_quantities(resources.key("requests")));
    requests
}

pub struct Capacity {
    /// None if the node's size is unknown. Anything is then taken to fit.
    pub allocatable: Option<Amounts>,
    /// Only of the drivers that have a limit.
    pub attachments: Amounts,
}

impl Capacity {
    fn allocatable_of(&self, resource: &str) -> Option<i64> {
        Some(self.allocatable.as_ref()?.get(resource))
    }

    /// The shares of CPU and of memory that these pods leave free, added up. The scheduler prefers
    /// the node with most.
    pub fn share_left(&self, loads: &[&Footprint]) -> f64 {
        let left = |resource| {
            let taken = loads.iter().map(|load| load.requests.get(resource) as f64);
            match self.allocatable_of(resource) {
                Some(limit @ 1..) => 1.0 - taken.sum::<f64>() / limit as f64,
                _ => 0.0,
            }
        };
        left("cpu") + left("memory")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortage {
    /// With the request.
    Resource(&'static str, i64),
    Attachments(&'static str),
    Port(i64),
}

impl Shortage {
    /// As the subject of "shuts out 3".
    pub fn in_words(self) -> String {
        match self {
            Self::Resource(POD_SLOTS, _) => "the limit on pods".into(),
            Self::Resource(resource, request) => {
                let name = if resource == "cpu" { "CPU" } else { resource };
                format!("its {name} request of {}", quantity::in_words(request))
            }
            Self::Attachments(driver) => format!("the limit on volumes of {driver}"),
            Self::Port(number) => format!("its host port {number}"),
        }
    }
}

//! Which pods must leave their nodes in a step, and why.

pub mod drain;
pub mod outage;
pub mod removal;
pub mod rollout;
pub mod taint;
pub mod workloads;

use crate::cluster::owners::Owners;
use crate::cluster::pod::Pod;
use crate::cluster::pods::Pods;
use crate::cluster::volumes;
use noderoles_sdk::{Cause, Cluster, Coverage, Node, Object, ObjectRef, Taint, kinds};
use rollout::Turn;
use std::cell::OnceCell;
use std::collections::HashSet;

/// What befalls a node, a workload or a pod.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// `oc adm drain`. The node stays, and can be uncordoned.
    Drain,
    /// The machine-config operator drains the node, and brings it back with a new config.
    Update(Turn),
    Outage,
    /// A new NoExecute taint.
    Taint(Taint),
    /// The node is deleted, by itself or with its Machine.
    Removal,
    /// A workload's pods are replaced by those of a new template.
    Rollout,
    /// A workload gets this many more replicas.
    Growth(usize),
    /// A pod is deleted.
    Deletion,
}

/// How pods leave.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// Each needs the consent of its budget.
    Eviction,
    Deletion,
    /// The workload keeps its old pods until new ones are Ready.
    Handover,
    /// They stop, but nothing deletes them, for this reason.
    None(&'static str),
}

/// One event, and the pods that it drives away.
pub struct Occasion {
    pub event: Event,
    pub subject: Object,
    pub exit: Exit,
    /// Whether the pods stay Terminating, as no kubelet ends them.
    pub lingers: bool,
    /// Whether the drain waits for ever for a pod that is Terminating already.
    pub is_endless: bool,
    pub pods: Vec<Pod>,
    /// The changes that bring it about.
    pub causes: Vec<Cause>,
    /// The MachineSet that may as well give up another node.
    pub worst_case_of: Option<&'static str>,
}

impl Occasion {
    pub fn new(event: Event, subject: Object, exit: Exit, pods: Vec<Pod>) -> Self {
        Self {
            event,
            subject,
            exit,
            lingers: false,
            is_endless: false,
            pods,
            causes: Vec::new(),
            worst_case_of: None,
        }
    }

    pub fn befalls_a_node(&self) -> bool {
        matches!(
            self.event,
            Event::Drain | Event::Update(_) | Event::Outage | Event::Taint(_) | Event::Removal
        )
    }

    /// None unless it is a part of a rollout.
    pub fn turn(&self) -> Option<Turn> {
        match self.event {
            Event::Update(turn) => Some(turn),
            _ => None,
        }
    }
}

pub struct Plan<'a> {
    pub before: &'a Cluster,
    pub after: &'a Cluster,
    pub owners: Owners<'a>,
    pub occasions: Vec<Occasion>,
    /// The positions of the pods of all occasions.
    pub leaving: HashSet<usize>,
    /// The nodes that take no more pods.
    pub closed: Vec<Node>,
    /// Those that go dark.
    pub dark: Vec<Node>,
    /// The nodes whose hosts are destroyed, with nothing to move etcd off them first.
    pub destroyed: Vec<Node>,
    /// The masters that go only once another has taken their place.
    pub replaced_masters: Vec<Node>,
    pub departing_machines: HashSet<&'static str>,
    pub has_rollout: bool,
    pods: OnceCell<&'static Pods>,
}

impl<'a> Plan<'a> {
    pub fn new(before: &'a Cluster, after: &'a Cluster) -> Self {
        Self {
            before,
            after,
            owners: Owners::new(after),
            occasions: Vec::new(),
            leaving: HashSet::new(),
            closed: Vec::new(),
            dark: Vec::new(),
            destroyed: Vec::new(),
            replaced_masters: Vec::new(),
            departing_machines: HashSet::new(),
            has_rollout: false,
            pods: OnceCell::new(),
        }
    }

    /// On a live cluster, this has them listed with all that their replacements depend on.
    pub fn pods(&self) -> &'static Pods {
        self.pods.get_or_init(|| {
            Owners::ask_for_revisions(self.after);
            volumes::ask_for_all(self.after);
            self.after.coverage(kinds::RUNTIME_CLASS);
            Pods::of(self.before)
        })
    }

    /// The running pods of a node, less static ones and those of DaemonSets, which belong there.
    pub fn guests_on(&self, node: Node) -> Vec<Pod> {
        let is_guest = |pod: &Pod| pod.is_active() && !pod.is_mirror() && !pod.is_of_daemon_set();
        self.pods().on(node.name()).filter(is_guest).collect()
    }

    /// A working node always has some pod, so one that seems to have none is not taken at its word.
    /// Only a live cluster is, and only for a drain or a removal, which may find a node emptied.
    pub fn shows_pods_of(&self, occasion: &Occasion) -> bool {
        let pods = self.pods();
        let is_trusted =
            pods.coverage == Coverage::Whole && !matches!(occasion.event, Event::Taint(_));
        let seems_empty =
            occasion.befalls_a_node() && pods.on(occasion.subject.name()).next().is_none();
        pods.are_known() && (is_trusted || !seems_empty)
    }

    /// A pod leaves on the first occasion that names it.
    pub fn add(&mut self, mut occasion: Occasion) {
        occasion
            .pods
            .retain(|pod| self.leaving.insert(pod.position));
        self.has_rollout |= occasion.turn().is_some();
        self.occasions.push(occasion);
    }

    /// The nodes that the step's operation befalls, if it has this name.
    fn targets_of(&self, name: &str) -> Option<Vec<Node>> {
        let operation = self
            .after
            .operation()
            .filter(|operation| operation.name == name)?;
        let node = |target: &ObjectRef| {
            let found = self.after.named(kinds::NODE, &target.name).ok()??;
            (target.kind == found.kind()).then_some(Node(found))
        };
        operation.targets.iter().map(node).collect()
    }
}

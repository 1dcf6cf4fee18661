//! The nodes that pods may go to, and what is on them.

use super::footprint::{ALLOCATABLE, Amounts, Capacity, Footprint};
use super::newcomer::Newcomer;
use super::spares::{self, Origin, Spares};
use crate::cluster::is_down;
use crate::cluster::pod::Pod;
use crate::cluster::pods::Pods;
use crate::cluster::volumes::{self, Volumes};
use crate::plan::Plan;
use noderoles_sdk::{Cluster, Node, NodeIndex, NodeSet, Placement, Reach, Taint, kinds};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

/// The nodes that one MachineSet may add, all alike.
pub struct SpareGroup {
    pub origin: Origin,
    pub positions: Range<usize>,
    /// The node whose DaemonSets and limits theirs will be like.
    sibling: Option<&'static str>,
}

/// Nodes go by their positions in `index`: first the cluster's, and then the spare ones.
pub struct Hosts<'a> {
    pub cluster: &'a Cluster,
    pub pods: &'static Pods,
    pub index: NodeIndex,
    /// The nodes that are there before any spare one is added.
    pub existing: NodeSet,
    /// Those that are down, or that the step drains, removes or darkens.
    pub closed: NodeSet,
    /// Those that a rollout drains, one after another. Their pods take up room until then.
    pub to_update: NodeSet,
    pub spares: Vec<SpareGroup>,
    positions: HashMap<&'static str, usize>,
    leaving: &'a HashSet<usize>,
    // These are worked out when first asked for, as most forecasts look at few nodes.
    capacities: Vec<OnceCell<Capacity>>,
    /// Before a node is emptied, and after.
    loads: Vec<[OnceCell<Rc<Footprint>>; 2]>,
    loads_by_priority: RefCell<HashMap<(usize, bool, i64), Rc<Footprint>>>,
    by_placement: RefCell<HashMap<Placement, NodeSet>>,
    by_reach: RefCell<HashMap<Reach, NodeSet>>,
    lowest_priority: OnceCell<i64>,
}

impl<'a> Hosts<'a> {
    pub fn new(plan: &'a Plan, newcomers: usize) -> Self {
        let mut nodes = Node::seen(plan.after);
        // A node that goes is still there while it drains.
        let is_gone = |node: &Node| matches!(plan.after.named(kinds::NODE, node.name()), Ok(None));
        nodes.extend(plan.closed.iter().copied().filter(is_gone));
        let positions: HashMap<_, _> = nodes.iter().map(|node| node.name()).zip(0..).collect();
        let existing = NodeSet::new(0..nodes.len());

        let mut closed = NodeSet::new(
            existing
                .positions()
                .filter(|&position| is_down(nodes[position])),
        );
        for &position in plan
            .closed
            .iter()
            .filter_map(|node| positions.get(node.name()))
        {
            closed.insert(position);
        }
        let updates = plan
            .occasions
            .iter()
            .filter(|occasion| occasion.turn().is_some());
        let to_update = NodeSet::new(
            updates.filter_map(|update| positions.get(update.subject.name()).copied()),
        );
        let mut groups = Vec::new();
        for Spares {
            origin,
            sibling,
            nodes: new_nodes,
        } in spares::all(plan, newcomers)
        {
            groups.push(SpareGroup {
                origin,
                positions: nodes.len()..nodes.len() + new_nodes.len(),
                sibling: sibling.map(|node| node.name()),
            });
            nodes.extend(new_nodes);
        }
        Self {
            cluster: plan.after,
            pods: plan.pods(),
            existing,
            closed,
            to_update,
            spares: groups,
            positions,
            leaving: &plan.leaving,
            capacities: nodes.iter().map(|_| OnceCell::new()).collect(),
            loads: nodes.iter().map(|_| Default::default()).collect(),
            loads_by_priority: RefCell::default(),
            by_placement: RefCell::default(),
            by_reach: RefCell::default(),
            lowest_priority: OnceCell::new(),
            index: NodeIndex::new(nodes),
        }
    }

    pub fn position_of(&self, node: &str) -> Option<usize> {
        self.positions.get(node).copied()
    }

    pub fn position_under(&self, pod: Pod) -> Option<usize> {
        self.position_of(pod.node_name()?)
    }

    pub fn spare_group_of(&self, position: usize) -> Option<&SpareGroup> {
        let after = self
            .spares
            .partition_point(|group| group.positions.start <= position);
        self.spares[..after].last()
    }

    /// The nodes that a newcomer may use, however full they are.
    pub fn allowed(&self, newcomer: &Newcomer) -> NodeSet {
        let mut allowed = self.suiting(newcomer);
        allowed.remove(&self.closed);
        allowed
    }

    /// The same, closed ones included.
    pub fn suiting(&self, newcomer: &Newcomer) -> NodeSet {
        if newcomer.obstacle.is_some() {
            return NodeSet::default();
        }
        let mut suiting = self.fitting(&newcomer.placement);
        if let Some(name) = newcomer.node_name {
            // It bypasses the scheduler, so only a taint that evicts keeps it off.
            let evicts = |taint: Taint| taint.evicts() && !newcomer.placement.tolerates(taint);
            let named = self.position_of(name);
            suiting =
                NodeSet::new(named.filter(|&node| !self.index.node(node).taints().any(evicts)));
        }
        for reach in &newcomer.volumes.reaches {
            suiting.keep(&self.within(reach));
        }
        suiting
    }

    /// By selector, affinity and taints.
    pub fn fitting(&self, placement: &Placement) -> NodeSet {
        let mut known = self.by_placement.borrow_mut();
        let fitting = known.entry(placement.clone());
        fitting
            .or_insert_with(|| self.index.fitting(placement))
            .clone()
    }

    pub fn within(&self, reach: &Reach) -> NodeSet {
        let mut known = self.by_reach.borrow_mut();
        let nodes = known.entry(reach.clone());
        nodes.or_insert_with(|| reach.nodes(&self.index)).clone()
    }

    pub fn has_pods_below(&self, priority: i64) -> bool {
        let lowest = self.lowest_priority.get_or_init(|| {
            let priorities = self.pods.all().map(Pod::priority);
            priorities.min().unwrap_or(i64::MAX)
        });
        *lowest < priority
    }

    pub fn capacity(&self, position: usize) -> &Capacity {
        self.capacities[position].get_or_init(|| {
            let allocatable = self.index.node(position).get(ALLOCATABLE);
            let limits = volumes::attachment_limits(self.cluster, self.model_of(position));
            Capacity {
                allocatable: (!allocatable.is_null()).then(|| Amounts::of_quantities(allocatable)),
                attachments: limits.into_iter().collect(),
            }
        })
    }

    /// Of the pods that stay on a node, less those that would be preempted.
    pub fn load(
        &self,
        position: usize,
        is_emptied: bool,
        preempts_below: Option<i64>,
    ) -> Rc<Footprint> {
        let add_up = |lowest_priority| self.add_up(position, is_emptied, lowest_priority);
        let Some(priority) = preempts_below else {
            let load = &self.loads[position][usize::from(is_emptied)];
            return load.get_or_init(|| add_up(i64::MIN)).clone();
        };
        let mut known = self.loads_by_priority.borrow_mut();
        let load = known.entry((position, is_emptied, priority));
        load.or_insert_with(|| add_up(priority)).clone()
    }

    fn add_up(&self, position: usize, is_emptied: bool, lowest_priority: i64) -> Rc<Footprint> {
        let is_spare = !self.existing.contains(position);
        let awaits_its_turn = self.to_update.contains(position) && !is_emptied;
        let stays = |pod: &Pod| match is_spare {
            true => pod.is_of_daemon_set(),
            false => awaits_its_turn || !self.leaving.contains(&pod.position),
        };
        let mut load = Footprint::default();
        let mut attached = Vec::new();
        for pod in self.pods.on(self.model_of(position)).filter(stays) {
            if !pod.is_finished() && pod.priority() >= lowest_priority {
                load.add(&Footprint::of(pod.spec()));
                attached.extend(Volumes::of(self.cluster, pod.namespace(), pod.spec()).attached);
            }
        }
        // Pods may share a volume.
        attached.sort_unstable();
        attached.dedup();
        load.attachments = attached
            .into_iter()
            .map(|(_, driver)| (driver, 1))
            .collect();
        Rc::new(load)
    }

    /// The name of the node itself or, for a spare one, of its sibling.
    fn model_of(&self, position: usize) -> &'static str {
        let sibling = self
            .spare_group_of(position)
            .and_then(|group| group.sibling);
        sibling.unwrap_or_else(|| self.index.node(position).name())
    }
}

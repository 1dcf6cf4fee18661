//! One of the ways in which pods could be packed onto the nodes.

mod objections;

pub(super) use objections::Objection;

use super::footprint::{Footprint, Shortage};
use super::neighbours::{Counted, Counts};
use super::roster::Roster;
use super::{Origin, Scheduler, Shape};
use crate::cluster::pod::Pod;
use fastrand::Rng;
use noderoles_sdk::NodeSet;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Like the real scheduler, it stops looking once it has found enough nodes to choose from.
const CANDIDATES: usize = 8;
/// A search starts among this many nodes, or one for each newcomer. Adding up the pods of every
/// node that is looked at is most of the work in a large cluster.
const STARTING_NODES: usize = 100;
/// By default, an autoscaler adds no node for a pod of a lower priority.
const EXPENDABLE_BELOW: i64 = -10;

/// How a node is chosen among those that fit.
#[derive(Clone, Copy)]
pub enum Taste {
    /// As the scheduler does by default.
    Roomiest,
    Random,
    /// If it can, one that this newcomer could have used.
    InTheWayOf(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Berth {
    pub node: usize,
    pub preempts: bool,
}

/// The nodes that have not been found too full for a shape.
struct Roomy {
    nodes: NodeSet,
    /// How many of the roster's returns are among them.
    returns_seen: usize,
}

pub struct Packing<'a> {
    pub(super) scheduler: &'a Scheduler<'a>,
    pub(super) roster: Roster,
    /// For each group of spare nodes, how many have been added.
    pub spares_added: Vec<usize>,
    /// Of the pods that have been placed, by node.
    placed: BTreeMap<usize, Footprint>,
    /// For each shape that has been placed, the nodes that may still have room for it.
    roomy: BTreeMap<usize, Roomy>,
    counts: Vec<Counts>,
    /// For each spread area, how many domains it has among the present nodes.
    domain_counts: BTreeMap<usize, usize>,
}

impl<'a> Packing<'a> {
    pub fn new(scheduler: &'a Scheduler) -> Self {
        Self {
            scheduler,
            roster: Roster::new(&scheduler.hosts),
            spares_added: vec![0; scheduler.hosts.spares.len()],
            placed: BTreeMap::new(),
            roomy: BTreeMap::new(),
            counts: scheduler.neighbours.counts.clone(),
            domain_counts: BTreeMap::new(),
        }
    }

    /// A pod that `lingers` stays Terminating, so only spread stops counting it.
    pub fn take_out(&mut self, pod: Pod, lingers: bool) {
        let neighbours = &self.scheduler.neighbours;
        let Some(tallies) = neighbours.memberships.get(&pod.position) else {
            return;
        };
        let node = self.scheduler.hosts.position_under(pod);
        for &tally in tallies {
            let is_of_spread = matches!(neighbours.tallies[tally].counted, Counted::Spreading(_));
            let domain = node.and_then(|node| neighbours.domain(tally, node));
            self.uncount(tally, domain.filter(|_| is_of_spread || !lingers));
        }
    }

    /// The same for a newcomer that was placed on a node which is now drained.
    pub fn take_out_newcomer(&mut self, newcomer: usize, node: usize) {
        let neighbours = &self.scheduler.neighbours;
        for &tally in &neighbours.rules[newcomer].joins {
            self.uncount(tally, neighbours.domain(tally, node));
        }
    }

    fn uncount(&mut self, tally: usize, domain: Option<usize>) {
        let counts = &mut self.counts[tally];
        match domain {
            Some(domain) if counts[&domain] == 1 => drop(counts.remove(&domain)),
            Some(domain) => *counts.entry(domain).or_default() -= 1,
            None => {}
        }
    }

    pub fn remove_node(&mut self, node: usize) {
        self.roster.remove(node);
        self.domain_counts.clear();
    }

    pub fn awaits_update(&self, node: usize) -> bool {
        !self.roster.preferred.contains(node)
    }

    pub fn cordon(&mut self, node: usize) {
        self.roster.close(node);
        self.forget_open_domains();
    }

    /// The node comes back with only the pods that no drain takes.
    pub fn uncordon_emptied(&mut self, node: usize) {
        self.placed.remove(&node);
        self.roster.reopen(node);
        self.forget_open_domains();
    }

    fn forget_open_domains(&mut self) {
        let areas = &self.scheduler.neighbours.areas;
        self.domain_counts
            .retain(|&area, _| !areas[area].honours_taints);
    }

    /// Tries the nodes that are there, then new ones, and then preemption.
    pub fn place(&mut self, newcomer: usize, taste: Taste, random: &mut Rng) -> Option<Berth> {
        let (shape, preempting_shape) = self.scheduler.shapes_of[newcomer];
        let unforced = self.choose(newcomer, shape, taste, random);
        let unforced = unforced.or_else(|| self.add_spare(newcomer, shape));
        let node = unforced.or_else(|| self.choose(newcomer, preempting_shape?, taste, random))?;
        let footprint = &self.scheduler.newcomers[newcomer].footprint;
        self.placed.entry(node).or_default().add(footprint);
        self.join(newcomer, node);
        Some(Berth {
            node,
            preempts: unforced.is_none(),
        })
    }

    /// Has the newcomer counted as a neighbour on a node.
    pub fn join(&mut self, newcomer: usize, node: usize) {
        let neighbours = &self.scheduler.neighbours;
        for &tally in &neighbours.rules[newcomer].joins {
            if let Some(domain) = neighbours.domain(tally, node) {
                *self.counts[tally].entry(domain).or_default() += 1;
            }
        }
    }

    fn choose(
        &mut self,
        newcomer: usize,
        shape: usize,
        taste: Taste,
        random: &mut Rng,
    ) -> Option<usize> {
        let nodes = self.scheduler.hosts.index.all().len().max(1);
        let start = random.usize(..nodes.min(STARTING_NODES.max(self.scheduler.pods_to_place)));
        let preferred = self.roster.preferred.clone();
        if let Taste::InTheWayOf(victim) = taste {
            let victims_shape = self.scheduler.shape_of(victim);
            let wanted = self.fitting(victim, victims_shape, &preferred, start, CANDIDATES);
            let contested = self.fitting(newcomer, shape, &NodeSet::new(wanted), start, CANDIDATES);
            if !contested.is_empty() {
                return random.choice(contested);
            }
        }
        // To pick one of the first few at random, it is enough to look that far.
        let most = match taste {
            Taste::Roomiest => CANDIDATES,
            _ => random.usize(1..=CANDIDATES),
        };
        let mut candidates = self.fitting(newcomer, shape, &preferred, start, most);
        if candidates.is_empty() && preferred != self.roster.open {
            candidates = self.fitting(newcomer, shape, &self.roster.open.clone(), start, most);
        }
        let Taste::Roomiest = taste else {
            return candidates
                .get(most - 1)
                .copied()
                .or_else(|| random.choice(candidates));
        };
        let with_room = candidates
            .into_iter()
            .map(|node| (node, self.share_left(newcomer, node)));
        let roomiest = with_room.max_by(|(_, a), (_, b)| a.total_cmp(b));
        roomiest.map(|(node, _)| node)
    }

    fn add_spare(&mut self, newcomer: usize, shape: usize) -> Option<usize> {
        let is_expendable = self.scheduler.newcomers[newcomer].priority < EXPENDABLE_BELOW;
        for (number, group) in self.scheduler.hosts.spares.iter().enumerate() {
            if is_expendable && matches!(group.origin, Origin::Autoscaled(_)) {
                continue;
            }
            let Some(next) = group.positions.clone().nth(self.spares_added[number]) else {
                continue;
            };
            if !self
                .fitting(newcomer, shape, &NodeSet::new([next]), next, 1)
                .is_empty()
            {
                self.spares_added[number] += 1;
                self.roster.add(next);
                self.domain_counts.clear();
                return Some(next);
            }
        }
        None
    }

    /// Every node that is there, and could take the newcomer now.
    pub fn all_fitting(&mut self, newcomer: usize) -> Vec<usize> {
        let shape = self.scheduler.shape_of(newcomer);
        self.fitting(newcomer, shape, &self.roster.open.clone(), 0, usize::MAX)
    }

    /// Up to `most` nodes among some, from `start` on. No node is found too full twice, and a domain
    /// is passed over as a whole, so that a pod which fits nowhere does not visit every node.
    fn fitting(
        &mut self,
        newcomer: usize,
        shape: usize,
        among: &NodeSet,
        start: usize,
        most: usize,
    ) -> Vec<usize> {
        let scheduler = self.scheduler;
        let at_first = &scheduler.roomy[shape];
        let mut untried = self.roomy(shape).shared_with(among);
        let floors = self.spread_floors(newcomer);
        let mut found = Vec::new();
        while found.len() < most
            && let Some(node) = untried.next_around(start)
        {
            untried.discard(node);
            if let Some(objection) = self.objection(newcomer, node, &floors) {
                untried.remove(self.nodes_like(node, objection));
            } else if self.shortage(&scheduler.shapes[shape], node).is_none() {
                found.push(node);
            } else {
                self.roomy(shape).discard(node);
                if !self.placed.contains_key(&node) && !self.roster.emptied.contains(node) {
                    at_first.borrow_mut().discard(node);
                }
            }
        }
        found
    }

    /// The nodes that have not been found too full for a shape.
    pub(super) fn roomy(&mut self, shape: usize) -> &mut NodeSet {
        let scheduler = self.scheduler;
        let roomy = self.roomy.entry(shape).or_insert_with(|| Roomy {
            nodes: scheduler.roomy[shape].borrow().clone(),
            returns_seen: 0,
        });
        for &node in &self.roster.returns[roomy.returns_seen..] {
            if scheduler.shapes[shape].allowed.contains(node) {
                roomy.nodes.insert(node);
            }
        }
        roomy.returns_seen = self.roster.returns.len();
        &mut roomy.nodes
    }

    fn residents(&self, node: usize, preempts_below: Option<i64>) -> Rc<Footprint> {
        self.scheduler
            .hosts
            .load(node, self.roster.emptied.contains(node), preempts_below)
    }

    pub(super) fn shortage(&self, shape: &Shape, node: usize) -> Option<Shortage> {
        let hosts = &self.scheduler.hosts;
        let resident = self.residents(node, shape.preempts_below);
        let nothing = Footprint::default();
        let placed = self.placed.get(&node).unwrap_or(&nothing);
        shape
            .footprint
            .shortage(hosts.capacity(node), &[&resident, placed])
    }

    fn share_left(&self, newcomer: usize, node: usize) -> f64 {
        let hosts = &self.scheduler.hosts;
        let own = &self.scheduler.newcomers[newcomer].footprint;
        let nothing = Footprint::default();
        let placed = self.placed.get(&node).unwrap_or(&nothing);
        hosts
            .capacity(node)
            .share_left(&[own, placed, &self.residents(node, None)])
    }
}

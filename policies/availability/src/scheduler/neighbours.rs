//! Counts pods by topology domain, for affinity, anti-affinity and spread.

use super::hosts::Hosts;
use super::newcomer::{Newcomer, holder_of};
use super::terms::{Holder, PodTerm, Spread};
use crate::cluster::is_down;
use crate::cluster::pod::{ANTI_AFFINITY, Pod};
use crate::cluster::pod_selector::PodSelectorIndex;
use noderoles_sdk::{Json, NodeSet};
use std::collections::{BTreeMap, HashMap};

/// The nodes that share each value of one label.
pub struct Topology {
    pub key: &'static str,
    /// For each node; None if it lacks the label.
    pub domain_of: Vec<Option<usize>>,
    pub domains: Vec<NodeSet>,
    pub without_key: NodeSet,
}

impl Topology {
    fn new(hosts: &Hosts, key: &'static str) -> Self {
        let mut topology = Self {
            key,
            domain_of: Vec::new(),
            domains: Vec::new(),
            without_key: NodeSet::default(),
        };
        let mut numbers = HashMap::new();
        for position in hosts.index.all().positions() {
            let domain = hosts.index.node(position).label(key).map(|value| {
                let next = numbers.len();
                *numbers.entry(value).or_insert(next)
            });
            topology.domains.resize(numbers.len(), NodeSet::default());
            match domain {
                Some(domain) => topology.domains[domain].insert(position),
                None => topology.without_key.insert(position),
            }
            topology.domain_of.push(domain);
        }
        topology
    }
}

/// Which pods a tally counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counted {
    /// Those that its term selects.
    Selected,
    /// Those that have its term as an anti-affinity.
    Repelling,
    /// Those that its term selects, on the nodes of this spread area.
    Spreading(usize),
}

/// The number of pods in each domain that has any.
pub type Counts = BTreeMap<usize, usize>;

pub struct Tally {
    term: PodTerm,
    pub counted: Counted,
    pub topology: usize,
}

/// The nodes whose domains a spread constraint compares.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Area {
    pub topology: usize,
    pub nodes: NodeSet,
    /// Whether a node stops counting while it is cordoned.
    pub honours_taints: bool,
}

pub struct SpreadRule {
    pub tally: usize,
    pub area: usize,
    pub max_skew: usize,
    pub min_domains: usize,
}

/// The tallies that bear on one newcomer.
#[derive(Default)]
pub struct Rules {
    /// It may use no domain in which one of these has a pod.
    pub avoids: Vec<usize>,
    /// It needs a domain in which each of these has one.
    pub seeks: Vec<usize>,
    pub spreads: Vec<SpreadRule>,
    /// Those that count it, once it is placed.
    pub joins: Vec<usize>,
}

#[derive(Default)]
pub struct Neighbours {
    pub topologies: Vec<Topology>,
    pub tallies: Vec<Tally>,
    pub areas: Vec<Area>,
    /// For each tally, before any pod has left.
    pub counts: Vec<Counts>,
    /// For each newcomer.
    pub rules: Vec<Rules>,
    /// The tallies that count each pod, by its position.
    pub memberships: HashMap<usize, Vec<usize>>,
    tally_numbers: HashMap<(PodTerm, Counted), usize>,
    area_numbers: HashMap<Area, usize>,
}

impl Neighbours {
    pub fn new(hosts: &Hosts, newcomers: &[Newcomer]) -> Self {
        let mut neighbours = Self::default();
        for newcomer in newcomers {
            let rules = neighbours.own_rules(hosts, newcomer);
            neighbours.rules.push(rules);
        }
        let selectors = neighbours.tallies.iter().map(|tally| &tally.term.pods);
        let selecting = PodSelectorIndex::new(selectors.enumerate());
        for (newcomer, rules) in newcomers.iter().zip(&mut neighbours.rules) {
            let Holder { namespace, labels } = newcomer.holder;
            rules.joins = selecting.matching(namespace, labels);
        }
        for tally in 0..neighbours.tallies.len() {
            let pods = hosts.pods.matching(&neighbours.tallies[tally].term.pods);
            neighbours.count(hosts, tally, &pods);
        }
        neighbours.add_repulsion(hosts, newcomers);
        neighbours
    }

    fn own_rules(&mut self, hosts: &Hosts, newcomer: &Newcomer) -> Rules {
        let mut rules = Rules::default();
        for term in &newcomer.anti_affinity {
            rules
                .avoids
                .push(self.tally(hosts, term, Counted::Selected));
        }
        for term in &newcomer.affinity {
            // One pod has to match all the terms.
            let others = newcomer.affinity.iter().map(|other| &other.pods);
            let of_all = PodTerm {
                pods: others.fold(term.pods.clone(), |all, other| all.and(other)),
                ..term.clone()
            };
            rules
                .seeks
                .push(self.tally(hosts, &of_all, Counted::Selected));
        }
        for spread in &newcomer.spread {
            let area = self.area(hosts, newcomer, spread);
            rules.spreads.push(SpreadRule {
                tally: self.tally(hosts, &spread.term, Counted::Spreading(area)),
                area,
                max_skew: spread.max_skew,
                min_domains: spread.min_domains,
            });
        }
        rules
    }

    /// Anti-affinity works both ways: the terms of other pods repel a newcomer too.
    fn add_repulsion(&mut self, hosts: &Hosts, newcomers: &[Newcomer]) {
        let mut repelling = Repelling::among_residents(hosts);
        for term in newcomers
            .iter()
            .flat_map(|newcomer| &newcomer.anti_affinity)
        {
            repelling.number_of(term.clone());
        }
        let selectors = repelling.terms.iter().map(|(term, _)| &term.pods);
        let index = PodSelectorIndex::new(selectors.enumerate());
        for (number, newcomer) in newcomers.iter().enumerate() {
            for found in index.matching(newcomer.holder.namespace, newcomer.holder.labels) {
                let (term, holders) = &mut repelling.terms[found];
                let tally = self.tally(hosts, term, Counted::Repelling);
                self.count(hosts, tally, &std::mem::take(holders));
                self.rules[number].avoids.push(tally);
            }
        }
        for (newcomer, rules) in newcomers.iter().zip(&mut self.rules) {
            for term in &newcomer.anti_affinity {
                let key = (term.clone(), Counted::Repelling);
                rules.joins.extend(self.tally_numbers.get(&key));
            }
        }
    }

    fn topology(&mut self, hosts: &Hosts, key: &'static str) -> usize {
        let known = self
            .topologies
            .iter()
            .position(|topology| topology.key == key);
        known.unwrap_or_else(|| {
            self.topologies.push(Topology::new(hosts, key));
            self.topologies.len() - 1
        })
    }

    fn tally(&mut self, hosts: &Hosts, term: &PodTerm, counted: Counted) -> usize {
        let topology = self.topology(hosts, term.topology_key);
        let number = self.tally_numbers.entry((term.clone(), counted));
        *number.or_insert_with(|| {
            self.tallies.push(Tally {
                term: term.clone(),
                counted,
                topology,
            });
            self.counts.push(Counts::new());
            self.tallies.len() - 1
        })
    }

    fn area(&mut self, hosts: &Hosts, newcomer: &Newcomer, spread: &Spread) -> usize {
        let mut nodes = match spread.honours_selection {
            true => hosts.index.selected(&newcomer.placement),
            false => hosts.index.all().clone(),
        };
        if spread.honours_taints {
            nodes = hosts.index.tolerated(nodes, &newcomer.placement);
            nodes.remove(&hosts.closed);
        }
        // A node counts only if it has the keys of all the pod's constraints.
        for other in &newcomer.spread {
            let topology = self.topology(hosts, other.term.topology_key);
            nodes.remove(&self.topologies[topology].without_key);
        }
        let topology = self.topology(hosts, spread.term.topology_key);
        let honours_taints = spread.honours_taints;
        let number = self.area_numbers.entry(Area {
            topology,
            nodes,
            honours_taints,
        });
        *number.or_insert_with_key(|area| {
            self.areas.push(area.clone());
            self.areas.len() - 1
        })
    }

    fn count(&mut self, hosts: &Hosts, tally: usize, pods: &[Pod]) {
        let is_of_spread = matches!(self.tallies[tally].counted, Counted::Spreading(_));
        for &pod in pods {
            let Some(node) = hosts.position_under(pod) else {
                continue;
            };
            // A terminating pod will be gone soon, unless something holds it.
            let lingers = || !pod.finalizers().is_empty() || is_down(hosts.index.node(node));
            let is_counted = pod.is_active() || (!pod.is_finished() && !is_of_spread && lingers());
            if let Some(domain) = self.domain(tally, node).filter(|_| is_counted) {
                *self.counts[tally].entry(domain).or_default() += 1;
                self.memberships
                    .entry(pod.position)
                    .or_default()
                    .push(tally);
            }
        }
    }

    /// The domain in which a tally counts a pod on this node, if it does.
    pub fn domain(&self, tally: usize, node: usize) -> Option<usize> {
        let tally = &self.tallies[tally];
        if let Counted::Spreading(area) = tally.counted
            && !self.areas[area].nodes.contains(node)
        {
            return None;
        }
        self.topologies[tally.topology].domain_of[node]
    }

    pub fn topology_of(&self, tally: usize) -> &Topology {
        &self.topologies[self.tallies[tally].topology]
    }
}

/// Each distinct anti-affinity term, with the pods that have it.
#[derive(Default)]
struct Repelling {
    terms: Vec<(PodTerm, Vec<Pod>)>,
    numbers: HashMap<PodTerm, usize>,
}

impl Repelling {
    fn among_residents(hosts: &Hosts) -> Self {
        let mut repelling = Self::default();
        // Replicas come one after another, so their terms are read once.
        let mut previous = ("", Json::Null);
        let mut numbers = Vec::new();
        for pod in hosts.pods.all() {
            let terms = pod.spec().get(ANTI_AFFINITY);
            if terms.is_null() {
                continue;
            }
            if previous != (pod.namespace(), terms) {
                previous = (pod.namespace(), terms);
                let all = PodTerm::all(hosts.cluster, terms, holder_of(pod)).into_iter();
                numbers = all.map(|term| repelling.number_of(term)).collect();
            }
            for &number in &numbers {
                repelling.terms[number].1.push(pod);
            }
        }
        repelling
    }

    fn number_of(&mut self, term: PodTerm) -> usize {
        *self.numbers.entry(term).or_insert_with_key(|term| {
            self.terms.push((term.clone(), Vec::new()));
            self.terms.len() - 1
        })
    }
}

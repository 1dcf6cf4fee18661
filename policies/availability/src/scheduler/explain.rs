//! Why no node takes a newcomer.

use super::neighbours::Counted;
use super::packing::{Objection, Packing};
use super::{Newcomer, Shape};
use noderoles_sdk::{Node, NodeSet, Taint, text};
use std::collections::{BTreeMap, HashMap};

/// Each node may have a taint of its own.
const MAX_NAMED_TAINTS: usize = 2;

/// How many nodes each cause shuts out, of those that the causes before it left.
struct Elimination {
    remaining: NodeSet,
    causes: Vec<(String, usize)>,
}

impl Elimination {
    fn clauses(&self) -> impl DoubleEndedIterator<Item = String> {
        self.causes
            .iter()
            .map(|(cause, count)| format!("{cause} shuts out {count}"))
    }

    fn keep(&mut self, nodes: &NodeSet, cause: impl FnOnce() -> String) {
        let before = self.remaining.len();
        self.remaining.keep(nodes);
        self.note(before - self.remaining.len(), cause);
    }

    fn remove(&mut self, nodes: &NodeSet, cause: impl FnOnce() -> String) {
        let before = self.remaining.len();
        self.remaining.remove(nodes);
        self.note(before - self.remaining.len(), cause);
    }

    fn note(&mut self, count: usize, cause: impl FnOnce() -> String) {
        if count == 0 {
            return;
        }
        let cause = text::shortened(&cause()).into_owned();
        match self.causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, known_count)) => *known_count += count,
            None => self.causes.push((cause, count)),
        }
    }
}

/// Explains the newcomers that a packing has left over.
pub struct Explainer<'a, 'scheduler> {
    packing: &'a mut Packing<'scheduler>,
    /// What many newcomers share: why each of some nodes is too full for a shape.
    shortages: HashMap<(usize, NodeSet), Vec<(String, usize)>>,
}

impl<'a, 'scheduler> Explainer<'a, 'scheduler> {
    pub fn new(packing: &'a mut Packing<'scheduler>) -> Self {
        Self {
            packing,
            shortages: HashMap::new(),
        }
    }

    /// A sentence.
    pub fn why_no_node(&mut self, number: usize) -> String {
        let scheduler = self.packing.scheduler;
        let newcomer = &scheduler.newcomers[number];
        if let Some(obstacle) = &newcomer.obstacle {
            return format!("No node will do, as {obstacle}.");
        }
        if let Some(node) = newcomer.node_name {
            return format!("Its template binds it to the node {node}.");
        }
        let mut open = self.packing.roster.open.clone();
        open.remove(&scheduler.hosts.closed);
        if open.is_empty() {
            return "No other node is up.".into();
        }
        let nodes = text::count(open.len(), "node");
        let mut elimination = Elimination {
            remaining: open,
            causes: Vec::new(),
        };
        self.by_placement(newcomer, &mut elimination);
        self.by_neighbours(number, &mut elimination);
        self.by_room(number, &mut elimination);
        // The last causes are the nearest misses, and a long list is cut short.
        format!(
            "Of the {nodes} left, {}.",
            text::list(elimination.clauses().rev())
        )
    }

    /// Why some of the nodes that its placement allows do not take it, as a clause for each cause.
    pub fn among(&mut self, newcomer: usize, allowed: NodeSet) -> Vec<String> {
        let mut elimination = Elimination {
            remaining: allowed,
            causes: Vec::new(),
        };
        self.by_neighbours(newcomer, &mut elimination);
        self.by_room(newcomer, &mut elimination);
        elimination.clauses().collect()
    }

    fn by_placement(&self, newcomer: &Newcomer, elimination: &mut Elimination) {
        let hosts = &self.packing.scheduler.hosts;
        let placement = &newcomer.placement;
        for requirement in &placement.selector.requirements {
            let nodes = hosts.index.meeting(requirement);
            elimination.keep(&nodes, || format!("the selector {requirement}"));
        }
        elimination.keep(&hosts.index.selected(placement), || {
            "its node affinity".into()
        });

        let fitting = hosts.fitting(placement);
        for _ in 0..MAX_NAMED_TAINTS {
            let mut tainted = elimination.remaining.clone();
            tainted.remove(&fitting);
            let mut barriers = hosts.index.nodes(&tainted).flat_map(Node::barriers);
            match barriers.find(|&taint| !placement.tolerates(taint)) {
                Some(Taint::CORDON) => {
                    elimination.remove(&hosts.index.closed_by(Taint::CORDON), || "a cordon".into())
                }
                Some(taint) => elimination.remove(&hosts.index.closed_by(taint), || {
                    format!("the taint {taint}")
                }),
                None => break,
            }
        }
        elimination.keep(&fitting, || "some other taint".into());

        for reach in &newcomer.volumes.reaches {
            let cause = || format!("its volume, which needs {},", reach.in_words());
            elimination.keep(&hosts.within(reach), cause);
        }
    }

    fn by_neighbours(&mut self, newcomer: usize, elimination: &mut Elimination) {
        let floors = self.packing.spread_floors(newcomer);
        let scheduler = self.packing.scheduler;
        let rules = &scheduler.neighbours.rules[newcomer];
        if rules.avoids.is_empty() && rules.seeks.is_empty() && rules.spreads.is_empty() {
            return;
        }
        // A node that is too full is left for `by_room`, which many newcomers share.
        let roomy = self.packing.roomy(scheduler.shape_of(newcomer));
        let mut untried = elimination.remaining.shared_with(roomy);
        let packing = &self.packing;
        while let Some(node) = untried.next_around(0) {
            untried.discard(node);
            if let Some(objection) = packing.objection(newcomer, node, &floors) {
                let nodes = packing.nodes_like(node, objection);
                untried.remove(nodes);
                elimination.remove(nodes, || self.in_words(objection));
            }
        }
    }

    fn in_words(&self, objection: Objection) -> String {
        let neighbours = &self.packing.scheduler.neighbours;
        let key = |tally| neighbours.topology_of(tally).key;
        match objection {
            Objection::Avoids(tally) if neighbours.tallies[tally].counted == Counted::Repelling => {
                format!("another pod's anti-affinity by {}", key(tally))
            }
            Objection::Avoids(tally) => format!("its anti-affinity by {}", key(tally)),
            Objection::Seeks(tally) => format!("its pod affinity by {}", key(tally)),
            Objection::Skew(tally) => format!("its spread over {}", key(tally)),
            Objection::LacksKey(tally) => format!("the lack of its topology key {}", key(tally)),
        }
    }

    fn by_room(&mut self, newcomer: usize, elimination: &mut Elimination) {
        let packing = &self.packing;
        let number = packing.scheduler.shape_of(newcomer);
        let shortages = self
            .shortages
            .entry((number, elimination.remaining.clone()));
        let shape = &packing.scheduler.shapes[number];
        let shortages =
            shortages.or_insert_with_key(|(_, nodes)| count_shortages(packing, shape, nodes));
        for (cause, count) in shortages {
            elimination.note(*count, || cause.clone());
        }
    }
}

fn count_shortages(packing: &Packing, shape: &Shape, nodes: &NodeSet) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<_, usize>::new();
    for shortage in nodes
        .positions()
        .filter_map(|node| packing.shortage(shape, node))
    {
        *counts.entry(shortage).or_default() += 1;
    }
    let counts = counts.into_iter();
    counts
        .map(|(shortage, count)| (shortage.in_words(), count))
        .collect()
}

//! The taints and cordons that close nodes, indexed so that a placement is not held against each of them.

use super::FEW;
use crate::{Node, NodeSet, Placement, Taint, Toleration};
use std::collections::HashMap;

pub(super) struct Barriers {
    /// Each distinct one, with the nodes that have it.
    pub all: Vec<(Taint, NodeSet)>,
    /// Places in `all`, by key and value. No value stands for any.
    places: HashMap<(&'static str, Option<&'static str>), Vec<usize>>,
    /// The nodes that have none.
    open: NodeSet,
}

impl Barriers {
    pub fn of(nodes: &[Node]) -> Self {
        let mut barriers = Self {
            all: Vec::new(),
            places: HashMap::new(),
            open: NodeSet::new([]),
        };
        for (position, node) in nodes.iter().enumerate() {
            if node.is_open() {
                barriers.open.insert(position);
            }
            for taint in node.barriers() {
                let place = barriers.place_of(taint);
                let place = place.unwrap_or_else(|| barriers.add(taint));
                let (_, closed) = &mut barriers.all[place];
                closed.insert(position);
            }
        }
        barriers
    }

    fn add(&mut self, taint: Taint) -> usize {
        let place = self.all.len();
        self.all.push((taint, NodeSet::new([])));
        for value in [Some(taint.value), None] {
            self.places
                .entry((taint.key, value))
                .or_default()
                .push(place);
        }
        place
    }

    fn place_of(&self, taint: Taint) -> Option<usize> {
        let mut places = self.places.get(&(taint.key, Some(taint.value)))?.iter();
        places.find(|&&place| self.all[place].0 == taint).copied()
    }

    pub fn closed_by(&self, taint: Taint) -> Option<&NodeSet> {
        let (_, closed) = &self.all[self.place_of(taint)?];
        Some(closed)
    }

    /// Those of a set of `nodes` whose barriers are all tolerated.
    pub fn passable(&self, mut set: NodeSet, nodes: &[Node], placement: &Placement) -> NodeSet {
        if self.all.len() <= FEW {
            for (taint, closed) in &self.all {
                if !placement.tolerates(*taint) {
                    set.remove(closed);
                }
            }
            return set;
        }
        let mut passable = set.shared_with(&self.open);
        let tolerations = &placement.tolerations;
        let covers_any_key = tolerations
            .iter()
            .any(|toleration| toleration.key.is_empty());
        if !covers_any_key && set.len() > FEW {
            set.keep(&self.named_by(tolerations));
        }
        for position in set.positions() {
            if nodes[position]
                .barriers()
                .all(|taint| placement.tolerates(taint))
            {
                passable.insert(position);
            }
        }
        passable
    }

    /// The nodes with a barrier that one of the tolerations may cover.
    fn named_by(&self, tolerations: &[Toleration]) -> NodeSet {
        let mut named = NodeSet::new([]);
        for toleration in tolerations {
            let value = matches!(toleration.operator, "" | "Equal").then_some(toleration.value);
            for &place in self
                .places
                .get(&(toleration.key, value))
                .into_iter()
                .flatten()
            {
                let (_, closed) = &self.all[place];
                named.add(closed);
            }
        }
        named
    }
}

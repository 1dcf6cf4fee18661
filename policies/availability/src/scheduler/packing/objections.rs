//! What affinity, anti-affinity and spread make of a node, by the pods that a packing has around it.

use super::Packing;
use crate::scheduler::neighbours::SpreadRule;
use noderoles_sdk::NodeSet;
use std::collections::BTreeSet;

/// Why the pods around a node keep a newcomer out of its domain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scheduler) enum Objection {
    Avoids(usize),
    Seeks(usize),
    Skew(usize),
    LacksKey(usize),
}

impl<'a> Packing<'a> {
    /// For each of the newcomer's spread constraints, the count of its emptiest domain.
    pub(in crate::scheduler) fn spread_floors(&mut self, newcomer: usize) -> Vec<usize> {
        let spreads = &self.scheduler.neighbours.rules[newcomer].spreads;
        spreads.iter().map(|rule| self.spread_floor(rule)).collect()
    }

    fn spread_floor(&mut self, rule: &SpreadRule) -> usize {
        let neighbours = &self.scheduler.neighbours;
        let domains = *self.domain_counts.entry(rule.area).or_insert_with(|| {
            let area = &neighbours.areas[rule.area];
            let domain_of = &neighbours.topologies[area.topology].domain_of;
            let counted = if area.honours_taints {
                &self.roster.open
            } else {
                &self.roster.present
            };
            let nodes = area.nodes.shared_with(counted);
            BTreeSet::from_iter(nodes.positions().map(|node| domain_of[node])).len()
        });
        let counts = &self.counts[rule.tally];
        if domains < rule.min_domains || counts.len() < domains {
            return 0;
        }
        counts.values().copied().min().unwrap_or(0)
    }

    pub(in crate::scheduler) fn objection(
        &self,
        newcomer: usize,
        node: usize,
        floors: &[usize],
    ) -> Option<Objection> {
        let neighbours = &self.scheduler.neighbours;
        let rules = &neighbours.rules[newcomer];
        let count = |tally: usize| {
            let domain = neighbours.topology_of(tally).domain_of[node]?;
            Some(self.counts[tally].get(&domain).copied().unwrap_or(0))
        };
        if let Some(&tally) = rules.avoids.iter().find(|&&tally| count(tally) > Some(0)) {
            return Some(Objection::Avoids(tally));
        }
        // The first pod of a group that seeks its own kind may go anywhere.
        let is_first =
            |tally: &usize| self.counts[*tally].is_empty() && rules.joins.contains(tally);
        for &tally in &rules.seeks {
            match count(tally) {
                None => return Some(Objection::LacksKey(tally)),
                Some(0) if !rules.seeks.iter().all(is_first) => {
                    return Some(Objection::Seeks(tally));
                }
                Some(_) => {}
            }
        }
        for (rule, floor) in rules.spreads.iter().zip(floors) {
            let Some(count) = count(rule.tally) else {
                return Some(Objection::LacksKey(rule.tally));
            };
            let with_newcomer = count + usize::from(rules.joins.contains(&rule.tally));
            if with_newcomer.saturating_sub(*floor) > rule.max_skew {
                return Some(Objection::Skew(rule.tally));
            }
        }
        None
    }

    /// The nodes that meet the same objection as this one.
    pub(in crate::scheduler) fn nodes_like(
        &self,
        node: usize,
        objection: Objection,
    ) -> &'a NodeSet {
        let (Objection::Avoids(tally)
        | Objection::Seeks(tally)
        | Objection::Skew(tally)
        | Objection::LacksKey(tally)) = objection;
        let topology = self.scheduler.neighbours.topology_of(tally);
        match topology.domain_of[node] {
            Some(domain) => &topology.domains[domain],
            None => &topology.without_key,
        }
    }
}

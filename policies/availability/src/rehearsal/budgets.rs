//! The budgets during one trial: they run out, hold pods back, and refill.

use super::allowance::Allowance;
use crate::cluster::pod::Pod;
use std::collections::{BTreeMap, VecDeque};

/// The actors that one budget holds back.
#[derive(Default)]
struct Held {
    healthy: VecDeque<usize>,
    unready: Vec<usize>,
}

pub struct Budgets<'a> {
    allowances: &'a [Allowance],
    /// For each allowance.
    pub healthy: Vec<usize>,
    held: BTreeMap<usize, Held>,
    /// The failure domain that Rook has let go, by allowance.
    open_domains: BTreeMap<usize, Option<&'static str>>,
}

impl<'a> Budgets<'a> {
    pub fn new(allowances: &'a [Allowance]) -> Self {
        Self {
            allowances,
            healthy: allowances
                .iter()
                .map(|allowance| allowance.healthy)
                .collect(),
            held: BTreeMap::new(),
            open_domains: BTreeMap::new(),
        }
    }

    /// If it does not, the actor is held until the budget is refilled.
    pub fn consents(&mut self, number: usize, actor: usize, pod: Pod, is_healthy: bool) -> bool {
        let allowance = &self.allowances[number];
        let mut consents = allowance.lets_go(is_healthy, self.healthy[number]);
        if allowance.budget.is_rooks() {
            let domain = ceph_failure_domain(pod);
            if consents {
                self.open_domains.insert(number, domain);
            }
            consents = self.open_domains.get(&number) == Some(&domain);
        }
        if !consents {
            let held = self.held.entry(number).or_default();
            match is_healthy {
                true => held.healthy.push_back(actor),
                false => held.unready.push(actor),
            }
        }
        consents
    }

    pub fn spend(&mut self, number: usize) {
        self.healthy[number] = self.healthy[number].saturating_sub(1);
    }

    /// Returns the actors that may ask again.
    pub fn refill(&mut self, number: usize) -> Vec<usize> {
        self.healthy[number] += 1;
        let Some(held) = self.held.get_mut(&number) else {
            return Vec::new();
        };
        let mut released = std::mem::take(&mut held.unready);
        released.extend(held.healthy.pop_front());
        if held.healthy.is_empty() {
            self.held.remove(&number);
        }
        released
    }

    pub fn holds_any(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn holds_any_under(&self, number: usize) -> bool {
        self.held.contains_key(&number)
    }

    /// Returns the actors that are still held, and forgets them.
    pub fn give_up(&mut self) -> Vec<usize> {
        let held = std::mem::take(&mut self.held).into_values();
        held.flat_map(|held| held.healthy.into_iter().chain(held.unready))
            .collect()
    }
}

fn ceph_failure_domain(osd: Pod) -> Option<&'static str> {
    let labels = ["topology-location-rack", "topology-location-zone"];
    labels
        .into_iter()
        .find_map(|key| osd.label(key))
        .or(osd.node_name())
}

//! Which nodes are there, and which take pods, as a trial goes on.

use super::hosts::Hosts;
use noderoles_sdk::NodeSet;

pub struct Roster {
    pub present: NodeSet,
    /// Those less the ones that are being updated.
    pub open: NodeSet,
    /// Those less the ones that are yet to be. The operator taints such nodes, so that pods go elsewhere if they can.
    pub preferred: NodeSet,
    /// The nodes that have come back empty.
    pub emptied: NodeSet,
    /// The same, in the order in which they did.
    pub returns: Vec<usize>,
}

impl Roster {
    pub fn new(hosts: &Hosts) -> Self {
        let mut preferred = hosts.existing.clone();
        preferred.remove(&hosts.to_update);
        Self {
            present: hosts.existing.clone(),
            open: hosts.existing.clone(),
            preferred,
            emptied: NodeSet::default(),
            returns: Vec::new(),
        }
    }

    pub fn add(&mut self, node: usize) {
        self.present.insert(node);
        self.open.insert(node);
        self.preferred.insert(node);
    }

    pub fn remove(&mut self, node: usize) {
        self.present.discard(node);
        self.close(node);
    }

    pub fn close(&mut self, node: usize) {
        self.open.discard(node);
        self.preferred.discard(node);
    }

    pub fn reopen(&mut self, node: usize) {
        self.add(node);
        self.emptied.insert(node);
        self.returns.push(node);
    }
}

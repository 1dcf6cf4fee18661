//! The changes that move a node to another pool.

use super::LABELS;
use crate::members::Member;
use noderoles_sdk::{Cause, Change, Cluster, Node, Pool, kinds};

/// Tells why a node's pools differ.
pub struct Moves<'a> {
    before: &'a Cluster,
    after: &'a Cluster,
    pub reselections: Vec<Change>,
}

impl<'a> Moves<'a> {
    pub fn new(before: &'a Cluster, after: &'a Cluster) -> Self {
        Self {
            before,
            after,
            reselections: reselections(before, after),
        }
    }

    /// Its own labels, or the selectors of pools.
    pub fn causes(&self, node: Node) -> Vec<Cause> {
        let members = [self.before, self.after].map(|cluster| Member::named(cluster, node.name()));
        let has_same_labels = members[0].is_some_and(|was| was.node.labels() == node.labels());
        let mut causes = vec![Cause::field(node, LABELS)];
        for change in &self.reselections {
            let pool = change.object().name();
            if has_same_labels
                || members
                    .iter()
                    .flatten()
                    .any(|member| is_concerned_with(member, pool))
            {
                causes.push(change.cause(Pool::NODE_SELECTOR));
            }
        }
        causes
    }
}

pub fn movement(from: Option<&str>, to: &str) -> String {
    match from {
        Some(from) => format!("Moves from pool {from} to {to}"),
        None => format!("Joins pool {to}"),
    }
}

pub fn custom_pool_names(member: &Member) -> impl Iterator<Item = &'static str> {
    member.custom_pools.iter().map(|pool| pool.name())
}

fn is_concerned_with(member: &Member, pool: &str) -> bool {
    member.pool_name() == Some(pool) || custom_pool_names(member).any(|name| name == pool)
}

/// The pools that were made, deleted or given another node selector.
pub fn reselections(before: &Cluster, after: &Cluster) -> Vec<Change> {
    let mut changes = Change::all(before, after, kinds::MACHINE_CONFIG_POOL);
    changes.retain(|change| match change {
        Change::Edited { before, after } => {
            before.get(Pool::NODE_SELECTOR) != after.get(Pool::NODE_SELECTOR)
        }
        _ => true,
    });
    changes
}

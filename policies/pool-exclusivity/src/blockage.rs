//! What keeps a pool from rolling out a config.

use crate::members::{self, Member};
use noderoles_sdk::{Cluster, Json, Need, Node, Pool};

pub const MAX_UNAVAILABLE: &str = "spec.maxUnavailable";

pub fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.push(
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(Node::CONDITIONS)
            .fields(Node::CONFIG),
    );
    needs.push(Pool::need().fields(&[MAX_UNAVAILABLE, Pool::MACHINE_COUNT]));
    needs
}

pub enum Blockage {
    /// `maxUnavailable` is neither an integer nor a percentage.
    MalformedBudget,
    /// As many nodes as `maxUnavailable` allows are out of service already.
    BudgetUsedUp {
        budget: usize,
        /// Each node with its state, such as `cordoned`.
        unavailable: Vec<(Node, &'static str)>,
    },
}

impl Blockage {
    /// None if the pool can update a node, or if its `maxUnavailable` is templated.
    pub fn of(cluster: &Cluster, pool: Pool) -> Option<Self> {
        let Some(budget) = budget(pool.get(MAX_UNAVAILABLE), size(cluster, pool)) else {
            if pool.is_templated(MAX_UNAVAILABLE) {
                return None;
            }
            return Some(Self::MalformedBudget);
        };
        let mut unavailable = Vec::new();
        for node in Member::of(cluster, pool) {
            if let Some(state) = unavailable_state(node) {
                unavailable.push((node, state));
            }
        }
        if unavailable.len() < budget {
            return None;
        }
        Some(Self::BudgetUsedUp {
            budget,
            unavailable,
        })
    }
}

pub fn is_blocked(cluster: &Cluster, pool: Pool) -> bool {
    Blockage::of(cluster, pool).is_some()
}

/// The input may lack some of its nodes.
pub fn size(cluster: &Cluster, pool: Pool) -> usize {
    let seen = Member::of(cluster, pool).count();
    seen.max(pool.machine_count().unwrap_or(0))
}

/// How many nodes may be unavailable at once. None if the value is malformed.
pub fn budget(max_unavailable: Json, pool_size: usize) -> Option<usize> {
    let budget = match max_unavailable {
        Json::Null => 1,
        Json::Text(text) => {
            let percent: usize = text.strip_suffix('%')?.parse().ok()?;
            percent.saturating_mul(pool_size) / 100
        }
        number => number.count()?,
    };
    Some(budget.max(1))
}

/// Why a node that is not in the middle of an update counts as unavailable.
fn unavailable_state(node: Node) -> Option<&'static str> {
    let is_settled = node.current_config() == node.desired_config()
        && matches!(node.config_state(), None | Some("Done"));
    if !is_settled {
        return None;
    }
    if node.is_cordoned() {
        Some("cordoned")
    } else if node.is_ready() == Some(false) {
        let is_still_joining = node.current_config().is_none();
        if is_still_joining {
            None
        } else {
            Some("NotReady")
        }
    } else if has_condition(node, "DiskPressure") {
        Some("short of disk")
    } else if has_condition(node, "NetworkUnavailable") {
        Some("without network")
    } else {
        None
    }
}

fn has_condition(node: Node, of_type: &str) -> bool {
    node.condition(of_type)
        .is_some_and(|condition| condition.key("status").bool() == Some(true))
}

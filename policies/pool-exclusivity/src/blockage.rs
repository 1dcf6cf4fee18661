//! A pool's budget, and the nodes that use it up.

use crate::members::{self, Member};
use crate::standing::{self, Standing};
use noderoles_sdk::{Cluster, Json, Need, Node, Pool, text};

/// Commands for only some of the nodes might not free the pool, so for more there are none.
const MOST_NAMED: usize = 10;

pub fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.push(standing::need());
    needs.push(Pool::need().fields(&[Pool::MAX_UNAVAILABLE, Pool::MACHINE_COUNT]));
    needs
}

pub struct Budget {
    /// How many nodes may be unavailable at once.
    pub places: usize,
    /// The nodes that hold places until someone acts, each with its state, such as `cordoned`.
    pub holders: Vec<(Node, &'static str)>,
    held: usize,
    /// How many nodes hold a place only until they are updated.
    pub updating: usize,
}

impl Budget {
    /// None if `maxUnavailable` is malformed. `is_retargeted` tells whether the pool is about to
    /// hand a node another config.
    pub fn of(
        pool: Pool,
        size: usize,
        nodes: impl Iterator<Item = Node>,
        is_retargeted: impl Fn(Node) -> bool,
    ) -> Option<Self> {
        let places = match pool.is_templated(Pool::MAX_UNAVAILABLE) {
            true => 1,
            false => places(pool.get(Pool::MAX_UNAVAILABLE), size)?,
        };
        let mut budget = Self {
            places,
            holders: Vec::new(),
            held: 0,
            updating: 0,
        };
        for node in nodes {
            let standing = Standing::of(node);
            let held = standing.places(|| is_retargeted(node));
            budget.updating += usize::from(standing.is_updating);
            budget.held += held;
            budget.holders.extend(
                standing
                    .trouble()
                    .filter(|_| held > 0)
                    .map(|state| (node, state)),
            );
        }
        Some(budget)
    }

    /// Of a pool that is to render nothing new.
    pub fn at_rest(cluster: &Cluster, pool: Pool) -> Option<Self> {
        let is_retargeted = |node: Node| node.desired_config() != pool.target();
        Self::of(
            pool,
            size(cluster, pool),
            Member::of(cluster, pool),
            is_retargeted,
        )
    }

    /// The places that are left for updates.
    pub fn room(&self) -> usize {
        self.places.saturating_sub(self.held)
    }

    /// A command is suggested only if it leaves room.
    pub fn how_to_free(&self) -> String {
        let holders = self.holders.iter().map(|&(node, _)| node);
        let cordoned: Vec<_> = holders
            .filter(|&node| standing::is_only_cordoned(node))
            .collect();
        match self.held - cordoned.len() < self.places {
            true => how_to_free(&cordoned),
            false => how_to_free(&[]),
        }
    }

    /// Such as `w-0 is cordoned and w-1 is NotReady`.
    pub fn holders_in_words(&self) -> String {
        let holders = self.holders.iter();
        text::list(holders.map(|(node, state)| format!("{} is {state}", node.name())))
    }
}

/// The input may lack some of its nodes.
pub fn size(cluster: &Cluster, pool: Pool) -> usize {
    let seen = Member::of(cluster, pool).count();
    seen.max(pool.machine_count().unwrap_or(0))
}

/// How many nodes may be unavailable at once. None if the value is malformed.
pub fn places(max_unavailable: Json, pool_size: usize) -> Option<usize> {
    let places = match max_unavailable {
        Json::Null => 1,
        Json::Text(_) => max_unavailable.percent()?.saturating_mul(pool_size) / 100,
        number => number.count()?,
    };
    Some(places.max(1))
}

/// What to do about nodes that hold up a rollout.
pub fn how_to_free(nodes: &[Node]) -> String {
    let mut help = String::from("Bring the nodes back into service, or remove them.");
    let cordoned = nodes
        .iter()
        .filter(|&&node| standing::is_only_cordoned(node));
    // `uncordon` takes a name without its kind.
    let word = |node: &Node| {
        text::object_words("node", node.name())
            .trim_start_matches("node ")
            .to_owned()
    };
    let names: Vec<_> = cordoned.map(word).collect();
    if (1..=MOST_NAMED).contains(&names.len()) {
        for name in names {
            help += &format!("\n$ oc adm uncordon {name}");
        }
    }
    help
}

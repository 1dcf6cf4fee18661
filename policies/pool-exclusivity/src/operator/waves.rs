//! Who goes when: each pool hands out its config by its budget, in the controller's order.

use super::cost::Cost;
use super::update::{Planner, Update};
use crate::blockage::{self, Budget};
use crate::configs;
use crate::members::{self, Member};
use crate::standing::Standing;
use noderoles_sdk::{Cluster, Need, Node, Pool, Profile, Version, evidence, kinds};
use std::collections::BTreeMap;
use std::rc::Rc;

const MASTER: &str = "master";
const ARBITER: &str = "arbiter";

pub fn needs() -> Vec<Need> {
    vec![
        Node::need().fields(&["metadata.creationTimestamp"]),
        operator_pods(),
    ]
}

fn operator_pods() -> Need {
    let need = Need::of(kinds::POD).in_namespace("openshift-machine-config-operator");
    need.fields(&["spec.nodeName"]).on_demand().optional()
}

/// Why a node has no wave.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    Paused,
    /// Other nodes use up the pool's budget.
    Blocked,
    /// The pool's `maxUnavailable` stops it.
    Malformed,
    /// The controller passes over a node in this state, such as `cordoned`.
    Itself(&'static str),
    /// The arbiter goes only once the masters are done.
    Masters,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Wave(u32),
    Waits(Wait),
}

pub struct Turn {
    pub node: Node,
    pub update: Rc<Update>,
    pub start: Start,
}

impl Turn {
    pub fn wave(&self) -> Option<u32> {
        match self.start {
            Start::Wave(wave) => Some(wave),
            Start::Waits(_) => None,
        }
    }
}

/// What is to come in one pool.
pub struct Rollout {
    pub pool: Pool,
    /// The pool in whose waves its own count.
    pub series: &'static str,
    /// None if `maxUnavailable` is malformed.
    pub budget: Option<Budget>,
    /// In order.
    pub turns: Vec<Turn>,
    /// How many nodes start at once, without waiting for one that is being updated.
    pub starting: usize,
}

impl Rollout {
    /// By the name of the pool.
    pub fn all(planner: &Planner) -> BTreeMap<&'static str, Self> {
        let cluster = planner.cluster();
        let has_arbiter_rule = !Profile::of(cluster).is_before(Version(4, 23));
        let arbiter = configs::pool_named(cluster, ARBITER).filter(|_| has_arbiter_rule);
        let mut rollouts = BTreeMap::new();
        for pool in Pool::seen(cluster) {
            let shares_budget = arbiter.filter(|_| pool.name() == MASTER);
            rollouts.insert(pool.name(), Self::of(planner, pool, shares_budget));
        }
        if arbiter.is_some()
            && let Some(masters) = rollouts.get(MASTER)
        {
            let waves: Option<Vec<_>> = masters.turns.iter().map(Turn::wave).collect();
            let last_wave = waves.map(|waves| waves.into_iter().max().unwrap_or(0));
            rollouts
                .entry(ARBITER)
                .and_modify(|arbiter: &mut Self| arbiter.follow_masters(last_wave));
        }
        rollouts
    }

    /// The nodes of `shares_budget` use up this pool's budget too.
    fn of(planner: &Planner, pool: Pool, shares_budget: Option<Pool>) -> Self {
        let cluster = planner.cluster();
        let members: Vec<_> = Member::of(cluster, pool).collect();
        let mut queue: Vec<_> = members
            .iter()
            .filter_map(|&node| Some((node, planner.update_of(node, pool)?)))
            .collect();
        sort(cluster, pool, &mut queue);

        let others = shares_budget
            .into_iter()
            .flat_map(|other| Member::of(cluster, other));
        let size = members.len() + unread_members(planner.before(), pool);
        let is_retargeted = |node: Node| planner.update_of(node, pool).is_some();
        let budget = Budget::of(
            pool,
            size,
            members.iter().copied().chain(others),
            is_retargeted,
        );
        let mut rollout = Self {
            pool,
            series: pool.name(),
            budget,
            turns: Vec::new(),
            starting: 0,
        };
        rollout.deal_out(cluster, queue);
        rollout
    }

    fn deal_out(&mut self, cluster: &Cluster, queue: Vec<(Node, Rc<Update>)>) {
        let mut room = self.budget.as_ref().map_or(0, Budget::room);
        let updating = self.budget.as_ref().map_or(0, |budget| budget.updating);
        let is_updating = |node: Node| Standing::of(node).is_updating;
        let updating_in_queue = queue.iter().filter(|(node, _)| is_updating(*node)).count();
        let room_now = room.saturating_sub(updating - updating_in_queue.min(updating));
        let mut wave = 1;
        let mut places_left = if room_now > 0 { room_now } else { room };
        for (node, update) in queue {
            if places_left == 0 && room > 0 {
                wave += 1;
                places_left = room;
            }
            let start = self
                .wait_of(cluster, node, places_left)
                .map_or(Start::Wave(wave), Start::Waits);
            if start == Start::Wave(wave) {
                places_left -= 1;
                self.starting += usize::from(wave == 1 && room_now > 0 && !is_updating(node));
                // It never gives its place back.
                room -= usize::from(update.cost() == Some(Cost::Stuck));
            }
            self.turns.push(Turn {
                node,
                update,
                start,
            });
        }
    }

    fn wait_of(&self, cluster: &Cluster, node: Node, places_left: usize) -> Option<Wait> {
        if members::is_paused(self.pool) {
            return Some(Wait::Paused);
        }
        if self.budget.is_none() {
            return Some(Wait::Malformed);
        }
        match Standing::of(node).out_of_service {
            // Up to 4.12 a cordon does not keep a node from its turn.
            Some(Standing::CORDONED)
                if Profile::of(cluster).is_before(Version(4, 13)) && places_left > 0 =>
            {
                None
            }
            Some(state) => Some(Wait::Itself(state)),
            None => (places_left == 0).then_some(Wait::Blocked),
        }
    }

    /// `last_wave` is None if some master waits.
    fn follow_masters(&mut self, last_wave: Option<u32>) {
        self.series = MASTER;
        for turn in &mut self.turns {
            if let Some(own) = turn.wave() {
                turn.start =
                    last_wave.map_or(Start::Waits(Wait::Masters), |last| Start::Wave(last + own));
            }
        }
        if last_wave != Some(0) {
            self.starting = 0;
        }
    }
}

/// Those that the pool counted before the step, and the input lacks.
fn unread_members(before: &Cluster, pool: Pool) -> usize {
    let was =
        configs::pool_named(before, pool.name()).filter(|_| !evidence::has_every_node(before));
    was.map_or(0, |was| {
        blockage::size(before, was) - Member::of(before, was).count()
    })
}

/// By zone and then by age, with nodes that have no zone last. Up to 4.10 there is no order, and this is as good as any.
fn sort(cluster: &Cluster, pool: Pool, queue: &mut [(Node, Rc<Update>)]) {
    let spares_operator =
        pool.name() == MASTER && queue.len() > 1 && !Profile::of(cluster).is_before(Version(4, 14));
    let last = spares_operator.then(|| operator_host(cluster)).flatten();
    queue.sort_by_cached_key(|(node, _)| {
        (
            // One that is being updated holds its place already.
            !Standing::of(*node).is_updating,
            Some(node.name()) == last,
            node.zone().is_none(),
            node.zone(),
            node.created(),
        )
    });
}

fn operator_host(cluster: &Cluster) -> Option<&'static str> {
    let mut pods = cluster.objects_of(&operator_pods()).ok()?.iter();
    pods.find(|pod| pod.label("k8s-app") == Some("machine-config-operator"))?
        .known("spec.nodeName")
}

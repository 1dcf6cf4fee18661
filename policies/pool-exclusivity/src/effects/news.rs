//! What a step changes in one pool's rollout. What was under way before it is no effect of it.

use super::{LABELS, UNSCHEDULABLE};
use crate::configs::{self, CONFIG_SELECTOR};
use crate::members::Member;
use crate::operator::{ConfigChange, Cost, Owner, Planner, Rollout, Turn, Update};
use noderoles_sdk::{Cause, Disruption, Node, Object, Pool, kinds};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

/// Why a node takes a config.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Upgrade,
    /// It comes from this pool, or from none.
    Moves(Option<&'static str>),
    Rerender,
    /// The config was waiting, and the step lets it go, or go faster.
    Resumes,
}

pub struct NodeNews<'a> {
    pub turn: &'a Turn,
    pub reason: Reason,
    /// As much of the turn's update as the step is to blame for.
    pub update: Rc<Update>,
}

impl NodeNews<'_> {
    pub fn disruption(&self) -> Disruption {
        disruption_of(&self.update)
    }

    pub fn is_drained(&self) -> bool {
        matches!(self.update.cost(), Some(Cost::Drain | Cost::Reboot))
    }
}

pub fn disruption_of(update: &Update) -> Disruption {
    match update.cost() {
        None => Disruption::Unknown,
        Some(Cost::Nothing | Cost::Live) => Disruption::No,
        Some(Cost::Drain | Cost::Reboot | Cost::Stuck) => Disruption::Yes,
    }
}

pub struct News<'a> {
    pub pool: Pool,
    pub rollout: &'a Rollout,
    /// None for a new pool.
    pub old_rollout: Option<&'a Rollout>,
    /// Whether the pool renders another config.
    pub is_rerendered: bool,
    /// The changed objects that bear on what it renders.
    pub culprits: Vec<Object>,
    /// The changes to them, and to the pool's choice of configs.
    pub causes: Vec<Cause>,
    /// In the order of the rollout.
    pub nodes: Vec<NodeNews<'a>>,
}

impl<'a> News<'a> {
    pub fn of(
        planner: &Planner,
        changes: &[ConfigChange],
        rollout: &'a Rollout,
        old_rollouts: &'a BTreeMap<&str, Rollout>,
    ) -> Self {
        let mut news = Self {
            pool: rollout.pool,
            rollout,
            old_rollout: old_rollouts.get(rollout.pool.name()),
            is_rerendered: false,
            culprits: Vec::new(),
            causes: Vec::new(),
            nodes: Vec::new(),
        };
        if planner.may_rerender() {
            news.find_culprits(planner, changes);
        }
        news.find_nodes(planner);
        news
    }

    fn find_culprits(&mut self, planner: &Planner, changes: &[ConfigChange]) {
        let (renderer, pool) = (planner.renderer, self.pool);
        let was = self.old_rollout.map(|rollout| rollout.pool);
        let difference = renderer.change_to(pool);
        let failure = renderer.failure(pool);
        let old_failure = was.and_then(|was| renderer.before().failure(was));
        let is_changed =
            !difference.is_empty() || old_failure.is_some() || planner.is_rebuilt(pool);
        self.is_rerendered = failure.is_none() && is_changed;

        let mut origins = renderer.origins_of(pool, &difference);
        if failure != old_failure {
            origins.extend(
                [&failure, &old_failure]
                    .into_iter()
                    .flatten()
                    .filter_map(|failure| failure.object()),
            );
        }
        let origins: HashSet<_> = origins.into_iter().map(Owner::naming).collect();
        for change in changes.iter().filter(|change| !change.causes.is_empty()) {
            let is_its_build =
                change.object.kind() == kinds::MACHINE_OS_CONFIG.name && planner.is_rebuilt(pool);
            if is_its_build || origins.contains(&Owner::naming(change.object)) {
                self.culprits.push(change.object);
                self.causes.extend(change.causes.clone());
            }
        }
        if was.is_some_and(|was| configs::takes_other_configs(*was, *pool))
            && (self.is_rerendered || failure.is_some())
        {
            self.causes
                .extend(Cause::fields(pool, &[CONFIG_SELECTOR, LABELS]));
        }
    }

    fn find_nodes(&mut self, planner: &Planner) {
        let before = planner.before();
        let old_turns = self.old_rollout.iter().flat_map(|rollout| &rollout.turns);
        let old_turns: HashMap<_, _> = old_turns.map(|turn| (turn.node.name(), turn)).collect();
        let is_hastened = self
            .old_rollout
            .is_some_and(|old| self.rollout.starting > old.starting);
        let own_update = (self.is_rerendered && !old_turns.is_empty())
            .then(|| Rc::new(planner.priced(&planner.renderer.change_to(self.pool))));

        for turn in &self.rollout.turns {
            let Some(was) = Member::named(before, turn.node.name()) else {
                continue;
            };
            let old_turn = old_turns.get(turn.node.name());
            let is_released = old_turn
                .is_some_and(|old| turn.wave().is_some() && (old.wave().is_none() || is_hastened));
            let is_newly_stuck = is_stuck(turn) && !old_turn.is_some_and(|old| is_stuck(old));
            let mut update = turn.update.clone();
            let reason = if planner.is_upgrade() {
                Reason::Upgrade
            } else if was.pool_name() != Some(self.pool.name()) {
                Reason::Moves(was.pool_name())
            } else if is_redirected(was.node, turn.node) {
                continue;
            } else if is_released {
                Reason::Resumes
            } else if old_turn.is_none() || is_newly_stuck {
                Reason::Rerender
            } else if let Some(own) = &own_update {
                // A node that has waited may be spared what the step takes back. One that has a wave may have had its turn.
                let has_waited = old_turn.is_some_and(|old| old.wave().is_none());
                if !has_waited || own.cost() < update.cost() {
                    update = own.clone();
                }
                Reason::Rerender
            } else {
                continue;
            };
            self.nodes.push(NodeNews {
                turn,
                reason,
                update,
            });
        }
    }

    /// The changes that may have left the pool more room: to its own budget, and to its nodes.
    pub fn budget_causes(&self, planner: &Planner) -> Vec<Cause> {
        let (before, after) = (planner.before(), planner.cluster());
        let mut causes = Cause::fields(self.pool, &[crate::members::PAUSED, Pool::MAX_UNAVAILABLE]);
        let old_budget = self.old_rollout.and_then(|rollout| rollout.budget.as_ref());
        for &(holder, _) in old_budget.iter().flat_map(|budget| &budget.holders) {
            match Member::named(after, holder.name()) {
                None => causes.push(Cause::existence(holder)),
                Some(member) if member.node == holder => {}
                Some(_) => causes.extend(Cause::fields(holder, &[LABELS, UNSCHEDULABLE])),
            }
        }
        for node in Member::of(after, self.pool) {
            if Member::pool_of(before, node.name()).is_none_or(|was| was.name() != self.pool.name())
            {
                causes.push(Cause::field(node, LABELS));
            }
        }
        causes
    }
}

/// Whether a hand has told the node what to run.
pub fn is_redirected(was: Node, node: Node) -> bool {
    Node::CONFIG
        .iter()
        .any(|field| was.get(field) != node.get(field))
}

fn is_stuck(turn: &Turn) -> bool {
    turn.update.cost() == Some(Cost::Stuck)
}

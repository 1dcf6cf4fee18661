//! How far the outcome depends on the order of events, which nobody can foresee.

use super::agenda::Order;
use super::sequel::Sequel;
use super::trial::{Fate, Stage, Trial};
use crate::cluster::pod::Pod;
use fastrand::Rng;

/// The other orders together place about this many pods.
const EFFORT: usize = 20_000;
const MOST_ORDERS: usize = 120;

/// The two harms that depend on order.
#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    Blocked,
    Pending,
}

impl Harm {
    pub const ALL: [Self; 2] = [Self::Blocked, Self::Pending];

    pub fn of(fate: Fate) -> Option<Self> {
        match fate {
            Fate::Blocked => Some(Self::Blocked),
            Fate::HasNoNode | Fate::AwaitsOrdinal(_) => Some(Self::Pending),
            Fate::AsForeseen
            | Fate::Moves(_)
            | Fate::ComesBack
            | Fate::AwaitsReturn
            | Fate::Stays => None,
        }
    }
}

/// A value for each [`Harm`].
type ByHarm<T> = [T; 2];

pub struct Doubts {
    /// For each cohort, how many of its pods are harmed in the usual order.
    usual: Vec<ByHarm<usize>>,
    fewest: Vec<ByHarm<usize>>,
    most: Vec<ByHarm<usize>>,
    /// For each actor, whether some order harms it, and whether every order does.
    sometimes: Vec<ByHarm<bool>>,
    always: Vec<ByHarm<bool>>,
    /// Whether every order harms some pod.
    is_inevitable: ByHarm<bool>,
    /// For each cohort, whether it ends with a Ready pod in some order.
    pub may_be_served: Vec<bool>,
    /// For each cohort, whether it keeps a Ready pod throughout in some order.
    pub may_have_no_gap: Vec<bool>,
    /// For each actor, whether it is blocked if the replacements of unready pods stay unready.
    pub needs_healing: Vec<bool>,
}

impl Doubts {
    pub fn of(stage: Stage, usual: &Trial) -> Self {
        let counts = count(stage, &usual.fates);
        let mut doubts = Self {
            fewest: counts.clone(),
            most: counts.clone(),
            usual: counts,
            sometimes: vec![[false; 2]; usual.fates.len()],
            always: vec![[true; 2]; usual.fates.len()],
            is_inevitable: [true; 2],
            may_be_served: vec![false; usual.services.len()],
            may_have_no_gap: vec![false; usual.services.len()],
            needs_healing: needs_healing(stage, usual),
        };
        doubts.take_in(stage, usual);
        for (order, seed) in other_orders(stage, usual).into_iter().zip(1..) {
            let mut trial = Trial::new(stage, order, seed);
            trial.play_all();
            doubts.take_in(stage, &trial);
        }
        doubts
    }

    fn take_in(&mut self, stage: Stage, trial: &Trial) {
        let counts = count(stage, &trial.fates);
        for harm in Harm::ALL {
            let kind = harm as usize;
            for (cohort, count) in counts.iter().enumerate() {
                self.fewest[cohort][kind] = self.fewest[cohort][kind].min(count[kind]);
                self.most[cohort][kind] = self.most[cohort][kind].max(count[kind]);
            }
            for (actor, &fate) in trial.fates.iter().enumerate() {
                self.sometimes[actor][kind] |= Harm::of(fate) == Some(harm);
                self.always[actor][kind] &= Harm::of(fate) == Some(harm);
            }
            self.is_inevitable[kind] &= counts.iter().any(|count| count[kind] > 0);
        }
        for (cohort, service) in trial.services.iter().enumerate() {
            self.may_be_served[cohort] |= service.ready > 0;
            self.may_have_no_gap[cohort] |= !service.had_gap;
        }
    }

    /// Whether the order decides how many of the cohort's pods are harmed.
    pub fn is_tight(&self, cohort: usize) -> bool {
        self.fewest[cohort] != self.most[cohort]
    }

    /// Whether the order decides what becomes of this very actor.
    pub fn varies(&self, actor: usize) -> bool {
        self.sometimes[actor] != self.always[actor]
    }

    /// Whether another order harms more of the cohort's pods than the usual one, this actor included.
    pub fn threatens(&self, harm: Harm, cohort: usize, actor: usize) -> bool {
        let kind = harm as usize;
        self.most[cohort][kind] > self.usual[cohort][kind] && self.sometimes[actor][kind]
    }

    pub fn is_inevitable(&self, harm: Harm) -> bool {
        self.is_inevitable[harm as usize]
    }
}

/// For each cohort.
fn count(stage: Stage, fates: &[Fate]) -> Vec<ByHarm<usize>> {
    let mut counts = vec![[0; 2]; stage.cast.cohorts.len()];
    for (actor, &fate) in stage.cast.actors.iter().zip(fates) {
        if let Some(harm) = Harm::of(fate).filter(|_| actor.occasion.is_some()) {
            counts[actor.cohort][harm as usize] += 1;
        }
    }
    counts
}

/// Chance seldom finds the one order that suits or thwarts a pod, so each pod gets those in turn.
fn other_orders(stage: Stage, usual: &Trial) -> Vec<Order> {
    let actors = &stage.cast.actors;
    if actors.len() < 2 {
        return Vec::new();
    }
    let mut movers = Vec::new();
    for (number, actor) in actors.iter().enumerate() {
        if let Sequel::Scheduled(newcomer) = actor.sequel {
            movers.push((number, newcomer));
        }
    }
    Rng::with_seed(0).shuffle(&mut movers);
    let about = |&(actor, newcomer): &(usize, usize)| {
        [
            Order::Hindering(actor, newcomer),
            Order::Favouring(actor),
            Order::Shuffled,
        ]
    };
    let orders = movers
        .iter()
        .cycle()
        .flat_map(about)
        .chain(std::iter::repeat(Order::Shuffled));
    // Among very many pods one more order shows little, unless the usual one has met with trouble.
    let fewest = usize::from(has_trouble(stage, usual));
    orders
        .take((EFFORT / actors.len()).clamp(fewest, MOST_ORDERS))
        .collect()
}

fn has_trouble(stage: Stage, trial: &Trial) -> bool {
    let is_held_up = |&fate: &Fate| Harm::of(fate).is_some() || fate == Fate::AwaitsReturn;
    let mut cohorts = stage.cast.cohorts.iter().zip(&trial.services);
    trial.fates.iter().any(is_held_up)
        || cohorts.any(|(cohort, service)| cohort.ready > 1 && service.had_gap)
}

fn needs_healing(stage: Stage, usual: &Trial) -> Vec<bool> {
    let mut actors = stage.cast.actors.iter();
    if !actors.any(|actor| !actor.allowances.is_empty() && actor.pod.is_some_and(Pod::is_ailing)) {
        return vec![false; usual.fates.len()];
    }
    let mut trial = Trial::new(stage, Order::Usual, 0);
    trial.heals = false;
    trial.play_all();
    let pairs = usual.fates.iter().zip(&trial.fates);
    pairs
        .map(|(&usual, &unhealed)| usual != Fate::Blocked && unhealed == Fate::Blocked)
        .collect()
}

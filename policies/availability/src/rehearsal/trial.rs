//! Plays a plan out once, in one order.

use super::agenda::{Agenda, Order, Task};
use super::budgets::Budgets;
use super::cast::{Actor, Cast};
use super::sequel::Sequel;
use crate::cluster::pod::Pod;
use crate::plan::{Event, Exit, Occasion, Plan};
use crate::scheduler::{Berth, Packing, Scheduler};
use fastrand::Rng;
use noderoles_sdk::Taint;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Its sequel says it all.
    AsForeseen,
    Moves(Berth),
    /// Its replacement gets round the cordon, and no other node takes it.
    ComesBack,
    HasNoNode,
    /// Its StatefulSet waits for the pod with this number.
    AwaitsOrdinal(usize),
    Blocked,
}

impl Fate {
    pub fn berth(self) -> Option<Berth> {
        match self {
            Self::Moves(berth) => Some(berth),
            _ => None,
        }
    }
}

/// How many of a cohort's pods are Ready.
#[derive(Clone, Copy)]
pub struct Service {
    pub ready: usize,
    /// Whether there was a moment with none.
    pub had_gap: bool,
}

/// What all trials share.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub plan: &'a Plan<'a>,
    pub cast: &'a Cast,
    pub scheduler: &'a Scheduler<'a>,
}

pub struct Trial<'a> {
    stage: Stage<'a>,
    /// Whether the replacement of a pod that is not Ready does any better.
    pub heals: bool,
    pub packing: Packing<'a>,
    pub budgets: Budgets<'a>,
    /// For each actor.
    pub fates: Vec<Fate>,
    /// For each cohort.
    pub services: Vec<Service>,
    agenda: Agenda,
    random: Rng,
    /// By cohort and ordinal.
    unready: BTreeSet<(usize, usize)>,
    /// The actors that found no node, each with the value that `progress` had.
    parked: Vec<(usize, usize)>,
    /// Counts the events that might help a parked actor.
    progress: usize,
}

impl<'a> Trial<'a> {
    pub fn new(stage: Stage<'a>, order: Order, seed: u64) -> Self {
        let cast = stage.cast;
        let mut services = Vec::new();
        let mut unready = BTreeSet::new();
        for (number, cohort) in cast.cohorts.iter().enumerate() {
            services.push(Service {
                ready: cohort.ready,
                had_gap: false,
            });
            unready.extend(
                cohort
                    .unready_ordinals
                    .iter()
                    .map(|&ordinal| (number, ordinal)),
            );
        }
        let mut trial = Self {
            stage,
            heals: true,
            packing: Packing::new(stage.scheduler),
            budgets: Budgets::new(&cast.allowances),
            fates: vec![Fate::AsForeseen; cast.actors.len()],
            services,
            agenda: Agenda::new(order),
            random: Rng::with_seed(seed),
            unready,
            parked: Vec::new(),
            progress: 0,
        };
        for &actor in cast.starting.iter().chain(&cast.rivals) {
            trial.go_on_to_sequel(actor);
        }
        trial
    }

    /// `oc` drains one node after another. All else happens at once.
    pub fn play_all(&mut self) {
        let occasions = &self.stage.plan.occasions;
        let mut together = Vec::new();
        for (number, occasion) in occasions.iter().enumerate() {
            match occasion.event {
                Event::Drain => self.play(&[number]),
                _ => together.push(number),
            }
        }
        self.play(&together);
        self.finish();
    }

    /// Goes on until the pods of these occasions have left, or never will.
    pub fn play(&mut self, occasions: &[usize]) {
        let cast = self.stage.cast;
        for &actor in occasions
            .iter()
            .flat_map(|&number| &cast.by_occasion[number])
        {
            self.agenda.add(Task::Leave, actor);
        }
        while self.agenda.has(Task::Leave) || self.budgets.holds_any() {
            let could_refill = |trial: &Self, actor: &Actor| {
                actor
                    .allowances
                    .iter()
                    .any(|&number| trial.budgets.holds_any_under(number))
            };
            if !self.step() && !self.unpark(could_refill) {
                break;
            }
        }
        for actor in self.budgets.give_up() {
            self.fates[actor] = Fate::Blocked;
        }
        for &number in occasions {
            let is_emptied = cast.by_occasion[number]
                .iter()
                .all(|&actor| self.fates[actor] != Fate::Blocked);
            if self.stage.plan.occasions[number].event == Event::Removal && is_emptied {
                self.remove_node_of(number);
            }
        }
    }

    pub fn remove_node_of(&mut self, occasion: usize) {
        let name = self.stage.plan.occasions[occasion].subject.name();
        if let Some(node) = self.stage.scheduler.hosts.position_of(name) {
            self.packing.remove_node(node);
            self.progress += 1;
        }
    }

    /// Lets every replacement find a node that can.
    pub fn finish(&mut self) {
        while self.step() || self.unpark(|_, _| true) {}
    }

    /// False if there is nothing to do.
    fn step(&mut self) -> bool {
        match self.agenda.next(&mut self.random) {
            Some((Task::Leave, actor)) => self.try_to_leave(actor),
            Some((Task::FindNode, actor)) => self.find_node(actor),
            Some((Task::BecomeReady, actor)) => self.become_ready(actor),
            None => return false,
        }
        true
    }

    /// Has some parked actors try again, if anything has happened since. False if none does.
    fn unpark(&mut self, is_wanted: impl Fn(&Self, &Actor) -> bool) -> bool {
        let parked = std::mem::take(&mut self.parked).into_iter();
        let is_due = |&(actor, since): &(usize, usize)| {
            since < self.progress && is_wanted(self, self.actor(actor))
        };
        let (due, rest): (Vec<_>, Vec<_>) = parked.partition(is_due);
        self.parked = rest;
        for &(actor, _) in &due {
            self.agenda.add(Task::FindNode, actor);
        }
        !due.is_empty()
    }

    fn actor(&self, number: usize) -> &'a Actor {
        &self.stage.cast.actors[number]
    }

    fn occasion(&self, actor: &Actor) -> Option<&'a Occasion> {
        Some(&self.stage.plan.occasions[actor.occasion?])
    }

    fn try_to_leave(&mut self, number: usize) {
        let actor = self.actor(number);
        let (Some(pod), Some(occasion)) = (actor.pod, self.occasion(actor)) else {
            return self.go_on_to_sequel(number);
        };
        if occasion.exit == Exit::Eviction && pod.is_active() && !pod.is_pending() {
            match actor.allowances[..] {
                [] => {}
                [only] if self.budgets.consents(only, number, pod) => {}
                [_] => return,
                // The API server refuses a pod that has several.
                _ => return self.fates[number] = Fate::Blocked,
            }
        }
        self.leave(actor, pod, occasion);
        self.go_on_to_sequel(number);
    }

    fn leave(&mut self, actor: &Actor, pod: Pod, occasion: &Occasion) {
        self.progress += 1;
        if !matches!(occasion.exit, Exit::None(_)) {
            self.packing.take_out(pod, occasion.lingers);
        }
        self.unready
            .extend(actor.ordinal.map(|ordinal| (actor.cohort, ordinal)));
        if !pod.is_healthy() || occasion.exit == Exit::Handover {
            return;
        }
        for &allowance in &actor.allowances {
            self.budgets.spend(allowance);
        }
        let service = &mut self.services[actor.cohort];
        service.had_gap |= service.ready == 1;
        service.ready = service.ready.saturating_sub(1);
    }

    fn go_on_to_sequel(&mut self, number: usize) {
        match self.actor(number).sequel {
            Sequel::Scheduled(_) => self.agenda.add(Task::FindNode, number),
            Sequel::Restarts(_) => self.agenda.add(Task::BecomeReady, number),
            _ => {}
        }
    }

    fn find_node(&mut self, number: usize) {
        let actor = self.actor(number);
        let Sequel::Scheduled(newcomer) = actor.sequel else {
            return;
        };
        // A pod that was made once no longer waits for its turn.
        let is_made = self.fates[number] == Fate::HasNoNode || actor.occasion.is_none();
        let fate = match self.awaited_by(actor).filter(|_| !is_made) {
            Some(ordinal) => Fate::AwaitsOrdinal(ordinal),
            None => self.schedule(number, newcomer),
        };
        self.fates[number] = fate;
        if matches!(fate, Fate::Moves(_) | Fate::ComesBack) {
            self.progress += 1;
            self.agenda.add(Task::BecomeReady, number);
        } else {
            self.parked.push((number, self.progress));
        }
    }

    fn awaited_by(&self, actor: &Actor) -> Option<usize> {
        let mut lower = self
            .unready
            .range((actor.cohort, 0)..(actor.cohort, actor.ordinal?));
        lower.next().map(|&(_, ordinal)| ordinal)
    }

    fn schedule(&mut self, number: usize, newcomer: usize) -> Fate {
        let taste = self.agenda.taste(number);
        if let Some(berth) = self.packing.place(newcomer, taste, &mut self.random) {
            return Fate::Moves(berth);
        }
        match self.way_back(self.actor(number), newcomer) {
            Some(node) => {
                self.packing.join(newcomer, node);
                Fate::ComesBack
            }
            None => Fate::HasNoNode,
        }
    }

    /// The drained node, if the newcomer can start there in spite of the cordon.
    fn way_back(&self, actor: &Actor, newcomer: usize) -> Option<usize> {
        let Scheduler {
            hosts, newcomers, ..
        } = self.stage.scheduler;
        let newcomer = &newcomers[newcomer];
        let occasion = self.occasion(actor)?;
        let ignores_cordon =
            newcomer.node_name.is_some() || newcomer.placement.tolerates(Taint::CORDON);
        if occasion.event != Event::Drain || occasion.lingers || !ignores_cordon {
            return None;
        }
        let node = hosts.position_of(occasion.subject.name())?;
        hosts.suiting(newcomer).contains(node).then_some(node)
    }

    fn become_ready(&mut self, number: usize) {
        let actor = self.actor(number);
        let is_handover = self
            .occasion(actor)
            .is_some_and(|occasion| occasion.exit == Exit::Handover);
        if is_handover || (!self.heals && actor.pod.is_some_and(Pod::is_ailing)) {
            return;
        }
        self.progress += 1;
        self.services[actor.cohort].ready += 1;
        if let Some(ordinal) = actor.ordinal {
            self.unready.remove(&(actor.cohort, ordinal));
        }
        for &allowance in &actor.allowances {
            for released in self.budgets.refill(allowance) {
                self.agenda.add(Task::Leave, released);
            }
        }
    }
}

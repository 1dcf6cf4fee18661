//! Plays a plan out once, in one order.

mod waves;

pub use waves::Progress;

use super::agenda::{Agenda, Order, Task};
use super::budgets::Budgets;
use super::cast::{Actor, Cast};
use super::sequel::Sequel;
use crate::cluster::pod::Pod;
use crate::plan::{Event, Exit, Occasion, Plan};
use crate::scheduler::{Berth, Explainer, Packing, Scheduler};
use fastrand::Rng;
use noderoles_sdk::Taint;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Its sequel says it all.
    AsForeseen,
    Moves(Berth),
    /// Its replacement gets round the cordon, and no other node takes it.
    ComesBack,
    HasNoNode,
    /// It has none until a node comes back from its update.
    AwaitsReturn,
    /// Its StatefulSet waits for the pod with this number.
    AwaitsOrdinal(usize),
    Blocked,
    /// The rollout never gets to its node.
    Stays,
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
    /// For each actor, the last occasion on which it had to leave. A rollout may move a pod more than once.
    pub occasion_of: Vec<Option<usize>>,
    /// For each occasion. Only those of a rollout ever start.
    pub progress: Vec<Progress>,
    /// A sentence for each actor that had no node. None in a trial that is not reported.
    pub why_no_node: Option<HashMap<usize, String>>,
    /// For each actor, the node that its replacement is on, if that is yet to be updated.
    landed_on: Vec<Option<usize>>,
    /// The actors that have landed on each node which is yet to be updated.
    arrivals: HashMap<usize, Vec<usize>>,
    /// For each occasion of a rollout, how many pods have yet to leave.
    to_leave: Vec<usize>,
    /// The actors that had no node while one was away for its update.
    have_waited: BTreeSet<usize>,
    agenda: Agenda,
    random: Rng,
    /// By cohort and ordinal.
    unready: BTreeSet<(usize, usize)>,
    /// The actors that found no node, each with the value that `events` had.
    parked: Vec<(usize, usize)>,
    /// Counts the events that might help a parked actor.
    events: usize,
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
        let occasions = &stage.plan.occasions;
        let fate_at_first =
            |actor: &Actor| match actor.occasion.and_then(|number| occasions[number].turn()) {
                Some(_) => Fate::Stays,
                None => Fate::AsForeseen,
            };
        let mut trial = Self {
            stage,
            heals: true,
            packing: Packing::new(stage.scheduler),
            budgets: Budgets::new(&cast.allowances),
            fates: cast.actors.iter().map(fate_at_first).collect(),
            services,
            occasion_of: cast.actors.iter().map(|actor| actor.occasion).collect(),
            progress: vec![Progress::NotStarted; occasions.len()],
            why_no_node: None,
            landed_on: vec![None; cast.actors.len()],
            arrivals: HashMap::new(),
            to_leave: vec![0; occasions.len()],
            have_waited: BTreeSet::new(),
            agenda: Agenda::new(order),
            random: Rng::with_seed(seed),
            unready,
            parked: Vec::new(),
            events: 0,
        };
        for &actor in cast.starting.iter().chain(&cast.rivals) {
            trial.go_on_to_sequel(actor);
        }
        trial
    }

    /// `oc` drains one node after another, and a rollout comes last. All else happens at once.
    pub fn play_all(&mut self) {
        let occasions = &self.stage.plan.occasions;
        let mut together = Vec::new();
        for (number, occasion) in occasions.iter().enumerate() {
            match occasion.event {
                Event::Drain => self.play(&[number]),
                Event::Update(_) => {}
                _ => together.push(number),
            }
        }
        self.play(&together);
        self.finish();
        self.play_rollout();
        self.explain_parked();
    }

    fn give_up(&mut self) {
        for actor in self.budgets.give_up() {
            self.fates[actor] = Fate::Blocked;
        }
    }

    fn node_of(&self, occasion: usize) -> Option<usize> {
        let name = self.stage.plan.occasions[occasion].subject.name();
        self.stage.scheduler.hosts.position_of(name)
    }

    fn explain_parked(&mut self) {
        let Some(reasons) = &mut self.why_no_node else {
            return;
        };
        let mut explainer = Explainer::new(&mut self.packing);
        for &(number, _) in &self.parked {
            if let (Fate::HasNoNode, &Sequel::Scheduled(newcomer)) =
                (self.fates[number], &self.stage.cast.actors[number].sequel)
            {
                reasons
                    .entry(number)
                    .or_insert_with(|| explainer.why_no_node(newcomer));
            }
        }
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
        self.give_up();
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
        if let Some(node) = self.node_of(occasion) {
            self.packing.remove_node(node);
            self.events += 1;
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
            since < self.events && is_wanted(self, self.actor(actor))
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

    fn occasion(&self, actor: usize) -> Option<&'a Occasion> {
        Some(&self.stage.plan.occasions[self.occasion_of[actor]?])
    }

    /// Whether the pod, or its replacement, is Ready before it has to leave.
    fn is_healthy(&self, actor: usize, pod: Pod) -> bool {
        match self.landed_on[actor] {
            Some(_) => self.heals || !pod.is_ailing(),
            None => pod.is_healthy(),
        }
    }

    fn try_to_leave(&mut self, number: usize) {
        let actor = self.actor(number);
        let (Some(pod), Some(occasion)) = (actor.pod, self.occasion(number)) else {
            return self.go_on_to_sequel(number);
        };
        let is_healthy = self.is_healthy(number, pod);
        if occasion.exit == Exit::Eviction && (is_healthy || pod.is_ailing()) {
            match actor.allowances[..] {
                [] => {}
                [only] if self.budgets.consents(only, number, pod, is_healthy) => {}
                [_] => return,
                // The API server refuses a pod that has several.
                _ => return self.fates[number] = Fate::Blocked,
            }
        }
        self.vacate(number, pod, occasion);
        if is_healthy && occasion.exit != Exit::Handover {
            self.stop_serving(actor);
        }
        self.go_on_to_sequel(number);
    }

    fn vacate(&mut self, number: usize, pod: Pod, occasion: &Occasion) {
        let actor = self.actor(number);
        self.events += 1;
        self.fates[number] = Fate::AsForeseen;
        match (self.landed_on[number].take(), &actor.sequel) {
            (Some(node), &Sequel::Scheduled(newcomer)) => {
                self.packing.take_out_newcomer(newcomer, node)
            }
            _ if matches!(occasion.exit, Exit::None(_)) => {}
            _ => self.packing.take_out(pod, occasion.lingers),
        }
        if let Some(update) = self.occasion_of[number].filter(|_| occasion.turn().is_some()) {
            self.to_leave[update] -= 1;
        }
        self.unready
            .extend(actor.ordinal.map(|ordinal| (actor.cohort, ordinal)));
    }

    fn stop_serving(&mut self, actor: &Actor) {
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
            self.events += 1;
            self.agenda.add(Task::BecomeReady, number);
        } else {
            self.parked.push((number, self.events));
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
            self.note_arrival(number, berth.node);
            return Fate::Moves(berth);
        }
        match self.way_back(number, newcomer) {
            Some(node) => {
                self.packing.join(newcomer, node);
                Fate::ComesBack
            }
            None => Fate::HasNoNode,
        }
    }

    /// The drained node, if the newcomer can start there in spite of the cordon.
    fn way_back(&self, actor: usize, newcomer: usize) -> Option<usize> {
        let Scheduler {
            hosts, newcomers, ..
        } = self.stage.scheduler;
        let newcomer = &newcomers[newcomer];
        let occasion = self.occasion(actor)?;
        let ignores_cordon =
            newcomer.node_name.is_some() || newcomer.placement.tolerates(Taint::CORDON);
        let is_drain = matches!(occasion.event, Event::Drain | Event::Update(_));
        if !is_drain || occasion.lingers || !ignores_cordon {
            return None;
        }
        let node = hosts.position_of(occasion.subject.name())?;
        hosts.suiting(newcomer).contains(node).then_some(node)
    }

    fn become_ready(&mut self, number: usize) {
        let actor = self.actor(number);
        let is_handover = self
            .occasion(number)
            .is_some_and(|occasion| occasion.exit == Exit::Handover);
        if is_handover || (!self.heals && actor.pod.is_some_and(Pod::is_ailing)) {
            return;
        }
        self.events += 1;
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

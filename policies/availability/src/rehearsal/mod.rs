//! Plays a plan out against the budgets and the scheduler.
//!
//! One trial, in the usual order, gives each pod's fate. Further trials show where the order decides.

mod agenda;
mod allowance;
mod budgets;
mod cast;
mod doubt;
mod replicas;
mod sequel;
mod trial;

pub use allowance::Allowance;
pub use cast::{Actor, Cast};
pub use doubt::{Doubts, Harm};
pub use replicas::MAX_NEW_REPLICAS;
pub use sequel::Sequel;
pub use trial::{Fate, Progress, Service};

use crate::plan::Plan;
use crate::scheduler::{Hosts, Origin, Packing, Scheduler, Taste};
use agenda::Order;
use fastrand::Rng;
use noderoles_sdk::NodeSet;
use std::collections::{HashMap, HashSet};
use trial::{Stage, Trial};

pub struct Rehearsal<'a> {
    pub cast: Cast,
    pub scheduler: Scheduler<'a>,
    /// For each actor.
    pub fates: Vec<Fate>,
    /// For each actor, the last occasion on which it had to leave.
    pub occasion_of: Vec<Option<usize>>,
    /// For each occasion of a rollout.
    pub progress: Vec<Progress>,
    /// A sentence for each actor that has, or had, no node.
    pub why_no_node: HashMap<usize, String>,
    /// For each cohort, at the end.
    pub services: Vec<Service>,
    /// How many nodes have to be added, by where they come from.
    pub new_nodes: Vec<(Origin, usize)>,
    pub doubts: Doubts,
}

impl<'a> Rehearsal<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let (cast, scheduler) = prepare(plan);
        let stage = Stage {
            plan,
            cast: &cast,
            scheduler: &scheduler,
        };
        let mut usual = Trial::new(stage, Order::Usual, 0);
        usual.why_no_node = Some(HashMap::new());
        usual.play_all();
        let doubts = Doubts::of(stage, &usual);

        let origins = scheduler.hosts.spares.iter().map(|group| group.origin);
        let mut new_nodes: Vec<_> = origins.zip(usual.packing.spares_added.clone()).collect();
        new_nodes.retain(|&(_, added)| added > 0);

        let Trial {
            fates,
            services,
            occasion_of,
            progress,
            why_no_node,
            ..
        } = usual;
        Self {
            cast,
            scheduler,
            fates,
            occasion_of,
            progress,
            why_no_node: why_no_node.unwrap_or_default(),
            services,
            new_nodes,
            doubts,
        }
    }

    /// The nodes that could take a new pod of this occasion, once its old ones are gone.
    pub fn destinations(&self, occasion: usize) -> Vec<&'static str> {
        let actors = self.cast.by_occasion[occasion]
            .iter()
            .map(|&actor| &self.cast.actors[actor]);
        let mut packing = Packing::new(&self.scheduler);
        for pod in actors.clone().filter_map(|actor| actor.pod) {
            packing.take_out(pod, false);
        }
        let mut shapes = HashSet::new();
        let mut nodes = Vec::new();
        for actor in actors {
            if let Sequel::Scheduled(newcomer) = actor.sequel
                && shapes.insert(self.scheduler.shape_of(newcomer))
            {
                nodes.extend(packing.all_fitting(newcomer));
            }
        }
        let nodes = NodeSet::new(nodes);
        self.scheduler
            .hosts
            .index
            .nodes(&nodes)
            .map(|node| node.name())
            .collect()
    }
}

fn prepare<'a>(plan: &'a Plan) -> (Cast, Scheduler<'a>) {
    let (mut cast, newcomers) = Cast::of(plan);
    let hosts = Hosts::new(plan, newcomers.pods);
    let scheduler = Scheduler::new(hosts, newcomers);
    if cast.rivals.is_empty() {
        return (cast, scheduler);
    }
    // A pod that seems to fit already, and yet has long had no node, is held by something unknown.
    let mut packing = Packing::new(&scheduler);
    cast.rivals
        .retain(|&actor| match cast.actors[actor].sequel {
            Sequel::Scheduled(newcomer) => packing
                .place(newcomer, Taste::Roomiest, &mut Rng::with_seed(0))
                .is_none(),
            _ => false,
        });
    (cast, scheduler)
}

/// What the loss of some nodes costs, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    blocked: usize,
    workloads_down: usize,
    pending_or_lost: usize,
    /// In thousandths. Large pods are the hardest to place when several nodes go.
    cpu_to_move: i64,
    pods: usize,
}

/// For each choice among a plan's occasions, as if the others did not happen.
pub fn cost_of_each(plan: &Plan, choices: &[Vec<usize>]) -> Vec<Cost> {
    let (cast, scheduler) = prepare(plan);
    let stage = Stage {
        plan,
        cast: &cast,
        scheduler: &scheduler,
    };
    choices
        .iter()
        .map(|choice| cost_of(stage, choice))
        .collect()
}

fn cost_of(stage: Stage, occasions: &[usize]) -> Cost {
    let mut trial = Trial::new(stage, Order::Usual, 0);
    for &occasion in occasions {
        trial.remove_node_of(occasion);
    }
    trial.play(occasions);
    trial.finish();

    let mut cost = Cost::default();
    for &number in occasions
        .iter()
        .flat_map(|&occasion| &stage.cast.by_occasion[occasion])
    {
        let actor = &stage.cast.actors[number];
        let harm = Harm::of(trial.fates[number]);
        let service = trial.services[actor.cohort];
        cost.blocked += usize::from(harm == Some(Harm::Blocked));
        cost.workloads_down += usize::from(service.had_gap && service.ready == 0);
        cost.pending_or_lost +=
            usize::from(harm == Some(Harm::Pending) || matches!(actor.sequel, Sequel::Lost));
        cost.pods += 1;
        if let Sequel::Scheduled(newcomer) = actor.sequel {
            let cpu = stage.scheduler.newcomers[newcomer].footprint.cpu();
            cost.cpu_to_move = cost.cpu_to_move.saturating_add(cpu);
        }
    }
    cost
}

//! The pods, budgets and workloads that take part in a rehearsal.

use super::allowance::Allowance;
use super::replicas;
use super::sequel::Sequel;
use crate::cluster::budget::Budget;
use crate::cluster::owners::Owner;
use crate::cluster::pod::{Controller, Pod};
use crate::plan::{Event, Exit, Plan};
use crate::scheduler::{Newcomer, Newcomers};
use noderoles_sdk::{Coverage, Object};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A pod that leaves, a new replica, or a pod that waits to start anyway.
pub struct Actor {
    /// None for a new replica.
    pub pod: Option<Pod>,
    /// None for a pod that waits to start anyway.
    pub occasion: Option<usize>,
    pub sequel: Sequel,
    pub cohort: usize,
    /// The budgets that select it.
    pub allowances: Vec<usize>,
    /// Its number in a StatefulSet that keeps order.
    pub ordinal: Option<usize>,
}

/// The pods of one workload, or one pod that has none.
#[derive(Default)]
pub struct Cohort {
    pub owner: Option<Owner>,
    /// Before the step.
    pub ready: usize,
    pub unready_ordinals: Vec<usize>,
}

#[derive(Default)]
pub struct Cast {
    pub actors: Vec<Actor>,
    pub cohorts: Vec<Cohort>,
    pub allowances: Vec<Allowance>,
    /// The actors of each occasion.
    pub by_occasion: Vec<Vec<usize>>,
    /// The actors that are on their way to being Ready, with or without the step.
    pub starting: Vec<usize>,
    /// Those that have long had no node. They may take a place that a leaving pod frees.
    pub rivals: Vec<usize>,
    cohort_numbers: HashMap<Controller, usize>,
}

impl Cast {
    /// Also returns the newcomers that the actors' sequels name.
    pub fn of(plan: &Plan) -> (Self, Newcomers) {
        let mut cast = Self::default();
        let mut newcomers = Newcomers::default();
        for (number, occasion) in plan.occasions.iter().enumerate() {
            let first = cast.actors.len();
            for &pod in &occasion.pods {
                let sequel = Sequel::of(plan, occasion, pod, &mut newcomers);
                cast.add_pod(plan, pod, Some(number), sequel);
            }
            if let Event::Growth(added) = occasion.event {
                cast.add_replicas(plan, number, added, &mut newcomers);
            }
            cast.by_occasion.push((first..cast.actors.len()).collect());
        }
        let evicts = plan
            .occasions
            .iter()
            .any(|occasion| occasion.exit == Exit::Eviction);
        let budgets = if evicts {
            cast.budgets_in_reach(plan)
        } else {
            Vec::new()
        };
        let index = Budget::index(&budgets);
        let selecting = |pod: Pod| index.matching(pod.namespace(), pod.labels());
        let numbers = cast.add_allowances(plan, &budgets, selecting);
        cast.add_waiting_pods(plan, &mut newcomers);
        for actor in &mut cast.actors {
            let budgets = actor.pod.map(selecting).unwrap_or_default();
            actor.allowances = budgets
                .iter()
                .filter_map(|budget| numbers.get(budget))
                .copied()
                .collect();
            actor.allowances.sort_unstable();
        }
        (cast, newcomers)
    }

    fn add_pod(&mut self, plan: &Plan, pod: Pod, occasion: Option<usize>, sequel: Sequel) {
        let owner = plan.owners.of(pod);
        let is_rollout =
            occasion.is_some_and(|number| plan.occasions[number].event == Event::Rollout);
        let keeps_order = owner.is_some_and(Owner::keeps_order) && !is_rollout;
        let cohort = self.cohort(plan, owner);
        self.actors.push(Actor {
            pod: Some(pod),
            occasion,
            sequel,
            cohort,
            allowances: Vec::new(),
            ordinal: ordinal(pod).filter(|_| keeps_order),
        });
    }

    fn add_replicas(
        &mut self,
        plan: &Plan,
        occasion: usize,
        added: usize,
        newcomers: &mut Newcomers,
    ) {
        let workload = plan.occasions[occasion].subject;
        let cohort = self.cohort(plan, Some(Owner::of_workload(workload)));
        for newcomer in replicas::new_ones(plan, workload, added) {
            self.actors.push(Actor {
                pod: None,
                occasion: Some(occasion),
                sequel: Sequel::Scheduled(newcomers.add(newcomer)),
                cohort,
                allowances: Vec::new(),
                ordinal: None,
            });
        }
    }

    fn cohort(&mut self, plan: &Plan, owner: Option<Owner>) -> usize {
        let next = self.cohorts.len();
        let number = owner.map_or(next, |owner| {
            *self.cohort_numbers.entry(owner.workload).or_insert(next)
        });
        if number == next {
            self.cohorts.push(
                owner
                    .map(|owner| Cohort::of(plan, owner))
                    .unwrap_or_default(),
            );
        }
        number
    }

    fn namespaces(&self) -> BTreeSet<&'static str> {
        self.pods().map(Pod::namespace).collect()
    }

    fn budgets_in_reach(&self, plan: &Plan) -> Vec<Budget> {
        let namespaces = self.namespaces();
        let mut budgets = Budget::seen(plan.after);
        budgets.retain(|budget| namespaces.contains(budget.0.namespace().unwrap_or_default()));
        budgets
    }

    /// For the budgets of pods that leave. Returns the number of each one's allowance.
    fn add_allowances(
        &mut self,
        plan: &Plan,
        budgets: &[Budget],
        selecting: impl Fn(Pod) -> Vec<usize>,
    ) -> HashMap<usize, usize> {
        let involved: BTreeSet<_> = self.pods().flat_map(&selecting).collect();
        for &budget in &involved {
            let mut allowance = Allowance::new(plan, budgets[budget]);
            if allowance.pods.iter().any(|&pod| selecting(pod).len() > 1) {
                allowance.go_by_status();
            }
            self.allowances.push(allowance);
        }
        involved.into_iter().zip(0..).collect()
    }

    /// Those beside the pods that leave, as they may refill a budget or take a place.
    fn add_waiting_pods(&mut self, plan: &Plan, newcomers: &mut Newcomers) {
        // In a rollout, a new pod may wait long for the old one to end.
        let rolling = self
            .allowances
            .iter()
            .filter(|allowance| allowance.pods.iter().any(|pod| pod.is_deleting()));
        let rolling: HashSet<_> = rolling
            .flat_map(|allowance| &allowance.pods)
            .map(|pod| pod.position)
            .collect();
        let leaving: HashSet<_> = self.pods().map(|pod| pod.position).collect();
        let neighbours = self
            .namespaces()
            .into_iter()
            .flat_map(|namespace| plan.pods().in_namespace(namespace));
        for pod in neighbours.filter(|pod| pod.is_waiting() && !leaving.contains(&pod.position)) {
            let is_bound = pod.node_name().is_some();
            if pod.is_new(plan.before) || rolling.contains(&pod.position) {
                self.starting.push(self.actors.len());
            } else if is_bound {
                continue;
            } else {
                self.rivals.push(self.actors.len());
            }
            let mut sequel = Sequel::Restarts("It is starting.");
            if !is_bound {
                sequel = Sequel::Scheduled(newcomers.add(Newcomer::waiting(plan.after, pod)));
            }
            self.add_pod(plan, pod, None, sequel);
        }
    }

    fn pods(&self) -> impl Iterator<Item = Pod> {
        self.actors.iter().filter_map(|actor| actor.pod)
    }
}

impl Cohort {
    fn of(plan: &Plan, owner: Owner) -> Self {
        let pods = plan.owners.pods_of(owner.workload, plan.pods());
        let (ready, unready): (Vec<Pod>, Vec<Pod>) = pods.iter().partition(|pod| pod.is_healthy());
        let may_lack_pods =
            plan.pods().coverage != Coverage::Whole && owner.replicas() > Some(pods.len());
        let reported = |workload: Object| workload.get("status.readyReplicas").count();
        let reported = owner.scaled.and_then(reported).filter(|_| may_lack_pods);
        Self {
            owner: Some(owner),
            ready: ready.len().max(reported.unwrap_or(0)),
            unready_ordinals: unready
                .into_iter()
                .filter(|pod| !pod.is_deleting())
                .filter_map(ordinal)
                .collect(),
        }
    }
}

fn ordinal(pod: Pod) -> Option<usize> {
    pod.name().rsplit_once('-')?.1.parse().ok()
}

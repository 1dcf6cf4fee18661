//! How many evictions a budget allows, worked out as its controller does.

use crate::cluster::budget::Budget;
use crate::cluster::pod::{Controller, Pod};
use crate::plan::Plan;
use noderoles_sdk::Coverage;
use std::collections::HashMap;

/// Owners that have no scale for a budget to go by.
const UNSCALABLE: [&str; 2] = ["DaemonSet", "Job"];

pub struct Allowance {
    pub budget: Budget,
    /// Those that it selects.
    pub pods: Vec<Pod>,
    /// Zero also where the controller cannot count them. It then allows nothing.
    pub expected: usize,
    pub desired: usize,
    /// Before the step.
    pub healthy: usize,
    /// Whether it allows nothing only because its status is out of date, and may stay so.
    pub is_stale: bool,
}

impl Allowance {
    /// The status may be stale, so it only fills in for what the input lacks.
    pub fn new(plan: &Plan, budget: Budget) -> Self {
        let pods = plan.pods().matching(&budget.selector());
        let reported = |key| budget.reported(key).unwrap_or(0);
        let mut healthy = pods.iter().filter(|pod| pod.is_healthy()).count();
        let mut expected = match budget.limit() {
            _ if budget.has_failed_to_sync() => 0,
            Some(limit) if limit.needs_replicas() => replicas(plan, budget, &pods),
            Some(_) => pods.len(),
            None => 0,
        };
        if plan.pods().coverage != Coverage::Whole && reported("expectedPods") > pods.len() {
            healthy = healthy.max(reported("currentHealthy"));
            expected = expected.max(reported("expectedPods"));
        }
        Self {
            budget,
            pods,
            expected,
            desired: budget.limit().map_or(0, |limit| limit.desired(expected)),
            healthy,
            is_stale: false,
        }
    }

    /// For a budget that shares pods with another. The controller tells only one of them when such a
    /// pod changes, and evictions go by the status.
    pub fn go_by_status(&mut self) {
        let should_allow = self.expected > 0 && self.healthy > self.desired;
        if should_allow && self.budget.reported("disruptionsAllowed") == Some(0) {
            self.is_stale = true;
            self.healthy = self.budget.reported("currentHealthy").unwrap_or(0);
            self.desired = self.budget.reported("desiredHealthy").unwrap_or(0);
            self.expected = 0;
        }
    }

    /// For one pod, while this many are healthy.
    pub fn lets_go(&self, is_healthy: bool, healthy: usize) -> bool {
        let is_met = self.desired > 0 && healthy >= self.desired;
        let is_free = !is_healthy && (self.budget.lets_unready_pods_go() || is_met);
        is_free || (self.expected > 0 && healthy > self.desired)
    }
}

/// Of the pods' owners, summed.
fn replicas(plan: &Plan, budget: Budget, pods: &[Pod]) -> usize {
    let mut by_owner = HashMap::new();
    let mut of_unread_owners = 0;
    for &pod in pods {
        let Some(owner) = plan.owners.of(pod) else {
            continue;
        };
        if UNSCALABLE.contains(&owner.workload.kind) {
            return 0;
        }
        match owner.scaled.zip(owner.replicas()) {
            Some((scaled, replicas)) => drop(by_owner.insert(Controller::naming(scaled), replicas)),
            None => of_unread_owners += usize::from(pod.is_active()),
        }
    }
    let counted = by_owner
        .into_values()
        .fold(of_unread_owners, usize::saturating_add);
    let reported = budget
        .reported("expectedPods")
        .filter(|_| of_unread_owners > 0);
    reported.unwrap_or(counted)
}

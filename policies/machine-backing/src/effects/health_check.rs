//! A MachineHealthCheck takes a missing Node for unhealthy at once, and deletes its Machine.

use noderoles_sdk::{
    Cluster, ControlPlaneMachineSet, Coverage, Machine, MachineSet, Need, Object, Selector, kinds,
};

const PAUSED: &str = "metadata.annotations[cluster.x-k8s.io/paused]";
const STRATEGY: &str = "metadata.annotations[machine.openshift.io/remediation-strategy]";
const TEMPLATE: &str = "spec.remediationTemplate.kind";
const MAX_UNHEALTHY: &str = "spec.maxUnhealthy";

pub fn need() -> Need {
    Need::of(kinds::MACHINE_HEALTH_CHECK)
        .in_namespace("openshift-machine-api")
        .fields(&[PAUSED, STRATEGY, TEMPLATE, MAX_UNHEALTHY, "spec.selector"])
        .on_demand()
        .optional()
}

/// What becomes of a Machine whose Node is deleted.
#[derive(Clone, Copy)]
pub enum Remedy {
    Nothing,
    /// By the health check of this name.
    Deletion(&'static str),
    /// That health check has something else done, such as a reboot.
    Other(&'static str),
    /// Health checks were not read.
    Unknown,
}

impl Remedy {
    /// `orphans` are all the Machines that lose their Nodes in this step.
    pub fn of(cluster: &Cluster, machine: Machine, orphans: &[Machine]) -> Self {
        let mut remedy = Self::Nothing;
        for &check in cluster.seen(kinds::MACHINE_HEALTH_CHECK) {
            if !acts_on(cluster, check, machine, orphans) {
                continue;
            }
            if check.known(TEMPLATE).is_some()
                || check.known(STRATEGY) == Some("external-baremetal")
            {
                remedy = Self::Other(check.name());
            } else if is_owned(cluster, machine) {
                return Self::Deletion(check.name());
            }
        }
        match cluster.coverage(kinds::MACHINE_HEALTH_CHECK) {
            Coverage::NotCollected | Coverage::Refused if is_owned(cluster, machine) => {
                Self::Unknown
            }
            _ => remedy,
        }
    }
}

/// A Machine that nothing would replace is left alone.
fn is_owned(cluster: &Cluster, machine: Machine) -> bool {
    let has_active_set = || {
        ControlPlaneMachineSet::seen(cluster)
            .iter()
            .any(|set| set.is_active())
    };
    MachineSet::of_machine(cluster, machine).is_some()
        || (machine.is_control_plane() && has_active_set())
}

/// It holds back when too many of its Machines are unhealthy at once.
fn acts_on(cluster: &Cluster, check: Object, machine: Machine, orphans: &[Machine]) -> bool {
    let Ok(selector) = Selector::from_label_selector(check.get("spec.selector")) else {
        return false;
    };
    if !check.get(PAUSED).is_null() || !selector.matches(machine.labels()) {
        return false;
    }
    let selected = |machines: &[Machine]| {
        machines
            .iter()
            .filter(|other| selector.matches(other.labels()))
            .count()
    };
    let limit = check.get(MAX_UNHEALTHY);
    let most = match limit.percent() {
        Some(percent) => Some(percent.saturating_mul(selected(&Machine::seen(cluster))) / 100),
        None => limit.count(),
    };
    most.is_none_or(|most| selected(orphans) <= most)
}

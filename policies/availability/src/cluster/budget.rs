//! PodDisruptionBudgets, and the arithmetic of their controller.

use super::pod_selector::{PodSelector, PodSelectorIndex};
use super::{GENERATIONS, full_name, is_ahead_of_status};
use noderoles_sdk::{Cluster, Json, Need, Object, kinds, text};
use std::fmt;

pub const MIN_AVAILABLE: &str = "spec.minAvailable";
pub const MAX_UNAVAILABLE: &str = "spec.maxUnavailable";
pub const SELECTOR: &str = "spec.selector";
const UNHEALTHY_POLICY: &str = "spec.unhealthyPodEvictionPolicy";
pub const SPEC: [&str; 4] = [MIN_AVAILABLE, MAX_UNAVAILABLE, SELECTOR, UNHEALTHY_POLICY];

/// Rook's own. While OSDs are down it adds others, whose names go on after a dash.
const ROOK: &str = "rook-ceph-osd";

pub fn need() -> Need {
    let need = Need::of(kinds::POD_DISRUPTION_BUDGET);
    need.fields(&SPEC).fields(&GENERATIONS).fields(&[
        "status.conditions[*].reason",
        "status.conditions[*].type",
        "status.currentHealthy",
        "status.desiredHealthy",
        "status.disruptionsAllowed",
        "status.expectedPods",
    ])
}

/// For a budget whose controller cannot count its pods.
pub const HOW_TO_COUNT: &str = "Give the budget a whole number as minAvailable, or select only pods of workloads that can be scaled.";
pub const HOW_TO_SEPARATE: &str =
    "Narrow their selectors, or delete all but one, so that each pod has one budget.";

/// A number of pods, or a share of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Pods(usize),
    Percent(usize),
}

impl Amount {
    fn new(value: Json) -> Option<Self> {
        match value.percent() {
            Some(share) => Some(Self::Percent(share)),
            None => value.count().map(Self::Pods),
        }
    }

    fn of(self, total: usize) -> usize {
        match self {
            Self::Pods(number) => number,
            Self::Percent(share) => share.saturating_mul(total).div_ceil(100),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    MinAvailable(Amount),
    MaxUnavailable(Amount),
}

impl Limit {
    /// How many of the expected pods have to stay healthy.
    pub fn desired(self, expected: usize) -> usize {
        match self {
            Self::MinAvailable(amount) => amount.of(expected),
            Self::MaxUnavailable(amount) => expected.saturating_sub(amount.of(expected)),
        }
    }

    /// Whether it goes by the replicas of the pods' owners, rather than by the pods that there are.
    pub fn needs_replicas(self) -> bool {
        !matches!(self, Self::MinAvailable(Amount::Pods(_)))
    }

    pub fn field(self) -> &'static str {
        match self {
            Self::MinAvailable(_) => MIN_AVAILABLE,
            Self::MaxUnavailable(_) => MAX_UNAVAILABLE,
        }
    }

    /// The fewest replicas, above `expected`, with which one may be away. None if no number will do.
    fn replicas_for_one_eviction(self, expected: usize) -> Option<usize> {
        match self {
            Self::MinAvailable(Amount::Pods(number)) => Some(number.saturating_add(1)),
            _ => (expected..=100).find(|&replicas| self.desired(replicas) < replicas),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Budget(pub Object);

impl Budget {
    /// KubeVirt's are left out: they hold a virtual machine only until it has been migrated.
    pub fn seen(cluster: &Cluster) -> Vec<Self> {
        let objects = cluster.seen(kinds::POD_DISRUPTION_BUDGET).iter();
        let is_kubevirts =
            |budget: Object| budget.name().starts_with("kubevirt-disruption-budget-");
        let binding = objects.filter(|&&budget| !is_kubevirts(budget) && !budget.is_part());
        binding.copied().map(Self).collect()
    }

    /// Finds budgets by their positions.
    pub fn index(budgets: &[Self]) -> PodSelectorIndex {
        let selectors: Vec<_> = budgets.iter().map(|budget| budget.selector()).collect();
        PodSelectorIndex::new(selectors.iter().enumerate())
    }

    pub fn selector(self) -> PodSelector {
        let namespace = self.0.namespace().unwrap_or_default();
        let selector = PodSelector::new(Some(vec![namespace]), self.0.get(SELECTOR));
        // There an empty selector takes no pod, and in `policy/v1` the whole namespace.
        let is_beta = self.0.known("apiVersion") == Some("policy/v1beta1");
        if is_beta && selector.labels.is_empty() {
            return PodSelector::of_no_pod();
        }
        selector
    }

    /// None if it sets neither field. Its controller then expects no pod, and allows no eviction.
    pub fn limit(self) -> Option<Limit> {
        let at_most = Amount::new(self.0.get(MAX_UNAVAILABLE)).map(Limit::MaxUnavailable);
        at_most.or_else(|| Amount::new(self.0.get(MIN_AVAILABLE)).map(Limit::MinAvailable))
    }

    pub fn lets_unready_pods_go(self) -> bool {
        self.0.known(UNHEALTHY_POLICY) == Some("AlwaysAllow")
    }

    /// A number in its status, unless that is from before an edit.
    pub fn reported(self, key: &str) -> Option<usize> {
        let number = self.0.get("status").key(key).count();
        number.filter(|_| !is_ahead_of_status(self.0))
    }

    /// Whether its controller says that it cannot count the replicas.
    pub fn has_failed_to_sync(self) -> bool {
        let condition = self.0.condition("DisruptionAllowed").unwrap_or_default();
        condition.key("reason").text() == Some("SyncFailed") && !is_ahead_of_status(self.0)
    }

    /// Once it has let one OSD go, Rook lets the rest of that failure domain follow.
    pub fn is_rooks(self) -> bool {
        self.0.name() == ROOK
    }

    /// Rook keeps it at zero until Ceph has healed.
    pub fn is_rooks_hold(self) -> bool {
        let rest = self.0.name().strip_prefix(ROOK);
        rest.is_some_and(|rest| rest.starts_with('-'))
    }

    /// What would let one pod go, for a budget that allows none at full health. `is_scaled`
    /// is whether its pods are known to have owners with replicas, which `maxUnavailable` needs.
    pub fn how_to_loosen(self, expected: usize, is_scaled: bool) -> String {
        let replicas = self
            .limit()
            .and_then(|limit| limit.replicas_for_one_eviction(expected));
        let opening = match replicas {
            Some(replicas) => format!("Run {replicas} replicas, or let the budget spare one pod:"),
            None => "Let the budget spare one pod:".into(),
        };
        let patch = match is_scaled || self.limit().is_some_and(Limit::needs_replicas) {
            true => r#"{"spec":{"minAvailable":null,"maxUnavailable":1}}"#.into(),
            false => format!(
                r#"{{"spec":{{"minAvailable":{}}}}}"#,
                expected.saturating_sub(1)
            ),
        };
        format!(
            "{opening}\n$ {} --type merge -p '{patch}'",
            self.patch_command()
        )
    }

    /// What would let its unready pods go.
    pub fn how_to_release_unready_pods(self) -> String {
        let patch = r#"{"spec":{"unhealthyPodEvictionPolicy":"AlwaysAllow"}}"#;
        format!(
            "Let the budget give up pods that are not Ready:\n$ {} --type merge -p '{patch}'",
            self.patch_command()
        )
    }

    fn patch_command(self) -> String {
        let budget = text::object_words("poddisruptionbudget", self.0.name());
        match self.0.namespace() {
            Some(namespace) => format!("oc patch {budget} --namespace={}", text::quote(namespace)),
            None => format!("oc patch {budget}"),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&full_name(self.0))
    }
}

//! `oc adm drain`: which pods it takes, and when it refuses to begin.

use super::{Event, Exit, Occasion, Plan};
use crate::cluster::pod::Pod;
use crate::cluster::{full_name, is_down};
use crate::rules::in_forecasts::DRAIN_BLOCKED;
use noderoles_sdk::{
    Cluster, Consequences, Coverage, Disruption, Effect, Finding, Json, Node, Patch, Selector,
    kinds, text,
};
use std::collections::BTreeMap;

/// A finalizer that has held a pod for this many seconds is taken to be stuck.
const TIME_TO_FINALIZE: i64 = 600;

pub fn add(plan: &mut Plan, consequences: &mut Consequences) {
    let (Some(nodes), Some(operation)) = (plan.targets_of("drain"), plan.after.operation()) else {
        return;
    };
    consequences.examined_operation();
    let drain = Drain::new(plan.after, operation.options);
    // All are cordoned before any is drained. That is a reaction only for the later steps of a runbook,
    // or every drain would be blamed for what a forgotten cordon does.
    plan.closed.extend(&nodes);
    for node in nodes {
        if operation.is_carried_out() {
            consequences.then_patch(Patch::of(node).set("spec.unschedulable", true));
        }
        drain.add_node(plan, node, consequences);
    }
}

/// Why `oc` will not take a pod. Each has a flag that overrides it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Objection {
    DaemonSet,
    LocalData,
    NoController,
}

impl Objection {
    fn flag(self) -> &'static str {
        match self {
            Self::DaemonSet => "ignore-daemonsets",
            Self::LocalData => "delete-emptydir-data",
            Self::NoController => "force",
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::DaemonSet => "the pods of DaemonSets",
            Self::LocalData => "pods with data in an emptyDir",
            Self::NoController => "pods that have no controller",
        }
    }
}

enum Verdict {
    Stays,
    Leaves,
    Refused(Objection),
}

struct Drain<'a> {
    cluster: &'a Cluster,
    options: Json,
    pod_selector: Selector,
}

impl<'a> Drain<'a> {
    fn new(cluster: &'a Cluster, options: Json) -> Self {
        let pod_selector = Selector::from_label_selector(options.key("pod-selector"));
        Self {
            cluster,
            options,
            pod_selector: pod_selector.unwrap_or_default(),
        }
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.options.key(flag).bool() == Some(true)
    }

    fn patience(&self) -> Option<i64> {
        let seconds = self.options.key("skip-wait-for-delete-timeout").int();
        seconds.filter(|seconds| *seconds > 0)
    }

    fn add_node(&self, plan: &mut Plan, node: Node, consequences: &mut Consequences) {
        let mut leaving = Vec::new();
        let mut refused = BTreeMap::<_, Vec<_>>::new();
        for pod in plan.pods().on(node.name()) {
            match self.verdict(pod) {
                Verdict::Stays => {}
                Verdict::Leaves => leaving.push(pod),
                Verdict::Refused(objection) => refused.entry(objection).or_default().push(pod),
            }
        }
        if !refused.is_empty() {
            return refuse(node, &refused, consequences);
        }
        // With no grace, the API server does not wait for the kubelet.
        let lingers = is_down(node) && self.options.key("grace-period").int() != Some(0);
        if self.patience().is_none() {
            let help = "Add --skip-wait-for-delete-timeout=60 to stop waiting for such pods.";
            stuck_finalizers(self.cluster, node, &leaving, help, consequences);
            if lingers && !leaving.is_empty() {
                let message = "It is down, so no kubelet ends its evicted pods, and the drain waits for them for ever.";
                let finding = Finding::new(node, message).discriminator("down").help(help);
                consequences.finding(&DRAIN_BLOCKED, finding);
            }
        }
        leaving.retain(|pod| pod.is_active());
        let exit = match self.has_flag("disable-eviction") {
            true => Exit::Deletion,
            false => Exit::Eviction,
        };
        plan.add(Occasion {
            lingers,
            ..Occasion::new(Event::Drain, *node, exit, leaving)
        });
    }

    /// The tests are `oc`'s, in its order.
    fn verdict(&self, pod: Pod) -> Verdict {
        let is_given_up = self
            .patience()
            .is_some_and(|seconds| pod.is_overdue(self.cluster, seconds));
        if !self.pod_selector.matches(pod.labels()) || is_given_up || pod.is_finished() {
            return Verdict::Stays;
        }
        let mut objections = Vec::new();
        if pod.is_of_daemon_set() {
            if !self.has_lost_its_daemon_set(pod) {
                return match self.has_flag(Objection::DaemonSet.flag()) {
                    true => Verdict::Stays,
                    false => Verdict::Refused(Objection::DaemonSet),
                };
            }
            objections.push(Objection::NoController);
        }
        if pod.is_mirror() {
            return Verdict::Stays;
        }
        if !pod.empty_dirs().is_empty() {
            objections.push(Objection::LocalData);
        }
        if pod.controller().is_none() {
            objections.push(Objection::NoController);
        }
        let standing = objections
            .into_iter()
            .find(|objection| !self.has_flag(objection.flag()));
        standing.map_or(Verdict::Leaves, Verdict::Refused)
    }

    fn has_lost_its_daemon_set(&self, pod: Pod) -> bool {
        let name = pod.controller().map_or("", |owner| owner.name);
        self.cluster.coverage(kinds::DAEMON_SET) == Coverage::Whole
            && self
                .cluster
                .namespaced(kinds::DAEMON_SET, pod.namespace(), name)
                .is_none()
    }
}

/// Whether a drain by an operator, which has no flag to give up on a pod, waits for ever.
pub fn operator_meets_finalizers(plan: &Plan, node: Node, consequences: &mut Consequences) -> bool {
    let pods = plan.pods().on(node.name());
    let pods: Vec<_> = pods
        .filter(|pod| pod.is_deleting() && !pod.is_of_daemon_set())
        .collect();
    let help = "See to whatever should lift the finalizer first.";
    stuck_finalizers(plan.before, node, &pods, help, consequences)
}

/// Any drain waits until each pod has vanished. `help` is particular to the drainer. True if one is stuck.
fn stuck_finalizers(
    cluster: &Cluster,
    node: Node,
    pods: &[Pod],
    help: &str,
    consequences: &mut Consequences,
) -> bool {
    let mut is_any_stuck = false;
    for &pod in pods {
        if pod.is_overdue(cluster, TIME_TO_FINALIZE) && !pod.finalizers().is_empty() {
            let finalizers = text::list(pod.finalizers());
            let message = format!(
                "It is stuck in Terminating behind the finalizer {finalizers}, and the drain waits for it."
            );
            let finding = Finding::new(pod, message).related([node]).help(help);
            consequences.finding(&DRAIN_BLOCKED, finding);
            is_any_stuck = true;
        }
    }
    is_any_stuck
}

fn refuse(node: Node, refused: &BTreeMap<Objection, Vec<Pod>>, consequences: &mut Consequences) {
    let mut message = String::from("oc cordons it, but refuses to drain it.");
    let mut flags = Vec::new();
    for (objection, pods) in refused {
        let flag = format!("--{}", objection.flag());
        let names = text::list(pods.iter().map(|pod| full_name(**pod)));
        message += &format!(
            " Without {flag}, it stops at {}: {names}.",
            objection.in_words()
        );
        flags.push(flag);
    }
    let help = format!(
        "Forecast it again with {}, to see what becomes of each pod.",
        text::list(flags)
    );
    let finding = Finding::new(node, message)
        .discriminator("refused")
        .help(help);
    consequences.finding(&DRAIN_BLOCKED, finding);

    let effect = Effect::new(
        node,
        Disruption::No,
        "It stays cordoned, and no pod is evicted.",
    );
    consequences.add(effect);
}

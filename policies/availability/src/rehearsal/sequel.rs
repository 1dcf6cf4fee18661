//! What follows once a pod has left, as far as that does not depend on room.

use crate::cluster::owners::Owner;
use crate::cluster::pod::{Pod, UNREACHABLE};
use crate::plan::{Event, Exit, Occasion, Plan};
use crate::scheduler::{Newcomer, Newcomers};

/// Each text is a sentence about the pod.
pub enum Sequel {
    /// This newcomer looks for a node.
    Scheduled(usize),
    /// It is away for as long as its node is.
    Returns(&'static str),
    /// It is soon Ready again, and needs no room elsewhere.
    Restarts(&'static str),
    /// It has no successor, and needs none.
    Ends(String),
    /// Nothing recreates it.
    Lost,
    /// Its successor cannot start while it is Terminating.
    Waits(String),
}

impl Sequel {
    /// A replacement is added to `newcomers`.
    pub fn of(plan: &Plan, occasion: &Occasion, pod: Pod, newcomers: &mut Newcomers) -> Self {
        if let Some(sequel) = Self::of_its_node(plan, occasion, pod) {
            return sequel;
        }
        let Some(owner) = plan.owners.of(pod).or_else(|| Owner::of_catalog(pod)) else {
            return Self::Lost;
        };
        if owner.workload.runs_its_pod_once() {
            return Self::Lost;
        }
        let newcomer = match occasion.event {
            Event::Rollout => newcomers.add(Newcomer::of_template(
                plan.after,
                occasion.subject,
                Some(pod),
            )),
            _ => newcomers.replace(plan.after, pod, owner.template),
        };
        if occasion.lingers
            && let Some(obstacle) = held_back(owner, &newcomers.all[newcomer])
        {
            return Self::Waits(format!("It stays Terminating, and {obstacle}."));
        }
        Self::Scheduled(newcomer)
    }

    /// For the pods that no other node will get.
    fn of_its_node(plan: &Plan, occasion: &Occasion, pod: Pod) -> Option<Self> {
        let event = occasion.event;
        if let Exit::None(reason) = occasion.exit {
            return Some(Self::Returns(reason));
        }
        if event == Event::Outage && pod.respite_from(UNREACHABLE).is_none() {
            return Some(Self::Returns(
                "It tolerates an unreachable node, so nothing moves it.",
            ));
        }
        if !(pod.is_mirror() || pod.is_of_daemon_set() || pod.belongs_to_its_node()) {
            return None;
        }
        let name = occasion.subject.name();
        let is_replaced = plan
            .replaced_masters
            .iter()
            .any(|master| master.name() == name);
        Some(match (event, pod.controller()) {
            (Event::Deletion, _) => Self::Restarts("It is made anew on the same node."),
            (Event::Taint(taint), Some(owner)) => Self::Ends(format!(
                "Its DaemonSet {} makes no other there while the node has the taint {taint}.",
                owner.name
            )),
            (_, Some(_)) => Self::Ends("Its DaemonSet is gone.".into()),
            (Event::Removal, None) if is_replaced => {
                Self::Restarts("Its operator makes another on the new master.")
            }
            (Event::Removal, None) => Self::Ends("It served only this node.".into()),
            (_, None) => Self::Returns("It serves only this node, and returns with it."),
        })
    }
}

fn held_back(owner: Owner, newcomer: &Newcomer) -> Option<String> {
    if owner.is_stateful_set() {
        return Some("its StatefulSet makes no replacement meanwhile".into());
    }
    let volumes = &newcomer.volumes;
    // A file share is not attached, whatever its access mode.
    let may_be_disk =
        !volumes.attached.is_empty() || !volumes.reaches.is_empty() || volumes.unread.is_some();
    let claim = volumes
        .of_one_pod
        .or(volumes.of_one_node.filter(|_| may_be_disk))?;
    Some(format!(
        "keeps its replacement from using the claim {claim}"
    ))
}

//! Whether etcd outlives the masters that a step takes away.

use crate::cluster::etcd::{self, Etcd};
use crate::plan::Plan;
use crate::rules::in_forecasts::QUORUM_LOST;
use noderoles_sdk::{Consequences, Disruption, Effect, Finding, Node, codes, text};

/// A drain is not among the causes: etcd is a static pod, and stays.
fn lost_members(plan: &Plan) -> Vec<Node> {
    let lost = plan.dark.iter().chain(&plan.destroyed).copied();
    lost.filter(|&node| etcd::is_member(node)).collect()
}

/// The number of members that are left, if they are too few.
fn too_few_left(etcd: &Etcd, lost: &[Node]) -> Option<usize> {
    let survives = |member: &Node| lost.iter().all(|node| node.name() != member.name());
    let left = etcd.members_up().filter(survives).count();
    (left < etcd.quorum && !etcd.members.is_empty()).then_some(left)
}

pub fn is_lost(plan: &Plan) -> bool {
    let lost = lost_members(plan);
    !lost.is_empty() && Etcd::of(plan.before).is_ok_and(|etcd| too_few_left(&etcd, &lost).is_some())
}

pub fn foresee(plan: &Plan, consequences: &mut Consequences) {
    let lost = lost_members(plan);
    let Some(&first) = lost.first() else {
        return;
    };
    let etcd = match Etcd::of(plan.before) {
        Ok(etcd) => etcd,
        Err(why) => {
            let message = format!(
                "Whether etcd keeps its quorum cannot be known: {}.",
                why.reason
            );
            return consequences.add(Effect::new(first, Disruption::Unknown, message));
        }
    };
    let Some(left) = too_few_left(&etcd, &lost) else {
        return;
    };
    let members = text::count(etcd.members.len(), "member");
    let message = format!(
        "etcd is left with {left} of {members}, and needs {}. The API stops, and no pod is moved or started.",
        etcd.quorum
    );
    for &node in &lost {
        consequences.add(Effect::new(node, Disruption::Yes, &message).code(codes::QUORUM_LOST));
        let finding = Finding::new(node, &message);
        let help = "Take away one master at a time, and only while the others are Ready.";
        consequences.finding(&QUORUM_LOST, finding.help(help));
    }
}

//! Whether etcd outlives the masters that a step takes away.

use crate::cluster::etcd::{self, Etcd};
use crate::plan::{Plan, rollout};
use crate::rules::in_forecasts::QUORUM_LOST;
use noderoles_sdk::{Consequences, Disruption, Effect, Finding, Node, codes, kinds, text};
use std::collections::HashSet;

/// A drain is not among the causes: etcd is a static pod, and stays.
fn lost_members(plan: &Plan) -> Vec<Node> {
    let lost = plan.dark.iter().chain(&plan.destroyed).copied();
    lost.filter(|&node| etcd::is_member(node)).collect()
}

/// The number of members that are left, if they are too few. Those that are `back` have had their
/// turn in a rollout, and are up whatever they were before it.
fn too_few_left(etcd: &Etcd, lost: &[Node], back: &[Node]) -> Option<usize> {
    let up = etcd.members_up().chain(back.iter().copied());
    let up: HashSet<_> = up.map(|member| member.name()).collect();
    let survives = |name: &&str| lost.iter().all(|node| node.name() != *name);
    let left = up.into_iter().filter(survives).count();
    (left < etcd.quorum && !etcd.members.is_empty()).then_some(left)
}

pub fn is_lost(plan: &Plan) -> bool {
    let lost = lost_members(plan);
    !lost.is_empty()
        && Etcd::of(plan.before).is_ok_and(|etcd| too_few_left(&etcd, &lost, &[]).is_some())
}

/// The members that reboot in each wave of a rollout. None if a guard budget lets only one go at a time.
fn rebooting_members(plan: &Plan) -> Vec<Vec<Node>> {
    let mut budgets = plan.after.seen(kinds::POD_DISRUPTION_BUDGET).iter();
    if budgets.any(|budget| budget.namespace() == Some("openshift-etcd")) {
        return Vec::new();
    }
    let rebooting_member = |number: usize| {
        let occasion = &plan.occasions[number];
        let node = Node(occasion.subject);
        (occasion.turn()?.reboots && etcd::is_member(node)).then_some(node)
    };
    let waves = rollout::waves(plan).into_iter().flatten();
    waves
        .map(|wave| wave.into_iter().filter_map(rebooting_member).collect())
        .collect()
}

pub fn foresee(plan: &Plan, consequences: &mut Consequences) {
    lose(plan, &lost_members(plan), &[], consequences);
    // A lone member is down in any update, and that is no fault of the order.
    if Etcd::of(plan.before).is_ok_and(|etcd| etcd.members.len() > 1) {
        let mut back = Vec::new();
        for together in rebooting_members(plan) {
            lose(plan, &together, &back, consequences);
            back.extend(together);
        }
    }
}

fn lose(plan: &Plan, lost: &[Node], back: &[Node], consequences: &mut Consequences) {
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
    let Some(left) = too_few_left(&etcd, lost, back) else {
        return;
    };
    let members = text::count(etcd.members.len(), "member");
    let message = format!(
        "etcd is left with {left} of {members}, and needs {}. The API stops, and no pod is moved or started.",
        etcd.quorum
    );
    for &node in lost {
        consequences.add(Effect::new(node, Disruption::Yes, &message).code(codes::QUORUM_LOST));
        let finding = Finding::new(node, &message);
        let help = "Take away one master at a time, and only while the others are Ready.";
        consequences.finding(&QUORUM_LOST, finding.help(help));
    }
}

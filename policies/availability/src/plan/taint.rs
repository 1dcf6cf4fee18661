//! The pods that a new NoExecute taint drives off.

use super::{Event, Exit, Occasion, Plan};
use crate::cluster::is_down;
use crate::cluster::pod::Pod;
use noderoles_sdk::{Cause, Edit, Node, Taint, kinds};

/// It has the pods of a dead node deleted by force.
const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";

pub fn add(plan: &mut Plan) {
    for edit in Edit::all(plan.before, plan.after, kinds::NODE) {
        let (was, node) = (Node(edit.before), Node(edit.after));
        for taint in node.taints_new_since(was).filter(|taint| taint.evicts()) {
            add_taint(plan, node, taint);
        }
    }
}

fn add_taint(plan: &mut Plan, node: Node, taint: Taint) {
    let is_forced = taint.key == OUT_OF_SERVICE;
    // Those that a dead node holds in Terminating are replaced at last.
    let is_there = |pod: Pod| pod.is_active() || (is_forced && pod.is_held_stateful_pod());
    let leaves =
        |&pod: &Pod| is_there(pod) && !pod.is_mirror() && pod.respite_from(taint).is_some();
    let pods = plan.pods().on(node.name()).filter(leaves).collect();
    plan.add(Occasion {
        lingers: is_down(node) && !is_forced,
        causes: vec![Cause::field(node, "spec.taints")],
        ..Occasion::new(Event::Taint(taint), *node, Exit::Deletion, pods)
    });
}

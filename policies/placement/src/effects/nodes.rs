//! What taints, cordons and new nodes do to running pods.

use noderoles_sdk::{Cause, Change, Cluster, Consequences, Disruption, Effect, Node, kinds};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for change in Change::all(before, after, kinds::NODE) {
        match change {
            Change::Created(node) => {
                consequences.harmless([Cause::existence(node)], "A new node moves no running pod.")
            }
            Change::Edited { before, after } => edited(Node(before), Node(after), consequences),
            Change::Deleted(_) => {}
        }
    }
}

fn edited(was: Node, node: Node, consequences: &mut Consequences) {
    let taints = Cause::field(node, "spec.taints");
    for taint in node.taints() {
        let is_new = was.taints().all(|old| old != taint);
        if is_new && taint.evicts() {
            let message = format!("Every pod that does not tolerate the taint {taint} is evicted.");
            consequences
                .add(Effect::new(node, Disruption::Yes, message).caused_by([taints.clone()]));
        }
    }
    consequences.harmless([taints], "Only a new NoExecute taint evicts running pods.");
    // Uncordoning is another matter: it can let a pool's rollout go on.
    if node.is_cordoned() {
        let cordon = Cause::field(node, "spec.unschedulable");
        consequences.harmless([cordon], "Running pods stay on a cordoned node.");
    }
}

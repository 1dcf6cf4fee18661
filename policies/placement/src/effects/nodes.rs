//! What taints, cordons and new nodes do to running pods.

use noderoles_sdk::{Cause, Change, Cluster, Consequences, Node, Taint, kinds};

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
    // Which pods it evicts is for the policy `availability` to say.
    if !node.taints_new_since(was).any(Taint::evicts) {
        let taints = Cause::field(node, "spec.taints");
        consequences.harmless([taints], "Only a new NoExecute taint evicts running pods.");
    }
    // Uncordoning is another matter: it can let a pool's rollout go on.
    if node.is_cordoned() {
        let cordon = Cause::field(node, "spec.unschedulable");
        consequences.harmless([cordon], "Running pods stay on a cordoned node.");
    }
}

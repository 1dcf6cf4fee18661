//! What the effects read, and the fields whose change they react to.

use crate::scheduler;
use noderoles_sdk::{Need, Node, Profile, ProjectSelector};

pub fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(ProjectSelector::needs());
    needs.extend(scheduler::needs());
    needs.push(Node::need().fields(&["spec.taints"]));
    needs
}

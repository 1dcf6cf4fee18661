//! What the effects read, and the fields whose change they react to.

use crate::{components, routers, workloads};
use noderoles_sdk::{Need, NodeIndex, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&[kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET]);
    needs.extend(routers::needs());
    needs.extend(components::needs());
    needs.extend(NodeIndex::needs());
    needs
}

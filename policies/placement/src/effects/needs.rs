//! What the effects read, and the fields whose change they react to.

use super::workloads::{PAUSED, UPDATE_STRATEGY};
use crate::{components, routers, workloads};
use noderoles_sdk::{Need, NodeIndex};

pub fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&workloads::CONTROLLERS);
    needs.extend(
        workloads::CONTROLLERS.map(|kind| Need::of(kind).fields(&[PAUSED, UPDATE_STRATEGY])),
    );
    needs.extend(routers::needs());
    needs.extend(components::needs());
    needs.extend(NodeIndex::needs());
    needs
}

//! What the effects read, and the fields whose change they react to.

use crate::configs::{self, GENERATION};
use crate::{blockage, members};
use noderoles_sdk::{Need, evidence, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(blockage::needs());
    needs.extend(configs::needs());
    needs.extend(configs::tuning_needs());
    needs.extend(evidence::needs());
    needs.push(Need::of(kinds::MACHINE_CONFIG).fields(&[GENERATION]));
    needs.push(Need::of(kinds::KUBELET_CONFIG).fields(&[GENERATION]));
    needs.push(Need::of(kinds::CONTAINER_RUNTIME_CONFIG).fields(&[GENERATION]));
    needs
}

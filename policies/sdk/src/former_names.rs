//! Names of SDK 1.0 that have been replaced. Policies that use them still compile.

use crate::{Cluster, Finding, NodeIndex, Placement, Prospect};

#[doc(hidden)]
pub type Fleet = NodeIndex;

impl Prospect {
    #[doc(hidden)]
    pub fn temper(
        cluster: &Cluster,
        placement: &Placement,
        lacking: usize,
        finding: Finding,
    ) -> Option<Finding> {
        Self::allow_for_new_nodes(cluster, placement, lacking, finding)
    }
}

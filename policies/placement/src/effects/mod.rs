//! Which pods a change evicts or moves.

mod daemon_sets;
mod needs;
mod nodes;
mod services;
mod workloads;

pub use needs::needs;

use noderoles_sdk::{Cluster, Consequences};

const LABELS: &str = "metadata.labels";
const REPLICAS: &str = "spec.replicas";

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    nodes::foresee(before, after, &mut consequences);
    daemon_sets::foresee(before, after, &mut consequences);
    services::foresee(before, after, &mut consequences);
    workloads::foresee(before, after, &mut consequences);
    consequences.harmless_annotations(after);
    consequences
}

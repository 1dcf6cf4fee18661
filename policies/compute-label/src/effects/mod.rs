//! What follows from a change to masters, to the Scheduler or to a namespace's selector.

mod masters;
mod needs;
mod selectors;

pub use needs::needs;

use noderoles_sdk::{Cluster, Consequences};

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    masters::foresee(before, after, &mut consequences);
    selectors::foresee(before, after, &mut consequences);
    consequences.harmless_annotations(after);
    consequences
}

//! Which pods a change evicts or moves.

mod evictions;
mod moves;
mod needs;

pub use needs::needs;

use noderoles_sdk::{Cluster, Consequences};

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    evictions::foresee(before, after, &mut consequences);
    moves::foresee(before, after, &mut consequences);
    consequences
}

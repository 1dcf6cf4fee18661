//! What the Machine API's controllers do after a change.

mod control_plane_set;
mod deletion;
mod machine_set;
mod needs;
mod node_link;

pub use needs::needs;

use noderoles_sdk::{Cluster, Consequences};

/// Shows a change to the parts of a spec that no policy may read.
pub const GENERATION: &str = "metadata.generation";

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    for foresee in [
        node_link::foresee,
        machine_set::foresee,
        control_plane_set::foresee,
        deletion::foresee,
    ] {
        foresee(before, after, &mut consequences);
    }
    consequences
}

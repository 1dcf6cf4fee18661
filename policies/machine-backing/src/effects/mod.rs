//! What the Machine API's controllers do after a change.

mod control_plane_set;
mod deletion;
mod health_check;
mod machine_set;
mod needs;
mod node_link;

pub use needs::needs;

use noderoles_sdk::{Cause, Change, Cluster, Consequences, kinds};

const TEMPLATE: &str = "spec.template";
const REPLICAS: &str = "spec.replicas";

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    node_link::foresee(before, after, &mut consequences);
    machine_set::foresee(before, after, &mut consequences);
    control_plane_set::foresee(before, after, &mut consequences);
    deletion::foresee(before, after, &mut consequences);
    for change in Change::all(before, after, kinds::MACHINE) {
        if let Change::Created(machine) = change {
            consequences.harmless(
                [Cause::existence(machine)],
                "A new Machine only adds a host.",
            );
        }
    }
    consequences.harmless_annotations(after);
    consequences
}

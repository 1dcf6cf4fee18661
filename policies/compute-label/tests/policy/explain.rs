//! What the policy says of an object that a user asks about.

use crate::support::{Expect, live};

#[test]
fn a_machine_set_has_the_roles_labels_and_taints_of_its_nodes() {
    let cluster = live("managed");
    cluster.explains("MachineSet/shop-infra-a", "new-roles", &["infra,worker: "]);
    cluster.explains(
        "MachineSet/shop-infra-a",
        "new-taints",
        &["node-role.kubernetes.io/infra:NoSchedule: "],
    );
    cluster.explains(
        "MachineSet/shop-gpu-a",
        "new-labels",
        &["example.com/gpu=true: "],
    );
    cluster.explains("MachineSet/shop-gpu-a", "new-taints", &["<none>: "]);
    live("windows-workers").explains(
        "MachineSet/shop-windows",
        "new-taints",
        &["os=Windows:NoSchedule: "],
    );
}

//! What the policy says of an object that a user asks about.

use crate::support::{Expect, files, live};

#[test]
fn a_machine_set_has_its_machines() {
    let set = "MachineSet/shop-worker-a";
    live("managed").explains(set, "machines", &["1 of 1: Its nodes: worker-0."]);
    live("managed").explains(
        "MachineSet/shop-gpu-a",
        "machines",
        &["0 of 0", "grow it to 4"],
    );
    let failed = live("managed").patch(
        "Machine/shop-worker-0",
        "{ status: { nodeRef: null, phase: Failed } }",
    );
    failed.explains(set, "machines", &["shop-worker-0 (Failed)"]);
    files("managed").without("Machine/shop-worker-0").explains(
        set,
        "machines",
        &["1 wanted", "not known"],
    );
    files("managed")
        .without("Machine")
        .explains(set, "machines", &["1 wanted", "not known"]);
}

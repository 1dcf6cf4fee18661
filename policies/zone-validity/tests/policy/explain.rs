//! What the policy says of an object that a user asks about.

use crate::support::{Expect, live};

#[test]
fn a_machine_set_has_its_zone() {
    live("standard").explains(
        "MachineSet/shop-worker-b",
        "new-zone",
        &["eu-west-1b: ", "availabilityZone"],
    );
}

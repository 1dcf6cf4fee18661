//! What the policy states about each node.

use crate::support::{Expect, files, live};
use noderoles_sdk::testing::Fixture;

#[test]
fn facts_name_the_machine() {
    let machine = |cluster: Fixture| cluster.fact("master-0", "machine").map(|fact| fact.value);
    assert_eq!(
        machine(live("standard")),
        Some(Some("shop-master-0".into()))
    );
    assert_eq!(
        machine(files("standard").without("Machine")),
        Some(Some("shop-master-0".into()))
    );
    assert_eq!(machine(live("compact")), Some(None));
    assert_eq!(machine(files("compact")), None);
}

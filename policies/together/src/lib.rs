//! What the tests of this crate start from.

use noderoles_sdk::Policy;
use noderoles_sdk::testing::Fixture;

pub fn built_in() -> [Policy; 6] {
    [
        compute_label::policy(),
        pool_exclusivity::policy(),
        zone_validity::policy(),
        machine_backing::policy(),
        placement::policy(),
        availability::policy(),
    ]
}

/// One of `tests/fixtures/healthy`, as a live cluster.
pub fn healthy(shape: &str) -> Fixture {
    let fixture = Fixture::load(format!("../../tests/fixtures/healthy/{shape}.yaml"));
    fixture.at("2026-01-06T10:00:00Z").live()
}

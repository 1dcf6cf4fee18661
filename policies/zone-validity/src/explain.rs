//! The zone of a MachineSet's new nodes.

use noderoles_sdk::{Cluster, Fact, FactKey, MachineSet, Need, Object, ProviderSpec, kinds};

const ZONE: &str = "new-zone";

pub fn needs() -> Vec<Need> {
    vec![ProviderSpec::add_to(
        MachineSet::need(),
        MachineSet::PROVIDER_SPEC,
    )]
}

pub fn keys() -> [FactKey; 1] {
    [FactKey::new(ZONE, "The zone that a MachineSet asks for")]
}

pub fn facts(_: &Cluster, object: Object) -> Vec<Fact> {
    if object.kind() != kinds::MACHINE_SET.name {
        return Vec::new();
    }
    let provider = MachineSet(object).provider_spec();
    let fact = |zone| {
        Fact::new(
            object,
            ZONE,
            zone,
            format!("from {}", provider.zone_field()),
        )
    };
    provider.zone().map(fact).into_iter().collect()
}

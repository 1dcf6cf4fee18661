//! A policy whose effects spell out each object as a step leaves it. `grants.yaml` allows that.

use noderoles_sdk::{
    Change, Cluster, Consequences, Disruption, Effect, Kind, Need, Policy, Rule, Severity, kinds,
};

noderoles_sdk::export_policy!(policy);

const KINDS: [Kind; 10] = [
    kinds::DAEMON_SET,
    kinds::DEPLOYMENT,
    kinds::MACHINE_CONFIG,
    kinds::MACHINE_CONFIG_POOL,
    kinds::MACHINE_SET,
    kinds::NAMESPACE,
    kinds::NODE,
    kinds::POD,
    kinds::POD_DISRUPTION_BUDGET,
    kinds::STATEFUL_SET,
];

/// A run in which no rule runs is incomplete.
const IDLE: Rule = Rule {
    id: "idle",
    severity: Severity::Note,
    summary: "It finds nothing",
    documentation: "",
    check: |_| Ok(Vec::new()),
};

pub fn policy() -> Policy {
    let needs = KINDS.map(|kind| Need::of(kind).fields(&["metadata.annotations", "spec"]));
    let policy = Policy::new("mirror", "1.0.0", "Shows what a step makes of each object");
    policy.needs(needs).rules([IDLE]).effects(effects)
}

fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    for kind in KINDS {
        for change in Change::all(before, after, kind) {
            let object = change.object();
            let json = match change {
                Change::Deleted(_) => "null".into(),
                _ => object.get("").to_string(),
            };
            consequences.add(Effect::new(object, Disruption::No, json).code("mirrored"));
        }
    }
    consequences
}

use crate::configs::CONFIG_SELECTOR;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Pool, Rule, RuleWithNeeds, Selector, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "invalid-selector",
    severity: Severity::Error,
    summary: "A pool's selector is invalid",
    documentation: "\
## What it finds
A MachineConfigPool whose `nodeSelector` or `machineConfigSelector` has an unknown operator, the wrong number of
values, or a malformed key or value. The API server stores such selectors without complaint.

## Why it matters
One invalid node selector stops the machine-config operator from finding the pool of any node, so nothing in the
cluster is updated. An invalid config selector stops that pool from rendering.

## What to do
Correct the selector. The operators are `In`, `NotIn`, `Exists` and `DoesNotExist`, in exactly that spelling.",
    check,
}.needing(needs);

/// Each selector's field, its name in messages, and what follows if it is invalid.
const SELECTORS: [(&str, &str, &str); 2] = [
    (
        Pool::NODE_SELECTOR,
        "node",
        "The operator cannot find the pool of any node, so no node is updated.",
    ),
    (
        CONFIG_SELECTOR,
        "config",
        "The pool cannot render a config, so its nodes are not updated.",
    ),
];

fn needs() -> Vec<Need> {
    vec![Pool::need().fields(&[Pool::NODE_SELECTOR, CONFIG_SELECTOR])]
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for pool in Pool::all(cluster)? {
        for (field, noun, outcome) in SELECTORS {
            if pool.is_templated(field) {
                continue;
            }
            if let Err(reason) = Selector::from_label_selector(pool.get(field)) {
                let message = format!("Its {noun} selector is invalid: {reason}. {outcome}");
                findings.push(finding(pool, field, message));
            }
        }
    }
    Ok(findings)
}

fn finding(pool: Pool, field: &str, message: String) -> Finding {
    let help = format!(
        "$ oc edit {}",
        text::object_words("machineconfigpool", pool.name())
    );
    Finding::new(pool, message)
        .discriminator(field)
        .field(field)
        .help(help)
        .fix(Fix::manual(format!("Correct {field}")))
}

use crate::blockage;
use noderoles_sdk::{Cluster, Finding, Fix, Pool, Rule, RuleWithNeeds, Severity, Verdict};

pub const RULE: RuleWithNeeds = Rule {
    id: "masters-update-together",
    severity: Severity::Warning,
    summary: "The master pool's maxUnavailable would cost etcd its quorum",
    documentation: "\
## What it finds
A `master` pool whose `maxUnavailable` lets more than one master update at once, and leaves no majority of them.

## Why it matters
The operator puts no cap of its own on masters. It cordons that many together, and only the guard budgets then stand
between an update and the loss of etcd's quorum.

## What to do
Remove `spec.maxUnavailable` from the pool, so that masters update one at a time.",
    check,
}
.needing(blockage::needs);

/// For manifests, which count no nodes.
const USUAL_MASTERS: usize = 3;

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pool::all(cluster)?.into_iter();
    let master_pools = pools.filter(|pool| pool.name() == "master");
    Ok(master_pools
        .filter_map(|pool| finding(cluster, pool))
        .collect())
}

fn finding(cluster: &Cluster, pool: Pool) -> Option<Finding> {
    let masters = match blockage::size(cluster, pool) {
        0 => USUAL_MASTERS,
        counted => counted,
    };
    let at_once = blockage::places(pool.get(Pool::MAX_UNAVAILABLE), masters)?.min(masters);
    let quorum = masters / 2 + 1;
    if at_once == 1 || masters - at_once >= quorum {
        return None;
    }
    let message = format!(
        "It updates {at_once} of {masters} masters at once, and etcd needs {quorum} of them."
    );
    let patch = r#"{"spec":{"maxUnavailable":null}}"#;
    let help = format!(
        "Have masters update one at a time:\n$ oc patch machineconfigpool master --type merge -p '{patch}'"
    );
    let finding = Finding::new(pool, message)
        .field(Pool::MAX_UNAVAILABLE)
        .help(help);
    Some(finding.fix(Fix::manual("Remove spec.maxUnavailable")))
}

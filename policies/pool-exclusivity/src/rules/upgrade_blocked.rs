//! Its faults lie in an upgrade, and never in a cluster at rest. The effects find them.

use noderoles_sdk::{Cluster, Pool, Rule, RuleWithNeeds, Severity, Verdict};

pub const RULE: RuleWithNeeds = Rule {
    id: "upgrade-blocked",
    severity: Severity::Error,
    summary: "An upgrade would be refused, would hang, or would leave a node behind",
    documentation: "\
## What it finds
Only in forecasts of an upgrade:
- `Upgradeable=False` on the way to another minor release, `Failing=True`, unmanaged `spec.overrides`, or a release
  that is not newer;
- a paused `master` pool, a pool that cannot render, or one whose `maxUnavailable` is used up or malformed;
- a node that is cordoned, NotReady, stuck or in no pool;
- kubelets behind a paused pool that would fall out of the supported skew: two minor releases behind an even one, and
  one behind an odd one.

It is a warning if the cluster is upgrading already.

## Why it matters
An upgrade cannot be rolled back. One that stops half way leaves the cluster on two releases until someone acts.

## What to do
See to what the finding names, and forecast the upgrade again.",
    check,
}
.needing(|| vec![Pool::need()]);

fn check(cluster: &Cluster) -> Verdict {
    Pool::all(cluster)?;
    Ok(Vec::new())
}

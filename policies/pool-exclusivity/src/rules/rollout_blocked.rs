use crate::blockage::{self, Budget};
use crate::members::Member;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NotRun, Pool, Pools, Rule, RuleWithNeeds, Severity, Verdict,
    evidence, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "rollout-blocked",
    severity: Severity::Warning,
    summary: "Unavailable nodes use up a pool's maxUnavailable",
    documentation: "\
## What it finds
A pool in which as many nodes as `maxUnavailable` allows are cordoned, NotReady, Degraded, short of disk or without
network, although they are not being updated. A condition that is Unknown counts too. Also a `maxUnavailable` that is
neither an integer nor a percentage. While most nodes are unreachable, `nodes-down` says so in its place.

## Why it matters
Such nodes count against the budget, which is 1 by default. One forgotten cordon is enough to hang the next config
change or upgrade.

## What to do
Uncordon, repair or remove the nodes; `what-if` says whether a waiting config then reboots the others.
Raise `maxUnavailable` only if the workloads can bear it, and never for masters.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = blockage::needs();
    needs.extend(evidence::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    Pools::whole(cluster)?;
    Member::all(cluster)?;
    let is_outage =
        Node::are_mostly_unreachable(&Node::seen(cluster)) && evidence::has_every_node(cluster);
    let mut findings = Vec::new();
    for pool in Pool::all(cluster)? {
        if pool.is_templated(Pool::MAX_UNAVAILABLE) {
            continue;
        }
        match Budget::at_rest(cluster, pool) {
            None => findings.push(malformed_budget(pool)),
            Some(budget) if budget.room() == 0 && !is_outage => {
                findings.push(budget_used_up(pool, &budget))
            }
            Some(_) => {}
        }
    }
    if is_outage && findings.is_empty() {
        return Err(NotRun::partial("most nodes are unreachable"));
    }
    Ok(findings)
}

fn malformed_budget(pool: Pool) -> Finding {
    let message = format!(
        "Its maxUnavailable of {} is neither an integer nor a percentage, so no node will be updated.",
        pool.get(Pool::MAX_UNAVAILABLE)
    );
    Finding::new(pool, message)
        .field(Pool::MAX_UNAVAILABLE)
        .help("Write it like 2, without quotes, or \"10%\".")
        .fix(Fix::manual("Correct spec.maxUnavailable"))
}

fn budget_used_up(pool: Pool, budget: &Budget) -> Finding {
    let message = format!(
        "It may have {} unavailable, and {}. The next config change or upgrade would hang.",
        text::count(budget.places, "node"),
        budget.holders_in_words()
    );
    let nodes: Vec<Node> = budget.holders.iter().map(|&(node, _)| node).collect();
    let help = budget.how_to_free();
    let fix = Fix::manual("Uncordon, repair or remove the unavailable nodes");
    Finding::new(pool, message)
        .field(Pool::MAX_UNAVAILABLE)
        .help(help)
        .related(nodes)
        .fix(fix)
}

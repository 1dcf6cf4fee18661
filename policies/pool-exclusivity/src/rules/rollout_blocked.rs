use crate::blockage::{self, Blockage, MAX_UNAVAILABLE};
use crate::members::Member;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, Pool, Pools, Rule, RuleWithNeeds, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "rollout-blocked",
    severity: Severity::Warning,
    summary: "Unavailable nodes use up a pool's maxUnavailable",
    documentation: "\
## What it finds
A pool in which as many nodes as `maxUnavailable` allows are cordoned, NotReady, short of disk or without network,
although they are not being updated. Also a `maxUnavailable` that is neither an integer nor a percentage.

## Why it matters
Such nodes count against the budget, which is 1 by default. One forgotten cordon is enough to hang the next config
change or upgrade.

## What to do
Uncordon, repair or remove the nodes; `what-if` says whether a waiting config then reboots the others.
Raise `maxUnavailable` only if the workloads can bear it, and never for masters.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    blockage::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    Pools::whole(cluster)?;
    Member::all(cluster)?;
    let mut findings = Vec::new();
    for pool in Pool::all(cluster)? {
        match Blockage::of(cluster, pool) {
            Some(Blockage::MalformedBudget) => findings.push(malformed_budget(pool)),
            Some(Blockage::BudgetUsedUp {
                budget,
                unavailable,
            }) => findings.push(budget_used_up(pool, budget, &unavailable)),
            None => {}
        }
    }
    Ok(findings)
}

fn malformed_budget(pool: Pool) -> Finding {
    let message = format!(
        "Its maxUnavailable of {} is neither an integer nor a percentage, so no node will be updated.",
        pool.get(MAX_UNAVAILABLE)
    );
    Finding::new(pool, message)
        .field(MAX_UNAVAILABLE)
        .help("Write it like 2, without quotes, or \"10%\".")
        .fix(Fix::manual("Correct spec.maxUnavailable"))
}

fn budget_used_up(pool: Pool, budget: usize, unavailable: &[(Node, &str)]) -> Finding {
    let states = unavailable
        .iter()
        .map(|(node, state)| format!("{} is {state}", node.name()));
    let message = format!(
        "It may have {} unavailable, and {}. The next config change or upgrade would hang.",
        text::count(budget, "node"),
        text::list(states)
    );
    let nodes: Vec<Node> = unavailable.iter().map(|(node, _)| *node).collect();
    let mut help = String::from("Bring the nodes back into service, or remove them.");
    for node in nodes.iter().filter(|node| node.is_cordoned()).take(5) {
        let words = text::object_words("node", node.name());
        // `uncordon` takes a name without its kind.
        help += &format!("\n$ oc adm uncordon {}", words.trim_start_matches("node "));
    }
    let fix = Fix::manual("Uncordon, repair or remove the unavailable nodes");
    Finding::new(pool, message)
        .field(MAX_UNAVAILABLE)
        .help(help)
        .related(nodes)
        .fix(fix)
}

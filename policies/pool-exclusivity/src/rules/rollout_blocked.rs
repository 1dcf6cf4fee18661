use crate::members::Member;
use noderoles_sdk::{
    Cluster, Finding, Fix, Json, Node, Pool, Pools, Rule, Severity, Verdict, text,
};

pub const MAX_UNAVAILABLE: &str = "spec.maxUnavailable";

pub const RULE: Rule = Rule {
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
};

fn check(cluster: &Cluster) -> Verdict {
    Pools::whole(cluster)?;
    Member::all(cluster)?;
    Ok(Pool::all(cluster)?
        .into_iter()
        .filter_map(|pool| finding(cluster, pool))
        .collect())
}

pub fn holds(cluster: &Cluster, pool: Pool) -> bool {
    finding(cluster, pool).is_some()
}

fn finding(cluster: &Cluster, pool: Pool) -> Option<Finding> {
    let nodes: Vec<_> = Member::of(cluster, pool).collect();
    let Some(budget) = budget(
        pool.get(MAX_UNAVAILABLE),
        nodes.len().max(pool.machine_count().unwrap_or(0)),
    ) else {
        let message = format!(
            "Its maxUnavailable of {} is neither an integer nor a percentage, so no node will be updated.",
            pool.get(MAX_UNAVAILABLE)
        );
        let finding = Finding::new(pool, message)
            .field(MAX_UNAVAILABLE)
            .help("Write it like 2, without quotes, or \"10%\".");
        return (!pool.is_templated(MAX_UNAVAILABLE))
            .then(|| finding.fix(Fix::manual("Correct spec.maxUnavailable")));
    };
    let idle: Vec<_> = nodes
        .into_iter()
        .filter_map(|node| Some((node, trouble(node)?)))
        .collect();
    if idle.len() < budget {
        return None;
    }
    let which = text::list(
        idle.iter()
            .map(|(node, trouble)| format!("{} is {trouble}", node.name())),
    );
    let mut help = String::from("Bring the nodes back into service, or remove them.");
    for (node, _) in idle.iter().filter(|(node, _)| node.is_cordoned()).take(5) {
        help += &format!("\n$ oc adm uncordon {}", text::quote(node.name()));
    }
    let message = format!(
        "It may have {} unavailable, and {which}. The next config change or upgrade would hang.",
        text::count(budget, "node")
    );
    let finding = Finding::new(pool, message)
        .field(MAX_UNAVAILABLE)
        .help(help)
        .related(idle.iter().map(|it| it.0));
    Some(finding.fix(Fix::manual(
        "Uncordon, repair or remove the unavailable nodes",
    )))
}

/// None if the value is malformed.
fn budget(max_unavailable: Json, pool_size: usize) -> Option<usize> {
    let budget = match max_unavailable {
        Json::Null => 1,
        Json::Text(text) => {
            text.strip_suffix('%')?
                .parse::<usize>()
                .ok()?
                .saturating_mul(pool_size)
                / 100
        }
        number => number.count()?,
    };
    Some(budget.max(1))
}

/// Why a node that is not in the middle of an update counts as unavailable.
fn trouble(node: Node) -> Option<&'static str> {
    let has = |condition| {
        node.condition(condition)
            .is_some_and(|it| it.key("status").bool() == Some(true))
    };
    let trouble = if node.is_cordoned() {
        "cordoned"
    } else if node.is_ready() == Some(false) {
        // Without a config it is still joining.
        node.current_config().map(|_| "NotReady")?
    } else if has("DiskPressure") {
        "short of disk"
    } else if has("NetworkUnavailable") {
        "without network"
    } else {
        return None;
    };
    let is_settled = node.current_config() == node.desired_config()
        && matches!(node.config_state(), None | Some("Done"));
    is_settled.then_some(trouble)
}

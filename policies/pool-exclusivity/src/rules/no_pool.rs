use crate::members::{self, Member};
use crate::near_miss::NearMiss;
use noderoles_sdk::{
    Cluster, Finding, Fix, Membership, Need, Node, NotRun, Pools, Relabel, Rule, RuleWithNeeds,
    Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "no-pool",
    severity: Severity::Error,
    summary: "A Linux node matches no pool",
    documentation: "\
## What it finds
A Linux node that no MachineConfigPool selects. The value of a role label counts: `node-role.kubernetes.io/worker=true`
shows as `worker` in `oc get nodes`, but the worker pool wants the empty value.

## Why it matters
The node gets no config changes and no upgrades, and no pool reports it.

## What to do
Give the node the labels of the pool that it belongs in. The fix takes the pool whose config the node runs, else the
pool that it nearly matches, else `worker`.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(Relabel::fix_needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pools::whole(cluster)?;
    let mut findings = Vec::new();
    for member in Member::all(cluster)? {
        match member.membership {
            Membership::Halted(pool) => {
                return Err(NotRun::partial(format!(
                    "the node selector of pool {} is invalid",
                    pool.name()
                )));
            }
            Membership::Unmatched => findings.push(finding(cluster, pools, member.node)),
            _ => {}
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, pools: &Pools, node: Node) -> Finding {
    let mut message = String::from("It matches no pool, so it misses config changes and upgrades.");
    let mut likely_pool = "worker";
    if let Some(near_miss) = NearMiss::of(cluster, pools, node) {
        message += &near_miss.sentence;
        likely_pool = near_miss.pool.name();
    }
    let fix = join_pool(cluster, pools, node, likely_pool).unwrap_or_else(|| {
        Fix::manual("Decide which pool the node belongs in, and give it that pool's labels")
    });
    Finding::new(node, message)
        .field("metadata.labels")
        .help("Give the node the labels that its pool selects, with exactly the same values.")
        .fix(fix)
}

/// Puts the node in the pool whose config it runs, or else in the likely one.
fn join_pool(cluster: &Cluster, pools: &Pools, node: Node, likely_pool: &str) -> Option<Fix> {
    let running_pool = node.desired_config().and_then(|config| config.pool());
    let (pool, selector) = match running_pool.and_then(|name| pools.named(name)) {
        Some(running) => running,
        // Only the config that it runs can prove that a node is a master, and a master must never become a worker.
        None if node.is_control_plane() || matches!(likely_pool, "master" | "arbiter") => {
            return None;
        }
        None => pools.named(likely_pool)?,
    };
    let relabel = Relabel::to_match(selector, node.labels())?;
    let labels = text::list(selector.unmet(node.labels()));
    let summary = format!(
        "Set the label {labels}, which puts it in pool {}",
        pool.name()
    );
    Some(relabel.fix(cluster, &[node], summary))
}

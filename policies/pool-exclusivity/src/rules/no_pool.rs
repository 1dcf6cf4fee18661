use crate::members::{self, Member};
use noderoles_sdk::{
    Cluster, Finding, Fix, Membership, Need, Node, NotRun, Pool, Pools, Relabel, Requirement, Rule,
    RuleWithNeeds, Selector, Severity, Verdict, keys, text,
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
    let near = pools
        .selectors()
        .find_map(|(pool, selector)| Some((pool, near_miss(node, pool, selector)?)));
    let mut message = String::from("It matches no pool, so it misses config changes and upgrades.");
    message.extend(near.as_ref().map(|(_, miss)| miss.as_str()));

    let running = node
        .desired_config()
        .and_then(|config| pools.named(config.pool()?));
    // Only the config that it runs can prove that a node is a master, and a master must never become a worker.
    let guessed = || {
        let name = near.as_ref().map_or("worker", |(pool, _)| pool.name());
        pools
            .named(name)
            .filter(|_| !node.is_control_plane() && !matches!(name, "master" | "arbiter"))
    };
    let fix = running.or_else(guessed).and_then(|(pool, selector)| {
        let labels = text::list(selector.unmet(node.labels()));
        let summary = format!(
            "Set the label {labels}, which puts it in pool {}",
            pool.name()
        );
        Some(Relabel::to_match(selector, node.labels())?.fix(cluster, &[node], summary))
    });
    Finding::new(node, message)
        .field("metadata.labels")
        .help("Give the node the labels that its pool selects, with exactly the same values.")
        .fix(fix.unwrap_or_else(|| {
            Fix::manual("Decide which pool the node belongs in, and give it that pool's labels")
        }))
}

/// A sentence about the label that almost puts the node in this pool.
fn near_miss(node: Node, pool: Pool, selector: &Selector) -> Option<String> {
    let labels = node.labels();
    let [wanted]: [&Requirement; 1] = selector.unmet(labels).collect::<Vec<_>>().try_into().ok()?;
    let role = wanted.key.strip_prefix(keys::ROLE_PREFIX)?;
    let stands_in = |&(key, value): &(&str, &str)| {
        key == wanted.key
            || (key == keys::LEGACY_ROLE && value == role)
            || (key == keys::CONTROL_PLANE && wanted.key == keys::MASTER)
    };
    let (key, value) = labels
        .iter()
        .find(stands_in)
        .filter(|_| !wanted.accepts(None))?;
    Some(format!(
        " It has {key}={value}, but pool {} selects {wanted}.",
        pool.name()
    ))
}

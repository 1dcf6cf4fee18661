use noderoles_sdk::{
    Cluster, Finding, Need, Node, Pool, Rule, RuleWithNeeds, SelectorIndex, Severity, Verdict,
    evidence,
};
use std::collections::HashSet;

pub const RULE: RuleWithNeeds = Rule {
    id: "empty-pool",
    severity: Severity::Note,
    summary: "A custom pool selects no node",
    documentation: "\
## What it finds
A custom MachineConfigPool that selects no Linux node. A missing or empty `nodeSelector` selects none.

## Why it matters
It does no harm, and is right for a pool whose nodes are yet to come. But if nodes were meant to be in it, they are
running another config.

## What to do
Label the nodes that belong in the pool, or delete it if it is no longer used.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = evidence::needs();
    needs.push(Pool::need().fields(&[Pool::NODE_SELECTOR]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut pools = Pool::all(cluster)?;
    pools.retain(|pool| pool.is_custom() && !pool.leaves_open(Pool::NODE_SELECTOR));
    let with_nodes = selecting_linux_nodes(&pools, &evidence::every_node(cluster)?);
    pools.retain(|pool| !with_nodes.contains(pool.name()));
    Ok(pools.into_iter().filter_map(finding).collect())
}

fn finding(pool: Pool) -> Option<Finding> {
    let message = match pool.node_selector().ok()? {
        Some(selector) => format!("No node has {selector}, so its config is applied nowhere."),
        None => "Its node selector is empty, which for a pool selects no node.".into(),
    };
    let help = "Label the nodes that belong in it, or delete the pool if it is no longer used.";
    Some(
        Finding::new(pool, message)
            .field(Pool::NODE_SELECTOR)
            .help(help),
    )
}

/// The names of those of the pools that select one.
fn selecting_linux_nodes(pools: &[Pool], nodes: &[Node]) -> HashSet<&'static str> {
    let with_selector = |pool: &Pool| Some((pool.name(), pool.node_selector().ok()??));
    let index = SelectorIndex::new(pools.iter().filter_map(with_selector).collect());
    let mut names = HashSet::new();
    for node in nodes.iter().filter(|node| !node.is_windows()) {
        if names.len() == index.entries().len() {
            break;
        }
        names.extend(index.matching(node.labels()).map(|(name, _)| name));
    }
    names
}

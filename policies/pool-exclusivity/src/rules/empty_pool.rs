use noderoles_sdk::{
    Cluster, Finding, Need, Node, Pool, Rule, RuleWithNeeds, Selector, Severity, Verdict, evidence,
};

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
    let pools = Pool::all(cluster)?;
    let nodes = evidence::every_node(cluster)?;
    let mut findings = Vec::new();
    for pool in pools {
        if pool.is_custom() && !pool.leaves_open(Pool::NODE_SELECTOR) {
            findings.extend(finding(pool, &nodes));
        }
    }
    Ok(findings)
}

fn finding(pool: Pool, nodes: &[Node]) -> Option<Finding> {
    let message = match pool.node_selector().ok()? {
        Some(selector) if selects_linux_node(&selector, nodes) => return None,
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

fn selects_linux_node(selector: &Selector, nodes: &[Node]) -> bool {
    nodes
        .iter()
        .any(|node| selector.matches(node.labels()) && !node.is_windows())
}

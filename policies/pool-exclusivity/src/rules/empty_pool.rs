use noderoles_sdk::{
    Cluster, Finding, Need, Pool, Rule, RuleWithNeeds, Severity, Verdict, evidence,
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
    let finding = |pool: Pool| {
        let message = match pool.node_selector().ok()? {
            Some(selector)
                if nodes
                    .iter()
                    .any(|node| selector.matches(node.labels()) && !node.is_windows()) =>
            {
                return None;
            }
            Some(selector) => format!("No node has {selector}, so its config is applied nowhere."),
            None => "Its node selector is empty, which for a pool selects no node.".into(),
        };
        let help = "Label the nodes that belong in it, or delete the pool if it is no longer used.";
        Some(
            Finding::new(pool, message)
                .field(Pool::NODE_SELECTOR)
                .help(help),
        )
    };
    let custom = pools
        .into_iter()
        .filter(|pool| pool.is_custom() && !pool.is_templated(Pool::NODE_SELECTOR));
    Ok(custom.filter_map(finding).collect())
}

use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NodeIndex, Placement, Prospect, Rule, RuleWithNeeds,
    Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "no-compute-node",
    severity: Severity::Error,
    summary: "No node accepts an ordinary pod",
    documentation: "\
## What it finds
A cluster in which every Linux node is tainted or cordoned. A node that is cordoned only while it updates counts as
open.

## Why it matters
A pod without tolerations has nowhere to run. That includes the routers, the console and monitoring, so an install in
this state never finishes.

## What to do
Add workers, or lift a taint or a cordon. A cluster that is meant to have no workers needs `mastersSchedulable: true`
in the Scheduler `cluster`.",
    check,
}.needing(needs);

const HELP: &str = "Add workers, or lift a taint or a cordon. If the masters of an OpenShift 4 cluster are meant to \
run workloads:\n$ oc patch scheduler cluster --type merge -p '{\"spec\":{\"mastersSchedulable\":true}}'";

fn needs() -> Vec<Need> {
    let mut needs = NodeIndex::needs();
    needs.extend(Prospect::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let node_index = NodeIndex::of(cluster)?;
    if node_index.nodes(node_index.all()).any(is_compute) {
        return Ok(Vec::new());
    }
    let barriers = node_index
        .barriers()
        .iter()
        .map(|(taint, nodes)| format!("{taint} closes {}", text::count(nodes.len(), "node")));
    let why = if node_index.barriers().is_empty() {
        "there is no Linux node".into()
    } else {
        text::list(barriers)
    };
    // The fault is the cluster's, which is no object, so the first node stands for it.
    let finding = node_index.nodes(node_index.all()).next().map(|node| {
        Finding::new(
            node,
            format!(
                "No node of the cluster accepts an ordinary pod, so new pods stay Pending: {why}."
            ),
        )
        .field("spec.taints")
        .help(HELP)
        .fix(Fix::manual(
            "Add a worker, open a node, or make the masters schedulable",
        ))
    });
    Ok(finding
        .and_then(|it| Prospect::allow_for_new_nodes(cluster, &Placement::default(), 1, it))
        .into_iter()
        .collect())
}

pub fn is_compute(node: Node) -> bool {
    node.is_open() && !node.is_windows()
}

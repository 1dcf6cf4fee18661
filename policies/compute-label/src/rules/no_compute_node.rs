use crate::nodes::is_compute;
use crate::scheduler::{self, MASTER_TAINT};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NodeIndex, Placement, Profile, Prospect, Rule,
    RuleWithNeeds, Severity, Verdict, keys, text,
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
Add workers, or lift a taint or a cordon. An OpenShift cluster that is meant to have no workers needs
`mastersSchedulable: true` in the Scheduler `cluster`.",
    check,
}.needing(needs);

const ADVICE: &str = "Add workers, or lift a taint or a cordon.";

fn needs() -> Vec<Need> {
    let mut needs = NodeIndex::needs();
    needs.extend(Prospect::needs());
    needs.extend(Profile::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let index = NodeIndex::of(cluster)?;
    if index.nodes(index.all()).any(is_compute) {
        return Ok(Vec::new());
    }
    // No object stands for the cluster as a whole, so the finding goes on its first node.
    let first_node = index.node(0);
    let message = format!(
        "No node of the cluster accepts an ordinary pod, so new pods stay Pending: {}.",
        why_closed(index)
    );
    let mut help = String::from(ADVICE);
    if scheduler::governs_masters(Profile::of(cluster)) && index.nodes(index.all()).any(would_open)
    {
        let command = scheduler::command_to_set(true);
        help += &format!(" If the masters are meant to run workloads:\n$ {command}");
    }
    let finding = Finding::new(first_node, message)
        .field("spec.taints")
        .help(help)
        .fix(Fix::manual("Add a worker, or open a node"));
    let finding = Prospect::allow_for_new_nodes(cluster, &Placement::default(), 1, finding);
    Ok(finding.into_iter().collect())
}

/// Whether it is a master that nothing but its role's taint closes.
fn would_open(node: Node) -> bool {
    node.labels().has(keys::MASTER)
        && node
            .barriers()
            .all(|taint| taint.takes_place_of(MASTER_TAINT))
}

fn why_closed(index: &NodeIndex) -> String {
    if index.barriers().is_empty() {
        return "there is no Linux node".into();
    }
    let barriers = index
        .barriers()
        .iter()
        .map(|(taint, nodes)| format!("{taint} closes {}", text::count(nodes.len(), "node")));
    text::list(barriers)
}

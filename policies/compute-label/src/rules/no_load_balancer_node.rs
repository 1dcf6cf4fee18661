use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Rule, RuleWithNeeds, Severity, Verdict, evidence, kinds, text,
};

const EXCLUDED: &str = "node.kubernetes.io/exclude-from-external-load-balancers";

pub const RULE: RuleWithNeeds = Rule {
    id: "no-load-balancer-node",
    severity: Severity::Warning,
    summary: "Every node is excluded from external load balancers",
    documentation: "\
## What it finds
A cluster with a Service of the type `LoadBalancer`, in which every node has the label
`node.kubernetes.io/exclude-from-external-load-balancers`. kubeadm puts it on control-plane nodes, so a cluster of
only those starts out this way.

## Why it matters
The Service gets an address, but no node is behind it or announces it, so nothing answers.

## What to do
Remove the label from the nodes that should take the traffic, or add workers.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = evidence::needs();
    needs.push(Need::of(kinds::SERVICE).fields(&["spec.type"]).supporting());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = evidence::every_node(cluster)?;
    if !nodes.iter().all(|node| node.labels().has(EXCLUDED)) {
        return Ok(Vec::new());
    }
    let mut services = cluster.objects(kinds::SERVICE)?.to_vec();
    services.retain(|service| service.known("spec.type") == Some("LoadBalancer"));
    if services.is_empty() {
        return Ok(Vec::new());
    }
    let message = format!(
        "Every node has the label {EXCLUDED}, so no traffic reaches the LoadBalancer Service {}.",
        text::list(services.iter().map(|service| service.name()))
    );
    // No object stands for the cluster as a whole, so the finding goes on its first node.
    let finding = Finding::new(nodes[0], message)
        .field("metadata.labels")
        .help("Remove the label from the nodes that should take the traffic, or add workers.")
        .related(services)
        .fix(Fix::manual("Remove the label from some nodes"));
    Ok(vec![finding])
}

use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, Rule, RuleWithNeeds, Severity, Taint, Verdict,
};

const PATIENCE_SECONDS: i64 = 3600;

pub const RULE: RuleWithNeeds = Rule {
    id: "uninitialized-node",
    severity: Severity::Warning,
    summary: "A node still has its cloud provider's start-up taint",
    documentation: "\
## What it finds
A node that is over an hour old, and still has the taint `node.cloudprovider.kubernetes.io/uninitialized`.

## Why it matters
The cloud controller has not found its host. The node is Ready, but takes no ordinary pod, and lacks its provider ID,
zone and addresses.

## What to do
Read the cloud controller's log, and remove the cause: often credentials, a host name that differs from the virtual
machine's, or a host that is not on this platform. Removing the taint alone leaves volumes and load balancers broken.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![
        Node::need()
            .fields(Node::PROVIDER_ID)
            .fields(&["metadata.creationTimestamp", "spec.taints"]),
    ]
}

fn check(cluster: &Cluster) -> Verdict {
    let is_stuck = |node: &Node| {
        node.taints().any(|taint| taint.key == Taint::UNINITIALIZED)
            && node
                .created()
                .is_some_and(|created| cluster.time() - created > PATIENCE_SECONDS)
    };
    Ok(Node::all(cluster)?
        .into_iter()
        .filter(is_stuck)
        .map(finding)
        .collect())
}

fn finding(node: Node) -> Finding {
    let mut message = format!(
        "After more than an hour it still has the taint {}, so it takes no ordinary pod.",
        Taint::UNINITIALIZED
    );
    if node.provider_id().is_none() {
        message += " It has no provider ID: the cloud controller has not found its host.";
    }
    Finding::new(node, message)
        .field("spec.taints")
        .help("Read the log of the cloud controller manager, which removes the taint once it finds the host.")
        .fix(Fix::manual("Have the cloud controller find the host"))
}

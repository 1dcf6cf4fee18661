use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NotRun, Object, Rule, RuleWithNeeds, Severity, Verdict,
    evidence, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "nodes-down",
    severity: Severity::Error,
    summary: "Most nodes are unreachable",
    documentation: "\
## What it finds
A cluster in which more than half of the nodes, and more than one, are unreachable. A node that reboots for an update
does not count. It is said once, in place of the findings about placement, masters and rollouts that would follow from it.

## Why it matters
Nothing can be scheduled on those nodes. So many at once point to one cause, most often kubelet certificates that
expired while the cluster was shut down.

## What to do
If certificate requests wait, check and approve them. Otherwise look at the hosts, and at their route to the API.",
    check,
}
.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = evidence::needs();
    needs.push(Node::need().fields(Node::SCHEDULING));
    needs.push(
        Need::of(kinds::CERTIFICATE_SIGNING_REQUEST)
            .fields(&["spec.signerName", "status.conditions[*].type"]),
    );
    needs
}

pub fn fires(cluster: &Cluster) -> bool {
    cluster.runs(&RULE) && most_are_down(cluster).unwrap_or(false)
}

fn most_are_down(cluster: &Cluster) -> Result<bool, NotRun> {
    Ok(Node::are_mostly_unreachable(&evidence::every_node(
        cluster,
    )?))
}

fn check(cluster: &Cluster) -> Verdict {
    if !most_are_down(cluster)? {
        return Ok(Vec::new());
    }
    let nodes = Node::seen(cluster);
    let down: Vec<_> = nodes
        .iter()
        .copied()
        .filter(|node| node.is_unreachable())
        .collect();
    let mut message = format!(
        "{} of {} nodes are unreachable, so no pod can start on them.",
        down.len(),
        nodes.len()
    );
    let requests = cluster.seen(kinds::CERTIFICATE_SIGNING_REQUEST).iter();
    let waiting = requests
        .filter(|&&request| is_waiting_kubelets(request))
        .count();
    if waiting > 0 {
        let requests = text::count(waiting, "certificate request");
        message +=
            &format!(" Their kubelets may be locked out: approval is pending for {requests}.");
    }
    let help = "See whether kubelets wait for certificates, as they do after a long shutdown, and approve those \
        that you know with `oc adm certificate approve`:\n$ oc get csr";
    let finding = Finding::new(down[0], message)
        .related(down[1..].iter().copied())
        .help(help);
    Ok(vec![finding.fix(Fix::manual("Bring the nodes back"))])
}

fn is_waiting_kubelets(request: Object) -> bool {
    let is_kubelets = request
        .known("spec.signerName")
        .is_none_or(|signer| signer.contains("kubelet"));
    is_kubelets && request.get("status.conditions").items().is_empty()
}

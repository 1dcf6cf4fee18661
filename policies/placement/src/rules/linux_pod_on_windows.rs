use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, Placement, Rule, RuleWithNeeds, Severity, Verdict, Workload,
    keys, kinds,
};

/// Windows images are large, so a pod that is meant for the node may take a while too.
const PATIENCE_SECONDS: i64 = 600;
const OS_KEYS: [&str; 4] = [
    keys::OS,
    "beta.kubernetes.io/os",
    "node.kubernetes.io/windows-build",
    "node.openshift.io/os_id",
];

pub const RULE: RuleWithNeeds = Rule {
    id: "linux-pod-on-windows",
    severity: Severity::Warning,
    summary: "A pod that selects no OS is stuck on a Windows node",
    documentation: "\
## What it finds
A pod that has been Pending on a Windows node for ten minutes, and shows no sign of being meant for Windows: no
selector or affinity on the OS, no `spec.os`, no RuntimeClass, and no toleration of the Windows taint by its key.

## Why it matters
A pod that tolerates every taint gets past the one that guards Windows nodes. A Linux image never starts there, and the
pod is not moved.

## What to do
Add `kubernetes.io/os: linux` to the node selector of whatever makes the pod, and delete the pod.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let pods = workloads::need(kinds::POD).fields(&["metadata.creationTimestamp", "spec.os.name"]);
    vec![Node::need(), pods]
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for pod in workloads::active(cluster, &[kinds::POD])? {
        let Some(name) = workloads::node_name(pod) else {
            continue;
        };
        let node = cluster.named(kinds::NODE, name)?.map(Node);
        let is_young = pod
            .created()
            .is_some_and(|created| cluster.time() - created < PATIENCE_SECONDS);
        if let Some(node) = node.filter(|node| node.is_windows())
            && !is_young
            && !is_meant_for_windows(pod)
        {
            findings.push(finding(pod, node));
        }
    }
    Ok(findings)
}

fn is_meant_for_windows(pod: Workload) -> bool {
    let Placement {
        selector,
        affinity,
        tolerations,
        ..
    } = pod.placement();
    let terms = affinity.into_iter().flatten();
    let of_affinity = terms.flat_map(|term| term.labels.requirements);
    let mut requirements = selector.requirements.into_iter().chain(of_affinity);
    requirements.any(|requirement| OS_KEYS.contains(&requirement.key))
        || tolerations
            .iter()
            .any(|toleration| toleration.key == Node::WINDOWS_TAINT.key)
        || pod.known("spec.os.name") == Some("windows")
        || pod.known("spec.runtimeClassName").is_some()
}

fn finding(pod: Workload, node: Node) -> Finding {
    let message = format!(
        "It selects no OS, and is stuck on the Windows node {}, where a Linux image cannot start.",
        node.name()
    );
    let help = format!(
        "Add {}: linux to the node selector of whatever makes it, and delete the pod.",
        keys::OS
    );
    Finding::new(pod, message)
        .field("spec.nodeSelector")
        .help(help)
        .related([node])
        .fix(Fix::manual("Select Linux nodes"))
}

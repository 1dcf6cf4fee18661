use crate::nodes::{COMPUTE, is_legacy_infra, release_has_roles};
use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, Machine, Need, Node, NotRun, Pools, Profile, Relabel,
    Rule, RuleWithNeeds, Selector, Severity, Verdict, Version, keys, text,
};

const INFRA: &str = "node-role.kubernetes.io/infra";

pub const RULE: RuleWithNeeds = Rule {
    id: "no-role",
    severity: Severity::Error,
    summary: "An OpenShift node has no role",
    documentation: "\
## What it finds
A node of OpenShift 3.9 or later whose ROLES column shows `<none>`. On plain Kubernetes that is normal, and the rule
does not run.

## Why it matters
Default node selectors, routers and most workloads choose nodes by role, so they pass this node by. A Windows node has
no role of its own: it gets one only from its MachineSet.

## What to do
Add the role: `node-role.kubernetes.io/worker=` on OpenShift 4, or `node-role.kubernetes.io/compute=true` on OpenShift
3. A node that runs another pool's config gets that pool's label back instead. For a Windows node the fix also labels
its MachineSet and Machine, so that a replacement has the role too.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(Pools::needs());
    needs.extend(Relabel::fix_needs());
    needs.push(Node::need().fields(&["spec.taints"]));
    needs.push(Machine::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = Node::all(cluster)?;
    let profile = Profile::of(cluster);
    if profile.distribution == Distribution::Kubernetes {
        return Err(NotRun::not_applicable("this is not OpenShift"));
    }
    if !release_has_roles(profile) {
        return Err(NotRun::not_applicable(
            "nodes have roles only from OpenShift 3.9",
        ));
    }
    let mut findings = Vec::new();
    for node in nodes {
        // On 3.9 the label `region=infra` was all that an infra node had.
        let is_exempt = profile.version == Some(Version(3, 9)) && is_legacy_infra(node);
        if !node.labels().has_role() && !is_exempt {
            findings.push(finding(cluster, profile, node));
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, profile: &Profile, node: Node) -> Finding {
    let (subject, help) = if node.is_windows() {
        (
            "This Windows node",
            "Give it the worker role, in its MachineSet too if it has one. It will not reboot.",
        )
    } else {
        ("It", "Give it the role that it is meant to have.")
    };
    let message =
        format!("{subject} has no role, so pods that select nodes by role never land on it.");
    Finding::new(node, message)
        .field("metadata.labels")
        .help(help)
        .fix(fix(cluster, profile, node))
}

fn fix(cluster: &Cluster, profile: &Profile, node: Node) -> Fix {
    let Some(labels) = role_labels(cluster, profile, node) else {
        return Fix::manual("Give the node the role of the pool that it belongs in");
    };
    let mut relabel = Relabel::default();
    for (key, value) in &labels {
        relabel = relabel.set(key, value);
    }
    if node.is_windows() {
        relabel = relabel.through_machine();
    }
    let pairs = text::list(labels.iter().map(|(key, value)| format!("{key}={value}")));
    relabel.fix(cluster, &[node], format!("Set the label {pairs}"))
}

/// The labels that give the node its role. None where `worker` might be wrong and nothing shows what is right.
fn role_labels(
    cluster: &Cluster,
    profile: &Profile,
    node: Node,
) -> Option<Vec<(&'static str, &'static str)>> {
    if profile.distribution == Distribution::OpenShift3 {
        let role = if is_legacy_infra(node) {
            INFRA
        } else {
            COMPUTE
        };
        return Some(vec![(role, "true")]);
    }
    let worker = vec![(keys::WORKER, "")];
    match node.desired_config().and_then(|config| config.pool()) {
        Some("worker") => Some(worker),
        Some("master") if profile.is_at_least(Version(4, 12)) => {
            Some(vec![(keys::MASTER, ""), (keys::CONTROL_PLANE, "")])
        }
        Some("master") => Some(vec![(keys::MASTER, "")]),
        Some(custom_pool) => {
            let (_, selector) = Pools::of(cluster).ok()?.named(custom_pool)?;
            let roles = missing_roles(selector, node);
            Some(if roles.is_empty() { worker } else { roles })
        }
        None if may_be_master(cluster, node) => None,
        None => Some(worker),
    }
}

/// The role labels that the selector asks for and the node lacks.
fn missing_roles(selector: &Selector, node: Node) -> Vec<(&'static str, &'static str)> {
    let mut roles = Vec::new();
    for wanted in selector.unmet(node.labels()) {
        if wanted.key.starts_with(keys::ROLE_PREFIX) {
            let value = wanted.values.first().copied().unwrap_or("");
            roles.push((wanted.key, value));
        }
    }
    roles
}

fn may_be_master(cluster: &Cluster, node: Node) -> bool {
    node.taints().any(|taint| taint.key == keys::MASTER)
        || Machine::of_node(cluster, node).is_some_and(Machine::is_control_plane)
}

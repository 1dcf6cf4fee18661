use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, Machine, Need, Node, NotRun, Pools, Profile, Relabel,
    Rule, RuleWithNeeds, Severity, Verdict, Version, keys, text,
};

pub const COMPUTE: &str = "node-role.kubernetes.io/compute";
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
    if !has_roles(profile) {
        return Err(NotRun::not_applicable(
            "nodes have roles only from OpenShift 3.9",
        ));
    }
    // On 3.9 the label `region=infra` was all that an infra node had.
    let is_exempt = |node: Node| profile.version == Some(Version(3, 9)) && is_legacy_infra(node);
    let lacks_role = |node: &Node| !node.labels().has_role() && !is_exempt(*node);
    Ok(nodes
        .into_iter()
        .filter(lacks_role)
        .map(|node| finding(cluster, profile, node))
        .collect())
}

pub fn has_roles(profile: &Profile) -> bool {
    !profile.is_before(Version(3, 9))
}

pub fn is_legacy_infra(node: Node) -> bool {
    node.label("region") == Some("infra")
}

fn finding(cluster: &Cluster, profile: &Profile, node: Node) -> Finding {
    let (subject, help) = match node.is_windows() {
        true => (
            "This Windows node",
            "Give it the worker role, in its MachineSet too if it has one. It will not reboot.",
        ),
        false => ("It", "Give it the role that it is meant to have."),
    };
    let fix = role_labels(cluster, profile, node).map(|labels| {
        let change = labels
            .iter()
            .fold(Relabel::default(), |change, (key, value)| {
                change.set(key, value)
            });
        let change = if node.is_windows() {
            change.through_machine()
        } else {
            change
        };
        let labels = text::list(labels.iter().map(|(key, value)| format!("{key}={value}")));
        change.fix(cluster, &[node], format!("Set the label {labels}"))
    });
    Finding::new(
        node,
        format!("{subject} has no role, so pods that select nodes by role never land on it."),
    )
    .field("metadata.labels")
    .help(help)
    .fix(
        fix.unwrap_or_else(|| Fix::manual("Give the node the role of the pool that it belongs in")),
    )
}

/// None where `worker` might be wrong and nothing shows what is right.
fn role_labels(
    cluster: &Cluster,
    profile: &Profile,
    node: Node,
) -> Option<Vec<(&'static str, &'static str)>> {
    if profile.distribution == Distribution::OpenShift3 {
        return Some(vec![(
            if is_legacy_infra(node) {
                INFRA
            } else {
                COMPUTE
            },
            "true",
        )]);
    }
    let worker = vec![(keys::WORKER, "")];
    match node.desired_config().and_then(|config| config.pool()) {
        Some("worker") => Some(worker),
        Some("master") if profile.is_at_least(Version(4, 12)) => {
            Some(vec![(keys::MASTER, ""), (keys::CONTROL_PLANE, "")])
        }
        Some("master") => Some(vec![(keys::MASTER, "")]),
        Some(custom) => {
            let (_, selector) = Pools::of(cluster).ok()?.named(custom)?;
            let roles = selector
                .unmet(node.labels())
                .filter(|wanted| wanted.key.starts_with(keys::ROLE_PREFIX));
            let roles: Vec<_> = roles
                .map(|wanted| (wanted.key, wanted.values.first().copied().unwrap_or("")))
                .collect();
            Some(if roles.is_empty() { worker } else { roles })
        }
        None => {
            let may_be_master = node.taints().any(|taint| taint.key == keys::MASTER)
                || Machine::of_node(cluster, node).is_some_and(Machine::is_control_plane);
            (!may_be_master).then_some(worker)
        }
    }
}

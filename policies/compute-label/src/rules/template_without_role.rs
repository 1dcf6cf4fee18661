use noderoles_sdk::{
    Cluster, Finding, Fix, MachineSet, Need, Patch, Rule, RuleWithNeeds, Severity, Verdict, keys,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "template-without-role",
    severity: Severity::Warning,
    summary: "A Windows MachineSet would make nodes with no role",
    documentation: "\
## What it finds
A MachineSet of Windows Machines with no role label under `spec.template.spec.metadata.labels`.

## Why it matters
A Linux kubelet registers as a worker by itself, but a Windows one does not. The Machine's own label
`machine.openshift.io/cluster-api-machine-role` is not copied to the node, so the node joins with ROLES `<none>`.

## What to do
Add `node-role.kubernetes.io/worker: \"\"` to the template. That reaches only Machines made afterwards; `no-role`
repairs the nodes that exist.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![
        MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(&["metadata.deletionTimestamp"])
            .patches(&[MachineSet::NODE_LABELS]),
    ]
}

fn check(cluster: &Cluster) -> Verdict {
    Ok(MachineSet::all(cluster)?
        .into_iter()
        .filter(|&set| lacks_role(set))
        .map(finding)
        .collect())
}

pub fn lacks_role(set: MachineSet) -> bool {
    set.is_windows()
        && !set.node_labels().has_role()
        && !set.is_templated(MachineSet::NODE_LABELS)
        && !set.is_part()
        && !set.is_deleting()
}

fn finding(set: MachineSet) -> Finding {
    let patch = Patch::of(set).set(format!("{}[{}]", MachineSet::NODE_LABELS, keys::WORKER), "");
    Finding::new(
        set,
        "Its template sets no role label, so each Windows node that it makes joins with no role.",
    )
    .field(MachineSet::NODE_LABELS)
    .help("Add the worker role to the template. Machines that exist already are not touched.")
    .fix(Fix::safe(format!("Add the label {}= to the template", keys::WORKER)).patch(patch))
}

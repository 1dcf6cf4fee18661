//! The labels and taints that each role must carry, from settings:
//!
//! ```yaml
//! settings:
//!   role-requirements:
//!     labels:
//!       infra: { example.com/cost-centre: platform }
//!     taints:
//!       infra: [{ key: node-role.kubernetes.io/infra, effect: NoSchedule }]
//! ```

use noderoles_sdk::{
    Cluster, Finding, Fix, Json, Machine, MachineSet, Need, Node, NotRun, Patch, Policy, Relabel,
    Rule, RuleWithNeeds, Setting, Severity, Taint, Verdict,
};

noderoles_sdk::export_policy!(policy);

pub fn policy() -> Policy {
    Policy::new(
        "role-requirements",
        env!("CARGO_PKG_VERSION"),
        "Each role carries its required labels and taints",
    )
    .settings([
        Setting::object(
            "labels",
            "For each role, the labels that its nodes must have",
        ),
        Setting::object(
            "taints",
            "For each role, a list of the taints that its nodes must have",
        ),
    ])
    .rules_with_needs(&[MISSING_LABEL, MISSING_TAINT])
}

const MISSING_LABEL: RuleWithNeeds = Rule {
    id: "missing-label",
    severity: Severity::Error,
    summary: "A node lacks a label that its role requires",
    documentation: "The setting `labels` gives each role's labels. The fix also writes them to the node's Machine and \
                    MachineSet, so that a replacement gets them too.",
    check: missing_label,
}.needing(missing_label_needs);

const MISSING_TAINT: RuleWithNeeds = Rule {
    id: "missing-taint",
    severity: Severity::Warning,
    summary: "A node lacks a taint that its role requires",
    documentation: "The setting `taints` gives each role's taints. Without them any pod can land on the node.",
    check: missing_taint,
}.needing(missing_taint_needs);

fn missing_label_needs() -> Vec<Need> {
    let mut needs = Relabel::fix_needs();
    needs.push(Machine::need());
    needs.push(MachineSet::need().fields(&[MachineSet::NODE_LABELS]));
    needs
}

fn missing_label(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for (node, role, labels) in requirements(cluster, "labels")? {
        for &(key, value) in labels.entries() {
            let value = value.text().unwrap_or_default();
            if node.label(key) != Some(value) {
                let mut relabel = Relabel::default().set(key, value).through_machine();
                if !is_from_machine_set(cluster, node, role) {
                    relabel = relabel.sparing_machine_set();
                }
                findings.push(
                    Finding::new(
                        node,
                        format!("The role {role} requires the label {key}={value}."),
                    )
                    .discriminator(format!("{role} {key}"))
                    .fix(relabel.fix(
                        cluster,
                        &[node],
                        format!("Set {key}={value}"),
                    )),
                );
            }
        }
    }
    Ok(findings)
}

/// A role that one node was given by hand says nothing about the others of its set.
fn is_from_machine_set(cluster: &Cluster, node: Node, role: &str) -> bool {
    let set = Machine::of_node(cluster, node)
        .and_then(|machine| MachineSet::of_machine(cluster, machine));
    set.is_some_and(|set| role == "worker" || set.node_labels().roles().contains(&role))
}

fn missing_taint_needs() -> Vec<Need> {
    vec![Node::need().patches(&["spec.taints"])]
}

fn missing_taint(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for (node, role, taints) in requirements(cluster, "taints")? {
        for wanted in taints.items().iter().copied().map(Taint::new) {
            let fix = match node.taints().find(|taint| wanted.takes_place_of(*taint)) {
                Some(taint) if taint == wanted => continue,
                Some(taint) => Fix::manual(format!("Replace the taint {taint}")),
                // The built-in policies raise the grade if the taint would evict pods.
                None => Fix::safe(format!("Add {wanted}"))
                    .patch(Patch::of(node).add_item("spec.taints", wanted.to_json())),
            };
            findings.push(
                Finding::new(
                    node,
                    format!(
                        "The role {role} requires the taint {wanted}, so any pod can land here."
                    ),
                )
                .discriminator(format!("{role} {wanted}"))
                .fix(fix),
            );
        }
    }
    Ok(findings)
}

/// Each node with each of its roles, and what the setting asks of that role.
fn requirements(
    cluster: &Cluster,
    setting: &str,
) -> Result<Vec<(Node, &'static str, Json)>, NotRun> {
    let by_role = cluster.setting(setting);
    if by_role.is_null() {
        return Err(NotRun::needs_setting(format!(
            "the setting role-requirements.{setting} is not given"
        )));
    }
    let of_node = |node: Node| {
        node.labels()
            .roles()
            .into_iter()
            .map(move |role| (node, role, by_role.key(role)))
    };
    Ok(Node::all(cluster)?.into_iter().flat_map(of_node).collect())
}

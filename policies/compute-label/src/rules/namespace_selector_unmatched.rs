use crate::selectors;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, Object, Placement, ProjectSelector, Prospect, Rule,
    RuleWithNeeds, Selector, Severity, Toleration, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "namespace-selector-unmatched",
    severity: Severity::Warning,
    summary: "No node satisfies a namespace's node selector",
    documentation: "\
## What it finds
A Namespace whose own node selector matches no node. Taints are not looked at, since its pods may tolerate them. Nodes
that an autoscaler would make count.

## Why it matters
The selector is added to every new pod of the namespace, and each of them stays Pending.

## What to do
Label the nodes that the namespace should use, or correct its annotation. The empty value means no selector at all, not
even the default one.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = selectors::needs();
    needs.extend(NodeIndex::needs());
    needs.extend(Prospect::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut findings = Vec::new();
    for (namespace, project) in selectors::namespace_selectors(cluster)? {
        let Ok(selector) = &project.parsed else {
            continue;
        };
        if selector.is_empty() {
            continue;
        }
        let index = NodeIndex::of(cluster)?;
        // Its pods may tolerate any taint.
        let mut placement = Placement::from(selector.clone());
        placement.tolerations.push(Toleration::exists("", ""));
        if index.can_place(&placement) {
            continue;
        }
        let finding = finding(namespace, &project, message(index, selector));
        findings.extend(Prospect::allow_for_new_nodes(
            cluster, &placement, 1, finding,
        ));
    }
    Ok(findings)
}

fn message(index: &NodeIndex, selector: &Selector) -> String {
    let mut message =
        format!("No node satisfies its node selector {selector}, so its new pods stay Pending.");
    if selector.requirements.len() == 1 {
        return message;
    }
    let on_no_node: Vec<_> = selector
        .requirements
        .iter()
        .filter(|wanted| index.meeting(wanted).is_empty())
        .collect();
    if on_no_node.is_empty() {
        message += " Each label is on some node, but no node has them all.";
    } else {
        message += &format!(" No node has {}.", text::list(on_no_node));
    }
    message
}

fn finding(namespace: Object, project: &ProjectSelector, message: String) -> Finding {
    let advice = "Label the nodes that it should use, or correct the selector.";
    let fix = Fix::manual("Label the intended nodes, or change the namespace's selector");
    Finding::new(namespace, message)
        .field(project.field)
        .help(selectors::help(advice, project, Some("")))
        .fix(fix)
}

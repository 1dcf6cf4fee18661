use crate::selectors;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, Object, Placement, ProjectSelector, Prospect, Rule,
    RuleWithNeeds, Severity, Toleration, Verdict, text,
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
    let mut namespaces = selectors::namespace_selectors(cluster)?;
    namespaces.retain(|(_, project)| {
        project
            .parsed
            .as_ref()
            .is_ok_and(|selector| !selector.is_empty())
    });
    if namespaces.is_empty() {
        return Ok(Vec::new());
    }
    let node_index = NodeIndex::of(cluster)?;
    Ok(namespaces
        .iter()
        .filter_map(|(namespace, project)| finding(cluster, node_index, *namespace, project))
        .collect())
}

fn finding(
    cluster: &Cluster,
    node_index: &NodeIndex,
    namespace: Object,
    project: &ProjectSelector,
) -> Option<Finding> {
    let selector = project.parsed.as_ref().ok()?;
    let mut placement = Placement::from(selector.clone());
    placement.tolerations.push(Toleration::exists("", ""));
    if node_index.can_place(&placement) {
        return None;
    }
    let unknown: Vec<_> = selector
        .requirements
        .iter()
        .filter(|wanted| node_index.meeting(wanted).is_empty())
        .collect();
    let detail = match unknown.len() {
        _ if selector.requirements.len() == 1 => String::new(),
        0 => " Each label is on some node, but no node has them all.".into(),
        _ => format!(" No node has {}.", text::list(unknown)),
    };
    let message = format!(
        "No node satisfies its node selector {selector}, so its new pods stay Pending.{detail}"
    );
    let finding = Finding::new(namespace, message)
        .field(project.field)
        .help(selectors::help(
            "Label the nodes that it should use, or correct the selector.",
            project,
            "KEY=VALUE",
        ))
        .fix(Fix::manual(
            "Label the intended nodes, or change the namespace's selector",
        ));
    Prospect::allow_for_new_nodes(cluster, &placement, 1, finding)
}

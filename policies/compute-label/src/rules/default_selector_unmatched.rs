use super::{no_compute_node, no_role};
use crate::selectors;
use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, Grade, Need, Node, NodeIndex, NotRun, Patch, Profile,
    ProjectSelector, Prospect, Relabel, Requirement, Rule, RuleWithNeeds, Selector, SelectorOrigin,
    Severity, Verdict, keys, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "default-selector-unmatched",
    severity: Severity::Error,
    summary: "No schedulable node satisfies the default node selector",
    documentation: "\
## What it finds
A default node selector that no node open to ordinary pods satisfies. The selector is `spec.defaultNodeSelector` of the
Scheduler `cluster` or, on OpenShift 3, `projectConfig.defaultNodeSelector` in master-config.yaml. No API serves that
file: pass it in, or give its value with `--set compute-label.default-node-selector=SELECTOR`.

## Why it matters
The default is added to every new pod in each namespace that has no selector of its own. All those pods stay Pending.

## What to do
Label the nodes that should run ordinary pods, or correct the selector. Role labels have the value `true` on OpenShift
3 and the empty value on OpenShift 4, where the role `compute` means nothing.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = NodeIndex::needs();
    needs.extend(ProjectSelector::needs());
    needs.extend(Prospect::needs());
    needs.extend(Relabel::fix_needs());
    needs.push(Need::of(kinds::SCHEDULER).patches(&["spec.defaultNodeSelector"]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let default = ProjectSelector::cluster_default(cluster)?;
    let selector = match &default.parsed {
        Ok(selector) if selector.is_empty() => return Ok(Vec::new()),
        Ok(selector) => selector,
        Err(_) => return Err(NotRun::partial("the default node selector is invalid")),
    };
    let node_index = NodeIndex::of(cluster)?;
    let matching = node_index.matching(selector);
    let matching: Vec<_> = node_index.nodes(&matching).collect();
    if matching.iter().any(|node| node.is_open()) {
        return Ok(Vec::new());
    }
    let open: Vec<_> = node_index
        .nodes(node_index.all())
        .filter(|&node| no_compute_node::is_compute(node))
        .collect();
    if open.is_empty() && !matching.is_empty() && cluster.runs(&no_compute_node::RULE) {
        return Ok(Vec::new());
    }

    // A DaemonSet that tolerates a matching node's taints runs there, and would have to leave.
    let grade = if matching.is_empty() {
        Grade::Safe
    } else {
        Grade::Disruptive
    };
    let (detail, closest) = if matching.is_empty() {
        closest(selector, &open)
    } else {
        barred(matching)
    };
    let message = format!(
        "No schedulable node satisfies the default node selector {selector}, so new pods stay Pending.{detail}"
    );
    let fix = respell(&default, selector, &open, grade)
        .or_else(|| label_nodes(cluster, node_index, selector, &open));
    let advice = "Label the nodes that should run ordinary pods, or correct the selector.";
    let (help, fix) = match fix {
        Some(fix) => (advice.into(), fix),
        None => (
            selectors::help(advice, &default, &format!("{}=", keys::WORKER)),
            Fix::manual("Label the intended nodes, or change the default node selector"),
        ),
    };
    let finding = Finding::new(default.holder.clone(), message)
        .field(default.field)
        .help(help)
        .fix(fix);
    Ok(Prospect::allow_for_new_nodes(
        cluster,
        &selector.clone().into(),
        1,
        finding.related(closest),
    )
    .into_iter()
    .collect())
}

/// The open nodes that fail the fewest requirements, and a sentence on what they lack.
fn closest(selector: &Selector, open: &[Node]) -> (String, Vec<Node>) {
    let unmet = |node: &Node| selector.unmet(node.labels()).collect::<Vec<_>>();
    let Some(fewest) = open.iter().map(unmet).min_by_key(Vec::len) else {
        return Default::default();
    };
    let nodes: Vec<_> = open
        .iter()
        .copied()
        .filter(|node| unmet(node) == fewest)
        .collect();
    let gap = |wanted: &&Requirement| match nodes[0].label(wanted.key) {
        Some(value) => format!("with {}={value} instead", wanted.key),
        None => format!("without {wanted}"),
    };
    let names = text::list(nodes.iter().map(|node| node.name()));
    (
        format!(" Closest: {names}, {}.", text::list(fewest.iter().map(gap))),
        nodes,
    )
}

fn barred(matching: Vec<Node>) -> (String, Vec<Node>) {
    let taints: Vec<_> = matching
        .iter()
        .flat_map(|node| node.barriers())
        .map(|taint| taint.to_string())
        .collect();
    let names = text::list(matching.iter().map(|node| node.name()));
    let taints = text::list(text::sorted(taints.iter().map(String::as_str)));
    (
        format!(" It matches only {names}, closed by {taints}."),
        matching,
    )
}

/// On OpenShift 4 a role with a value is a slip in the selector. Changing the nodes would take them out of their pool.
fn respell(
    default: &ProjectSelector,
    selector: &Selector,
    open: &[Node],
    grade: Grade,
) -> Option<Fix> {
    let emptied = |wanted: &Requirement| match wanted.key.starts_with(keys::ROLE_PREFIX) {
        true => Requirement::equals(wanted.key, ""),
        false => wanted.clone(),
    };
    let respelled = Selector {
        requirements: selector.requirements.iter().map(emptied).collect(),
    };
    let witness = open.iter().find(|node| respelled.matches(node.labels()))?;
    let fix = Fix::new(
        grade,
        format!("Set the default node selector to {respelled}"),
    )
    .patch(Patch::of(default.holder.clone()).set(default.field, respelled.to_string()));
    let rely = |fix: Fix, wanted: &Requirement| {
        fix.relies_on(*witness, format!("metadata.labels[{}]", wanted.key))
    };
    (default.origin == SelectorOrigin::Scheduler)
        .then(|| respelled.requirements.iter().fold(fix, rely))
}

/// Only where it is plain which nodes were meant: the cluster's one node or, on OpenShift 3, those that lack a role
/// while others have theirs.
fn label_nodes(
    cluster: &Cluster,
    node_index: &NodeIndex,
    selector: &Selector,
    open: &[Node],
) -> Option<Fix> {
    let profile = Profile::of(cluster);
    let is_for_compute = selector.requirements == [Requirement::equals(no_role::COMPUTE, "true")];
    let intended: Vec<_> = if node_index.all().len() == 1 {
        open.to_vec()
    } else if profile.distribution == Distribution::OpenShift3
        && is_for_compute
        && no_role::has_roles(profile)
    {
        open.iter()
            .copied()
            .filter(|node| !node.labels().has_role() && !no_role::is_legacy_infra(*node))
            .collect()
    } else {
        return None;
    };
    let labels = intended.first()?.labels();
    if selector.unmet(labels).any(|wanted| labels.has(wanted.key)) {
        return None;
    }
    let names = text::list(intended.iter().map(|node| node.name()));
    let summary = format!(
        "Set the label {} on {names}",
        text::list(selector.unmet(labels))
    );
    Some(Relabel::to_match(selector, labels)?.fix(cluster, &intended, summary))
}

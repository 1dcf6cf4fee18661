use super::no_compute_node;
use crate::nodes::{self, COMPUTE};
use crate::selectors;
use noderoles_sdk::{
    Cluster, Distribution, Finding, Fix, Need, Node, NodeIndex, NotRun, Patch, Placement, Profile,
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
    let Ok(selector) = &default.parsed else {
        return Err(NotRun::partial("the default node selector is invalid"));
    };
    if selector.is_empty() {
        return Ok(Vec::new());
    }
    let index = NodeIndex::of(cluster)?;
    let matching: Vec<_> = index.nodes(&index.matching(selector)).collect();
    if matching.iter().any(|node| node.is_open()) {
        return Ok(Vec::new());
    }
    let open: Vec<_> = index
        .nodes(index.all())
        .filter(|&node| nodes::is_compute(node))
        .collect();
    if open.is_empty() && !matching.is_empty() && cluster.runs(&no_compute_node::RULE) {
        return Ok(Vec::new());
    }

    let fix = empty_role_values(&default, selector, &open)
        .or_else(|| label_nodes(cluster, index, selector, &open));
    let (detail, related) = if matching.is_empty() {
        closest_nodes(selector, &open)
    } else {
        (describe_barriers(&matching), matching)
    };
    let message = format!(
        "No schedulable node satisfies the default node selector {selector}, so new pods stay Pending.{detail}"
    );
    let finding = finding(&default, message, fix, &open).related(related);
    let placement = Placement::from(selector.clone());
    let finding = Prospect::allow_for_new_nodes(cluster, &placement, 1, finding);
    Ok(finding.into_iter().collect())
}

fn finding(default: &ProjectSelector, message: String, fix: Option<Fix>, open: &[Node]) -> Finding {
    let advice = "Label the nodes that should run ordinary pods, or correct the selector.";
    let finding = Finding::new(default.holder.clone(), message).field(default.field);
    if let Some(fix) = fix {
        return finding.help(advice).fix(fix);
    }
    let workers = format!("{}=", keys::WORKER);
    let value = match open.iter().any(|node| node.label(keys::WORKER) == Some("")) {
        true => Some(workers.as_str()),
        false => open.first().map(|_| ""),
    };
    let help = selectors::help(advice, default, value);
    let fix = Fix::manual("Label the intended nodes, or change the default node selector");
    finding.help(help).fix(fix)
}

/// A sentence on the open nodes that fail the fewest requirements, and those nodes.
fn closest_nodes(selector: &Selector, open: &[Node]) -> (String, Vec<Node>) {
    let unmet = |node: &Node| selector.unmet(node.labels()).collect::<Vec<_>>();
    let Some(fewest_unmet) = open.iter().map(unmet).min_by_key(Vec::len) else {
        return (String::new(), Vec::new());
    };
    let mut closest = open.to_vec();
    closest.retain(|node| unmet(node) == fewest_unmet);
    let mut differences = Vec::new();
    for wanted in fewest_unmet {
        let difference = match closest[0].label(wanted.key) {
            Some(value) => format!("with {}={value} instead", wanted.key),
            None => format!("without {wanted}"),
        };
        differences.push(difference);
    }
    let names = text::list(closest.iter().map(|node| node.name()));
    let sentence = format!(" Closest: {names}, {}.", text::list(differences));
    (sentence, closest)
}

fn describe_barriers(matching: &[Node]) -> String {
    let taints: Vec<_> = matching
        .iter()
        .flat_map(|node| node.barriers())
        .map(|taint| taint.to_string())
        .collect();
    let taints = text::sorted(taints.iter().map(String::as_str));
    let names = text::list(matching.iter().map(|node| node.name()));
    format!(
        " It matches only {names}, closed by {}.",
        text::list(taints)
    )
}

/// On OpenShift 4 a role with a value is a mistake in the selector. Changing the nodes would take them out of their
/// pool.
fn empty_role_values(default: &ProjectSelector, selector: &Selector, open: &[Node]) -> Option<Fix> {
    if default.origin != SelectorOrigin::Scheduler {
        return None;
    }
    let mut corrected = selector.clone();
    for requirement in &mut corrected.requirements {
        if requirement.key.starts_with(keys::ROLE_PREFIX) {
            *requirement = Requirement::equals(requirement.key, "");
        }
    }
    let matching_node = *open.iter().find(|node| corrected.matches(node.labels()))?;
    let patch = Patch::of(default.holder.clone()).set(default.field, corrected.to_string());
    let summary = format!("Set the default node selector to {corrected}");
    let mut fix = Fix::safe(summary).patch(patch);
    for requirement in &corrected.requirements {
        let label = format!("metadata.labels[{}]", requirement.key);
        fix = fix.relies_on(matching_node, label);
    }
    Some(fix)
}

fn label_nodes(
    cluster: &Cluster,
    index: &NodeIndex,
    selector: &Selector,
    open: &[Node],
) -> Option<Fix> {
    let intended = intended_nodes(Profile::of(cluster), index, selector, open);
    let labels = intended.first()?.labels();
    let would_overwrite = selector.unmet(labels).any(|wanted| labels.has(wanted.key));
    if would_overwrite {
        return None;
    }
    let relabel = Relabel::to_match(selector, labels)?;
    let missing = text::list(selector.unmet(labels));
    let names = text::list(intended.iter().map(|node| node.name()));
    let summary = format!("Set the label {missing} on {names}");
    Some(relabel.fix(cluster, &intended, summary))
}

/// Empty unless it is plain which nodes were meant: the cluster's one node or, on OpenShift 3, those that lack a role
/// while others have theirs.
fn intended_nodes(
    profile: &Profile,
    index: &NodeIndex,
    selector: &Selector,
    open: &[Node],
) -> Vec<Node> {
    if index.all().len() == 1 {
        return open.to_vec();
    }
    let selects_compute_role = profile.distribution == Distribution::OpenShift3
        && nodes::release_has_roles(profile)
        && selector.requirements == [Requirement::equals(COMPUTE, "true")];
    if !selects_compute_role {
        return Vec::new();
    }
    open.iter()
        .copied()
        .filter(|&node| !node.labels().has_role() && !nodes::is_legacy_infra(node))
        .collect()
}

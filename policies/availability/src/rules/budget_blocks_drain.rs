use crate::cluster::budget::{self, Budget, HOW_TO_COUNT, HOW_TO_SEPARATE, SELECTOR};
use crate::cluster::owners::{REPLICAS, SCALABLE, TEMPLATE_LABELS, template_labels};
use crate::cluster::{GENERATIONS, is_ahead_of_status, is_platform_namespace};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, NotRun, Object, Profile, Rule, RuleWithNeeds, Severity,
    Topology, Verdict, evidence, kinds, text,
};
use std::collections::{BTreeSet, HashMap};

pub const RULE: RuleWithNeeds = Rule {
    id: "budget-blocks-drain",
    severity: Severity::Warning,
    summary: "A disruption budget can never allow an eviction",
    documentation: "\
## What it finds
A PodDisruptionBudget that allows no eviction even with all its pods Ready, whose controller cannot count its replicas,
or that selects the same pods as another. It goes by the budget's status and by workloads' templates, and lists no pods.

It passes over budgets with no pods or with only those of a DaemonSet, those of the masters' guards, of Rook and of
KubeVirt, and a cluster of one node, which is never drained.

## Why it matters
No drain of a node with one of these pods can finish. An upgrade stops at that node, and a deleted Machine stays.

## What to do
Run more replicas than the budget needs, or set `maxUnavailable: 1`. Give each pod one budget at most.",
    check,
}
.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = Profile::needs();
    needs.extend(evidence::needs());
    needs.push(budget::need());
    needs.push(Need::of(kinds::DAEMON_SET).fields(&[TEMPLATE_LABELS]));
    needs.extend(SCALABLE.map(|kind| {
        Need::of(kind)
            .fields(&[TEMPLATE_LABELS, REPLICAS])
            .fields(&GENERATIONS)
    }));
    needs
}

/// What is known of the pods that one budget selects.
#[derive(Default)]
struct Reach {
    workloads: Vec<Object>,
    has_daemon_set: bool,
    /// The earlier budgets that select some of the same pods.
    rivals: BTreeSet<usize>,
}

fn check(cluster: &Cluster) -> Verdict {
    cluster.objects(kinds::POD_DISRUPTION_BUDGET)?;
    let has_one_node = evidence::has_every_node(cluster) && Node::seen(cluster).len() == 1;
    let is_declared_single = Profile::of(cluster).infrastructure == Topology::SingleReplica
        && Node::seen(cluster).len() <= 1;
    if has_one_node || is_declared_single {
        return Err(NotRun::not_applicable("a single node is never drained"));
    }
    let mut budgets = Budget::seen(cluster);
    budgets.retain(|&budget| !is_meant_to_hold(budget) && !budget.0.is_templated("spec"));
    let mut findings = Vec::new();
    for (&budget, reach) in budgets.iter().zip(reaches(cluster, &budgets)) {
        if !reach.rivals.is_empty() {
            findings.push(overlap(
                budget,
                reach.rivals.iter().map(|&rival| budgets[rival]),
            ));
        }
        findings.extend(too_strict(budget, &reach));
    }
    Ok(findings)
}

/// A guard's allows nothing while a master is away, as that master's guard is then missing.
fn is_meant_to_hold(budget: Budget) -> bool {
    let is_platforms = budget.0.namespace().is_some_and(is_platform_namespace);
    budget.is_rooks_hold() || (is_platforms && budget.0.name().ends_with("-guard-pdb"))
}

fn reaches(cluster: &Cluster, budgets: &[Budget]) -> Vec<Reach> {
    let mut reaches: Vec<_> = budgets.iter().map(|_| Reach::default()).collect();
    let index = Budget::index(budgets);
    let selecting = |workload: Object| {
        index.matching(
            workload.namespace().unwrap_or_default(),
            template_labels(workload),
        )
    };
    for &workload in SCALABLE.iter().flat_map(|&kind| cluster.seen(kind)) {
        let numbers = BTreeSet::from_iter(selecting(workload));
        for &number in &numbers {
            reaches[number].workloads.push(workload);
            if replicas(workload) != Some(0) {
                reaches[number]
                    .rivals
                    .extend(numbers.first().filter(|&&first| first != number));
            }
        }
    }
    for number in cluster
        .seen(kinds::DAEMON_SET)
        .iter()
        .flat_map(|&set| selecting(set))
    {
        reaches[number].has_daemon_set = true;
    }
    // Equal selectors overlap, whatever runs the pods.
    let mut first_with = HashMap::new();
    for (number, budget) in budgets.iter().enumerate() {
        if budget.reported("currentHealthy") > Some(0) && !reaches[number].has_daemon_set {
            let first = *first_with.entry(budget.selector()).or_insert(number);
            reaches[number]
                .rivals
                .extend((first != number).then_some(first));
        }
    }
    reaches
}

/// None where a manifest leaves it to an autoscaler or an overlay.
fn replicas(workload: Object) -> Option<usize> {
    workload.get(REPLICAS).count()
}

/// How many pods it has at full health. None if that is unknown.
fn expected(budget: Budget, reach: &Reach) -> Option<usize> {
    let each: Option<Vec<_>> = reach.workloads.iter().copied().map(replicas).collect();
    let stated = each.map(|each| each.into_iter().fold(0, usize::saturating_add));
    if reach
        .workloads
        .iter()
        .any(|&workload| is_ahead_of_status(workload))
    {
        return stated;
    }
    // The status also counts the pods of other owners, but in a rollout it may count too few.
    stated.max(budget.reported("expectedPods"))
}

fn too_strict(budget: Budget, reach: &Reach) -> Option<Finding> {
    if reach.has_daemon_set && reach.workloads.is_empty() {
        return None;
    }
    let expected = expected(budget, reach)?;
    let has_uncounted_pods =
        budget.reported("expectedPods") == Some(0) && budget.reported("currentHealthy") > Some(0);
    let lacks_limit = budget.limit().is_none() && expected > 0;
    if budget.has_failed_to_sync() || (has_uncounted_pods && expected == 0) || lacks_limit {
        let message = "Its controller cannot count its replicas, so it allows no eviction, and no drain of a node with one of its pods can finish.";
        return Some(
            Finding::new(budget.0, message)
                .help(HOW_TO_COUNT)
                .fix(Fix::manual("Make the budget countable")),
        );
    }
    let limit = budget.limit()?;
    let desired = limit.desired(expected);
    if expected == 0 || desired < expected {
        return None;
    }
    let message = format!(
        "It needs {desired} of {expected} pods, so no drain of a node with one of them can finish."
    );
    let finding = Finding::new(budget.0, message)
        .field(limit.field())
        .related(reach.workloads.iter().copied());
    Some(
        finding
            .help(budget.how_to_loosen(expected, !reach.workloads.is_empty()))
            .fix(Fix::manual("Add a replica, or loosen the budget")),
    )
}

fn overlap(budget: Budget, rivals: impl Iterator<Item = Budget> + Clone) -> Finding {
    let message = format!(
        "It selects the same pods as {}. A pod with several budgets is never evicted, so no drain of its node can finish.",
        text::list(rivals.clone())
    );
    Finding::new(budget.0, message)
        .discriminator("overlap")
        .field(SELECTOR)
        .related(rivals.map(|rival| rival.0))
        .help(HOW_TO_SEPARATE)
        .fix(Fix::manual("Give each pod one budget"))
}

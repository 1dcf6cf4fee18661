use crate::cluster::budget::{self, Budget};
use crate::cluster::clock;
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, Need, Node, Rule, RuleWithNeeds, Severity, Taint, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "drain-stalled",
    severity: Severity::Warning,
    summary: "A node has been draining for over an hour",
    documentation: "\
## What it finds
A node that the machine-config operator, or the Machine API for a deleted Machine, began to drain over an hour ago. It
names the disruption budgets that allow no eviction.

## Why it matters
Both keep trying for ever, and neither overrides a budget. The pool's update, or the Machine's deletion, goes no
further.

## What to do
Forecast the node's drain to see which pod is blocked, and what would free it.",
    check,
}
.needing(needs);

const DESIRED: &str = "metadata.annotations[machineconfiguration.openshift.io/desiredDrain]";
const APPLIED: &str = "metadata.annotations[machineconfiguration.openshift.io/lastAppliedDrain]";
const REASON: &str = "metadata.annotations[machineconfiguration.openshift.io/reason]";
const DELETED: &str = "metadata.deletionTimestamp";
const HOUR: i64 = 3600;

fn needs() -> Vec<Need> {
    vec![
        Node::need()
            .fields(Node::SCHEDULING)
            .fields(&[DESIRED, APPLIED, REASON]),
        Machine::need().fields(&[DELETED]).fields(Node::CONDITIONS),
        budget::need(),
        clock::need(),
    ]
}

fn check(cluster: &Cluster) -> Verdict {
    let mut stalled = Vec::new();
    for node in Node::all(cluster)? {
        if is_stalled_in_update(cluster, node) {
            stalled.push((node, "for a new config"));
        } else if is_stalled_in_deletion(cluster, node) {
            stalled.push((node, "as its Machine is deleted"));
        }
    }
    let mut at_zero = Budget::seen(cluster);
    at_zero.retain(|budget| budget.reported("disruptionsAllowed") == Some(0) && has_pods(*budget));
    let findings = stalled
        .into_iter()
        .map(|(node, purpose)| finding(node, purpose, &at_zero));
    Ok(findings.collect())
}

fn has_pods(budget: Budget) -> bool {
    let counts = ["expectedPods", "currentHealthy"].map(|key| budget.reported(key));
    counts.iter().any(|&count| count > Some(0)) || budget.has_failed_to_sync()
}

fn is_over_an_hour_ago(cluster: &Cluster, time: Option<i64>) -> bool {
    time.is_some_and(|time| clock::seconds_since(cluster, time) > HOUR)
}

fn is_stalled_in_update(cluster: &Cluster, node: Node) -> bool {
    let desired = node.known(DESIRED);
    let is_draining = desired.is_some_and(|request| request.starts_with("drain"))
        && desired != node.known(APPLIED);
    let mut taints = node.get("spec.taints").items().iter();
    let cordon = taints.find(|&&taint| Taint::new(taint) == Taint::CORDON);
    let cordoned_at = cordon.and_then(|taint| taint.key("timeAdded").time());
    // The daemon says so itself, after an hour.
    let has_given_notice = node
        .known(REASON)
        .is_some_and(|reason| reason.contains("failed to drain"));
    is_draining && (has_given_notice || is_over_an_hour_ago(cluster, cordoned_at))
}

fn is_stalled_in_deletion(cluster: &Cluster, node: Node) -> bool {
    if !node.is_cordoned() {
        return false;
    }
    let Some(machine) = Machine::of_node(cluster, node) else {
        return false;
    };
    let status = |of_type| {
        machine
            .condition(of_type)
            .and_then(|condition| condition.key("status").bool())
    };
    // A hook may hold the deletion before the drain, or after it.
    let is_draining = status("Drained") != Some(true) && status("Drainable") != Some(false);
    is_draining && is_over_an_hour_ago(cluster, machine.get(DELETED).time())
}

fn finding(node: Node, purpose: &str, at_zero: &[Budget]) -> Finding {
    let mut message = format!("It has been draining for over an hour, {purpose}.");
    if !at_zero.is_empty() {
        message += &format!(
            " No eviction is allowed by the budget {}.",
            text::list(at_zero)
        );
    }
    let help = format!(
        "See which pod is blocked, and what would free it:\n$ oc noderoles what-if adm drain {} --ignore-daemonsets --delete-emptydir-data --force",
        text::quote(&format!("node/{}", node.name()))
    );
    Finding::new(node, message)
        .related(at_zero.iter().map(|budget| budget.0))
        .help(help)
        .fix(Fix::manual("Free the pod that blocks the drain"))
}

use super::selector_conflict;
use crate::daemon::{self, Daemon};
use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, NodeIndex, Profile, ProjectSelector, Rule, RuleWithNeeds, Severity,
    Verdict, Workload, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "daemonset-narrowed",
    severity: Severity::Warning,
    summary: "The default node selector keeps a DaemonSet off nodes that it targets",
    documentation: "\
## What it finds
A DaemonSet in a namespace that inherits a default node selector which some of its nodes do not satisfy. On OpenShift 3
it is reported only if none does. A DaemonSet that targets no node at all, such as one for hardware that the cluster
lacks, is normal.

## Why it matters
On OpenShift 4 the DaemonSet controller does not know the default. It makes a pod for each node, admission adds the
selector, and the pod stays Pending. On OpenShift 3 it skips those nodes, and looks healthy while it runs nowhere.

## What to do
Opt its namespace out of the default, by setting the annotation `openshift.io/node-selector` to the empty value.",
    check,
}.needing(daemon::needs);

fn check(cluster: &Cluster) -> Verdict {
    let daemons = Daemon::all(cluster)?;
    let mut findings = Vec::new();
    for daemon in &daemons {
        let constraints = &daemon.constraints;
        let Some(default) = constraints.project.filter(|project| project.is_default()) else {
            continue;
        };
        let is_reported =
            cluster.runs(&selector_conflict::RULE) && constraints.conflict().is_some();
        if constraints.inherited().is_empty() || is_reported {
            continue;
        }
        let index = NodeIndex::of(cluster)?;
        let message = message(Profile::of(cluster), index, daemon, default);
        findings.extend(message.map(|message| finding(daemon.set, default, message)));
    }
    if findings.is_empty() {
        let sets: Vec<_> = daemons.iter().map(|daemon| daemon.set).collect();
        workloads::require_known_selectors(cluster, &sets)?;
    }
    Ok(findings)
}

fn message(
    profile: &Profile,
    index: &NodeIndex,
    daemon: &Daemon,
    default: &ProjectSelector,
) -> Option<String> {
    let mut targeting = daemon.wanted.clone();
    targeting.selector = daemon.constraints.own.selector.clone();
    let targeted = index.fitting(&targeting);
    let mut shut_out = targeted.clone();
    shut_out.remove(&index.matching(default.parsed.as_ref().ok()?));
    if shut_out.is_empty() {
        return None;
    }
    let selector = default.text;
    if shut_out == targeted {
        let nodes = text::count(targeted.len(), "node");
        return Some(format!(
            "It targets {nodes}, but the default node selector {selector} shuts out each of them, so it runs nowhere."
        ));
    }
    if default.is_known_to_daemon_sets(profile) {
        return None;
    }
    let names = text::list(index.nodes(&shut_out).map(|node| node.name()));
    Some(format!(
        "The default node selector {selector} shuts out {names}, so its new pods for those nodes stay Pending."
    ))
}

fn finding(daemon_set: Workload, default: &ProjectSelector, message: String) -> Finding {
    let help = format!(
        "Opt its namespace out of the default:\n$ oc annotate {} openshift.io/node-selector=",
        text::object_words("namespace", daemon_set.namespace().unwrap_or_default())
    );
    Finding::new(daemon_set, message)
        .field(daemon_set.spec_path())
        .help(help)
        .related([default.holder.clone()])
        .fix(Fix::manual("Opt the namespace out of the default"))
}

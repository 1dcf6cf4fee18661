use crate::daemon::Daemon;
use crate::refusal::{self, Refusal};
use crate::workloads;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, Rule, RuleWithNeeds, Severity, Verdict, Workload,
    kinds, text,
};
use std::collections::BTreeMap;

pub const RULE: RuleWithNeeds = Rule {
    id: "pods-refused",
    severity: Severity::Error,
    summary: "Admission refuses a workload's pods, or all pods of a namespace",
    documentation: "\
## What it finds
A Namespace whose annotation `scheduler.alpha.kubernetes.io/defaultTolerations` or `tolerationsWhitelist` is no JSON
list, or whose whitelist lacks a toleration that its pods get. Kubernetes gives every pod two, for `not-ready` and
`unreachable` nodes, and one for `memory-pressure` to each that has requests or limits. If even a plain pod is refused,
the Namespace gets the one finding. Otherwise each workload that is refused does.

On plain Kubernetes the PodTolerationRestriction admission plugin is taken to be on.

## Why it matters
The pods are never created, so there is no Pending pod to look at. The only trace is an event on the controller.

## What to do
Add the tolerations to the whitelist, or take them out of the workload. An empty whitelist allows any.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&workloads::CONTROLLERS);
    needs.extend(NodeIndex::needs());
    needs.push(refusal::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    cluster.objects(kinds::NAMESPACE)?;
    let mut closed = BTreeMap::new();
    for (&name, &namespace) in refusal::annotated_namespaces(cluster) {
        if let Some(refusal) = Refusal::of_namespace(namespace) {
            closed.insert(name, (refusal, Vec::new()));
        }
    }
    let mut findings = Vec::new();
    for workload in workloads::active(cluster, &workloads::CONTROLLERS).unwrap_or_default() {
        let refusal = Refusal::of_workload(cluster, workload);
        let Some(refusal) = refusal.filter(|_| makes_pods(cluster, workload)) else {
            continue;
        };
        match closed.get_mut(refusal.namespace.name()) {
            Some((_, victims)) => victims.push(workload),
            None => findings.push(of_workload(workload, refusal)),
        }
    }
    findings.extend(
        closed
            .into_values()
            .map(|(refusal, victims)| of_namespace(refusal, victims)),
    );
    Ok(findings)
}

/// A DaemonSet for hardware that the cluster lacks tries to make none.
fn makes_pods(cluster: &Cluster, workload: Workload) -> bool {
    match NodeIndex::of(cluster) {
        Ok(index) if workload.kind() == kinds::DAEMON_SET.name => {
            index.can_place(&Daemon::of(cluster, workload).wanted)
        }
        _ => true,
    }
}

fn of_workload(workload: Workload, refusal: Refusal) -> Finding {
    let message = format!("Its namespace {}, so its pods are refused.", refusal.reason);
    let help = "Correct the namespace's annotation, or the workload's tolerations. An empty whitelist allows any.";
    Finding::new(workload, message)
        .field(format!("{}.tolerations", workload.spec_path()))
        .help(help)
        .related([refusal.namespace])
        .fix(Fix::manual("Make the whitelist and the tolerations agree"))
}

fn of_namespace(refusal: Refusal, victims: Vec<Workload>) -> Finding {
    let mut message = format!("It {}, so even a plain pod is refused.", refusal.reason);
    if !victims.is_empty() {
        let names = text::list(victims.iter().map(|workload| workload.name()));
        message += &format!(" So are the pods of {names}.");
    }
    Finding::new(refusal.namespace, message)
        .field(refusal.field)
        .help("Correct the annotation. An empty whitelist allows any toleration.")
        .related(victims)
        .fix(Fix::manual("Correct the annotation"))
}

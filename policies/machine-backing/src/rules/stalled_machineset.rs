use crate::strays::{self, Stray};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, MachineSet, Need, Rule, RuleWithNeeds, Severity, Verdict, text,
};
use std::collections::HashMap;

pub const RULE: RuleWithNeeds = Rule {
    id: "stalled-machineset",
    severity: Severity::Warning,
    summary: "A MachineSet's Machines fail or never become nodes",
    documentation: "\
## What it finds
A MachineSet that reports an error, or that has Machines which have failed or have been without a node for over an
hour. On bare metal, Machines that only wait for a host make it a note.

## Why it matters
The cluster has fewer nodes than was asked for. A failed Machine is never tried again, and still counts as a replica.

## What to do
Correct the template according to the quoted error. That reaches only new Machines, so then delete the failed ones, once
you are sure that they have no host worth keeping. If an instance exists but no node, look for certificate requests that
wait for approval.",
    check,
}.needing(needs);

const HELP: &str = "Correct the template, then replace the Machines: edits reach only new ones. If their instances \
exist, look for certificate requests that wait for approval:\n$ oc get csr";

fn needs() -> Vec<Need> {
    let mut needs = strays::needs();
    needs.push(MachineSet::need().fields(&["status.errorMessage"]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let sets = MachineSet::all(cluster)?;
    let has_failed = |machine: &Machine| machine.phase() == Some("Failed");
    let is_waiting = |stray: &&Stray| {
        stray.is_overdue && stray.likely_host.is_none() && !has_failed(&stray.machine)
    };
    let waiting = Stray::all(cluster)?
        .iter()
        .filter(is_waiting)
        .map(|it| (it.machine, it.is_on_bare_metal(cluster)));
    let failed = Machine::all(cluster)?
        .into_iter()
        .filter(|it| has_failed(it) && !it.is_deleting())
        .map(|it| (it, false));
    let mut stalled: HashMap<_, Vec<_>> = HashMap::new();
    for (machine, may_wait) in failed.chain(waiting) {
        if let Some(set) = MachineSet::of_machine(cluster, machine) {
            stalled
                .entry(set.name())
                .or_default()
                .push((machine, may_wait));
        }
    }
    Ok(sets
        .into_iter()
        .filter_map(|set| finding(set, &stalled.remove(set.name()).unwrap_or_default()))
        .collect())
}

fn finding(set: MachineSet, stalled: &[(Machine, bool)]) -> Option<Finding> {
    let own_error = set.known("status.errorMessage").map(text::excerpt);
    let mut message = match stalled.len() {
        0 => own_error
            .as_ref()
            .map(|_| String::from("It cannot make Machines, so the cluster is short of nodes."))?,
        count => format!(
            "{count} of its Machines failed or never became a node, so the cluster is short of nodes."
        ),
    };
    let is_only_waiting = own_error.is_none() && stalled.iter().all(|(_, may_wait)| *may_wait);
    let error = stalled
        .iter()
        .find_map(|(machine, _)| strays::error_of(*machine))
        .or(own_error);
    message.extend(error.map(|error| format!(" The error is {error}.")));
    let finding = Finding::new(set, message).severity(if is_only_waiting {
        Severity::Note
    } else {
        RULE.severity
    });
    Some(
        finding
            .help(HELP)
            .related(stalled.iter().map(|it| it.0))
            .fix(Fix::manual("Remove the cause, then replace the Machines")),
    )
}

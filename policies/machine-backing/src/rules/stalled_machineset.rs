use crate::nodeless::{self, NodelessMachine};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, MachineSet, Need, NotRun, Rule, RuleWithNeeds, Severity,
    Verdict, text,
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
    let mut needs = nodeless::needs();
    needs.push(MachineSet::need().fields(&["status.errorMessage"]));
    needs
}

/// A Machine that has failed, or has been without a node for too long.
struct Stalled {
    machine: Machine,
    /// On bare metal that can be normal.
    is_waiting_for_host: bool,
}

fn check(cluster: &Cluster) -> Verdict {
    let sets = MachineSet::all(cluster)?;
    let mut stalled_by_set: HashMap<_, Vec<_>> = HashMap::new();
    for stalled in stalled_machines(cluster)? {
        if let Some(set) = MachineSet::of_machine(cluster, stalled.machine) {
            stalled_by_set.entry(set.name()).or_default().push(stalled);
        }
    }
    let mut findings = Vec::new();
    for set in sets {
        let stalled = stalled_by_set.remove(set.name()).unwrap_or_default();
        findings.extend(finding(set, &stalled));
    }
    Ok(findings)
}

fn stalled_machines(cluster: &Cluster) -> Result<Vec<Stalled>, NotRun> {
    let mut stalled = Vec::new();
    for machine in Machine::all(cluster)? {
        if has_failed(machine) && !machine.is_deleting() {
            stalled.push(Stalled {
                machine,
                is_waiting_for_host: false,
            });
        }
    }
    for nodeless in NodelessMachine::all(cluster)? {
        if nodeless.is_overdue && nodeless.likely_host.is_none() && !has_failed(nodeless.machine) {
            stalled.push(Stalled {
                machine: nodeless.machine,
                is_waiting_for_host: nodeless.is_on_bare_metal(cluster),
            });
        }
    }
    Ok(stalled)
}

fn has_failed(machine: Machine) -> bool {
    machine.phase() == Some("Failed")
}

fn finding(set: MachineSet, stalled: &[Stalled]) -> Option<Finding> {
    let set_error = set.known("status.errorMessage").map(text::excerpt);
    let mut message = match stalled.len() {
        0 if set_error.is_none() => return None,
        0 => String::from("It cannot make Machines, so the cluster is short of nodes."),
        count => format!(
            "{count} of its Machines failed or never became a node, so the cluster is short of nodes."
        ),
    };
    let is_only_waiting =
        set_error.is_none() && stalled.iter().all(|stalled| stalled.is_waiting_for_host);
    let severity = if is_only_waiting {
        Severity::Note
    } else {
        RULE.severity
    };
    let machines: Vec<_> = stalled.iter().map(|stalled| stalled.machine).collect();
    let machine_error = machines.iter().copied().find_map(nodeless::error_of);
    if let Some(error) = machine_error.or(set_error) {
        message += &format!(" The error is {error}.");
    }
    let finding = Finding::new(set, message)
        .severity(severity)
        .help(HELP)
        .related(machines)
        .fix(Fix::manual("Remove the cause, then replace the Machines"));
    Some(finding)
}

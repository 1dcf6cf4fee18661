use super::stalled_machineset;
use crate::nodeless::{self, NodelessMachine};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, MachineSet, Need, Node, Rule, RuleWithNeeds, Severity, Verdict,
};
use std::cell::LazyCell;

pub const RULE: RuleWithNeeds = Rule {
    id: "phantom-machine",
    severity: Severity::Warning,
    summary: "A Machine stands for no node",
    documentation: "\
## What it finds
A Machine over an hour old that has no Node, while no Node shares its name, address or provider ID. Master Machines are
reported at any age if the control plane is Ready and none of its nodes has a Machine: those are probably leftovers of
a user-provisioned install. On bare metal, where Machines may wait for a host, this is a note.

## Why it matters
The Machine raises alerts, misleads whoever counts the hosts, and degrades an active ControlPlaneMachineSet. Its
controller may still make an instance for it.

## What to do
Find out whether an instance exists, and whether it should. Deleting a Machine terminates whatever instance the
provider finds under its name, even if the Machine has failed and has no Node. For a master that can cost etcd its
quorum. This plugin never deletes one.",
    check,
}.needing(needs);

const LEFTOVER_MASTER: &str = "This master Machine stands for no node, while the control plane is Ready without \
Machines. It is probably a leftover of a user-provisioned install.";

const OVERDUE: &str = "It is over an hour old and has no node, and no node looks like its host.";

const HELP: &str = "Before deleting a Machine, make sure that no instance carries its name. The provider looks the \
host up by name and destroys it, even a running master. An active ControlPlaneMachineSet or a MachineSet makes a \
replacement.";

fn needs() -> Vec<Need> {
    let mut needs = nodeless::needs();
    needs.push(Node::need().fields(Node::CONDITIONS).fields(Node::MACHINE));
    needs.push(MachineSet::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let candidates = NodelessMachine::checked_against_every_node(cluster)?;
    let is_hand_built = LazyCell::new(|| has_hand_built_masters(cluster));
    let mut findings = Vec::new();
    for candidate in candidates {
        if candidate.likely_host.is_some() {
            continue;
        }
        let machine = candidate.machine;
        let is_leftover =
            machine.is_control_plane() && *is_hand_built && !candidate.is_on_bare_metal(cluster);
        let is_reported = cluster.runs(&stalled_machineset::RULE)
            && MachineSet::of_machine(cluster, machine).is_some();
        if is_leftover {
            findings.push(finding(cluster, candidate, LEFTOVER_MASTER));
        } else if candidate.is_overdue && !is_reported {
            findings.push(finding(cluster, candidate, OVERDUE));
        }
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, phantom: &NodelessMachine, fault: &str) -> Finding {
    let mut message = String::from(fault);
    if let Some(error) = nodeless::error_of(phantom.machine) {
        message += &format!(" It reports {error}.");
    }
    let severity = if phantom.is_on_bare_metal(cluster) {
        Severity::Note
    } else {
        RULE.severity
    };
    let summary =
        "Check the provider for an instance of this name, then delete the Machine by hand";
    Finding::new(phantom.machine, message)
        .severity(severity)
        .field("status.nodeRef")
        .help(HELP)
        .fix(Fix::manual(summary))
}

fn has_hand_built_masters(cluster: &Cluster) -> bool {
    let masters: Vec<_> = Node::seen(cluster)
        .into_iter()
        .filter(|node| node.is_control_plane())
        .collect();
    let has_machine =
        |node: &Node| node.machine_name().is_some() || Machine::of_node(cluster, *node).is_some();
    !masters.is_empty()
        && masters
            .iter()
            .all(|node| node.is_ready() == Some(true) && !has_machine(node))
}

//! The rules whose faults lie in a step, and never in a cluster at rest. The effects find them.

use noderoles_sdk::{Cluster, Need, Node, Rule, RuleWithNeeds, Severity, Verdict};

pub const DRAIN_BLOCKED: RuleWithNeeds = Rule {
    id: "drain-blocked",
    severity: Severity::Error,
    summary: "A drain would not finish",
    documentation: "\
## What it finds
Only in forecasts: a pod whose eviction a disruption budget would refuse for good, a node that `oc adm drain` would
refuse to drain with the flags given, or one on which it would wait for ever. It is a warning where the order of
packing decides, and while Rook waits for Ceph to heal.

## Why it matters
The node stays cordoned and half empty. Neither the machine-config operator nor the Machine API overrides a budget, so
an update stops there, or a Machine stays in Deleting.

## What to do
The finding names the budget and what it lacks. Add a replica, make room for the replacements, or loosen the budget
for the length of the drain.",
    check,
}
.needing(needs);

pub const POD_HAS_NO_NODE: RuleWithNeeds = Rule {
    id: "pod-has-no-node",
    severity: Severity::Error,
    summary: "A pod's replacement would fit nowhere",
    documentation: "\
## What it finds
Only in forecasts: a pod whose replacement, or a new replica, passes the scheduler's filters on no node. It is a warning
if the pod can wait for its own node to return, if the order of packing decides, if it fits only by preempting others,
or if it keeps running but could never be scheduled again. In a rollout, such a wait is a note for the platform's own
pods.

## Why it matters
Nothing that evicts a pod checks for room elsewhere, so the replacement stays Pending.

## What to do
The finding says how many nodes each cause shuts out. Add or free a node that suits the pod, or have it ask for less.",
    check,
}
.needing(needs);

pub const WORKLOAD_DOWN: RuleWithNeeds = Rule {
    id: "workload-down",
    severity: Severity::Error,
    summary: "A workload would be left with no Ready replica",
    documentation: "\
## What it finds
Only in forecasts: a workload that loses its last Ready pod. It is a warning if a replacement closes the gap by itself,
and for a pod that nothing recreates. Such a gap is a note for the platform's own single replicas.

## Why it matters
Whatever the workload serves is down meanwhile.

## What to do
Run replicas on several nodes, under a disruption budget, or plan for the downtime.",
    check,
}
.needing(needs);

pub const QUORUM_LOST: RuleWithNeeds = Rule {
    id: "quorum-lost",
    severity: Severity::Error,
    summary: "etcd would lose its quorum",
    documentation: "\
## What it finds
Only in forecasts: an outage, a deletion of Machines or a wave of reboots that leaves no majority of the masters and
arbiters up. A drain is no such cause, as etcd is a static pod. Nor is a wave that etcd's guard budget holds back.

## Why it matters
The API stops. Pods that run go on running, but none is started or moved. If the hosts are gone, etcd has to be
restored.

## What to do
Take away one master at a time, and only while the others are Ready. Spread the masters over zones.",
    check,
}
.needing(needs);

fn needs() -> Vec<Need> {
    vec![Node::need()]
}

fn check(cluster: &Cluster) -> Verdict {
    Node::all(cluster)?;
    Ok(Vec::new())
}

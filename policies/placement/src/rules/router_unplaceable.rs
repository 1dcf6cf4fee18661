use crate::routers::{self, NODE_SELECTOR};
use crate::service::{self, Service};
use noderoles_sdk::{Cluster, Finding, Fix, Need, Object, Rule, RuleWithNeeds, Severity, Verdict};

pub const RULE: RuleWithNeeds = Rule {
    id: "router-unplaceable",
    severity: Severity::Error,
    summary: "No node can take an IngressController's routers",
    documentation: "\
## What it finds
An IngressController whose `nodePlacement` leaves its routers no node, or whose node selector the operator refuses. It
is a warning when there are nodes, but fewer than the replicas, which take one each.

By default routers select Linux workers and tolerate no role taint. A selector of your own replaces that default, and
may use only `matchLabels` and `In` with one value. From 4.13 remote workers are avoided either way.

Routers on the host's network cannot share a node with those of another IngressController unless all three ports
differ. The newer of the two gets the finding.

## Why it matters
Routers that already run stay up, which hides the fault until the next drain or upgrade. Then every route is down,
the console and logins with them.

## What to do
Label the nodes first. If they are tainted, add the toleration in the same edit as the selector, with the taint's
value.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = service::needs();
    needs.extend(routers::needs());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut services = Vec::new();
    let mut findings = Vec::new();
    for controller in routers::controllers(cluster)? {
        match routers::service(cluster, controller) {
            Ok(service) => services.push(service),
            Err(reason) => findings.push(refused_selector(controller, &reason)),
        }
    }
    match Service::check_all(cluster, &services) {
        Ok(unplaceable) => findings.extend(unplaceable),
        Err(why) if findings.is_empty() => return Err(why),
        // A refused selector is a fault whatever the nodes are.
        Err(_) => {}
    }
    Ok(findings)
}

fn refused_selector(controller: Object, reason: &str) -> Finding {
    let message = format!(
        "The operator refuses its node selector, so its routers are not deployed or updated: {reason}."
    );
    Finding::new(controller, message)
        .field(NODE_SELECTOR)
        .help("Give the intended nodes one label, and select it with matchLabels.")
        .fix(Fix::manual("Rewrite the node selector"))
}

use super::zone_outside_region;
use crate::grammar;
use crate::mentions::Mention;
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, Need, Node, Platform, Profile, ProviderSpec, Rule,
    RuleWithNeeds, Severity, Verdict, text,
};
use std::collections::HashSet;

pub const RULE: RuleWithNeeds = Rule {
    id: "zone-mismatch",
    severity: Severity::Warning,
    summary: "A node's label, its provider ID and its Machine disagree on the zone",
    documentation: "\
## What it finds
A node whose zone label, provider ID and Machine spec do not name the same zone. On Azure the label `eastus-1` equals
the spec `1`, and a bare number on a node is a fault domain, not a zone.

## Why it matters
Pods and volumes are placed by the label, and replacements are made from the spec. On AWS a subnet ID silently beats
the zone beside it, so a set can name one zone and fill another.

## What to do
The provider ID tells where the host really is. Correct the label, or the zone and subnet of the Machine's set.",
    check,
}.needing(needs);

/// Other mentions of zones are looked at only while `zone-outside-region` runs, which declares them.
fn needs() -> Vec<Need> {
    let mut needs = grammar::needs();
    needs.push(ProviderSpec::add_to(
        Machine::need(),
        Machine::PROVIDER_SPEC,
    ));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let nodes = Node::all(cluster)?;
    let mut reported = HashSet::new();
    if cluster.runs(&zone_outside_region::RULE) {
        let outside = Mention::all(cluster)?
            .iter()
            .filter(|mention| mention.is_outside());
        reported.extend(outside.map(|mention| mention.zone));
    }
    Ok(nodes
        .into_iter()
        .filter_map(|node| finding(cluster, node, &reported))
        .collect())
}

fn finding(cluster: &Cluster, node: Node, reported: &HashSet<&str>) -> Option<Finding> {
    let platform = grammar::platform_of(node, Profile::of(cluster));
    if !matches!(
        platform,
        Platform::Aws | Platform::Azure | Platform::Gcp | Platform::IbmCloud | Platform::PowerVs
    ) {
        return None;
    }
    let machine = Machine::of_node(cluster, node);
    let claims = [
        ("its label", grammar::configured_zone(node, platform)),
        (
            "its provider ID",
            node.provider_id().and_then(grammar::zone_in_provider_id),
        ),
        (
            "its Machine",
            machine.and_then(|machine| machine.provider_spec().zone()),
        ),
    ];
    let claims = claims
        .iter()
        .filter_map(|&(source, zone)| Some((source, zone.filter(|it| !reported.contains(it))?)));
    let (_, first) = claims.clone().next()?;
    if claims.clone().all(|(_, zone)| zone == first) {
        return None;
    }
    let claims = text::list(claims.map(|(source, zone)| format!("{source} says {zone}")));
    let finding = Finding::new(
        node,
        format!("Its zone is in doubt: {claims}. Pods or replacements go to the wrong place."),
    )
    .field("metadata.labels")
    .help("Check where the host really runs. Then correct the label, or the zone and subnet of the Machine's set.")
    .related(machine);
    Some(finding.fix(Fix::manual("Correct whichever is wrong")))
}

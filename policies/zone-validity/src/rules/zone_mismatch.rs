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
    let label_zone = grammar::configured_zone(node, platform);
    let provider_zone = node.provider_id().and_then(grammar::zone_in_provider_id);
    let machine_zone = machine.and_then(|machine| machine.provider_spec().zone());
    let mut claims = Vec::new();
    for (source, zone) in [
        ("its label", label_zone),
        ("its provider ID", provider_zone),
        ("its Machine", machine_zone),
    ] {
        if let Some(zone) = zone
            && !reported.contains(zone)
        {
            claims.push((source, zone));
        }
    }
    let &(_, first_zone) = claims.first()?;
    if claims.iter().all(|&(_, zone)| zone == first_zone) {
        return None;
    }
    let claims = text::list(
        claims
            .iter()
            .map(|(source, zone)| format!("{source} says {zone}")),
    );
    let message =
        format!("Its zone is in doubt: {claims}. Pods or replacements go to the wrong place.");
    let help = "Check where the host really runs. Then correct the label, or the zone and subnet of the Machine's set.";
    let finding = Finding::new(node, message)
        .field("metadata.labels")
        .help(help)
        .related(machine)
        .fix(Fix::manual("Correct whichever is wrong"));
    Some(finding)
}

use crate::grammar::Spelling;
use crate::mentions::{self, Mention};
use crate::public_zones;
use noderoles_sdk::{Cluster, Finding, Fix, Need, Rule, RuleWithNeeds, Severity, Verdict, text};
use std::collections::HashSet;

pub const RULE: RuleWithNeeds = Rule {
    id: "unknown-zone",
    severity: Severity::Warning,
    summary: "A zone fits its region, but no such public zone is known",
    documentation: "\
## What it finds
A GCP or PowerVS zone that is named like one of its region but is not among the region's known public zones, such as
`us-east1-a`. A zone in which a node runs is never reported. AWS zones differ by account, so they are not judged.

## Why it matters
If the zone does not exist, no host can be made in it. The lists go stale, so this is only a warning.

## What to do
Ask the cloud for the region's zones. If the zone is real, waive the finding.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    mentions::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let (on_nodes, in_configs): (Vec<_>, Vec<_>) = Mention::all(cluster)?
        .iter()
        .partition(|mention| mention.spelling() == Spelling::NodeLabel);
    let zones_with_nodes: HashSet<_> = on_nodes.iter().map(|mention| mention.zone).collect();
    let mut findings = Vec::new();
    for mention in in_configs {
        if !zones_with_nodes.contains(mention.zone) && !mention.is_past_install(cluster) {
            findings.extend(finding(mention));
        }
    }
    Ok(findings)
}

fn finding(mention: &Mention) -> Option<Finding> {
    let known = public_zones::instead_of(mention.platform, mention.zone, mention.region)?;
    let message = format!(
        "No public zone {} is known, so hosts may fail to be made there. The region has {}.",
        mention.zone,
        text::list(known)
    );
    let help = "Ask the cloud for the region's zones, and use one of them.";
    let fix = Fix::manual("Correct the zone, or waive this if it is real");
    Some(mention.finding(message).help(help).fix(fix))
}

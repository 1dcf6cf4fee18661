use crate::{grammar, pool_zones};
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Need, Node, NotRun, Profile, Rule, RuleWithNeeds,
    Severity, Verdict, evidence, keys, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "quorum-in-one-zone",
    severity: Severity::Warning,
    summary: "Losing one zone would lose etcd quorum",
    documentation: "\
## What it finds
A cluster that spans zones while most of its three or more control-plane nodes, arbiters included, share one. Before an
install, an install-config that would lead to this: the installer deals the control plane over its zones in turn.

A cluster that lies in one zone altogether is not reported, and edge nodes do not count as spanning.

## Why it matters
The cluster looks as if it could lose a zone. If it loses that one, etcd has no quorum and the API stops.

## What to do
Spread the control plane over three zones. Where the region has only two, accept the risk and waive the finding.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = grammar::needs();
    needs.extend(evidence::needs());
    needs.push(InstallConfig::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let configs = InstallConfig::seen(cluster);
    if cluster.seen(kinds::NODE).is_empty() && !configs.is_empty() {
        return Ok(configs.into_iter().filter_map(planned).collect());
    }
    let nodes = evidence::every_node(cluster)?;
    let profile = Profile::of(cluster);
    if profile.is_hosted() {
        return Err(NotRun::not_applicable(
            "the control plane is hosted elsewhere",
        ));
    }
    Ok(running(profile, &nodes).into_iter().collect())
}

fn running(profile: &Profile, nodes: &[Node]) -> Option<Finding> {
    let zone_of = |node: &Node| {
        grammar::configured_zone(*node, grammar::platform_of(*node, profile)).and(node.zone())
    };
    let voters: Vec<_> = nodes
        .iter()
        .filter(|node| node.is_control_plane() || node.labels().has(keys::ARBITER))
        .collect();
    let zones: Vec<_> = voters
        .iter()
        .map(|node| zone_of(node))
        .collect::<Option<_>>()?;
    let (zone, message) = crowded(&zones, "are")?;
    let core = nodes
        .iter()
        .filter(|node| !node.labels().has("node-role.kubernetes.io/edge"));
    core.filter_map(zone_of).find(|other| *other != zone)?;
    let crowd: Vec<_> = voters
        .into_iter()
        .copied()
        .filter(|node| node.zone() == Some(zone))
        .collect();
    let finding = Finding::new(crowd[0], message)
        .field("metadata.labels")
        .related(crowd[1..].iter().copied());
    Some(advised(finding))
}

fn planned(config: InstallConfig) -> Option<Finding> {
    let pools = config.pools();
    let (field, zones) = pool_zones::dealt_from(config, &pools[0]);
    let dealt: Vec<_> = zones
        .iter()
        .copied()
        .cycle()
        .take(pools[0].replicas.min(MOST_VOTERS))
        .collect();
    let (zone, message) = crowded(&dealt, "would be")?;
    let core = pools
        .iter()
        .filter(|pool| pool.name != "edge" && pool.replicas > 0);
    core.flat_map(|pool| pool_zones::dealt_from(config, pool).1)
        .find(|other| *other != zone)?;
    Some(advised(Finding::new(config, message).field(field)))
}

/// Far more than any installer takes; it only keeps a wild number from filling memory.
const MOST_VOTERS: usize = 99;

/// The zone that holds most voters, and the message for it. A fourth voter that is there only while one is being
/// replaced does not make a majority.
fn crowded(zones: &[&'static str], verb: &str) -> Option<(&'static str, String)> {
    let share = |zone: &str| zones.iter().filter(|other| **other == zone).count();
    let zone = text::sorted(zones.iter().copied())
        .into_iter()
        .find(|zone| zones.len() >= 3 && share(zone) * 2 > zones.len())?;
    let (share, all) = (share(zone), zones.len());
    Some((
        zone,
        format!(
            "{share} of {all} control-plane nodes {verb} in {zone}, so losing that zone loses etcd quorum."
        ),
    ))
}

fn advised(finding: Finding) -> Finding {
    finding
        .help("Spread the control plane over three zones. If the region has only two, waive this finding.")
        .fix(Fix::manual("Give the control plane a third zone"))
}

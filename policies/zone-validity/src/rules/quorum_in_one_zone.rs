use crate::{grammar, pool_zones};
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Need, Node, NotRun, Object, Profile, Rule, RuleWithNeeds,
    Severity, Verdict, evidence, keys, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "quorum-in-one-zone",
    severity: Severity::Warning,
    summary: "Losing one zone would lose etcd quorum",
    documentation: "\
## What it finds
A cluster that spans zones while most of its three or more control-plane nodes, arbiters included, share one, or
are split evenly over two. Before an install, an install-config that would lead to this: the installer deals
the control plane over its zones in turn.

A cluster that lies in one zone altogether is not reported, and edge nodes do not count as spanning.

## Why it matters
The cluster looks as if it could lose a zone. If it loses that one, etcd has no quorum and the API stops.

## What to do
Spread the control plane over three zones. Where the region has only two, accept the risk and waive the finding.",
    check,
}.needing(needs);

/// Far more than any installer takes; it only keeps a wild number from filling memory.
const MAX_VOTERS: usize = 99;

fn needs() -> Vec<Need> {
    let mut needs = grammar::needs();
    needs.extend(evidence::needs());
    needs.push(InstallConfig::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let configs = InstallConfig::seen(cluster);
    if Node::seen(cluster).is_empty() && !configs.is_empty() {
        return Ok(configs.into_iter().filter_map(before_install).collect());
    }
    let nodes = evidence::every_node(cluster)?;
    let profile = Profile::of(cluster);
    if profile.is_hosted() {
        return Err(NotRun::not_applicable(
            "the control plane is hosted elsewhere",
        ));
    }
    Ok(in_running_cluster(profile, &nodes).into_iter().collect())
}

fn in_running_cluster(profile: &Profile, nodes: &[Node]) -> Option<Finding> {
    let mut voters = nodes.to_vec();
    voters.retain(|node| node.is_control_plane() || node.labels().has(keys::ARBITER));
    let mut voter_zones = Vec::new();
    for &voter in &voters {
        voter_zones.push(zone_of(profile, voter)?);
    }
    let majority = Majority::of(&voter_zones)?;
    let spans_zones = nodes
        .iter()
        .filter(|node| !node.labels().has("node-role.kubernetes.io/edge"))
        .filter_map(|&node| zone_of(profile, node))
        .any(|zone| zone != majority.zone);
    if !spans_zones {
        return None;
    }
    voters.retain(|node| node.zone() == Some(majority.zone));
    let (first, others) = voters.split_first()?;
    let finding = majority.finding(**first, "are");
    Some(
        finding
            .field("metadata.labels")
            .related(others.iter().copied()),
    )
}

/// The node's zone label, unless that is no zone but an Azure fault domain.
fn zone_of(profile: &Profile, node: Node) -> Option<&'static str> {
    let platform = grammar::platform_of(node, profile);
    grammar::configured_zone(node, platform)?;
    node.zone()
}

fn before_install(config: InstallConfig) -> Option<Finding> {
    let pools = config.pools();
    let control_plane = &pools[0];
    let listed = pool_zones::expected(config, control_plane);
    // The installer goes through the zones in turn.
    let voters = control_plane.replicas.min(MAX_VOTERS);
    let voter_zones: Vec<_> = listed.zones.into_iter().cycle().take(voters).collect();
    let majority = Majority::of(&voter_zones)?;
    let spans_zones = pools
        .iter()
        .filter(|pool| pool.name != "edge" && pool.replicas > 0)
        .flat_map(|pool| pool_zones::expected(config, pool).zones)
        .any(|zone| zone != majority.zone);
    if !spans_zones {
        return None;
    }
    Some(majority.finding(*config, "would be").field(listed.path))
}

/// A zone that holds so many of etcd's voters that the others are no quorum.
struct Majority {
    zone: &'static str,
    in_zone: usize,
    total: usize,
}

impl Majority {
    /// From the zone of each voter. Half of them count only if there are just two zones: while one of
    /// three is being replaced, two of four share a zone for a time.
    fn of(voter_zones: &[&'static str]) -> Option<Self> {
        let total = voter_zones.len();
        if total < 3 {
            return None;
        }
        let zones = text::sorted(voter_zones.iter().copied());
        for &zone in &zones {
            let in_zone = voter_zones.iter().filter(|other| **other == zone).count();
            if in_zone * 2 > total || (in_zone * 2 == total && zones.len() == 2) {
                return Some(Self {
                    zone,
                    in_zone,
                    total,
                });
            }
        }
        None
    }

    fn finding(&self, object: Object, verb: &str) -> Finding {
        let message = format!(
            "{} of {} control-plane nodes {verb} in {}, so losing that zone loses etcd quorum.",
            self.in_zone, self.total, self.zone
        );
        let help = "Spread the control plane over three zones. If the region has only two, waive this finding.";
        Finding::new(object, message)
            .help(help)
            .fix(Fix::manual("Give the control plane a third zone"))
    }
}

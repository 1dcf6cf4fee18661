use crate::mentions::{self, Mention};
use crate::{grammar, pool_zones};
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Need, Node, NotRun, Platform, Profile, Rule,
    RuleWithNeeds, Severity, Verdict, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "zones-not-honoured",
    severity: Severity::Warning,
    summary: "The control plane runs in zones that the install-config did not ask for",
    documentation: "\
## What it finds
Control-plane nodes in zones other than those that the install-config lists for them. A zone that the
ControlPlaneMachineSet lists is taken to be a deliberate move.

## Why it matters
The cluster is not where its owner believes it is. Plans for latency, cost and the loss of a zone rest on the wrong
places.

## What to do
Decide whether the real zones will do. If not, move the control plane one node at a time through the
ControlPlaneMachineSet, or install again.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = mentions::needs();
    needs.extend(Profile::needs());
    needs.push(InstallConfig::need());
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let configs = InstallConfig::all(cluster)?;
    if configs.is_empty() {
        return Err(NotRun::not_applicable(
            "the cluster has no install-config on record",
        ));
    }
    let masters: Vec<_> = Node::all(cluster)?
        .into_iter()
        .filter(|node| node.is_control_plane())
        .collect();
    if Profile::of(cluster).is_hosted() {
        return Err(NotRun::not_applicable(
            "the control plane is hosted elsewhere",
        ));
    }
    let mut moved_to = Vec::new();
    for mention in Mention::all(cluster)? {
        if mention.object.kind() == kinds::CONTROL_PLANE_MACHINE_SET.name {
            moved_to.push(mention.zone);
        }
    }
    let mut findings = Vec::new();
    for config in configs {
        findings.extend(finding(config, &masters, &moved_to)?);
    }
    Ok(findings)
}

fn finding(
    config: InstallConfig,
    masters: &[Node],
    moved_to: &[&'static str],
) -> Result<Option<Finding>, NotRun> {
    let platform = config.platform();
    let control_plane = &config.pools()[0];
    let requested = pool_zones::requested(config, control_plane);
    // Nutanix labels nodes by categories that have nothing to do with the names of its failure domains.
    if requested.zones.is_empty() || platform == Platform::Nutanix {
        return Ok(None);
    }
    let zone_of = |entry: &&'static str| pool_zones::zone_of(config, entry);
    let zones_moved_to: Vec<_> = moved_to.iter().filter_map(zone_of).collect();
    let mut misplaced = Vec::new();
    for &master in masters {
        if let Some(zone) = grammar::configured_zone(master, platform)
            && !requested.zones.contains(&zone)
            && !zones_moved_to.contains(&zone)
        {
            misplaced.push(master);
        }
    }
    if misplaced.is_empty() {
        return Ok(None);
    }
    if zones_moved_to.len() < moved_to.len() {
        return Err(NotRun::partial(
            "the control plane's set names a failure domain whose zone the install-config does not give",
        ));
    }
    let actual_zones = text::sorted(misplaced.iter().filter_map(|node| node.zone()));
    let message = format!(
        "It asked for the control plane in {}, but control-plane nodes run in {}.",
        text::list(requested.zones),
        text::list(actual_zones)
    );
    let help = "Decide whether the real zones will do. If not, move the control plane one node at a time, or install again.";
    let fix = Fix::manual("Accept the real zones, or move the control plane");
    let finding = Finding::new(config, message)
        .field(requested.path)
        .help(help)
        .related(misplaced)
        .fix(fix);
    Ok(Some(finding))
}

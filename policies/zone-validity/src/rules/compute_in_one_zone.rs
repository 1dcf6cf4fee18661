use crate::{mentions, pool_zones};
use noderoles_sdk::{
    Cluster, Finding, InstallConfig, Need, Node, Rule, RuleWithNeeds, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "compute-in-one-zone",
    severity: Severity::Note,
    summary: "An install-config spreads the control plane but not the workers",
    documentation: "\
## What it finds
Before an install, an install-config that lists several zones for the control plane and one for all its workers.

## Why it matters
Losing that zone stops every workload and the routers, although the control plane is spread to survive it. It may be
deliberate, since traffic between zones costs money.

## What to do
List more zones for the `worker` pool, or leave its list out and let the installer spread it.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![InstallConfig::need(), Node::need()]
}

fn check(cluster: &Cluster) -> Verdict {
    let planned = InstallConfig::all(cluster)?
        .into_iter()
        .filter(|config| !mentions::is_past_install(cluster, *config));
    Ok(planned.filter_map(finding).collect())
}

fn finding(config: InstallConfig) -> Option<Finding> {
    let pools = config.pools();
    let workers = pools
        .iter()
        .find(|pool| pool.name == "worker" && pool.replicas > 1)?;
    let worker_zones = pool_zones::requested(config, workers);
    let [zone] = text::sorted(worker_zones.zones)[..] else {
        return None;
    };
    let control_plane_zones = pool_zones::requested(config, &pools[0]).zones;
    if text::sorted(control_plane_zones).len() < 2 {
        return None;
    }
    let message = format!(
        "All {} workers would be in {zone}, so losing it stops every workload.",
        workers.replicas
    );
    let help = "List more zones for the workers, unless this is intended.";
    Some(
        Finding::new(config, message)
            .field(worker_zones.path)
            .help(help),
    )
}

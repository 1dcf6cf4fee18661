use crate::pool_zones;
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Need, Rule, RuleWithNeeds, Severity, Verdict,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "misplaced-zones",
    severity: Severity::Warning,
    summary: "An install-config holds zones where the installer does not look",
    documentation: "\
## What it finds
A `zones` list that is indented too little, or that stands under another platform's key. The installer reads
`controlPlane.platform.PLATFORM.zones`, `compute[].platform.PLATFORM.zones` and
`platform.PLATFORM.defaultMachinePlatform.zones`. On Nutanix the key is `failureDomains`.

## Why it matters
Older installers ignore the list and choose zones themselves. The newest refuse the file.

## What to do
Move the list to the place that the finding names.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![InstallConfig::need().fields(&["zones"])]
}

fn check(cluster: &Cluster) -> Verdict {
    Ok(InstallConfig::all(cluster)?
        .into_iter()
        .flat_map(findings)
        .collect())
}

fn findings(config: InstallConfig) -> Vec<Finding> {
    let Some(platform) = config.platform_key() else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    let default_block = format!("platform.{platform}.defaultMachinePlatform");
    for path in [
        "zones".into(),
        "platform.zones".into(),
        format!("platform.{platform}.zones"),
        format!("{default_block}.zones"),
    ] {
        findings.extend(finding(config, platform, path, &default_block));
    }
    for pool in config.pools() {
        let pool_block = format!("{}.platform.{platform}", pool.path);
        for path in paths_in_pool(config, platform, &pool.path) {
            findings.extend(finding(config, platform, path, &pool_block));
        }
    }
    findings
}

/// The places in a pool where someone may have put a list of zones.
fn paths_in_pool(config: InstallConfig, platform: &str, pool: &str) -> Vec<String> {
    let mut paths = vec![format!("{pool}.zones"), format!("{pool}.platform.zones")];
    for &(key, _) in config.get(pool).key("platform").entries() {
        let is_alias = platform == "powervc" && key == "openstack";
        if !is_alias {
            paths.push(format!("{pool}.platform.{key}.zones"));
        }
    }
    paths
}

/// None if there is no list at the path, or if that is its proper place.
fn finding(
    config: InstallConfig,
    platform: &str,
    path: String,
    proper_block: &str,
) -> Option<Finding> {
    if config.get(&path).items().is_empty() {
        return None;
    }
    let proper_path =
        pool_zones::list_key(config.platform()).map(|key| format!("{proper_block}.{key}"));
    let help = match proper_path {
        Some(proper_path) if proper_path == path => return None,
        Some(proper_path) => format!("Move it to {proper_path}."),
        None => format!("Remove it: pools on {platform} have no zones."),
    };
    let message =
        format!("The installer does not read {path}. It will ignore the list, or refuse the file.");
    let finding = Finding::new(config, message)
        .discriminator(&path)
        .field(path)
        .help(help)
        .fix(Fix::manual("Move the list"));
    Some(finding)
}

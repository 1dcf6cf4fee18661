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
    let default = format!("platform.{platform}.defaultMachinePlatform");
    // Each block that may hold a list by mistake, with the block where the list belongs.
    let mut blocks: Vec<_> = [
        "",
        "platform.",
        &format!("platform.{platform}."),
        &format!("{default}."),
    ]
    .map(|block| (block.to_owned(), default.clone()))
    .into();
    for pool in config.pools() {
        let home = format!("{}.platform.{platform}", pool.path);
        blocks.extend(
            [
                format!("{}.", pool.path),
                format!("{}.platform.", pool.path),
            ]
            .map(|block| (block, home.clone())),
        );
        let keys = config
            .get(&pool.path)
            .key("platform")
            .entries()
            .iter()
            .map(|(key, _)| *key);
        let keys = keys.filter(|key| (platform, *key) != ("powervc", "openstack"));
        blocks.extend(keys.map(|key| (format!("{}.platform.{key}.", pool.path), home.clone())));
    }
    let finding = |(block, home): (String, String)| {
        let path = format!("{block}zones");
        let right = pool_zones::list_key(config.platform()).map(|key| format!("{home}.{key}"));
        if config.get(&path).items().is_empty() || right.as_ref() == Some(&path) {
            return None;
        }
        let help = right.map_or(
            format!("Remove it: pools on {platform} have no zones."),
            |it| format!("Move it to {it}."),
        );
        let message = format!(
            "The installer does not read {path}. It will ignore the list, or refuse the file."
        );
        Some(
            Finding::new(config, message)
                .discriminator(&path)
                .field(path)
                .help(help)
                .fix(Fix::manual("Move the list")),
        )
    };
    blocks.into_iter().filter_map(finding).collect()
}

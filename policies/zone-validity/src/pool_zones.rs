//! The zones that the pools of an install-config ask for.

use noderoles_sdk::{InstallConfig, InstallPool, Platform};

/// A list of zones, or of failure domains, where the installer looks for one.
pub struct ZoneList {
    pub path: String,
    /// None for an entry that is masked or templated.
    pub entries: Vec<Option<&'static str>>,
}

/// The key under which this platform's pools list their zones; none if they have none.
pub fn list_key(platform: Platform) -> Option<&'static str> {
    match platform {
        Platform::Nutanix => Some("failureDomains"),
        Platform::BareMetal | Platform::None | Platform::PowerVs | Platform::Unknown => None,
        _ => Some("zones"),
    }
}

/// Every list that is written down: the default one, and each pool's own.
pub fn written(config: InstallConfig) -> Vec<ZoneList> {
    default_list(config)
        .into_iter()
        .chain(
            config
                .pools()
                .iter()
                .filter_map(|pool| own_list(config, pool)),
        )
        .collect()
}

/// The zones that a pool ends up with, as its nodes will be labelled; empty if it is left to the installer or unknown.
pub fn effective(config: InstallConfig, pool: &InstallPool) -> (String, Vec<&'static str>) {
    let Some(list) = own_list(config, pool).or_else(|| default_list(config)) else {
        return Default::default();
    };
    let zones: Option<Vec<_>> = list
        .entries
        .iter()
        .map(|entry| zone_of(config, (*entry)?))
        .collect();
    (list.path, zones.unwrap_or_default())
}

/// The same, with what the installer is known to choose: on vSphere, every failure domain.
pub fn dealt_from(config: InstallConfig, pool: &InstallPool) -> (String, Vec<&'static str>) {
    if config.platform() != Platform::VSphere
        || own_list(config, pool)
            .or_else(|| default_list(config))
            .is_some()
    {
        return effective(config, pool);
    }
    let domains = config.platform_block().key("failureDomains").items().iter();
    let zones: Option<Vec<_>> = domains
        .map(|domain| zone_of(config, domain.key("name").text()?))
        .collect();
    (
        "platform.vsphere.failureDomains".into(),
        zones.unwrap_or_default(),
    )
}

fn default_list(config: InstallConfig) -> Option<ZoneList> {
    list_at(
        config,
        format!("platform.{}.defaultMachinePlatform", config.platform_key()?),
    )
}

fn own_list(config: InstallConfig, pool: &InstallPool) -> Option<ZoneList> {
    list_at(
        config,
        format!("{}.platform.{}", pool.path, config.platform_key()?),
    )
}

fn list_at(config: InstallConfig, block: String) -> Option<ZoneList> {
    let path = format!("{block}.{}", list_key(config.platform())?);
    let entries: Vec<_> = config
        .get(&path)
        .items()
        .iter()
        .map(|&entry| config.trusted(entry))
        .collect();
    (!entries.is_empty()).then_some(ZoneList { path, entries })
}

/// On vSphere a pool names a failure domain, and the domain names the zone.
fn zone_of(config: InstallConfig, entry: &'static str) -> Option<&'static str> {
    if config.platform() != Platform::VSphere {
        return Some(entry);
    }
    let mut domains = config.platform_block().key("failureDomains").items().iter();
    let domain = domains.find(|domain| domain.key("name").text() == Some(entry))?;
    config
        .trusted(domain.key("zone"))
        .filter(|zone| *zone != "generated-zone")
}

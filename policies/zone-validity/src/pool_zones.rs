//! The zones that the pools of an install-config ask for.

use noderoles_sdk::{InstallConfig, InstallPool, Json, Platform};

/// A list of zones, or of failure domains, where the installer looks for one.
pub struct ZoneList {
    pub path: String,
    /// None for an entry that is masked or templated.
    pub entries: Vec<Option<&'static str>>,
}

/// The zones of one pool, as its nodes will be labelled.
#[derive(Default)]
pub struct PoolZones {
    /// The path of the list that they come from.
    pub path: String,
    /// Empty if they are not all known.
    pub zones: Vec<&'static str>,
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
    let mut lists = Vec::new();
    lists.extend(default_list(config));
    for pool in config.pools() {
        lists.extend(own_list(config, &pool));
    }
    lists
}

/// The zones that the file gives a pool; empty if it leaves them to the installer.
pub fn requested(config: InstallConfig, pool: &InstallPool) -> PoolZones {
    match list_for(config, pool) {
        Some(list) => resolve(config, list),
        None => PoolZones::default(),
    }
}

/// The same, with what the installer is known to choose: on vSphere, every failure domain.
pub fn expected(config: InstallConfig, pool: &InstallPool) -> PoolZones {
    match list_for(config, pool) {
        Some(list) => resolve(config, list),
        None if config.platform() == Platform::VSphere => {
            resolve(config, every_vsphere_domain(config))
        }
        None => PoolZones::default(),
    }
}

pub fn failure_domains(config: InstallConfig) -> &'static [Json] {
    config.platform_block().key("failureDomains").items()
}

fn every_vsphere_domain(config: InstallConfig) -> ZoneList {
    let domains = failure_domains(config).iter();
    ZoneList {
        path: "platform.vsphere.failureDomains".into(),
        entries: domains.map(|domain| domain.key("name").text()).collect(),
    }
}

fn list_for(config: InstallConfig, pool: &InstallPool) -> Option<ZoneList> {
    own_list(config, pool).or_else(|| default_list(config))
}

fn default_list(config: InstallConfig) -> Option<ZoneList> {
    let platform = config.platform_key()?;
    list_at(
        config,
        format!("platform.{platform}.defaultMachinePlatform"),
    )
}

fn own_list(config: InstallConfig, pool: &InstallPool) -> Option<ZoneList> {
    let platform = config.platform_key()?;
    list_at(config, format!("{}.platform.{platform}", pool.path))
}

fn list_at(config: InstallConfig, block: String) -> Option<ZoneList> {
    let path = format!("{block}.{}", list_key(config.platform())?);
    let items = config.get(&path).items();
    if items.is_empty() {
        return None;
    }
    let entries = items.iter().map(|&item| config.trusted(item)).collect();
    Some(ZoneList { path, entries })
}

fn resolve(config: InstallConfig, list: ZoneList) -> PoolZones {
    let zones: Option<Vec<_>> = list
        .entries
        .into_iter()
        .map(|entry| zone_of(config, entry?))
        .collect();
    PoolZones {
        path: list.path,
        zones: zones.unwrap_or_default(),
    }
}

/// On vSphere a pool names a failure domain, and the domain names the zone.
pub fn zone_of(config: InstallConfig, entry: &'static str) -> Option<&'static str> {
    if config.platform() != Platform::VSphere {
        return Some(entry);
    }
    let domain = failure_domains(config)
        .iter()
        .find(|domain| domain.key("name").text() == Some(entry))?;
    config
        .trusted(domain.key("zone"))
        .filter(|zone| *zone != "generated-zone")
}

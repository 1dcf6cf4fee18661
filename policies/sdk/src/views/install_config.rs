//! The installer's install-config.

use crate::{Json, Need, Platform, kinds};

view! {
    /// An install-config, without its credentials.
    InstallConfig of kinds::INSTALL_CONFIG
}

/// The control plane, the arbiter or a compute pool of an install-config.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InstallPool {
    /// Where it is in the file, such as `compute[0]`.
    pub path: String,
    /// `master`, `arbiter`, `worker` or `edge`.
    pub name: &'static str,
    /// With the installer's default filled in.
    pub replicas: usize,
}

impl InstallConfig {
    pub fn need() -> Need {
        Need::of(kinds::INSTALL_CONFIG).fields(&[
            "recorded",
            "platform",
            "controlPlane",
            "arbiter",
            "compute",
        ])
    }

    /// Whether it is the installer's copy from `cluster-config-v1`, which describes install day only.
    pub fn is_recorded(self) -> bool {
        self.get("recorded").bool() == Some(true)
    }

    /// The key under `platform`, such as `aws`.
    pub fn platform_key(self) -> Option<&'static str> {
        self.get("platform")
            .entries()
            .iter()
            .map(|(key, _)| *key)
            .find(|key| *key != "zones")
    }

    pub fn platform(self) -> Platform {
        self.platform_key()
            .map_or(Platform::Unknown, Platform::named)
    }

    /// The block under the platform's key.
    pub fn platform_block(self) -> Json {
        let key = self.platform_key().unwrap_or_default();
        self.get("platform").key(key)
    }

    pub fn region(self) -> Option<&'static str> {
        self.trusted(self.platform_block().key("region"))
    }

    /// The control plane first. It is there even if the file leaves it out, and so is a `worker` pool.
    pub fn pools(self) -> Vec<InstallPool> {
        let pool = |path: String, name, default_replicas| InstallPool {
            replicas: self
                .get(&path)
                .key("replicas")
                .count()
                .unwrap_or(default_replicas),
            path,
            name,
        };
        let mut pools = vec![pool("controlPlane".into(), "master", 3)];
        if !self.get("arbiter").is_null() {
            pools.push(pool("arbiter".into(), "arbiter", 0));
        }
        let compute = self.get("compute").items();
        for (index, item) in compute.iter().enumerate() {
            let name = item.key("name").text().unwrap_or("worker");
            let default_replicas = if name == "edge" { 0 } else { 3 };
            pools.push(pool(format!("compute[{index}]"), name, default_replicas));
        }
        if pools.iter().all(|pool| pool.name != "worker") {
            pools.push(pool(format!("compute[{}]", compute.len()), "worker", 3));
        }
        pools
    }
}

//! Asks the server whether it has a kind, where a failed list leaves that open.

use super::api::Api;
use super::paths;
use noderoles_engine::snapshot::Resource;
use serde_json::Value;
use tokio::sync::OnceCell;

pub struct Discovery<'a> {
    api: &'a Api,
    /// What `/apis` answered, or null.
    groups: OnceCell<Value>,
}

impl<'a> Discovery<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self {
            api,
            groups: OnceCell::new(),
        }
    }

    /// False also if the server does not say.
    pub async fn lacks(&self, resource: &Resource) -> bool {
        let groups = self.groups.get_or_init(|| self.get("/apis")).await;
        let Some(groups) = groups["groups"].as_array() else {
            return false;
        };
        let mut versions = groups
            .iter()
            .filter_map(|group| group["versions"].as_array())
            .flatten();
        if !versions.any(|version| version["groupVersion"] == resource.api_version()) {
            return true;
        }
        let group = self.get(&paths::group_path(resource)).await;
        let Some(served) = group["resources"].as_array() else {
            return false;
        };
        served.iter().all(|other| other["name"] != resource.plural)
    }

    async fn get(&self, path: &str) -> Value {
        self.api.get_json(path).await.unwrap_or_default()
    }
}

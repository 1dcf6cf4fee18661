//! Asks the server whether it has a kind, where a failed list leaves that open.

use super::api::Api;
use super::paths;
use futures_util::future::{Either, select};
use noderoles_engine::snapshot::Resource;
use serde_json::Value;
use std::pin::pin;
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

    /// Asks for the groups while `work` is under way. Most clusters lack some operator's kinds, and
    /// finding that out then takes no second round trip.
    pub async fn alongside<T>(&self, work: impl Future<Output = T>) -> T {
        match select(pin!(work), pin!(self.groups())).await {
            Either::Left((outcome, _)) => outcome,
            Either::Right((_, work)) => work.await,
        }
    }

    async fn groups(&self) -> &Value {
        self.groups.get_or_init(|| self.get("/apis")).await
    }

    /// False also if the server does not say.
    pub async fn lacks(&self, resource: &Resource) -> bool {
        let Some(groups) = self.groups().await["groups"].as_array() else {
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

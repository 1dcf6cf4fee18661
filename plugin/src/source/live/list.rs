//! Answers one query, page by page. Each page is cut down as it arrives.

use super::api::{self, Api, Failure};
use crate::source::entry::Entry;
use crate::source::parse::{self, Collector, Found};
use crate::terminal::{self, Progress};
use http::StatusCode;
use noderoles_engine::snapshot::{Coverage, Demand, Object, Query, supplied};
use serde_json::Value;
use std::collections::HashSet;

const PAGE_SIZE: usize = 500;
const RESTARTS: usize = 2;
const METADATA_ONLY: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

pub struct Answer {
    pub objects: Vec<Object>,
    pub coverage: Coverage,
    pub failure: Option<Failure>,
}

pub struct Lister<'a> {
    pub api: &'a Api,
    pub demand: &'a Demand,
    /// Tried when a list across all namespaces is refused.
    pub home_namespace: &'a str,
    pub progress: &'a Progress,
}

impl Lister<'_> {
    pub async fn answer(&self, query: &Query) -> Answer {
        let not_served = Answer {
            objects: Vec::new(),
            coverage: Coverage::NotServed,
            failure: None,
        };
        let Some(stored) = supplied::stored_as(query) else {
            return not_served;
        };
        let failure = match self.list(query, &stored).await {
            Ok(objects) => {
                return Answer {
                    objects,
                    coverage: Coverage::Whole,
                    failure: None,
                };
            }
            Err(failure) => failure,
        };
        // Every API server has the core group, so a 404 there means that this is not one.
        let is_optional = !stored.resource.group.is_empty();
        let forbidden = failure.is(StatusCode::FORBIDDEN);
        if is_optional
            && (failure.is(StatusCode::NOT_FOUND) || (forbidden && self.is_unserved(&stored).await))
        {
            return not_served;
        }
        if forbidden && stored.resource.namespaced && stored.namespace.is_none() {
            let at_home = Query {
                namespace: Some(self.home_namespace.into()),
                ..stored
            };
            if let Ok(objects) = self.list(query, &at_home).await {
                return Answer {
                    objects,
                    coverage: Coverage::Partial,
                    failure: Some(failure),
                };
            }
        }
        Answer {
            objects: Vec::new(),
            coverage: Coverage::Refused,
            failure: Some(failure),
        }
    }

    /// The server authorises before it routes, so it also forbids kinds that it does not have.
    async fn is_unserved(&self, query: &Query) -> bool {
        let path = api::group_path(&query.resource);
        let body = match self.api.get(&path, api::JSON).await {
            Ok(body) => body,
            Err(failure) => return failure.is(StatusCode::NOT_FOUND),
        };
        let discovery: Value = serde_json::from_slice(&body).unwrap_or_default();
        let Some(served) = discovery["resources"].as_array() else {
            return false;
        };
        served
            .iter()
            .all(|resource| resource["name"] != query.resource.plural)
    }

    /// Gives all of the objects or none.
    async fn list(&self, query: &Query, stored: &Query) -> Result<Vec<Object>, Failure> {
        let mut objects = Vec::new();
        let mut token = None;
        let mut restarts = 0;
        let mut used_tokens = HashSet::new();
        loop {
            let page = match self.page(query, stored, token.as_deref()).await {
                Ok(page) => page,
                // The pages so far belong to a state that the server has forgotten.
                Err(failure) if failure.is(StatusCode::GONE) && restarts < RESTARTS => {
                    terminal::warn(format_args!(
                        "the list of {stored} expired while it was read; starting it again"
                    ));
                    objects.clear();
                    used_tokens.clear();
                    token = None;
                    restarts += 1;
                    continue;
                }
                Err(failure) if failure.is(StatusCode::NOT_FOUND) && token.is_some() => {
                    return Err(Failure::Garbled(
                        "the list vanished between two pages".into(),
                    ));
                }
                Err(failure) => return Err(failure),
            };
            self.progress.advance(page.entries.len());
            for Entry { object, .. } in page.entries {
                if query.resource.holds(&object.id) {
                    objects.push(object);
                }
            }
            let Some(next_token) = page.list.and_then(|list| list.continue_token) else {
                return Ok(objects);
            };
            let is_new = used_tokens.insert(next_token.clone());
            if !is_new {
                return Err(Failure::Garbled("the server repeats a page".into()));
            }
            token = Some(next_token);
        }
    }

    async fn page(
        &self,
        query: &Query,
        stored: &Query,
        token: Option<&str>,
    ) -> Result<Found, Failure> {
        let path = page_path(stored, token);
        let kind = if stored.resource == query.resource {
            self.demand.kind_of(&stored.resource.object(None, ""))
        } else {
            None
        };
        let accept = if kind.is_some_and(|kind| kind.is_metadata_only()) {
            METADATA_ONLY
        } else {
            api::JSON
        };
        let body = self.api.get(&path, accept).await?;

        let mut collector = Collector::new(self.demand, None).expecting(kind);
        let parsed = tokio::task::block_in_place(|| parse::json(body.as_ref(), 1, &mut collector));
        parsed.map_err(|error| Failure::Garbled(format!("the answer cannot be read: {error}")))?;
        let page = collector.finish();
        let item_kind = page
            .list
            .as_ref()
            .and_then(|list| list.kind.strip_suffix("List"));
        if item_kind != Some(&stored.resource.kind) && item_kind != Some("PartialObjectMetadata") {
            let cause = format!("the answer is not a list of {}", stored.resource.plural);
            return Err(Failure::Garbled(cause));
        }
        Ok(page)
    }
}

fn page_path(query: &Query, token: Option<&str>) -> String {
    let list_path = api::list_path(&query.resource, query.namespace.as_deref());
    let mut path = format!("{list_path}?limit={PAGE_SIZE}");
    let mut selectors = Vec::new();
    if let Some(name) = &query.name {
        selectors.push(format!("metadata.name={name}"));
    }
    if let Some(selector) = &query.field_selector {
        selectors.push(selector.to_string());
    }
    if !selectors.is_empty() {
        path += &format!("&fieldSelector={}", api::escape(&selectors.join(",")));
    }
    if let Some(token) = token {
        path += &format!("&continue={}", api::escape(token));
    }
    path
}

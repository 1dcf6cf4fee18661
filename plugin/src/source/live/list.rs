//! Answers one query, page by page. Each page is cut down as it arrives.

use super::api::{self, Api};
use super::discovery::Discovery;
use super::{Failure, paths};
use crate::source::entry::Entry;
use crate::source::parse::{self, Collector, Found};
use crate::terminal::{self, Progress};
use bytes::Bytes;
use futures_util::future::{OptionFuture, try_join};
use http::StatusCode;
use noderoles_engine::snapshot::{Coverage, Demand, KindDemand, Object, Query, Resource, supplied};
use std::collections::BTreeMap;

const PAGE_SIZE: usize = 500;
/// A million objects, where the largest supported cluster has 150,000 pods.
const MAX_PAGES: usize = 2000;
/// A server may send an empty page while it filters.
const MAX_IDLE_PAGES: usize = 100;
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
    pub discovery: Discovery<'a>,
    pub demand: &'a Demand,
    /// Tried when a list across all namespaces is refused.
    pub home_namespace: &'a str,
    pub progress: Option<&'a Progress>,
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
        if self.shows_unserved(&failure, &stored.resource).await {
            return not_served;
        }
        let forbidden = failure.is(StatusCode::FORBIDDEN);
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

    async fn shows_unserved(&self, failure: &Failure, resource: &Resource) -> bool {
        // Every API server has the core group, so a 404 there means that this is not one.
        if resource.group.is_empty() {
            return false;
        }
        // The server authorises before it routes, so it also forbids kinds that it does not have. And its 404 for
        // such a kind is plain text, like a proxy's.
        let is_a_sign = failure.is(StatusCode::FORBIDDEN) || failure.is(StatusCode::NOT_FOUND);
        is_a_sign && self.discovery.lacks(resource).await
    }

    /// Gives all of the objects or none.
    async fn list(&self, query: &Query, stored: &Query) -> Result<Vec<Object>, Failure> {
        for _ in 0..RESTARTS {
            match self.all_pages(query, stored).await {
                // The pages so far belong to a state that the server has forgotten.
                Err(failure) if failure.is(StatusCode::GONE) => terminal::warn(format_args!(
                    "the list of {stored} expired while it was read; starting it again"
                )),
                outcome => return outcome,
            }
        }
        self.all_pages(query, stored).await
    }

    async fn all_pages(&self, query: &Query, stored: &Query) -> Result<Vec<Object>, Failure> {
        let mut objects = BTreeMap::new();
        let mut idle_pages = 0;
        let kind = self.kind_listed(query, stored);
        let mut body = self.fetch(stored, kind, None).await?;
        for _ in 0..MAX_PAGES {
            // The server makes the next page while this one is parsed.
            let token = parse::continue_token(&body);
            let fetch_next = token
                .as_deref()
                .map(|token| self.fetch(stored, kind, Some(token)));
            let parse_this = async { self.parse(body, stored, kind, token.as_deref()) };
            let fetch_next = async { OptionFuture::from(fetch_next).await.transpose() };
            let (next_body, page) = try_join(fetch_next, parse_this).await?;
            if let Some(progress) = self.progress {
                progress.advance(page.entries.len());
            }
            let known = objects.len();
            for Entry { object, .. } in page.entries {
                if query.resource.holds(&object.id) {
                    objects.insert(object.id.clone(), object);
                }
            }
            let Some(next_body) = next_body else {
                return Ok(objects.into_values().collect());
            };
            body = next_body;
            idle_pages = if objects.len() > known {
                0
            } else {
                idle_pages + 1
            };
            if idle_pages == MAX_IDLE_PAGES {
                return Err(garbled(format!(
                    "the list does not end: {MAX_IDLE_PAGES} pages in a row brought nothing new"
                )));
            }
        }
        Err(garbled(format!(
            "the list does not end: it has more than {MAX_PAGES} pages"
        )))
    }

    /// None if the objects are stored as another kind than the one that was asked for.
    fn kind_listed(&self, query: &Query, stored: &Query) -> Option<&KindDemand> {
        let kind = self.demand.kind_of(&stored.resource.object(None, ""));
        kind.filter(|_| stored.resource == query.resource)
    }

    async fn fetch(
        &self,
        stored: &Query,
        kind: Option<&KindDemand>,
        token: Option<&str>,
    ) -> Result<Bytes, Failure> {
        let accept = if kind.is_some_and(|kind| kind.is_metadata_only()) {
            METADATA_ONLY
        } else {
            api::JSON
        };
        match self.api.get(&page_path(stored, token), accept).await {
            Err(failure) if failure.is(StatusCode::NOT_FOUND) && token.is_some() => {
                Err(garbled("the list vanished between two pages"))
            }
            outcome => outcome,
        }
    }

    /// `next_token` is the one with which the next page is being fetched.
    fn parse(
        &self,
        body: Bytes,
        stored: &Query,
        kind: Option<&KindDemand>,
        next_token: Option<&str>,
    ) -> Result<Found, Failure> {
        let mut collector = Collector::new(self.demand, None).expecting(kind);
        let parsed = tokio::task::block_in_place(|| parse::json(body.as_ref(), 1, &mut collector));
        parsed.map_err(|error| garbled(format!("the answer cannot be read: {error}")))?;
        let page = collector.finish();
        let item_kind = page
            .list
            .as_ref()
            .and_then(|list| list.kind.strip_suffix("List"));
        if item_kind != Some(&stored.resource.kind) && item_kind != Some("PartialObjectMetadata") {
            let cause = format!("the answer is not a list of {}", stored.resource.plural);
            return Err(garbled(cause));
        }
        if !page.list.as_ref().is_some_and(|list| list.has_items) {
            return Err(garbled("the answer is a list without `items`"));
        }
        if page
            .list
            .as_ref()
            .and_then(|list| list.continue_token.as_deref())
            != next_token
        {
            return Err(garbled("the answer names two next pages"));
        }
        Ok(page)
    }
}

fn garbled(cause: impl Into<String>) -> Failure {
    Failure::Garbled(cause.into())
}

fn page_path(query: &Query, token: Option<&str>) -> String {
    let list_path = paths::list_path(&query.resource, query.namespace.as_deref());
    let mut path = format!("{list_path}?limit={PAGE_SIZE}");
    let mut selectors = Vec::new();
    if let Some(name) = &query.name {
        selectors.push(format!("metadata.name={name}"));
    }
    if let Some(selector) = &query.field_selector {
        selectors.push(selector.to_string());
    }
    if !selectors.is_empty() {
        path += &format!("&fieldSelector={}", paths::escape(&selectors.join(",")));
    }
    if let Some(token) = token {
        path += &format!("&continue={}", paths::escape(token));
    }
    path
}

//! Sorts each document and item: an object to keep, a wrapper to open, or something else.

mod candidate;
mod keep;

use super::fields::{Fields, Located};
use super::found::{Found, ListHeader};
use super::wrappers::{self, Content, Wrapping};
use super::{Kustomization, SyntaxError, insights, mistakes, recognise, unopened};
use crate::digest;
use candidate::{Candidate, seems_from_a_cluster};
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{Demand, KindDemand, Mask, ObjectRef, Origin, supplied};
use serde_json::Value;
use std::sync::Arc;

pub struct Collector<'a> {
    demand: &'a Demand,
    /// None for the answer of an API server, which needs none of the care that files do.
    file: Option<Arc<str>>,
    /// Overrides the kind of each item, as the items of a metadata-only list do not name their real kind.
    listed_kind: Option<&'a KindDemand>,
    pub(super) found: Found,
    scratch: String,
}

impl<'a> Collector<'a> {
    pub fn new(demand: &'a Demand, file: Option<&str>) -> Self {
        Self {
            demand,
            file: file.map(Into::into),
            listed_kind: None,
            found: Found::default(),
            scratch: String::new(),
        }
    }

    pub fn expecting(mut self, kind: Option<&'a KindDemand>) -> Self {
        self.listed_kind = kind;
        self
    }

    pub fn finish(self) -> Found {
        self.found
    }

    pub(super) fn reads_a_file(&self) -> bool {
        self.file.is_some()
    }

    pub(super) fn reads_as_sent(&self) -> bool {
        self.demand.is_as_sent
    }

    /// An empty collector for another piece of the same file.
    pub(super) fn fork(&self) -> Self {
        Self::new(self.demand, self.file.as_deref())
    }

    pub(super) fn add_list(&mut self, list: &Fields, line: usize) {
        let kind = list.text("kind").unwrap_or_default();
        let api_version = list.text("apiVersion");
        let group = api_version.as_deref().map(recognise::group_of);
        let wanted = self.demand.kind(group, kind.trim_end_matches("List"));
        if let Some(wanted) = wanted {
            self.found.kinds.insert(wanted.resource.kind.clone());
        }
        let continue_token = list.child("metadata").text("continue").map(Into::into);
        if continue_token.is_some() && (wanted.is_some() || kind == "List") {
            let gap = "the list has a `continue` token, so it is one page of several. `oc get` fetches them all";
            self.found.gaps.push((line, gap.into()));
        }
        self.found.list = Some(ListHeader {
            kind: kind.into_owned(),
            has_items: list.0.iter().any(|field| field.key == "items"),
            continue_token,
        });
    }

    /// The mask that `add` will use for `spec` or `status`, if the fields before it tell the kind.
    /// A manifest is not cut so early, as its shape still matters.
    pub(super) fn mask_ahead(&self, before: &Fields, key: &str) -> Option<&'a Mask> {
        if !matches!(key, "spec" | "status") {
            return None;
        }
        let kind = match self.listed_kind {
            Some(kind) => kind,
            None => {
                let api_version = before.text("apiVersion")?;
                let group = recognise::group_of(&api_version);
                self.demand.kind(Some(group), &before.text("kind")?)?
            }
        };
        let mask = kind.common_mask()?.child(key)?;
        let is_dump = self.file.is_none() || seems_from_a_cluster(before.json("metadata")?);
        is_dump.then_some(mask)
    }

    /// Takes a document, or with `list` an item of that list.
    pub(super) fn add(
        &mut self,
        fields: &Fields,
        list: Option<&Fields>,
        line: usize,
    ) -> Result<(), SyntaxError> {
        self.add_wrapped(fields, list, line, Wrapping::default())
    }

    fn add_wrapped(
        &mut self,
        fields: &Fields,
        list: Option<&Fields>,
        line: usize,
        wrapping: Wrapping,
    ) -> Result<(), SyntaxError> {
        if fields.joins_two_objects() {
            return Err(SyntaxError::at(line, noderoles_yaml::JOINED_OBJECTS));
        }
        if recognise::has_list_kind(fields)
            && let Some(items) = fields.located("items", line)
        {
            return self.add_nested_list(fields, items, wrapping);
        }
        let candidate = Candidate {
            fields,
            metadata: fields.child("metadata"),
            line,
            wrapping,
            is_listed: list.is_some() && wrapping.depth == 0,
        };
        if self.add_other_format(&candidate)? {
            return Ok(());
        }
        let file = self.file.as_deref();
        let object_type = match self.listed_kind {
            Some(kind) if list.is_some() => Some(recognise::Type::of(&kind.resource)),
            _ => recognise::type_of(fields, &candidate.metadata, list, file, self.demand),
        };
        let Some(object_type) = object_type else {
            if let Some(mistake) = mistakes::missing_kind(fields, self.demand) {
                return Err(self.mistake(mistake, line));
            }
            self.note_if_unopened(None, &candidate);
            return Ok(());
        };
        let group = object_type.api_version.as_deref().map(recognise::group_of);
        let wanted = self.demand.kind(group, &object_type.kind);
        let id = recognise::identify(object_type, wanted, fields, &candidate.metadata);
        if list.is_none() && wrapping.depth == 0 {
            self.found.documents.push(id.clone());
        }
        self.add_object(id, wanted, &candidate)
    }

    fn add_nested_list(
        &mut self,
        list: &Fields,
        items: Located,
        wrapping: Wrapping,
    ) -> Result<(), SyntaxError> {
        if !items.json.starts_with('[') {
            return Err(SyntaxError::at(items.line, "`items` is not a list"));
        }
        self.add_list(list, items.line);
        for item in items.items() {
            self.add_wrapped(&item.fields(), Some(list), item.line, wrapping)?;
        }
        Ok(())
    }

    /// Takes what files hold beside objects. Says whether this was such a thing.
    fn add_other_format(&mut self, candidate: &Candidate) -> Result<bool, SyntaxError> {
        let Some(file) = self.file.clone() else {
            return Ok(false);
        };
        let Candidate { fields, line, .. } = *candidate;
        if insights::holds_times(&file) {
            self.found.latest_time = self.found.latest_time.max(insights::latest_time(fields));
        }
        if recognise::is_install_config(fields) {
            self.add_install_config(fields, line)?;
        } else if let Some(kustomization) = Kustomization::of(fields, &file, self.demand) {
            self.found.kustomization = Some(kustomization);
        } else if let Some(config_map) = insights::config_map(fields, &file) {
            let json = &config_map.to_string();
            self.add(&Located { json, line }.fields(), None, line)?;
        } else if let Some(patch) = wrappers::hive_patch(fields, line) {
            self.add_contents(None, vec![patch], candidate.wrapping)?;
        } else if let Some(failure) = mistakes::api_failure(fields) {
            self.found.gaps.push((line, failure));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_object(
        &mut self,
        id: ObjectRef,
        wanted: Option<&KindDemand>,
        candidate: &Candidate,
    ) -> Result<(), SyntaxError> {
        let Candidate { fields, line, .. } = *candidate;
        if supplied::holds_install_config(&id)
            && let Some(text) = fields.child("data").text("install-config")
        {
            let config = super::yaml_value(&text).map_err(|error| {
                SyntaxError::at(line, format!("its install-config is broken: {error}"))
            })?;
            self.keep_install_config(&config, true, self.origin(line));
        }
        if self.file.is_some()
            && let Some((contents, inner)) = wrappers::open(&id, fields, line, candidate.wrapping)
        {
            self.add_contents(Some(&id), contents, inner)?;
            if wanted.is_none() {
                return Ok(());
            }
        }
        let Some(kind) = wanted else {
            if let Some(mistake) = mistakes::misspelling(&id, self.demand) {
                return Err(self.mistake(mistake, line));
            }
            if !self.note_if_unopened(Some(&id), candidate) {
                self.note_digest(&id, candidate);
                self.found.unwanted.push(id);
            }
            return Ok(());
        };
        if id.name.is_empty() {
            return self.add_nameless(&id, candidate);
        }
        if !self.found.kinds.contains(&id.kind) {
            self.found.kinds.insert(id.kind.clone());
        }
        if !kind.queries.iter().any(|query| query.admits(&id)) {
            self.note_if_unopened(Some(&id), candidate);
            self.note_digest(&id, candidate);
            return Ok(());
        }
        self.keep(kind, id, candidate)
    }

    fn add_contents(
        &mut self,
        wrapper: Option<&ObjectRef>,
        contents: Vec<Content>,
        wrapping: Wrapping,
    ) -> Result<(), SyntaxError> {
        for content in contents {
            match content {
                Content::Object { json, line, claim } => {
                    let fields = Located { json: &json, line }.fields();
                    self.add_wrapped(&fields, None, line, wrapping.around(claim, line)?)?;
                }
                Content::Unopened { text, reason } => {
                    if !super::kinds_named_in(&text, self.demand).is_empty() {
                        self.note_unexamined(wrapper, reason);
                    }
                }
                Content::Inert { line, reason } => self.found.passed_over.push((line, reason)),
            }
        }
        Ok(())
    }

    /// For what is not kept. Says whether it may hold or make an object that is needed.
    fn note_if_unopened(&mut self, id: Option<&ObjectRef>, candidate: &Candidate) -> bool {
        let Some(file) = &self.file else {
            return false;
        };
        let mut reason = unopened::packaging(id, candidate.fields, file);
        if reason.is_none() && !candidate.was_in_a_cluster() {
            reason = unopened::embedding(candidate.fields, self.demand);
        }
        let Some(reason) = reason else {
            return false;
        };
        self.note_unexamined(id, reason);
        true
    }

    fn note_digest(&mut self, id: &ObjectRef, candidate: &Candidate) {
        if !self.demand.is_compared || candidate.metadata.json("uid").is_some() {
            return;
        }
        // As a tree, so that layout and the order of keys make no difference.
        let value_of = |json| serde_json::from_str::<Value>(json).unwrap_or_else(|_| json.into());
        let fields = candidate.fields.0.iter();
        let tree: Value = fields
            .map(|field| (field.key.as_ref(), value_of(field.json.as_ref())))
            .collect();
        let digest = digest::sha256(tree.to_string().as_bytes());
        self.found.digests.push((id.clone(), digest));
    }

    fn note_unexamined(&mut self, id: Option<&ObjectRef>, reason: String) {
        let file = self.file.as_deref().unwrap_or_default();
        let entry = Unexamined::in_file(file, id.cloned(), reason);
        if self.found.unexamined.last() != Some(&entry) {
            self.found.unexamined.push(entry);
        }
    }

    fn mistake(&mut self, mistake: mistakes::Mistake, line: usize) -> SyntaxError {
        self.found.kinds.insert(mistake.meant_kind);
        SyntaxError::at(line, mistake.message)
    }

    fn origin(&self, line: usize) -> Option<Origin> {
        self.file.clone().map(|file| Origin::new(file, line))
    }
}

//! Keeps the objects that are in demand, cut down to the fields that are.

use super::{Candidate, Collector};
use crate::source::entry::{self, Claim, Delivery, Entry};
use crate::source::parse::fields::Fields;
use crate::source::parse::{SyntaxError, cut, json_cause, mistakes};
use noderoles_engine::snapshot::{KindDemand, Mask, Object, ObjectRef, Origin, supplied};
use serde_json::Value;

impl Collector<'_> {
    pub(super) fn add_nameless(
        &mut self,
        id: &ObjectRef,
        candidate: &Candidate,
    ) -> Result<(), SyntaxError> {
        let Candidate { fields, line, .. } = *candidate;
        let kind = &id.kind;
        let delivery = candidate.wrapping.delivery();
        let is_bare = delivery == Delivery::Direct && mistakes::states_nothing(fields);
        if self.file.is_none() || is_bare {
            self.found.kinds.insert(kind.clone());
            let message = format!("a {kind} has no name; is the text cut short?");
            return Err(SyntaxError::at(line, message));
        }
        let is_meant_as_an_object = match delivery {
            Delivery::Direct => {
                let is_host = fields.has(&["metadata", "labels", "kubernetes.io/hostname"]);
                is_host || fields.has(&["spec"]) || candidate.was_in_a_cluster()
            }
            Delivery::Wrapped => !fields.has(&["status"]),
            Delivery::Never => false,
        };
        if is_meant_as_an_object {
            let advice = match delivery {
                Delivery::Direct => "Give it a `metadata.name`",
                _ => "Check the cluster in which it is enforced",
            };
            let reason = format!(
                "the {kind} at line {line} is nameless, so it is unknown which object it is for. {advice}"
            );
            self.note_unexamined(None, reason);
        } else {
            let reason = "it is nameless: a pattern to match, and no object";
            self.found.passed_over.push((line, reason));
        }
        Ok(())
    }

    pub(super) fn keep(
        &mut self,
        kind: &KindDemand,
        id: ObjectRef,
        candidate: &Candidate,
    ) -> Result<(), SyntaxError> {
        let Candidate { fields, line, .. } = *candidate;
        let mask = kind.mask_for(&id.name);
        let is_manifest = self.file.is_some() && !candidate.was_in_a_cluster();
        let is_stub = is_manifest && entry::is_stub(&id, |path| fields.has(path));
        let claim = match fields.text("$patch").as_deref() {
            Some("delete") => Claim::Deletion,
            Some("merge") => Claim::Patch,
            _ => candidate.wrapping.claim,
        };
        if claim == Claim::Deletion && candidate.wrapping.delivery() == Delivery::Never {
            let reason = "its Policy only reports whether the object is absent";
            self.found.passed_over.push((line, reason));
            return Ok(());
        }
        if is_stub && claim == Claim::Unstated && mistakes::breaks_off(&id, fields) {
            let gap = format!("{id} has nothing but its name, so the file seems to be cut short");
            self.found.gaps.push((line, gap));
        }

        self.scratch.clear();
        cut::push_object(&mut self.scratch, &id, fields, &candidate.metadata, mask)
            .ok_or_else(|| SyntaxError::too_deep(line))?;
        let mut object = Object {
            id: id.into(),
            json: self.scratch.as_str().into(),
            origin: self.origin(line),
        };
        // An object with a uid comes from a dump, which nobody edits.
        if candidate.metadata.json("uid").is_none()
            && !candidate.is_listed
            && let Some(origin) = &mut object.origin
        {
            origin.field_lines = cut::field_lines(fields, mask);
        }
        if kind.queries.iter().any(|query| query.selects(&object)) {
            let revision = candidate.metadata.text("resourceVersion");
            self.found.entries.push(Entry {
                object,
                claim,
                is_stub,
                delivery: candidate.wrapping.delivery(),
                revision: revision.and_then(|revision| revision.parse().ok()),
            });
        }
        Ok(())
    }

    pub(super) fn add_install_config(
        &mut self,
        fields: &Fields,
        line: usize,
    ) -> Result<(), SyntaxError> {
        let mut config = serde_json::Map::new();
        for field in &fields.0 {
            let line = field.line.unwrap_or(line);
            let value = serde_json::from_str(&field.json)
                .map_err(|error| SyntaxError::at(line, json_cause(&error)))?;
            config.insert(field.key.to_string(), value);
        }
        let origin = self.origin(line).map(|origin| Origin {
            field_lines: cut::field_lines(fields, &Mask::whole()),
            ..origin
        });
        let recorded = supplied::is_record_path(self.file.as_deref().unwrap_or_default());
        self.keep_install_config(&config.into(), recorded, origin);
        Ok(())
    }

    pub(super) fn keep_install_config(
        &mut self,
        config: &Value,
        recorded: bool,
        origin: Option<Origin>,
    ) {
        let object = supplied::install_config(config, recorded, origin);
        if self.demand.kind_of(&object.id).is_some() {
            self.found.kinds.insert(object.id.kind.clone());
            self.found.entries.push(Entry::whole(object));
        } else {
            self.found.unwanted.push(object.id.as_ref().clone());
        }
    }
}

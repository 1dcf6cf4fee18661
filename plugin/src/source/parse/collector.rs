//! Keeps the objects that are in demand, cut down to the fields that are.

use super::fields::Fields;
use super::{SyntaxError, count_lines, json_cause, recognise};
use crate::snapshot::{Demand, FieldPath, KindDemand, Mask, Object, ObjectRef, Origin};
use crate::source::supplied;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What one file, or one page of a list, held.
#[derive(Default)]
pub struct Found {
    pub objects: Vec<Object>,
    /// The needed kinds of which there was an object or a list, even an empty one.
    pub kinds: BTreeSet<String>,
    /// The first object of each kind that is not needed.
    pub unwanted: Vec<ObjectRef>,
    /// Every document that is not in a list, needed or not.
    pub documents: Vec<ObjectRef>,
    /// The kind of the last list, and the token of its next page.
    pub list: Option<(String, Option<String>)>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.unwanted.is_empty() && self.list.is_none()
    }

    fn pass_over(&mut self, id: ObjectRef) {
        if self
            .unwanted
            .iter()
            .all(|known| (&known.kind, known.group()) != (&id.kind, id.group()))
        {
            self.unwanted.push(id);
        }
    }
}

pub struct Collector<'a> {
    demand: &'a Demand,
    file: Option<Arc<str>>,
    /// What every item is, whatever it says: the items of a metadata-only list do not tell.
    listed_kind: Option<&'a KindDemand>,
    found: Found,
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

    /// An empty collector for another part of the same file.
    pub(super) fn fork(&self) -> Self {
        Self::new(self.demand, self.file.as_deref())
    }

    pub(super) fn join(&mut self, part: Self) {
        self.found.objects.extend(part.found.objects);
        self.found.kinds.extend(part.found.kinds);
        part.found
            .unwanted
            .into_iter()
            .for_each(|id| self.found.pass_over(id));
        self.found.documents.extend(part.found.documents);
        self.found.list = part.found.list.or(self.found.list.take());
    }

    pub(super) fn list(&mut self, list: &Fields) {
        let (kind, api_version) = (
            list.text("kind").unwrap_or_default(),
            list.text("apiVersion"),
        );
        if let Some(wanted) = self.demand.kind(
            api_version.as_deref().map(recognise::group_of),
            kind.trim_end_matches("List"),
        ) {
            self.found.kinds.insert(wanted.resource.kind.clone());
        }
        self.found.list = Some((
            kind.into_owned(),
            list.child("metadata").text("continue").map(Into::into),
        ));
    }

    /// How `object` will cut one of the two large fields, if the fields before it already tell.
    pub(super) fn mask_ahead(&self, before: &Fields, key: &str) -> Option<&'a Mask> {
        if !matches!(key, "spec" | "status") {
            return None;
        }
        let named = || {
            self.demand.kind(
                Some(recognise::group_of(&before.text("apiVersion")?)),
                &before.text("kind")?,
            )
        };
        self.listed_kind.or_else(named)?.common_mask()?.child(key)
    }

    pub(super) fn object(
        &mut self,
        fields: &Fields,
        list: Option<&Fields>,
        line: usize,
    ) -> Result<(), SyntaxError> {
        if self.listed_kind.is_none() && recognise::is_install_config(fields) {
            return self.install_config(fields, line);
        }
        let metadata = fields.child("metadata");
        let kind = match self.listed_kind.filter(|_| list.is_some()) {
            Some(kind) => Some(recognise::Type::of(&kind.resource)),
            None => recognise::type_of(fields, &metadata, list, self.file.as_deref(), self.demand),
        };
        let Some(recognise::Type { api_version, kind }) = kind else {
            return Ok(());
        };
        let wanted = self
            .demand
            .kind(api_version.as_deref().map(recognise::group_of), &kind);
        let name = metadata
            .text("name")
            .or_else(|| fields.text("name"))
            .or_else(|| metadata.text("generateName"));
        let namespace = metadata
            .text("namespace")
            .filter(|_| wanted.is_none_or(|kind| kind.resource.namespaced));
        let id = ObjectRef {
            api_version: api_version
                .map(Into::into)
                .or(wanted.map(|kind| kind.resource.api_version()))
                .unwrap_or_default(),
            name: name
                .as_deref()
                .or(supplied::default_name(&kind))
                .unwrap_or_default()
                .into(),
            namespace: namespace.map(Into::into),
            kind: kind.into_owned(),
        };
        if list.is_none() {
            self.found.documents.push(id.clone());
        }
        if supplied::holds_install_config(&id)
            && let Some(text) = fields.child("data").text("install-config")
        {
            let config = super::yaml_value(&text).map_err(|error| {
                SyntaxError::at(line, format!("its install-config is broken: {error}"))
            })?;
            self.keep_install_config(&config, true, self.origin(line));
        }
        match wanted {
            Some(_) if id.name.is_empty() => {
                Err(SyntaxError::at(line, format!("a {} has no name", id.kind)))
            }
            Some(kind) => self
                .keep(kind, id, fields, &metadata, line)
                .ok_or_else(|| SyntaxError::too_deep(line)),
            None => match recognise::misspelt(&id, self.demand) {
                Some(kind) => {
                    self.found.kinds.insert(kind.into());
                    Err(SyntaxError::at(
                        line,
                        format!("the kind must be spelt `{kind}`"),
                    ))
                }
                None => {
                    self.found.pass_over(id);
                    Ok(())
                }
            },
        }
    }

    fn keep(
        &mut self,
        kind: &KindDemand,
        id: ObjectRef,
        fields: &Fields,
        metadata: &Fields,
        line: usize,
    ) -> Option<()> {
        if !self.found.kinds.contains(&id.kind) {
            self.found.kinds.insert(id.kind.clone());
        }
        if !kind.queries.iter().any(|query| query.admits(&id)) {
            return Some(());
        }
        let mask = kind.mask_for(&id.name);
        let mut origin = self.origin(line);
        if let Some(origin) = &mut origin
            && metadata.json("uid").is_none()
        {
            origin.field_lines = field_lines(fields, mask);
        }
        let json = &mut self.scratch;
        json.clear();
        json.push_str("{\"apiVersion\":");
        push_string(json, &id.api_version);
        json.push_str(",\"kind\":");
        push_string(json, &id.kind);
        json.push_str(",\"metadata\":{\"name\":");
        push_string(json, &id.name);
        if let Some(namespace) = &id.namespace {
            json.push_str(",\"namespace\":");
            push_string(json, namespace);
        }
        mask.child("metadata").map_or(Some(()), |mask| {
            push_fields(json, metadata, mask, &["name", "namespace"])
        })?;
        json.push('}');
        push_fields(json, fields, mask, &["apiVersion", "kind", "metadata"])?;
        json.push('}');
        let object = Object {
            id: id.into(),
            json: json.as_str().into(),
            origin,
        };
        if kind.queries.iter().any(|query| query.selects(&object)) {
            self.found.objects.push(object);
        }
        Some(())
    }

    fn install_config(&mut self, fields: &Fields, line: usize) -> Result<(), SyntaxError> {
        let mut config = serde_json::Map::new();
        for field in &fields.0 {
            let line = field.line.unwrap_or(line);
            let value = serde_json::from_str(&field.json)
                .map_err(|error| SyntaxError::at(line, json_cause(&error)))?;
            if config.insert(field.key.to_string(), value).is_some() {
                return Err(SyntaxError::at(
                    line,
                    "this key appears twice, which the installer refuses",
                ));
            }
        }
        let origin = self.origin(line).map(|origin| Origin {
            field_lines: field_lines(fields, &Mask::whole()),
            ..origin
        });
        self.keep_install_config(
            &config.into(),
            supplied::is_record_path(self.file.as_deref().unwrap_or_default()),
            origin,
        );
        Ok(())
    }

    fn keep_install_config(&mut self, config: &Value, recorded: bool, origin: Option<Origin>) {
        let object = supplied::install_config(config, recorded, origin);
        if self.demand.kind_of(&object.id).is_some() {
            self.found.kinds.insert(object.id.kind.clone());
            self.found.objects.push(object);
        } else {
            self.found.pass_over(object.id.as_ref().clone());
        }
    }

    fn origin(&self, line: usize) -> Option<Origin> {
        self.file.clone().map(|file| Origin {
            file,
            line,
            field_lines: Vec::new(),
        })
    }
}

fn push_fields(json: &mut String, fields: &Fields, mask: &Mask, written: &[&str]) -> Option<()> {
    for field in fields
        .0
        .iter()
        .filter(|field| !written.contains(&field.key.as_ref()))
    {
        if let Some(mask) = mask.child(&field.key) {
            json.push(',');
            push_string(json, &field.key);
            json.push(':');
            mask.cut(&field.json, json)?;
        }
    }
    Some(())
}

pub(super) fn push_string(json: &mut String, text: &str) {
    // Folding without a branch lets the compiler check many bytes at once.
    if text.bytes().fold(false, |found, byte| {
        found | (byte < b' ') | (byte == b'"') | (byte == b'\\')
    }) {
        json.push_str(&Value::from(text).to_string());
    } else {
        json.extend(["\"", text, "\""]);
    }
}

/// The line of each kept field of a top-level document.
fn field_lines(fields: &Fields, mask: &Mask) -> Vec<(FieldPath, usize)> {
    const DEEPEST: usize = 12;
    fn descend(
        path: FieldPath,
        json: &str,
        mut line: usize,
        mask: &Mask,
        lines: &mut Vec<(FieldPath, usize)>,
    ) {
        lines.push((path.clone(), line));
        if path.keys().len() == DEEPEST {
            return;
        }
        let (fields, items) = (
            Fields::of(json),
            serde_json::from_str::<Vec<&RawValue>>(json).unwrap_or_default(),
        );
        let named = fields.0.iter().filter_map(|field| {
            Some((
                field.key.to_string(),
                field.json.as_ref(),
                mask.child(&field.key)?,
            ))
        });
        let numbered = items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item.get(), mask));
        let mut counted = 0;
        for (key, inner, mask) in named.chain(numbered) {
            let offset = inner.as_ptr().addr() - json.as_ptr().addr();
            line += count_lines(&json[counted..offset]);
            counted = offset;
            descend(path.child(key), inner, line, mask, lines);
        }
    }
    let mut lines = Vec::new();
    for field in &fields.0 {
        if let (Some(line), Some(mask)) = (field.line, mask.child(&field.key)) {
            descend(
                FieldPath::of([field.key.as_ref()]),
                &field.json,
                line,
                mask,
                &mut lines,
            );
        }
    }
    lines
}

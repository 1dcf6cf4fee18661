//! Keeps the objects that are in demand, cut down to the fields that are.

use super::fields::Fields;
use super::{SyntaxError, count_lines, json_cause, recognise};
use noderoles_engine::snapshot::{
    Demand, FieldPath, KindDemand, Mask, Object, ObjectRef, Origin, supplied,
};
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
    /// The objects whose kinds are not needed.
    pub unwanted: Vec<ObjectRef>,
    /// Every document that is not in a list, needed or not.
    pub documents: Vec<ObjectRef>,
    /// The last list.
    pub list: Option<ListHeader>,
}

pub struct ListHeader {
    pub kind: String,
    /// Asks the API server for the next page.
    pub continue_token: Option<String>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.unwanted.is_empty() && self.list.is_none()
    }
}

pub struct Collector<'a> {
    demand: &'a Demand,
    file: Option<Arc<str>>,
    /// Overrides the kind of each item, as the items of a metadata-only list do not name their real kind.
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
        self.found.unwanted.extend(part.found.unwanted);
        self.found.documents.extend(part.found.documents);
        if part.found.list.is_some() {
            self.found.list = part.found.list;
        }
    }

    pub(super) fn add_list(&mut self, list: &Fields) {
        let kind = list.text("kind").unwrap_or_default();
        let api_version = list.text("apiVersion");
        let group = api_version.as_deref().map(recognise::group_of);
        if let Some(wanted) = self.demand.kind(group, kind.trim_end_matches("List")) {
            self.found.kinds.insert(wanted.resource.kind.clone());
        }
        self.found.list = Some(ListHeader {
            kind: kind.into_owned(),
            continue_token: list.child("metadata").text("continue").map(Into::into),
        });
    }

    /// The mask that `add_object` will use for `spec` or `status`, if the fields before it already tell the kind.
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
        kind.common_mask()?.child(key)
    }

    pub(super) fn add_object(
        &mut self,
        fields: &Fields,
        list: Option<&Fields>,
        line: usize,
    ) -> Result<(), SyntaxError> {
        if self.listed_kind.is_none() && recognise::is_install_config(fields) {
            return self.add_install_config(fields, line);
        }
        let metadata = fields.child("metadata");
        let object_type = match self.listed_kind {
            Some(kind) if list.is_some() => Some(recognise::Type::of(&kind.resource)),
            _ => recognise::type_of(fields, &metadata, list, self.file.as_deref(), self.demand),
        };
        let Some(object_type) = object_type else {
            return Ok(());
        };
        let group = object_type.api_version.as_deref().map(recognise::group_of);
        let wanted = self.demand.kind(group, &object_type.kind);
        let id = identify(object_type, wanted, fields, &metadata);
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
        let Some(kind) = wanted else {
            return self.add_unwanted(id, line);
        };
        if id.name.is_empty() {
            return Err(SyntaxError::at(line, format!("a {} has no name", id.kind)));
        }
        self.keep(kind, id, fields, &metadata, line)
    }

    fn add_unwanted(&mut self, id: ObjectRef, line: usize) -> Result<(), SyntaxError> {
        if let Some(kind) = recognise::misspelt(&id, self.demand) {
            self.found.kinds.insert(kind.into());
            let message = format!("the kind must be spelt `{kind}`");
            return Err(SyntaxError::at(line, message));
        }
        self.found.unwanted.push(id);
        Ok(())
    }

    fn keep(
        &mut self,
        kind: &KindDemand,
        id: ObjectRef,
        fields: &Fields,
        metadata: &Fields,
        line: usize,
    ) -> Result<(), SyntaxError> {
        if !self.found.kinds.contains(&id.kind) {
            self.found.kinds.insert(id.kind.clone());
        }
        if !kind.queries.iter().any(|query| query.admits(&id)) {
            return Ok(());
        }
        let mask = kind.mask_for(&id.name);
        let mut origin = self.origin(line);
        // An object with a uid comes from a dump, which nobody edits.
        if let Some(origin) = &mut origin
            && metadata.json("uid").is_none()
        {
            origin.field_lines = field_lines(fields, mask);
        }
        self.scratch.clear();
        push_object(&mut self.scratch, &id, fields, metadata, mask)
            .ok_or_else(|| SyntaxError::too_deep(line))?;
        let object = Object {
            id: id.into(),
            json: self.scratch.as_str().into(),
            origin,
        };
        if kind.queries.iter().any(|query| query.selects(&object)) {
            self.found.objects.push(object);
        }
        Ok(())
    }

    fn add_install_config(&mut self, fields: &Fields, line: usize) -> Result<(), SyntaxError> {
        let mut config = serde_json::Map::new();
        for field in &fields.0 {
            let line = field.line.unwrap_or(line);
            let value = serde_json::from_str(&field.json)
                .map_err(|error| SyntaxError::at(line, json_cause(&error)))?;
            let earlier = config.insert(field.key.to_string(), value);
            if earlier.is_some() {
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
        let recorded = supplied::is_record_path(self.file.as_deref().unwrap_or_default());
        self.keep_install_config(&config.into(), recorded, origin);
        Ok(())
    }

    fn keep_install_config(&mut self, config: &Value, recorded: bool, origin: Option<Origin>) {
        let object = supplied::install_config(config, recorded, origin);
        if self.demand.kind_of(&object.id).is_some() {
            self.found.kinds.insert(object.id.kind.clone());
            self.found.objects.push(object);
        } else {
            self.found.unwanted.push(object.id.as_ref().clone());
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

/// Names an object. What the object leaves out is taken from its kind, if that is a needed one.
fn identify(
    object_type: recognise::Type,
    wanted: Option<&KindDemand>,
    fields: &Fields,
    metadata: &Fields,
) -> ObjectRef {
    let api_version = match (object_type.api_version, wanted) {
        (Some(api_version), _) => api_version.into_owned(),
        (None, Some(kind)) => kind.resource.api_version(),
        (None, None) => String::new(),
    };
    let stated_name = metadata
        .text("name")
        .or_else(|| fields.text("name"))
        .or_else(|| metadata.text("generateName"));
    let name = stated_name
        .as_deref()
        .or(supplied::default_name(&object_type.kind))
        .unwrap_or_default();
    let namespace = match wanted {
        Some(kind) if !kind.resource.namespaced => None,
        _ => metadata.text("namespace"),
    };
    ObjectRef {
        api_version,
        kind: object_type.kind.into_owned(),
        namespace: namespace.map(Into::into),
        name: name.into(),
    }
}

/// Writes an object's identity, and then what the mask keeps of the rest. None if it is nested too deeply.
fn push_object(
    json: &mut String,
    id: &ObjectRef,
    fields: &Fields,
    metadata: &Fields,
    mask: &Mask,
) -> Option<()> {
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
    if let Some(metadata_mask) = mask.child("metadata") {
        push_fields(json, metadata, metadata_mask, &["name", "namespace"])?;
    }
    json.push('}');
    push_fields(json, fields, mask, &["apiVersion", "kind", "metadata"])?;
    json.push('}');
    Some(())
}

fn push_fields(json: &mut String, fields: &Fields, mask: &Mask, written: &[&str]) -> Option<()> {
    for field in &fields.0 {
        if written.contains(&field.key.as_ref()) {
            continue;
        }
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
    // With no early exit, the compiler can check many bytes at once.
    let mut needs_escapes = false;
    for byte in text.bytes() {
        needs_escapes |= (byte < b' ') | (byte == b'"') | (byte == b'\\');
    }
    if needs_escapes {
        json.push_str(&Value::from(text).to_string());
    } else {
        json.extend(["\"", text, "\""]);
    }
}

/// The line of each kept field of a top-level document.
fn field_lines(fields: &Fields, mask: &Mask) -> Vec<(FieldPath, usize)> {
    let mut lines = Vec::new();
    for field in &fields.0 {
        if let (Some(line), Some(mask)) = (field.line, mask.child(&field.key)) {
            let path = FieldPath::of([field.key.as_ref()]);
            push_field_lines(&mut lines, path, &field.json, line, mask);
        }
    }
    lines
}

/// Adds the line of the value `json`, and those of the kept values inside it.
fn push_field_lines(
    lines: &mut Vec<(FieldPath, usize)>,
    path: FieldPath,
    json: &str,
    mut line: usize,
    mask: &Mask,
) {
    const DEEPEST: usize = 12;
    lines.push((path.clone(), line));
    if path.keys().len() == DEEPEST {
        return;
    }
    let mut counted_to = 0;
    let mut visit = |key: String, child: &str, child_mask: &Mask| {
        // A child is a slice of `json`, so its address gives its offset.
        let offset = child.as_ptr().addr() - json.as_ptr().addr();
        line += count_lines(&json[counted_to..offset]);
        counted_to = offset;
        push_field_lines(lines, path.child(key), child, line, child_mask);
    };
    for field in &Fields::of(json).0 {
        if let Some(child_mask) = mask.child(&field.key) {
            visit(field.key.to_string(), &field.json, child_mask);
        }
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    for (index, item) in items.iter().enumerate() {
        visit(index.to_string(), item.get(), mask);
    }
}

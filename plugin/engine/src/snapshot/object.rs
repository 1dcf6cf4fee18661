//! One object, and how it is named.

use super::{FieldPath, Mask};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Names an object. The API version is carried along, but two versions of one object are the same object.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectRef {
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectRef {
    /// None unless the object has an API version, a kind and a name.
    pub fn of(object: &Value) -> Option<Self> {
        let text = |value: &Value| {
            value
                .as_str()
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
        };
        Some(Self {
            api_version: text(&object["apiVersion"])?,
            kind: text(&object["kind"])?,
            namespace: text(&object["metadata"]["namespace"]),
            name: text(&object["metadata"]["name"])?,
        })
    }

    pub fn group(&self) -> &str {
        self.api_version
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    /// In a premise, the empty name stands for every object of the kind.
    pub fn is_whole_kind(&self) -> bool {
        self.name.is_empty()
    }

    pub fn is_node(&self) -> bool {
        self.kind == "Node" && self.group().is_empty()
    }

    /// `KIND/NAME` or `KIND/NAMESPACE/NAME`, for programs. People are shown the same, as a rule.
    pub fn path(&self) -> String {
        let kind = self.kind.to_lowercase();
        match &self.namespace {
            Some(namespace) => format!("{kind}/{namespace}/{}", self.name),
            None => format!("{kind}/{}", self.name),
        }
    }
}

impl Ord for ObjectRef {
    fn cmp(&self, other: &Self) -> Ordering {
        // Equal versions are the usual case, and save finding the groups.
        let compare_groups = || {
            if self.api_version == other.api_version {
                Ordering::Equal
            } else {
                self.group().cmp(other.group())
            }
        };
        self.kind
            .cmp(&other.kind)
            .then_with(compare_groups)
            .then_with(|| self.namespace.cmp(&other.namespace))
            .then_with(|| self.name.cmp(&other.name))
    }
}

impl PartialOrd for ObjectRef {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ObjectRef {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ObjectRef {}

impl Hash for ObjectRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Few objects share both, and hashing less is quicker.
        self.name.hash(state);
        self.namespace.hash(state);
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Many operators have a `config/cluster`, so that would tell nobody which one is meant.
        let is_image_registry = self.kind == "Config"
            && self.name == "cluster"
            && self.group() == "imageregistry.operator.openshift.io";
        if is_image_registry {
            return f.write_str("the image registry");
        }
        f.write_str(&self.path())
    }
}

/// Where in a file an object starts.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: usize,
    /// Known only for manifests outside a list, which are what people edit.
    pub field_lines: Vec<(FieldPath, usize)>,
    /// The file states only some of the object, so what it lacks may still be there.
    pub is_part: bool,
}

impl Origin {
    pub fn new(file: Arc<str>, line: usize) -> Self {
        Self {
            file,
            line,
            field_lines: Vec::new(),
            is_part: false,
        }
    }

    /// The line of a field, or of the nearest field above it that the file has.
    pub fn line_of(&self, field: &FieldPath) -> usize {
        let enclosing = self
            .field_lines
            .iter()
            .filter(|(path, _)| path.contains_ignoring_case(field));
        match enclosing.max_by_key(|(path, _)| path.keys().len()) {
            Some((_, line)) => *line,
            None => self.line,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: Arc<ObjectRef>,
    /// Compact JSON, which takes a fraction of the memory of a tree.
    pub json: Box<str>,
    pub origin: Option<Origin>,
}

impl Object {
    /// Label and annotation values become strings, as they do when a source is read.
    pub fn from_value(value: &Value, origin: Option<Origin>) -> Result<Self> {
        let id =
            ObjectRef::of(value).context("an object needs an apiVersion, a kind and a name")?;
        let mut json = String::new();
        let cut = Mask::whole()
            .with_string_labels()
            .cut(&value.to_string(), &mut json);
        cut.with_context(|| format!("{id} is nested too deeply"))?;
        Ok(Self {
            id: id.into(),
            json: json.into(),
            origin,
        })
    }

    pub fn value(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }

    /// See [`Origin::is_part`].
    pub fn is_part(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_part)
    }

    /// Only an API server gives an object one.
    pub fn uid(&self) -> Option<String> {
        let value = self.value();
        value["metadata"]["uid"].as_str().map(Into::into)
    }

    pub fn set_part(&mut self, is_part: bool) {
        if let Some(origin) = &mut self.origin {
            origin.is_part = is_part;
        }
    }

    pub fn with_value(&self, value: &Value) -> Self {
        Self {
            id: self.id.clone(),
            json: value.to_string().into(),
            origin: self.origin.clone(),
        }
    }

    pub fn labels(&self) -> BTreeMap<String, String> {
        let labels = self.value()["metadata"]["labels"].take();
        serde_json::from_value(labels).unwrap_or_default()
    }
}

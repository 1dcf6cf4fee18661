//! What `api.yaml` says of a kind and its fields.

use crate::source::yaml_as_sent;
use noderoles_engine::snapshot::ObjectRef;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// How the server treats one field. That of a list is that of its items too.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// The fields that tell the items of a list apart. A strategic merge goes by the first alone.
    #[serde(rename = ".keys")]
    pub keys: Vec<String>,
    /// A list of plain values, which are merged one by one.
    #[serde(rename = ".set")]
    pub is_set: bool,
    /// A map that server-side apply takes whole.
    #[serde(rename = ".atomic")]
    pub is_atomic: bool,
    /// A map that a strategic merge takes whole.
    #[serde(rename = ".replaced")]
    pub is_replaced: bool,
    /// A map of alternatives, so `oc apply` clears those that the manifest does not name.
    #[serde(rename = ".union")]
    pub is_union: bool,
    #[serde(rename = ".immutable")]
    pub is_immutable: bool,
    #[serde(rename = ".boolean")]
    pub is_boolean: bool,
    /// If there are any, the server drops every other key of this map.
    #[serde(rename = ".only")]
    pub only_keys: Vec<String>,
    /// A map in which null is stored as the empty string.
    #[serde(rename = ".strings")]
    pub holds_strings: bool,
    #[serde(rename = ".quantities")]
    pub holds_quantities: bool,
    /// The value that is stored as no value.
    #[serde(rename = ".omitted")]
    pub omitted: Option<Value>,
    #[serde(rename = ".default")]
    pub default: Option<Value>,
    /// The default holds only where `type`, beside this field, has this value.
    #[serde(rename = ".forType")]
    pub for_type: Option<String>,
    /// Its default depends on the tag of the `image` beside it.
    #[serde(rename = ".followsImage")]
    pub follows_image: bool,
    /// An old name of this other field.
    #[serde(rename = ".mirrors")]
    pub mirrors: Option<String>,
    #[serde(flatten)]
    pub fields: BTreeMap<String, Shape>,
}

impl Shape {
    /// That of a field of which nothing is known: maps are merged, and lists replaced.
    pub fn plain() -> &'static Self {
        static PLAIN: LazyLock<Shape> = LazyLock::new(Shape::default);
        &PLAIN
    }

    pub fn of(&self, key: &str) -> &Self {
        self.fields.get(key).unwrap_or(Self::plain())
    }

    pub fn merges_items(&self) -> bool {
        self.is_set || !self.keys.is_empty()
    }

    /// What tells an item from the others in a strategic merge.
    pub fn merge_key<'a>(&self, item: &'a Value) -> &'a Value {
        match self.keys.first() {
            Some(key) => &item[key],
            None => item,
        }
    }

    /// The same in server-side apply.
    pub fn identity(&self, item: &Value) -> Value {
        if self.keys.is_empty() {
            return item.clone();
        }
        let mut identity = Map::new();
        for key in &self.keys {
            if let Some(value) = item.get(key).or(self.of(key).default.as_ref()) {
                identity.insert(key.clone(), value.clone());
            }
        }
        identity.into()
    }
}

#[derive(Deserialize)]
struct Table {
    groups: Vec<String>,
    metadata: Shape,
    kinds: BTreeMap<String, Kind>,
    /// For the kinds that are not listed.
    #[serde(skip)]
    other_kind: Kind,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Kind {
    scales: bool,
    selectable: Vec<String>,
    versions: Vec<String>,
    fields: Shape,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let table = yaml_as_sent(include_str!("api.yaml")).expect("api.yaml is YAML");
    let mut table: Table = serde_json::from_value(table).expect("api.yaml is a table of kinds");
    for kind in table.kinds.values_mut().chain([&mut table.other_kind]) {
        let metadata = table.metadata.clone();
        kind.fields.fields.insert("metadata".into(), metadata);
    }
    table
});

/// The API of one kind.
pub struct Api {
    pub shape: &'static Shape,
    /// A part of Kubernetes itself, and no custom resource.
    pub is_built_in: bool,
    kind: &'static Kind,
    /// Of a group that the table does not know, anything may be true.
    is_known: bool,
}

impl Api {
    pub fn of(id: &ObjectRef) -> Self {
        let group = id.group();
        let name = format!("{}.{group}", id.kind);
        let listed = TABLE.kinds.get(name.trim_end_matches('.'));
        let kind = listed.unwrap_or(&TABLE.other_kind);
        Self {
            shape: &kind.fields,
            is_built_in: !group.contains('.') || group.ends_with(".k8s.io"),
            kind,
            is_known: TABLE.groups.iter().any(|known| known == group),
        }
    }

    /// The shape that a patch goes by. A custom resource takes only plain merge patches.
    pub fn patch_shape(&self) -> &Shape {
        if self.is_built_in {
            self.shape
        } else {
            Shape::plain()
        }
    }

    /// For another version than the one that the policies read.
    pub fn may_also_serve(&self, api_version: &str) -> bool {
        let version = api_version.rsplit('/').next().unwrap_or_default();
        !self.is_known || self.kind.versions.iter().any(|known| known == version)
    }

    pub fn may_scale(&self) -> bool {
        self.kind.scales || !self.is_known
    }

    pub fn may_select_by(&self, field: &str) -> bool {
        matches!(field, "metadata.name" | "metadata.namespace")
            || self.kind.selectable.iter().any(|known| known == field)
            || !self.is_known
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It would pass for a field.
    #[test]
    fn no_property_in_the_table_is_misspelt() {
        let mut pending: Vec<_> = TABLE.kinds.values().map(|kind| &kind.fields).collect();
        pending.push(&TABLE.metadata);
        while let Some(shape) = pending.pop() {
            for (key, field) in &shape.fields {
                assert!(!key.starts_with('.'), "{key}");
                pending.push(field);
            }
        }
    }
}

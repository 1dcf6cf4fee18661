//! A set of labels.

use crate::{Json, keys};

/// The labels of an object or a template.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labels(&'static [(&'static str, Json)]);

impl Labels {
    pub fn new(map: Json) -> Self {
        Self(map.entries())
    }

    pub fn get(self, key: &str) -> Option<&'static str> {
        crate::json::find(self.0, key).map(|value| value.text().unwrap_or_default())
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn iter(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0
            .iter()
            .map(|(key, value)| (*key, value.text().unwrap_or_default()))
    }

    /// Whether `other` has each of these labels, with the same value.
    pub fn is_within(self, other: Self) -> bool {
        self.iter()
            .all(|(key, value)| other.get(key) == Some(value))
    }

    /// A copy with this label set or, if no value is given, removed.
    pub fn with(self, key: &'static str, value: Option<&'static str>) -> Self {
        self.with_all(&[(key, value)])
    }

    /// The same for several labels. A copy is never freed, so only one is made.
    pub(crate) fn with_all(self, edits: &[(&'static str, Option<&'static str>)]) -> Self {
        let mut entries = self.0.to_vec();
        for &(key, value) in edits {
            entries.retain(|(name, _)| *name != key);
            entries.extend(value.map(|value| (key, Json::Text(value))));
        }
        entries.shrink_to_fit();
        Self(entries.leak())
    }

    /// The ROLES column of `oc get nodes`, sorted.
    pub fn roles(self) -> Vec<&'static str> {
        crate::text::sorted(self.iter().filter_map(role))
    }

    pub fn has_role(self) -> bool {
        self.iter().any(|label| role(label).is_some())
    }

    pub(crate) fn to_json(self) -> Json {
        Json::Map(self.0)
    }
}

fn role((key, value): (&'static str, &'static str)) -> Option<&'static str> {
    let role = if key == keys::LEGACY_ROLE {
        value
    } else {
        key.strip_prefix(keys::ROLE_PREFIX)?
    };
    if role.is_empty() { None } else { Some(role) }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        Json::Map(self.0) == Json::Map(other.0)
    }
}

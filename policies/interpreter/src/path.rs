//! Paths to fields.

use crate::mistake::{Mistake, Text};
use noderoles_sdk::{Json, segments};
use std::fmt;

/// Keys only. As in a need, a path goes through a list to each of its items.
#[derive(Clone, Default, PartialEq)]
pub struct Path(Vec<String>);

impl Path {
    pub fn parse(written: &Text) -> Result<Self, Mistake> {
        let text = written
            .value
            .strip_prefix("object.")
            .unwrap_or(&written.value);
        let keys = segments(text).filter(|key| *key != "*");
        let keys: Vec<_> = keys.map(|key| key.trim_matches(['"', '\''])).collect();
        if keys.is_empty() || !keys.iter().all(|key| can_spell(key)) {
            let message = format!(
                "`{text}` is not a field such as spec.taints or metadata.labels[example.com/team]"
            );
            return Err(Mistake::at(written, message));
        }
        Ok(Self::of(&keys))
    }

    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().map(|&key| key.into()).collect())
    }

    pub fn keys(&self) -> &[String] {
        &self.0
    }

    /// None for a key that no path can spell.
    pub fn child(&self, key: &str) -> Option<Self> {
        can_spell(key).then(|| Self([&self.0[..], &[key.into()]].concat()))
    }

    /// Whether `other` is this field or lies below it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    pub fn is_above(&self, other: &Self) -> bool {
        self.contains(other) && self != other
    }

    /// Its values in an object: several if it goes through a list, and a list's items if it ends at one.
    pub fn values_in(&self, object: Json) -> Vec<Json> {
        values_under(&self.0, object)
    }

    pub fn is_map_in(&self, object: Json) -> bool {
        let Some((last, above)) = self.0.split_last() else {
            return true;
        };
        let mut parents = values_under(above, object).into_iter();
        parents.any(|parent| matches!(parent.key(last), Json::Map(_)))
    }
}

fn values_under(keys: &[String], object: Json) -> Vec<Json> {
    let mut values = vec![object];
    for key in keys {
        let mut below = Vec::new();
        for value in values {
            match value.key(key) {
                Json::Null => {}
                Json::List(items) => below.extend_from_slice(items),
                single => below.push(single),
            }
        }
        values = below;
    }
    values
}

fn can_spell(key: &str) -> bool {
    !key.is_empty() && !key.contains([']', '*'])
}

/// As the interface takes it. Any key may stand in brackets, and the plugin shows it its own way.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|key| write!(f, "[{key}]"))
    }
}

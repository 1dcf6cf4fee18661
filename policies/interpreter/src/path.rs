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
        let path = Self::of(&keys);
        let is_position = |key: &&str| key.bytes().all(|byte| byte.is_ascii_digit());
        if keys.is_empty()
            || !keys.iter().all(|key| can_spell(key))
            || keys.iter().any(is_position)
            || path.splits_a_label()
        {
            let message = format!(
                "`{text}` is not a field such as spec.taints[*].key or metadata.labels[example.com/team]"
            );
            return Err(Mistake::at(written, message));
        }
        Ok(path)
    }

    pub fn is_labels_or_annotations(&self) -> bool {
        ends_in_labels_or_annotations(&self.0)
    }

    /// As `metadata.labels.kubernetes.io/os` does, at its last dot.
    fn splits_a_label(&self) -> bool {
        let mut lengths = 0..self.0.len().saturating_sub(1);
        lengths.any(|length| ends_in_labels_or_annotations(&self.0[..length]))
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
        let mut values = Vec::new();
        visit(&self.0, object, &mut |value| match value {
            Json::List(items) => values.extend_from_slice(items),
            single => values.push(single),
        });
        values
    }

    /// Whether two objects agree on it, and on the way to it.
    pub fn is_alike_in(&self, one: Json, other: Json) -> bool {
        are_alike(&self.0, one, other)
    }

    pub fn is_map_in(&self, object: Json) -> bool {
        let mut is_map = false;
        visit(&self.0, object, &mut |value| {
            is_map |= matches!(value, Json::Map(_))
        });
        is_map
    }
}

fn ends_in_labels_or_annotations(keys: &[String]) -> bool {
    matches!(keys, [.., above, last] if above == "metadata" && (last == "labels" || last == "annotations"))
}

fn are_alike(keys: &[String], one: Json, other: Json) -> bool {
    match (keys.split_first(), one, other) {
        (Some((key, rest)), Json::Map(_), Json::Map(_)) => {
            are_alike(rest, one.key(key), other.key(key))
        }
        (Some(_), Json::List(ones), Json::List(others)) => {
            let mut pairs = ones.iter().zip(others);
            ones.len() == others.len() && pairs.all(|(&one, &other)| are_alike(keys, one, other))
        }
        _ => one == other,
    }
}

fn visit(keys: &[String], value: Json, at_end: &mut dyn FnMut(Json)) {
    match (keys.split_first(), value) {
        (_, Json::Null) => {}
        (None, _) => at_end(value),
        (Some(_), Json::List(items)) => items.iter().for_each(|&item| visit(keys, item, at_end)),
        (Some((key, rest)), _) => visit(rest, value.key(key), at_end),
    }
}

fn can_spell(key: &str) -> bool {
    !key.is_empty() && !key.contains([']', '*'])
}

/// As the interface spells it.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, key) in self.0.iter().enumerate() {
            if key.contains(['.', '/', '[']) {
                write!(f, "[{key}]")?;
            } else {
                let dot = if position == 0 { "" } else { "." };
                write!(f, "{dot}{key}")?;
            }
        }
        Ok(())
    }
}

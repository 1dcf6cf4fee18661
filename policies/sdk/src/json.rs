//! A read-only JSON tree that forgives what hand-written files get wrong.

use serde::{Serialize, Serializer};
use std::fmt;

/// A JSON value. A missing field and a null are both [`Json::Null`], so look-ups chain without unwrapping.
///
/// Parsed input is never freed: it lasts as long as the instance. That makes every value `Copy` and
/// keeps lifetimes out of rules.
#[derive(Clone, Copy, Debug, Default)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'static str),
    List(&'static [Json]),
    Map(&'static [(&'static str, Json)]),
}

impl Json {
    pub fn parse(text: String) -> Result<Self, String> {
        crate::parser::parse(text.leak())
    }

    /// The value at a path such as `spec.taints[0].key` or `metadata.labels[kubernetes.io/os]`.
    pub fn get(self, path: &str) -> Self {
        let mut value = self;
        for segment in segments(path) {
            value = match value {
                Self::List(items) => item_at(items, segment).unwrap_or_default(),
                _ => value.key(segment),
            };
        }
        value
    }

    /// The value under one key, whatever characters the key holds.
    pub fn key(self, key: &str) -> Self {
        find(self.entries(), key).map_or(Self::Null, |value| *value)
    }

    pub fn is_null(self) -> bool {
        matches!(self, Self::Null)
    }

    /// A string, or a number or boolean that was written where a string belongs.
    pub fn text(self) -> Option<&'static str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Bool(value) => Some(if value { "true" } else { "false" }),
            Self::Int(_) | Self::Float(_) => Some(self.to_string().leak()),
            _ => None,
        }
    }

    /// An integer, quoted or not.
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// An integer that is not negative, such as a number of replicas.
    pub fn count(self) -> Option<usize> {
        self.int()?.try_into().ok()
    }

    /// The number in a text such as `30%`.
    pub fn percent(self) -> Option<usize> {
        self.text()?.strip_suffix('%')?.parse().ok()
    }

    /// Seconds since the Unix epoch, for a time as the API server writes it.
    pub fn time(self) -> Option<i64> {
        crate::time::parse(self.text()?)
    }

    /// A boolean, quoted or not.
    pub fn bool(self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(value),
            // Kubernetes reads YAML 1.1, which has more words for the two values.
            Self::Text(text) => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" | "y" | "on" => Some(true),
                "false" | "no" | "n" | "off" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    /// The items of an array; none for anything else.
    pub fn items(self) -> &'static [Self] {
        if let Self::List(items) = self {
            items
        } else {
            &[]
        }
    }

    /// The entries of an object; none for anything else.
    pub fn entries(self) -> &'static [(&'static str, Self)] {
        if let Self::Map(entries) = self {
            entries
        } else {
            &[]
        }
    }
}

fn item_at(items: &[Json], index: &str) -> Option<Json> {
    let index: usize = index.parse().ok()?;
    items.get(index).copied()
}

/// The hottest loop of every policy. In WebAssembly `==` on strings calls a `memcmp` that takes a byte at a time.
#[inline(always)]
pub(crate) fn find<'a>(entries: &'a [(&str, Json)], key: &str) -> Option<&'a Json> {
    for (name, value) in entries {
        if name.len() == key.len() && are_equal(name.as_bytes(), key.as_bytes()) {
            return Some(value);
        }
    }
    None
}

/// Compares two slices of the same length, eight bytes at a time. It starts at the end, where label keys differ.
#[inline(always)]
fn are_equal(mut ours: &[u8], mut theirs: &[u8]) -> bool {
    while let Some((our_rest, our_chunk)) = ours.split_last_chunk()
        && let Some((their_rest, their_chunk)) = theirs.split_last_chunk()
    {
        if u64::from_ne_bytes(*our_chunk) != u64::from_ne_bytes(*their_chunk) {
            return false;
        }
        ours = our_rest;
        theirs = their_rest;
    }
    ours.iter().zip(theirs).all(|(a, b)| a == b)
}

/// The keys and indexes of a field path.
pub fn segments(mut path: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        path = path.strip_prefix('.').unwrap_or(path);
        if path.is_empty() {
            return None;
        }
        let (segment, rest) = split_first_segment(path);
        path = rest;
        Some(segment)
    })
}

#[inline(always)]
fn split_first_segment(path: &str) -> (&str, &str) {
    if let Some(inside) = path.strip_prefix('[') {
        return inside.split_once(']').unwrap_or((inside, ""));
    }
    let end = path.bytes().position(|byte| matches!(byte, b'.' | b'['));
    path.split_at(end.unwrap_or(path.len()))
}

/// Objects are equal whatever the order of their keys.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => {
                a == b || (a.len() == b.len() && a.iter().all(|entry| b.contains(entry)))
            }
            _ => false,
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        f.write_str(&text)
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int(value) => serializer.serialize_i64(value),
            Self::Float(value) => serializer.serialize_f64(value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().copied()),
        }
    }
}

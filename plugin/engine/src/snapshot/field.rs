//! Paths to fields, in the syntax of the policy interface: `metadata.labels[kubernetes.io/os]`.

use super::Scanner;
use anyhow::{Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;
use std::str::FromStr;

const MAX_KEYS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FieldPath(Vec<String>);

impl FieldPath {
    pub fn of<Key: Into<String>>(keys: impl IntoIterator<Item = Key>) -> Self {
        Self(keys.into_iter().map(Into::into).collect())
    }

    pub fn keys(&self) -> &[String] {
        &self.0
    }

    pub fn child(&self, key: impl Into<String>) -> Self {
        let mut child = self.clone();
        child.0.push(key.into());
        child
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0[..length].to_vec())
    }

    /// Whether `other` is this field or lies below it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    pub fn contains_ignoring_case(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    /// The keys without `[*]`, which masks and grants do not need: they apply to every item of an array.
    pub fn named_keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|key| *key != "*")
    }

    /// As RFC 6901 spells it.
    pub fn pointer(&self) -> String {
        self.0
            .iter()
            .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
            .collect()
    }

    /// A null counts as absent, as it does for the API server.
    pub fn find<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        object
            .pointer(&self.pointer())
            .filter(|value| !value.is_null())
    }

    /// The same in JSON text, which is not parsed.
    pub fn find_in_text<'a>(&self, json: &'a str) -> Option<&'a str> {
        let mut found = json;
        for key in &self.0 {
            found = member_of(found, key)?;
        }
        (found != "null").then_some(found)
    }

    /// How many of the leading keys lead to something in `object`.
    pub fn depth_in(&self, object: &Value) -> usize {
        (1..=self.0.len())
            .take_while(|length| self.prefix(*length).find(object).is_some())
            .count()
    }
}

/// The value under a key of an object, or at an index of an array.
fn member_of<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let mut scanner = Scanner::new(json);
    let mut member = None;
    if scanner.peek()? == b'[' {
        let mut items = Vec::new();
        scanner.items(|scanner| scanner.value().map(|item| items.push(item)))?;
        return items.get(key.parse::<usize>().ok()?).copied();
    }
    scanner.entries(|scanner, name| {
        let value = scanner.value()?;
        if name == key {
            member = Some(value);
        }
        Some(())
    })?;
    member
}

impl FromStr for FieldPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut keys = Vec::new();
        let mut rest = text;
        loop {
            let (key, after_key) = match rest.strip_prefix('[') {
                Some(inside) => inside.split_once(']').unwrap_or(("", "")),
                None => {
                    let end = rest.find(['.', '[']).unwrap_or(rest.len());
                    rest.split_at(end)
                }
            };
            ensure!(
                !key.is_empty() && keys.len() < MAX_KEYS,
                "`{text}` is not a field path"
            );
            keys.push(key.to_owned());
            rest = match after_key.as_bytes().first() {
                None => return Ok(Self(keys)),
                Some(b'.') => &after_key[1..],
                Some(b'[') => after_key,
                Some(_) => bail!("`{text}` is not a field path"),
            };
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, key) in self.0.iter().enumerate() {
            let is_index = key.bytes().all(|byte| byte.is_ascii_digit());
            if is_index || key.contains(['.', '/', '[', '*']) {
                write!(f, "[{key}]")?;
            } else if position == 0 {
                f.write_str(key)?;
            } else {
                write!(f, ".{key}")?;
            }
        }
        Ok(())
    }
}

impl TryFrom<String> for FieldPath {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_survive_printing_and_become_pointers() {
        for (text, pointer) in [
            ("spec.taints", "/spec/taints"),
            ("metadata.labels[a.io/b~c]", "/metadata/labels/a.io~1b~0c"),
            ("compute[0].zones[*]", "/compute/0/zones/*"),
        ] {
            let path: FieldPath = text.parse().unwrap();
            assert_eq!(
                (path.to_string().as_str(), path.pointer().as_str()),
                (text, pointer)
            );
        }
    }

    #[test]
    fn a_field_is_found_in_text_as_in_a_tree() {
        let json = r#"{"a":{"b":[1,{"c":"x"}],"d":null,"e":true,"e":false},"f.g":{}}"#;
        let tree: Value = serde_json::from_str(json).unwrap();
        for text in [
            "a.b[1].c", "a.b[2]", "a.b.c", "a.d", "a.e", "a.e.x", "[f.g]", "x",
        ] {
            let path: FieldPath = text.parse().unwrap();
            let expected = path.find(&tree).map(Value::to_string);
            assert_eq!(path.find_in_text(json), expected.as_deref(), "{text}");
        }
    }

    #[test]
    fn malformed_paths_are_refused() {
        for text in ["", "a..b", "a.", ".a", "a[b", "a[]", "a[b]c"] {
            assert!(text.parse::<FieldPath>().is_err(), "{text}");
        }
    }
}

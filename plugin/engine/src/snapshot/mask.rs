//! Cuts JSON text down to chosen fields in one pass, without building a tree.

use super::FieldPath;
use super::scanner::Scanner;
use std::borrow::Cow;

/// A set of fields. It applies to each item of an array, so positions never shift.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    /// Everything at and below this place is kept.
    whole: bool,
    /// Values here are strings by definition, however a file spelled them.
    string_map: bool,
    children: Vec<(String, Mask)>,
}

static WHOLE: Mask = Mask {
    whole: true,
    string_map: false,
    children: Vec::new(),
};

impl Mask {
    /// The keys of the fields that every policy gets.
    pub const IDENTITY: [&[&str]; 6] = [
        &["apiVersion"],
        &["kind"],
        &["metadata", "name"],
        &["metadata", "namespace"],
        &["metadata", "uid"],
        &["metadata", "labels"],
    ];

    pub fn of<'a>(paths: impl IntoIterator<Item = &'a FieldPath>) -> Self {
        let mut mask = Self::default();
        for path in paths {
            mask.add(path.named_keys());
        }
        mask
    }

    /// The given fields and those that every policy gets.
    pub fn with_identity<'a>(paths: impl IntoIterator<Item = &'a FieldPath>) -> Self {
        let mut mask = Self::of(paths);
        for keys in Self::IDENTITY {
            mask.add(keys.iter().copied());
        }
        mask
    }

    pub fn whole() -> Self {
        WHOLE.clone()
    }

    pub fn add<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) {
        let mut mask = self;
        for key in keys {
            mask = mask.branch(key);
        }
        mask.whole = true;
    }

    /// Makes the cut turn label and annotation values into strings.
    pub fn with_string_labels(mut self) -> Self {
        let metadata = self.branch("metadata");
        for key in ["labels", "annotations"] {
            if metadata.child(key).is_some() {
                metadata.branch(key).string_map = true;
            }
        }
        self
    }

    /// The child for this key, which is added if there is none.
    fn branch(&mut self, key: &str) -> &mut Self {
        let existing = self.children.iter().position(|(name, _)| name == key);
        let position = existing.unwrap_or(self.children.len());
        if existing.is_none() {
            self.children.push((key.to_owned(), Self::default()));
        }
        let child = &mut self.children[position].1;
        child.whole |= self.whole;
        child
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        let named = self
            .children
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, child)| child);
        if !self.whole {
            return named;
        }
        // A child that is whole too may still have to turn labels into strings.
        match named {
            Some(child) if child.whole => Some(child),
            _ => Some(&WHOLE),
        }
    }

    pub fn covers(&self, path: &FieldPath) -> bool {
        let mut mask = self;
        for key in path.named_keys() {
            let Some(child) = mask.child(key) else {
                return false;
            };
            mask = child;
        }
        mask.whole
    }

    pub fn is_metadata_only(&self) -> bool {
        !self.whole
            && self
                .children
                .iter()
                .all(|(key, _)| matches!(key.as_str(), "apiVersion" | "kind" | "metadata"))
    }

    /// Appends the kept part of `json` to `out`, without white space. Fails as a [`Scanner`] does.
    pub fn cut(&self, json: &str, out: &mut String) -> Option<()> {
        self.cut_next(&mut Scanner::new(json), out)
    }

    /// The same for the next value of a larger text.
    pub fn cut_next(&self, scanner: &mut Scanner, out: &mut String) -> Option<()> {
        self.copy::<false>(scanner, out)
    }

    /// The same, but faster, for text that has been cut before.
    pub fn cut_again(&self, json: &str, out: &mut String) -> Option<()> {
        self.copy::<true>(&mut Scanner::new(json), out)
    }

    fn copy<const IS_COMPACT: bool>(&self, scanner: &mut Scanner, out: &mut String) -> Option<()> {
        match scanner.peek()? {
            _ if IS_COMPACT && self.whole => out.push_str(scanner.value()?),
            b'[' => {
                out.push('[');
                scanner.items(|scanner| {
                    self.copy::<IS_COMPACT>(scanner, out)?;
                    out.push(',');
                    Some(())
                })?;
                close(out, ']');
            }
            b'{' => {
                out.push('{');
                scanner.entries(|scanner, key| {
                    let Some(mask) = self.child(&key) else {
                        return scanner.skip();
                    };
                    match key {
                        // It had no escape, so it needs none.
                        Cow::Borrowed(key) => out.extend(["\"", key, "\""]),
                        Cow::Owned(key) => out.push_str(&serde_json::Value::from(key).to_string()),
                    }
                    out.push(':');
                    if self.string_map {
                        push_as_string(scanner.value()?, out);
                    } else {
                        mask.copy::<IS_COMPACT>(scanner, out)?;
                    }
                    out.push(',');
                    Some(())
                })?;
                close(out, '}');
            }
            _ if self.whole => out.push_str(scanner.value()?),
            // A scalar where fields were asked for holds none of them.
            _ => {
                scanner.skip()?;
                out.push_str("null");
            }
        }
        Some(())
    }
}

fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

fn push_as_string(json: &str, out: &mut String) {
    match json.as_bytes().first() {
        Some(b'"') => out.push_str(json),
        // Null, an object or an array.
        Some(b'n' | b'{' | b'[') => out.push_str("\"\""),
        _ => out.extend(["\"", json, "\""]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noderoles_yaml::MAX_DEPTH;

    fn mask(paths: &[&str]) -> Mask {
        let paths: Vec<FieldPath> = paths.iter().map(|path| path.parse().unwrap()).collect();
        Mask::of(&paths)
    }

    fn cut(mask: &Mask, json: &str) -> String {
        let mut out = String::new();
        mask.cut(json, &mut out).unwrap();
        out
    }

    #[test]
    fn array_positions_never_shift() {
        let json = r#"{"c": [{"x": 1}, "secret", {"type": "Ready", "x": 2}], "d": 1}"#;
        assert_eq!(
            cut(&mask(&["c[*].type"]), json),
            r#"{"c":[{},null,{"type":"Ready"}]}"#
        );
    }

    #[test]
    fn a_wider_path_wins_in_either_order() {
        let json = r#"{"a": {"b": {"c": 1, "d": "x \" y\\"}, "e": [1, 2]}}"#;
        for paths in [["a", "a.b.c"], ["a.b.c", "a"]] {
            assert_eq!(
                cut(&mask(&paths), json),
                r#"{"a":{"b":{"c":1,"d":"x \" y\\"},"e":[1,2]}}"#
            );
        }
    }

    #[test]
    fn escaped_keys_are_matched() {
        assert_eq!(
            cut(&mask(&["[a/b]"]), r#"{"a\/b": 1, "c": 2}"#),
            r#"{"a/b":1}"#
        );
    }

    #[test]
    fn label_values_become_strings() {
        let json = r#"{"metadata": {"labels": {"a": null, "b": true, "c": 1.10}, "annotations": {"x": 1}}}"#;
        let labels = r#""labels":{"a":"","b":"true","c":"1.10"}"#;
        assert_eq!(
            cut(&Mask::with_identity([]).with_string_labels(), json),
            format!(r#"{{"metadata":{{{labels}}}}}"#)
        );
        assert!(
            cut(&Mask::whole().with_string_labels(), json)
                .contains(&format!(r#"{labels},"annotations":{{"x":"1"}}"#))
        );
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(
            Mask::whole()
                .cut(&nested(MAX_DEPTH), &mut String::new())
                .is_some()
        );
        assert!(
            Mask::whole()
                .cut(&nested(MAX_DEPTH + 1), &mut String::new())
                .is_none()
        );
    }
}

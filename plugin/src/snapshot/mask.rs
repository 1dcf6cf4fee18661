//! Cuts JSON text down to chosen fields in one pass, without building a tree.

use super::FieldPath;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// The deepest nesting that is read. JSON parsers in policies commonly stop at 128.
pub const MAX_DEPTH: usize = 100;

/// A set of fields. It applies to each item of an array, so positions never shift.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    whole: bool,
    /// Values here are strings by definition, however a file spelled them.
    string_map: bool,
    children: Vec<(String, Mask)>,
}

static WHOLE: Mask = Mask { whole: true, string_map: false, children: Vec::new() };

impl Mask {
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
        mask.add(["apiVersion"]);
        mask.add(["kind"]);
        for key in ["name", "namespace", "uid", "labels"] {
            mask.add(["metadata", key]);
        }
        mask
    }

    pub fn whole() -> Self {
        WHOLE.clone()
    }

    pub fn add<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) {
        keys.into_iter().fold(self, Self::branch).whole = true;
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

    fn branch(&mut self, key: &str) -> &mut Self {
        let position = self.children.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
            self.children.push((key.to_owned(), Self::default()));
            self.children.len() - 1
        });
        let child = &mut self.children[position].1;
        child.whole |= self.whole;
        child
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        let named = self.children.iter().find(|(name, _)| name == key).map(|(_, child)| child);
        if self.whole { named.filter(|child| child.whole).or(Some(&WHOLE)) } else { named }
    }

    pub fn covers(&self, path: &FieldPath) -> bool {
        path.named_keys().try_fold(self, Self::child).is_some_and(|mask| mask.whole)
    }

    pub fn is_metadata_only(&self) -> bool {
        !self.whole && self.children.iter().all(|(key, _)| matches!(key.as_str(), "apiVersion" | "kind" | "metadata"))
    }

    /// Appends the kept part of `json` to `out`, without white space.
    pub fn cut(&self, json: &str, out: &mut String) -> serde_json::Result<()> {
        Cut { mask: self, out, compact: false }.deserialize(&mut serde_json::Deserializer::from_str(json))
    }

    /// The same for text that has been through [`Mask::cut`] before.
    pub fn cut_again(&self, json: &str, out: &mut String) -> serde_json::Result<()> {
        Cut { mask: self, out, compact: true }.deserialize(&mut serde_json::Deserializer::from_str(json))
    }

    fn is_verbatim(&self) -> bool {
        self.whole && !self.string_map && self.children.iter().all(|(_, child)| child.is_verbatim())
    }
}

struct Cut<'a> {
    mask: &'a Mask,
    out: &'a mut String,
    compact: bool,
}

impl<'de> DeserializeSeed<'de> for Cut<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        if !self.mask.is_verbatim() {
            return source.deserialize_any(self);
        }
        let json = <&RawValue>::deserialize(source)?.get();
        if self.compact || !json.starts_with(['{', '[']) {
            self.out.push_str(json);
            return Ok(());
        }
        minify(json, self.out).ok_or_else(|| de::Error::custom(format!("nested more than {MAX_DEPTH} levels deep")))
    }
}

/// A scalar where fields were asked for holds none of them.
macro_rules! scalars_become_null {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            self.out.push_str("null");
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Cut<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars_become_null!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.out.push('[');
        while items.next_element_seed(Cut { mask: self.mask, out: self.out, compact: self.compact })?.is_some() {
            self.out.push(',');
        }
        close(self.out, ']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.out.push('{');
        while let Some(key) = entries.next_key::<&RawValue>()? {
            let Some(mask) = self.mask.child(&unquote(key.get())) else {
                entries.next_value::<IgnoredAny>()?;
                continue;
            };
            self.out.push_str(key.get());
            self.out.push(':');
            if self.mask.string_map {
                push_as_string(entries.next_value::<&RawValue>()?.get(), self.out);
            } else {
                entries.next_value_seed(Cut { mask, out: self.out, compact: self.compact })?;
            }
            self.out.push(',');
        }
        close(self.out, '}');
        Ok(())
    }
}

fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

fn unquote(json: &str) -> Cow<'_, str> {
    if json.contains('\\') {
        serde_json::from_str(json).map(Cow::Owned).unwrap_or_default()
    } else {
        Cow::Borrowed(&json[1..json.len() - 1])
    }
}

fn push_as_string(json: &str, out: &mut String) {
    match json.as_bytes().first() {
        Some(b'"') => out.push_str(json),
        Some(b'n' | b'{' | b'[') => out.push_str("\"\""),
        _ => out.extend(["\"", json, "\""]),
    }
}

/// Copies valid JSON without its white space. Gives up if it is nested too deeply.
fn minify(json: &str, out: &mut String) -> Option<()> {
    let bytes = json.as_bytes();
    let (mut at, mut kept_from, mut depth) = (0, 0, 0);
    while let Some(byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => loop {
                at += memchr::memchr2(b'"', b'\\', &bytes[at..])? + 1;
                if bytes[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            b' ' | b'\n' | b'\r' | b'\t' => {
                out.push_str(&json[kept_from..at - 1]);
                at += bytes[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                kept_from = at;
            }
            b'{' | b'[' if depth == MAX_DEPTH => return None,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    out.push_str(&json[kept_from..]);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mask(paths: &[&str]) -> Mask {
        Mask::of(&paths.iter().map(|path| path.parse().unwrap()).collect::<Vec<_>>())
    }

    fn cut(mask: &Mask, json: &str) -> String {
        let mut out = String::new();
        mask.cut(json, &mut out).unwrap();
        out
    }

    #[test]
    fn array_positions_never_shift() {
        let json = r#"{"c": [{"x": 1}, "secret", {"type": "Ready", "x": 2}], "d": 1}"#;
        assert_eq!(cut(&mask(&["c[*].type"]), json), r#"{"c":[{},null,{"type":"Ready"}]}"#);
    }

    #[test]
    fn a_wider_path_wins_in_either_order() {
        let json = r#"{"a": {"b": {"c": 1, "d": "x \" y\\"}, "e": [1, 2]}}"#;
        for paths in [["a", "a.b.c"], ["a.b.c", "a"]] {
            assert_eq!(cut(&mask(&paths), json), r#"{"a":{"b":{"c":1,"d":"x \" y\\"},"e":[1,2]}}"#);
        }
    }

    #[test]
    fn escaped_keys_are_matched() {
        assert_eq!(cut(&mask(&["[a/b]"]), r#"{"a\/b": 1, "c": 2}"#), r#"{"a\/b":1}"#);
    }

    #[test]
    fn label_values_become_strings() {
        let json = r#"{"metadata": {"labels": {"a": null, "b": true, "c": 1.10}, "annotations": {"x": 1}}}"#;
        let labels = r#""labels":{"a":"","b":"true","c":"1.10"}"#;
        assert_eq!(cut(&Mask::with_identity([]).with_string_labels(), json), format!(r#"{{"metadata":{{{labels}}}}}"#));
        assert!(
            cut(&Mask::whole().with_string_labels(), json).contains(&format!(r#"{labels},"annotations":{{"x":"1"}}"#))
        );
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Mask::whole().cut(&nested(MAX_DEPTH), &mut String::new()).is_ok());
        assert!(Mask::whole().cut(&nested(MAX_DEPTH + 1), &mut String::new()).is_err());
    }
}

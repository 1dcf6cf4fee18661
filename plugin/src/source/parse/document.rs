//! One top-level document, which is either an object or a list whose items are handed on as they are read.

use super::{Collector, SyntaxError, json_cause};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

pub struct Field<'a> {
    pub key: Cow<'a, str>,
    /// Its line breaks are those of the file, also when that was YAML.
    pub json: Cow<'a, str>,
    /// Known for the fields of a top-level document.
    pub line: Option<usize>,
}

/// The top-level fields of an object, still as JSON text. Anything but an object has none.
#[derive(Default)]
pub struct Fields<'a>(pub Vec<Field<'a>>);

impl<'a> Fields<'a> {
    pub fn parse(json: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub fn json(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|field| field.key == key).map(|field| field.json.as_ref()).filter(|json| *json != "null")
    }

    /// A string, or a number that stands for one. An empty string counts as absent.
    pub fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        let json = self.json(key)?.trim();
        let text = match json.as_bytes().first()? {
            b'"' => serde_json::from_str::<Key>(json).ok()?.0,
            b'{' | b'[' => return None,
            _ => json.into(),
        };
        Some(text).filter(|text| !text.is_empty())
    }

    pub fn child(&self, key: &str) -> Fields<'_> {
        self.json(key).and_then(|json| Fields::parse(json).ok()).unwrap_or_default()
    }

    fn into_owned(self) -> Fields<'static> {
        let own = |field: Field| Field {
            key: field.key.into_owned().into(),
            json: field.json.into_owned().into(),
            line: field.line,
        };
        Fields(self.0.into_iter().map(own).collect())
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Fields::default())
    }
}

macro_rules! scalars_have_no_fields {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars_have_no_fields!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((Key(key), json)) = entries.next_entry::<Key, &RawValue>()? {
            self.0.push(Field { key, json: json.get().into(), line: None });
        }
        Ok(self)
    }
}

pub struct Document<'c, 'd> {
    collector: &'c mut Collector<'d>,
    line: usize,
    fields: Fields<'static>,
    /// From a YAML merge key.
    defaults: Vec<Field<'static>>,
    is_list: bool,
    /// Items with no kind of their own, met before the list's: sorted keys put `kind` after `items`.
    waiting: Vec<(Fields<'static>, usize)>,
}

impl<'c, 'd> Document<'c, 'd> {
    pub fn new(collector: &'c mut Collector<'d>, line: usize) -> Self {
        Self { collector, line, fields: Fields::default(), defaults: Vec::new(), is_list: false, waiting: Vec::new() }
    }

    pub fn field(&mut self, key: String, json: String, line: usize) -> Result<(), SyntaxError> {
        // Two files joined without `---` read as one document, of which half would be lost.
        if matches!(key.as_str(), "apiVersion" | "kind" | "metadata" | "spec") && self.fields.json(&key).is_some() {
            return Err(SyntaxError::at(line, format!("`{key}` appears twice in one document; is a `---` missing?")));
        }
        self.is_list |= key == "items" && json == "null";
        self.fields.0.push(Field { key: key.into(), json: json.into(), line: Some(line) });
        Ok(())
    }

    pub fn default_field(&mut self, key: String, json: String, line: usize) {
        self.defaults.push(Field { key: key.into(), json: json.into(), line: Some(line) });
    }

    pub fn start_items(&mut self) {
        self.is_list = true;
    }

    pub fn item(&mut self, item: Fields, line: usize) -> Result<(), SyntaxError> {
        if item.json("kind").is_none() && self.fields.json("kind").is_none() && self.fields.json("apiVersion").is_some()
        {
            self.waiting.push((item.into_owned(), line));
            return Ok(());
        }
        match item.json("items").filter(|_| item.text("kind").is_some_and(|kind| kind.ends_with("List"))) {
            Some(items) => {
                let items: Vec<Fields> =
                    serde_json::from_str(items).map_err(|_| SyntaxError::at(line, "`items` is not a list"))?;
                self.collector.list(&item);
                items.iter().try_for_each(|inner| self.collector.object(inner, Some(&item), line))
            }
            None => self.collector.object(&item, Some(&self.fields), line),
        }
    }

    pub fn item_from_json(&mut self, json: &str, line: usize) -> Result<(), SyntaxError> {
        self.item(Fields::parse(json).map_err(|error| SyntaxError::at(line, json_cause(&error)))?, line)
    }

    pub fn finish(mut self) -> Result<(), SyntaxError> {
        for field in self.defaults {
            if self.fields.json(&field.key).is_none() {
                self.fields.0.push(field);
            }
        }
        let kind = self.fields.text("kind");
        if !self.is_list && !kind.as_ref().is_some_and(|kind| kind.ends_with("List")) {
            return self.collector.object(&self.fields, None, self.line);
        }
        // YAML that is cut short is often still valid, but `oc` writes the kind last.
        if kind.is_none() && self.fields.json("apiVersion").is_some() {
            return Err(SyntaxError::at(self.line, "the list has no `kind`, so the file seems to be cut short"));
        }
        self.collector.list(&self.fields);
        self.waiting.iter().try_for_each(|(item, line)| self.collector.object(item, Some(&self.fields), *line))
    }
}

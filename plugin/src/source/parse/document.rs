//! One top-level document, which is either an object or a list whose items are handed on as they are read.

use super::fields::{Field, Fields};
use super::{Collector, SyntaxError};
use noderoles_engine::snapshot::Scanner;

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
        Self {
            collector,
            line,
            fields: Fields::default(),
            defaults: Vec::new(),
            is_list: false,
            waiting: Vec::new(),
        }
    }

    pub fn field(&mut self, key: String, json: String, line: usize) -> Result<(), SyntaxError> {
        // Two files joined without `---` read as one document, of which half would be lost.
        if matches!(key.as_str(), "apiVersion" | "kind" | "metadata" | "spec")
            && self.fields.json(&key).is_some()
        {
            return Err(SyntaxError::at(
                line,
                format!("`{key}` appears twice in one document; is a `---` missing?"),
            ));
        }
        if key == "items" && json == "null" {
            self.is_list = true;
        }
        self.fields.0.push(Field {
            key: key.into(),
            json: json.into(),
            line: Some(line),
        });
        Ok(())
    }

    pub fn default_field(&mut self, key: String, json: String, line: usize) {
        self.defaults.push(Field {
            key: key.into(),
            json: json.into(),
            line: Some(line),
        });
    }

    pub fn start_items(&mut self) {
        self.is_list = true;
    }

    fn item(&mut self, item: Fields, line: usize) -> Result<(), SyntaxError> {
        if item.json("kind").is_none()
            && self.fields.json("kind").is_none()
            && self.fields.json("apiVersion").is_some()
        {
            self.waiting.push((item.into_owned(), line));
            return Ok(());
        }
        if let Some(items) = item.json("items")
            && has_list_kind(&item)
        {
            return self.nested_list(&item, items, line);
        }
        self.collector.add_object(&item, Some(&self.fields), line)
    }

    fn nested_list(&mut self, list: &Fields, items: &str, line: usize) -> Result<(), SyntaxError> {
        let Some(items) = Fields::of_items(items) else {
            return Err(SyntaxError::at(line, "`items` is not a list"));
        };
        self.collector.add_list(list);
        for item in &items {
            self.collector.add_object(item, Some(list), line)?;
        }
        Ok(())
    }

    /// Takes the item with which `text` starts, and returns its length. If the scanner refuses it, nothing is taken.
    pub fn item_at(&mut self, text: &str, line: usize) -> Result<Option<usize>, SyntaxError> {
        let mut scanner = Scanner::new(text);
        let item = Fields::read(&mut scanner, |before, key| {
            self.collector.mask_ahead(before, key)
        });
        let Some(item) = item else {
            return Ok(None);
        };
        let length = scanner.position();
        // An item with no fields may be a number, and one that ends with the text may go on beyond it.
        if item.0.is_empty() && length >= text.len() {
            return Ok(None);
        }
        self.item(item, line)?;
        Ok(Some(length))
    }

    pub fn finish(mut self) -> Result<(), SyntaxError> {
        for field in self.defaults {
            if self.fields.json(&field.key).is_none() {
                self.fields.0.push(field);
            }
        }
        if !self.is_list && !has_list_kind(&self.fields) {
            return self.collector.add_object(&self.fields, None, self.line);
        }
        // YAML that is cut short is often still valid, but `oc` writes the kind last.
        if self.fields.text("kind").is_none() && self.fields.json("apiVersion").is_some() {
            return Err(SyntaxError::at(
                self.line,
                "the list has no `kind`, so the file seems to be cut short",
            ));
        }
        self.collector.add_list(&self.fields);
        for (item, line) in &self.waiting {
            self.collector.add_object(item, Some(&self.fields), *line)?;
        }
        Ok(())
    }
}

fn has_list_kind(fields: &Fields) -> bool {
    fields
        .text("kind")
        .is_some_and(|kind| kind.ends_with("List"))
}

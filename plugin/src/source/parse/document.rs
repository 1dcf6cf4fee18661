//! One top-level document, which is either an object or a list whose items are handed on as they are read.

use super::fields::{Field, Fields};
use super::{Collector, SyntaxError};
use crate::snapshot::Scanner;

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
        self.is_list |= key == "items" && json == "null";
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
        match item
            .json("items")
            .filter(|_| item.text("kind").is_some_and(|kind| kind.ends_with("List")))
        {
            Some(items) => {
                let items = Fields::of_items(items)
                    .ok_or_else(|| SyntaxError::at(line, "`items` is not a list"))?;
                self.collector.list(&item);
                items
                    .iter()
                    .try_for_each(|inner| self.collector.object(inner, Some(&item), line))
            }
            None => self.collector.object(&item, Some(&self.fields), line),
        }
    }

    /// Takes the item with which `text` starts, and returns its length. If the scanner refuses it, nothing is taken.
    pub fn item_at(&mut self, text: &str, line: usize) -> Result<Option<usize>, SyntaxError> {
        let mut scanner = Scanner::new(text);
        let item = Fields::read(&mut scanner, |before, key| {
            self.collector.mask_ahead(before, key)
        });
        // A number that touches the end may go on beyond it.
        let item = item.filter(|item| !item.0.is_empty() || scanner.position() < text.len());
        item.map(|item| self.item(item, line).map(|()| scanner.position()))
            .transpose()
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
            return Err(SyntaxError::at(
                self.line,
                "the list has no `kind`, so the file seems to be cut short",
            ));
        }
        self.collector.list(&self.fields);
        self.waiting
            .iter()
            .try_for_each(|(item, line)| self.collector.object(item, Some(&self.fields), *line))
    }
}

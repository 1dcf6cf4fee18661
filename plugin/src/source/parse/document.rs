//! One top-level document, which is either an object or a list whose items are handed on as they are read.

use super::fields::{Field, Fields, Located};
use super::{Collector, SyntaxError, recognise};
use noderoles_engine::snapshot::Scanner;

pub struct Document<'c, 'd> {
    collector: &'c mut Collector<'d>,
    fields: Fields<'static>,
    /// It is known to be a bare array, so no kind will follow its items.
    pub is_array: bool,
    /// Items with no kind of their own, met before the list's: sorted keys put `kind` after `items`.
    waiting: Vec<(Fields<'static>, usize)>,
}

impl<'c, 'd> Document<'c, 'd> {
    pub fn new(collector: &'c mut Collector<'d>) -> Self {
        Self {
            collector,
            fields: Fields::default(),
            is_array: false,
            waiting: Vec::new(),
        }
    }

    /// A list whose items were handed over comes as an empty one.
    pub fn field(&mut self, key: String, json: String, line: usize) {
        self.fields.0.push(Field {
            key: key.into(),
            json: json.into(),
            line: Some(line),
        });
    }

    fn item(&mut self, item: Fields, line: usize) -> Result<(), SyntaxError> {
        let has_kind = item.json("kind").is_some() || self.fields.json("kind").is_some();
        if !has_kind && !self.is_array {
            self.waiting.push((item.into_owned(), line));
            return Ok(());
        }
        self.collector.add(&item, Some(&self.fields), line)
    }

    /// Takes the item with which `text` starts, and returns its length. If the scanner refuses it, nothing is taken.
    pub fn item_at(&mut self, text: &str, line: usize) -> Result<Option<usize>, SyntaxError> {
        let mut scanner = Scanner::new(text);
        let item = Fields::read(&mut scanner, |before, key| {
            self.collector.mask_ahead(before, key)
        });
        let Some(mut item) = item else {
            return Ok(None);
        };
        let length = scanner.position();
        // An item with no fields may be a number, and one that ends with the text may go on beyond it.
        if item.0.is_empty() && length >= text.len() {
            return Ok(None);
        }
        item.find_lines(Located { json: text, line });
        self.item(item, line)?;
        Ok(Some(length))
    }

    /// `line` is where the document starts.
    pub fn finish(self, line: usize) -> Result<(), SyntaxError> {
        let fields = &self.fields;
        let mut lists = fields.0.iter().filter(|field| field.key == "items");
        let is_list = match lists.next() {
            Some(items) => matches!(items.json.as_ref(), "[]" | "null"),
            None => recognise::has_list_kind(fields),
        };
        if !is_list {
            return self.collector.add(fields, None, line);
        }
        if lists.next().is_some() {
            return Err(SyntaxError::at(line, "`items` appears twice in one list"));
        }
        // YAML that is cut short is often still valid, but `oc` writes the kind last.
        if !recognise::has_list_kind(fields) && fields.json("apiVersion").is_some() {
            return Err(SyntaxError::at(
                line,
                "the list has no `kind`, so the file seems to be cut short",
            ));
        }
        self.collector.add_list(fields, line);
        self.add_waiting()
    }

    pub fn add_waiting(self) -> Result<(), SyntaxError> {
        for (item, line) in &self.waiting {
            self.collector.add(item, Some(&self.fields), *line)?;
        }
        Ok(())
    }
}

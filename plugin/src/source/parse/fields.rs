//! The top level of a JSON object, with each value left as text.

use super::count_lines;
use noderoles_engine::snapshot::{Mask, Scanner};
use noderoles_yaml::Document;
use std::borrow::Cow;

/// A JSON value whose line breaks are those of its file, and the line on which it starts.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub json: &'a str,
    pub line: usize,
}

impl<'a> Located<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self {
            json: &document.json,
            line: document.line,
        }
    }

    /// Its fields, if it is an object.
    pub fn fields(self) -> Fields<'a> {
        let mut fields = Fields::of(self.json);
        fields.find_lines(self);
        fields
    }

    /// Its items, if it is an array.
    pub fn items(self) -> Vec<Self> {
        let mut line_of = self.line_finder();
        let mut items = Vec::new();
        Scanner::new(self.json).items(|scanner| {
            let json = scanner.value()?;
            let line = line_of(json);
            items.push(Self { json, line });
            Some(())
        });
        items
    }

    /// Gives the lines of slices of this text, which have to be asked for in order.
    fn line_finder(self) -> impl FnMut(&str) -> usize {
        let mut line = self.line;
        let mut counted_to = 0;
        move |slice| {
            let offset = slice.as_ptr().addr() - self.json.as_ptr().addr();
            line += count_lines(&self.json.as_bytes()[counted_to..offset]);
            counted_to = offset;
            line
        }
    }
}

pub struct Field<'a> {
    pub key: Cow<'a, str>,
    /// Its line breaks are those of the file, also when that was YAML.
    pub json: Cow<'a, str>,
    pub line: Option<usize>,
}

impl Field<'_> {
    pub fn located(&self) -> Option<Located<'_>> {
        Some(Located {
            json: &self.json,
            line: self.line?,
        })
    }
}

/// The fields of a JSON value. Only an object has any.
#[derive(Default)]
pub struct Fields<'a>(pub Vec<Field<'a>>);

impl<'a> Fields<'a> {
    /// For text that is known to be valid.
    pub fn of(json: &'a str) -> Self {
        Self::read(&mut Scanner::new(json), |_, _| None).unwrap_or_default()
    }

    /// Gives each field its line in the text that they were read from. A value that was cut down
    /// is no longer a piece of that text, and then no lines are needed.
    pub fn find_lines(&mut self, text: Located<'a>) {
        let is_cut = |field: &Field| matches!(field.json, Cow::Owned(_));
        if self.0.iter().any(is_cut) {
            return;
        }
        let mut line_of = text.line_finder();
        for field in &mut self.0 {
            field.line = Some(line_of(&field.json));
        }
    }

    /// `mask` is given the fields so far and the next key. If it returns a mask, that value is cut down while it is
    /// read, which saves a second pass.
    pub fn read<'m>(
        scanner: &mut Scanner<'a>,
        mask: impl Fn(&Fields, &str) -> Option<&'m Mask>,
    ) -> Option<Self> {
        let mut fields = Self(Vec::with_capacity(8));
        if scanner.peek()? != b'{' {
            scanner.skip()?;
            return Some(fields);
        }
        scanner.entries(|scanner, key| {
            let json = match mask(&fields, &key) {
                Some(mask) => {
                    let mut kept = String::with_capacity(1000);
                    mask.cut_next(scanner, &mut kept)?;
                    Cow::Owned(kept)
                }
                None => Cow::Borrowed(scanner.value()?),
            };
            fields.0.push(Field {
                key,
                json,
                line: None,
            });
            Some(())
        })?;
        Some(fields)
    }

    /// The last of two equal keys wins, and a null counts as absent.
    pub fn json(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .rfind(|field| field.key == key)
            .map(|field| field.json.as_ref())
            .filter(|json| *json != "null")
    }

    /// A string, or a number that stands for one. An empty string counts as absent.
    pub fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        let json = self.json(key)?.trim();
        let text = match json.as_bytes().first()? {
            b'"' => Scanner::new(json).string()?,
            b'{' | b'[' => return None,
            _ => json.into(),
        };
        if text.is_empty() { None } else { Some(text) }
    }

    pub fn child(&self, key: &str) -> Fields<'_> {
        self.json(key).map(Fields::of).unwrap_or_default()
    }

    /// A field's value. `line` stands in if its own is unknown.
    pub fn located(&self, key: &str, line: usize) -> Option<Located<'_>> {
        let json = self.json(key)?;
        let field = self.0.iter().rfind(|field| field.key == key)?;
        let line = field.line.unwrap_or(line);
        Some(Located { json, line })
    }

    /// The items of a field that is an array.
    pub fn items(&self, key: &str, line: usize) -> Vec<Located<'_>> {
        let array = self.located(key, line);
        array.map(Located::items).unwrap_or_default()
    }

    /// Whether there is something at this path. An empty object or array is nothing.
    pub fn has(&self, path: &[&str]) -> bool {
        match path {
            [] => false,
            [key] => self.json(key).is_some_and(|json| {
                let is_filler = |c: char| c.is_whitespace() || "{}[]".contains(c);
                !json.chars().all(is_filler)
            }),
            [key, below @ ..] => self.child(key).has(below),
        }
    }

    pub fn joins_two_objects(&self) -> bool {
        noderoles_yaml::joins_two_objects(|key| {
            let with_key = self.0.iter().filter(|field| field.key == key);
            with_key.count() > 1
        })
    }

    pub fn into_owned(self) -> Fields<'static> {
        let own = |field: Field| Field {
            key: field.key.into_owned().into(),
            json: field.json.into_owned().into(),
            line: field.line,
        };
        Fields(self.0.into_iter().map(own).collect())
    }
}

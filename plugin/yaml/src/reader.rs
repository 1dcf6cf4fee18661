//! Turns the parser's events into JSON text, one document at a time.

use crate::mapping::{self, Entry};
use crate::printed::Printed;
use crate::scalar::{self, push_string};
use crate::{MAX_DEPTH, SyntaxError};
use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

/// How much text anchors and aliases may copy, beyond ten times the size of the whole.
const MAX_ALIAS_BYTES: usize = 16 << 20;

/// The parser's anchor id for a node that has no anchor.
const NO_ANCHOR: usize = 0;

/// The values of these maps are text, so they keep their spelling.
pub const LABEL_MAPS: [&str; 4] = ["labels", "annotations", "matchLabels", "nodeSelector"];

/// Takes the JSON of one item of a list, and the line on which it starts.
type ItemSink<'s> = &'s mut dyn FnMut(&str, usize) -> Result<(), SyntaxError>;

pub struct Document {
    /// It has a line break for each of the YAML's.
    pub json: String,
    pub line: usize,
}

/// A key that its mapping had before. The last value is used.
#[derive(Debug, PartialEq)]
pub struct RepeatedKey {
    pub key: String,
    pub line: usize,
}

impl RepeatedKey {
    pub fn in_file(&self, file: &str) -> impl fmt::Display {
        let Self { key, line } = self;
        format!("{file}:{line}: duplicate key `{key:.100}`; the last value is used")
    }
}

/// Where in its document a value stands.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    is_label_map: bool,
    is_label_value: bool,
}

impl Place {
    fn of_item(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..Self::default()
        }
    }

    fn of_entry(self, key: &str) -> Self {
        Self {
            depth: self.depth + 1,
            is_label_map: LABEL_MAPS.contains(&key) || (self.is_label_map && key == "<<"),
            is_label_value: self.is_label_map,
        }
    }
}

enum Events<'a> {
    General(Box<Parser<'a, StrInput<'a>>>),
    Printed(Printed<'a>),
}

pub struct Reader<'a> {
    events: Events<'a>,
    first_line: usize,
    /// The line of the latest event.
    line: usize,
    /// The line that `json` has reached.
    json_line: usize,
    json: String,
    /// Those of every mapping that is open, the innermost last.
    entries: Vec<Entry<'a>>,
    anchors: HashMap<usize, String>,
    alias_budget: usize,
    pub repeated_keys: Vec<RepeatedKey>,
    /// If not, a label's `true` or `1` is no text, just as a server would be sent it.
    pub spells_labels: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        let options = granit_parser::options! { emit_comments: false };
        let parser = Parser::new_from_str_with_options(text, options);
        Self::of(Events::General(parser.into()), text, first_line)
    }

    /// Much faster, for one document as a program prints it. Where it fails, [`Self::new`] may not, and
    /// has the better message.
    pub fn of_printed(text: &'a str, first_line: usize) -> Self {
        Self::of(Events::Printed(Printed::new(text)), text, first_line)
    }

    fn of(events: Events<'a>, text: &str, first_line: usize) -> Self {
        Self {
            events,
            first_line,
            line: first_line,
            json_line: first_line,
            json: String::new(),
            entries: Vec::new(),
            anchors: HashMap::new(),
            alias_budget: MAX_ALIAS_BYTES + 10 * text.len(),
            repeated_keys: Vec::new(),
            spells_labels: true,
        }
    }

    /// If the document is a list, or has one under `items`, `sink` is handed each item as it is
    /// read. That list is then empty in the JSON, so a large one is never held whole.
    pub fn next_document(
        &mut self,
        sink: Option<ItemSink>,
    ) -> Result<Option<Document>, SyntaxError> {
        let event = loop {
            match self.next()? {
                Event::StreamEnd => return Ok(None),
                Event::StreamStart | Event::DocumentStart(..) => self.anchors.clear(),
                event => break event,
            }
        };
        let line = self.line;
        self.json_line = line;
        match (event, sink) {
            (Event::SequenceStart(..), Some(sink)) => self.hand_over_items(sink)?,
            (Event::MappingStart(..), sink) => self.mapping(Place::default(), sink)?,
            (event, _) => self.value(event, Place::default())?,
        }
        // Reading the end of the document finds an error that follows its value.
        self.next()?;
        let json = std::mem::take(&mut self.json);
        Ok(Some(Document { json, line }))
    }

    fn next(&mut self) -> Result<Event<'a>, SyntaxError> {
        let next = match &mut self.events {
            Events::Printed(printed) => printed.next_event(),
            Events::General(parser) => match parser.next_event().transpose() {
                Ok(next) => next.map(|(event, span)| (event, span.start.line())),
                Err(error) => {
                    return Err(SyntaxError {
                        line: Some(self.first_line + error.marker().line() - 1),
                        column: Some(error.marker().col() + 1),
                        message: error.info(),
                    });
                }
            },
        };
        let (event, line) = next.ok_or_else(|| self.error("the text is cut short"))?;
        self.line = self.first_line + line - 1;
        Ok(event)
    }

    fn hand_over_items(&mut self, sink: ItemSink) -> Result<(), SyntaxError> {
        let start = self.json.len();
        let line_of_list = self.json_line;
        loop {
            let event = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                break;
            }
            let line = self.line;
            self.json_line = line;
            self.value(event, Place::default())?;
            sink(&self.json[start..], line)?;
            self.json.truncate(start);
        }
        self.json_line = line_of_list;
        self.json.push_str("[]");
        Ok(())
    }

    fn value(&mut self, event: Event<'a>, place: Place) -> Result<(), SyntaxError> {
        if place.depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.line));
        }
        let start = self.json.len();
        let anchor = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = match tag {
                    Some(tag) => !["bool", "float", "int", "null"]
                        .iter()
                        .any(|name| tag.is_yaml_core_schema_tag(name)),
                    None => style != ScalarStyle::Plain,
                };
                let is_label = self.spells_labels && place.is_label_value;
                let keeps_spelling = is_text || (is_label && !scalar::is_null(&text));
                if !keeps_spelling && let Some(literal) = scalar::literal(&text) {
                    self.json.push_str(&literal);
                } else {
                    push_string(&mut self.json, &text);
                }
                anchor
            }
            Event::SequenceStart(_, anchor, _) => {
                self.sequence(place)?;
                anchor
            }
            Event::MappingStart(_, anchor, _) => {
                self.mapping(place, None)?;
                anchor
            }
            Event::Alias(anchor) => {
                let Some(json) = self.anchors.get(&anchor) else {
                    return Err(self.error("an alias lies inside its own anchor"));
                };
                self.json.push_str(json);
                return self.spend_alias_budget(start);
            }
            _ => return Err(self.error("expected a value")),
        };
        if anchor != NO_ANCHOR {
            self.spend_alias_budget(start)?;
            let on_one_line = self.json[start..].replace('\n', "");
            self.anchors.insert(anchor, on_one_line);
        }
        Ok(())
    }

    fn sequence(&mut self, place: Place) -> Result<(), SyntaxError> {
        self.json.push('[');
        for position in 0.. {
            let event = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                break;
            }
            self.start_member(position);
            self.value(event, place.of_item())?;
        }
        self.json.push(']');
        Ok(())
    }

    fn mapping(&mut self, place: Place, mut sink: Option<ItemSink>) -> Result<(), SyntaxError> {
        let start = self.json.len();
        let first_entry = self.entries.len();
        self.json.push('{');
        while let Some(key) = self.next_key()? {
            let line = self.line;
            self.start_member(self.entries.len() - first_entry);
            push_string(&mut self.json, &key);
            self.json.push(':');
            let value_start = self.json.len();
            match (self.next()?, &mut sink) {
                (Event::SequenceStart(..), Some(sink)) if key == "items" => {
                    self.hand_over_items(*sink)?
                }
                (event, _) => self.value(event, place.of_entry(&key))?,
            }
            let value = value_start..self.json.len();
            self.entries.push(Entry { key, line, value });
        }
        self.json.push('}');
        let entries = &self.entries[first_entry..];
        if !mapping::is_settled(entries) {
            let repeated = mapping::settle(&mut self.json, start, entries)?;
            self.repeated_keys.extend(repeated);
        }
        self.entries.truncate(first_entry);
        Ok(())
    }

    fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, SyntaxError> {
        match self.next()? {
            Event::MappingEnd => Ok(None),
            Event::Scalar(key, _, anchor, _) => {
                if anchor != NO_ANCHOR {
                    let mut json = String::new();
                    push_string(&mut json, &key);
                    self.anchors.insert(anchor, json);
                }
                Ok(Some(key))
            }
            Event::Alias(anchor) => {
                if let Some(json) = self.anchors.get(&anchor)
                    && let Ok(key) = serde_json::from_str::<String>(json)
                {
                    return Ok(Some(key.into()));
                }
                Err(self.error("a key is not text"))
            }
            _ => Err(self.error("a key is not text; is this a template?")),
        }
    }

    /// Writes the comma before a member, and the line breaks that put it on its line of the YAML.
    fn start_member(&mut self, position: usize) {
        if position > 0 {
            self.json.push(',');
        }
        while self.json_line < self.line {
            self.json.push('\n');
            self.json_line += 1;
        }
    }

    /// Counts the text from `start` on as copied.
    fn spend_alias_budget(&mut self, start: usize) -> Result<(), SyntaxError> {
        let copied = self.json.len() - start;
        if copied > self.alias_budget {
            let limit = MAX_ALIAS_BYTES >> 20;
            return Err(self.error(format!("aliases expand past the limit of {limit} MiB")));
        }
        self.alias_budget -= copied;
        Ok(())
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::at(self.line, message)
    }
}

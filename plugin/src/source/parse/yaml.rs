//! Rewrites YAML as JSON, one item of a list at a time, keeping each field on its line.

use super::collector::push_string;
use super::document::Document;
use super::fields::Fields;
use super::{Collector, SyntaxError, json_cause};
use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use noderoles_engine::snapshot::MAX_DEPTH;
use serde_json::Value;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// How much text anchors and aliases may copy in one file, beyond ten times its size.
const MAX_ALIAS_BYTES: usize = 16 << 20;

/// The parser's anchor id for a node that has no anchor.
const NO_ANCHOR: usize = 0;

pub fn parse(text: &str, first_line: usize, collector: &mut Collector) -> Result<(), SyntaxError> {
    let mut yaml = Transcoder::new(text, first_line);
    while let Some(event) = yaml.next_document()? {
        let mut document = Document::new(collector, yaml.line);
        match event {
            Event::SequenceStart(..) => yaml.items(&mut document)?,
            Event::MappingStart(..) => yaml.fields(&mut document)?,
            _ => continue,
        }
        document.finish()?;
    }
    Ok(())
}

/// The first document of a small text, as a tree.
pub fn to_value(text: &str) -> Result<Value, SyntaxError> {
    let mut yaml = Transcoder::new(text, 1);
    let Some(event) = yaml.next_document()? else {
        return Ok(Value::Null);
    };
    yaml.value(event)?;
    // Reading the end of the document finds an error that follows the value.
    yaml.next()?;
    serde_json::from_str(&yaml.json)
        .map_err(|error| SyntaxError::at(error.line(), json_cause(&error)))
}

struct Transcoder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: usize,
    /// The line of the latest event.
    line: usize,
    /// The line that `json` has reached.
    json_line: usize,
    json: String,
    anchors: HashMap<usize, String>,
    alias_budget: usize,
}

impl<'a> Transcoder<'a> {
    fn new(text: &'a str, first_line: usize) -> Self {
        let options = granit_parser::options! { emit_comments: false };
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            first_line,
            line: first_line,
            json_line: first_line,
            json: String::new(),
            anchors: HashMap::new(),
            alias_budget: MAX_ALIAS_BYTES + 10 * text.len(),
        }
    }

    fn next(&mut self) -> Result<Event<'a>, SyntaxError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.line = self.first_line + span.start.line() - 1;
                Ok(event)
            }
            Some(Err(error)) => Err(SyntaxError {
                line: Some(self.first_line + error.marker().line() - 1),
                column: Some(error.marker().col() + 1),
                message: error.info(),
            }),
            None => Err(self.error("the text is cut short")),
        }
    }

    /// The first event of the next document's content.
    fn next_document(&mut self) -> Result<Option<Event<'a>>, SyntaxError> {
        loop {
            match self.next()? {
                Event::StreamEnd => return Ok(None),
                Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd => {
                    self.anchors.clear()
                }
                event => return Ok(Some(event)),
            }
        }
    }

    fn fields(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        while let Some(key) = self.next_key()? {
            let line = self.line;
            let event = self.next()?;
            if key == "items" && matches!(event, Event::SequenceStart(..)) {
                self.items(document)?;
                continue;
            }
            self.restart(line);
            self.value(event)?;
            if key == "<<" {
                for field in Fields::of(&self.json).0 {
                    document.default_field(field.key.into(), field.json.into(), line);
                }
            } else {
                document.field(key.into(), self.json.clone(), line)?;
            }
        }
        Ok(())
    }

    fn items(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        document.start_items();
        loop {
            let event = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                return Ok(());
            }
            let line = self.line;
            self.restart(line);
            self.value(event)?;
            // Without something after it, a scalar would be taken to be cut short.
            self.json.push(',');
            let length = document.item_at(&self.json, line)?;
            if length.is_none() {
                return Err(SyntaxError::too_deep(line));
            }
        }
    }

    fn restart(&mut self, line: usize) {
        self.json.clear();
        self.json_line = line;
    }

    fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, SyntaxError> {
        match self.next()? {
            Event::MappingEnd => Ok(None),
            Event::Scalar(key, _, anchor, _) => {
                if anchor != NO_ANCHOR {
                    let json = Value::from(key.as_ref()).to_string();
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

    fn value(&mut self, event: Event<'a>) -> Result<(), SyntaxError> {
        self.nested_value(event, 0)
    }

    fn nested_value(&mut self, event: Event<'a>, depth: usize) -> Result<(), SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.line));
        }
        let start = self.json.len();
        let anchor = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_string = style != ScalarStyle::Plain
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                if !is_string && let Some(literal) = literal(&text) {
                    self.json.push_str(literal);
                } else {
                    push_string(&mut self.json, &text);
                }
                anchor
            }
            Event::SequenceStart(_, anchor, _) => {
                self.sequence(depth)?;
                anchor
            }
            Event::MappingStart(_, anchor, _) => {
                self.mapping(depth)?;
                anchor
            }
            Event::Alias(anchor) => {
                let json = self
                    .anchors
                    .get(&anchor)
                    .ok_or_else(|| self.error("an alias lies inside its own anchor"))?;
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

    fn sequence(&mut self, depth: usize) -> Result<(), SyntaxError> {
        self.json.push('[');
        for position in 0.. {
            let event = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                break;
            }
            self.start_member(position);
            self.nested_value(event, depth + 1)?;
        }
        self.json.push(']');
        Ok(())
    }

    fn mapping(&mut self, depth: usize) -> Result<(), SyntaxError> {
        let start = self.json.len();
        let mut position = 0;
        let mut has_merge_key = false;
        self.json.push('{');
        while let Some(key) = self.next_key()? {
            has_merge_key |= key == "<<";
            self.start_member(position);
            push_string(&mut self.json, &key);
            self.json.push(':');
            let event = self.next()?;
            self.nested_value(event, depth + 1)?;
            position += 1;
        }
        self.json.push('}');
        if has_merge_key {
            self.merge(start);
        }
        Ok(())
    }

    /// Rewrites the mapping that starts at `start` with its `<<` resolved. Its own keys win, then earlier merges.
    fn merge(&mut self, start: usize) {
        let mapping = self.json.split_off(start);
        let own = Fields::of(&mapping);
        let mut inherited = Vec::new();
        for field in own.0.iter().filter(|field| field.key == "<<") {
            match Fields::of_items(&field.json) {
                Some(mappings) => inherited.extend(mappings),
                None => inherited.push(Fields::of(&field.json)),
            }
        }
        let inherited_fields = inherited.iter().flat_map(|fields| &fields.0);
        let mut written = HashSet::<&str>::new();
        self.json.push('{');
        for field in own.0.iter().chain(inherited_fields) {
            if field.key == "<<" || written.contains(field.key.as_ref()) {
                continue;
            }
            if !written.is_empty() {
                self.json.push(',');
            }
            written.insert(&field.key);
            push_string(&mut self.json, &field.key);
            self.json.push(':');
            self.json.push_str(&field.json.replace('\n', ""));
        }
        self.json.push('}');
        // The line breaks are put back at the end, so that later fields stay on their lines.
        self.json.extend(mapping.matches('\n'));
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

/// A plain scalar as a JSON literal. What JSON spells otherwise (`True`, `yes`, `010`) stays text, so that a label or a
/// condition keeps its spelling.
fn literal(text: &str) -> Option<&str> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some("null"),
        "true" | "false" => Some(text),
        _ if is_json_number(text) => Some(text),
        _ => None,
    }
}

fn is_json_number(text: &str) -> bool {
    text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && text.parse::<serde_json::Number>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn own_keys_beat_merged_ones_and_earlier_merges_beat_later() {
        let text =
            "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\nd: {<<: *b}\n";
        let value = to_value(text).unwrap();
        assert_eq!(
            (&value["c"], &value["d"]),
            (&json!({"x": 3, "y": 1, "z": 2}), &value["b"])
        );
    }

    #[test]
    fn scalars_keep_their_spelling() {
        let value =
            to_value("[True, yes, 010, '1', !!str 2, 3, true, ~, 1e999, \"a\\tb\"]").unwrap();
        assert_eq!(
            value,
            json!([
                "True", "yes", "010", "1", "2", 3, true, null, "1e999", "a\tb"
            ])
        );
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..12).map(|level| {
            format!(
                "l{level}: &l{level} [{}]\n",
                format!("*l{}, ", level - 1).repeat(9)
            )
        });
        let error = to_value(&format!("l0: &l0 text\n{}", levels.collect::<String>())).unwrap_err();
        assert!(error.to_string().contains("aliases expand"), "{error}");
    }
}

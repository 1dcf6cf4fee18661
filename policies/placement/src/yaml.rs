//! Reads the YAML that the monitoring ConfigMaps hold as text.

use granit_parser::{Event, Parser, ScalarStyle};
use noderoles_sdk::Json;

/// Aliases share their anchor's value, so a small text can stand for a vast tree.
const MAX_VALUES: usize = 100_000;

/// The parser's id for a value that has no anchor.
const NO_ANCHOR: usize = 0;

/// A sequence or mapping whose end is yet to come.
struct OpenCollection {
    anchor: usize,
    /// For a mapping, keys and values in turn.
    items: Vec<Json>,
    count_at_start: usize,
}

/// A value that an alias can refer to.
struct Anchored {
    anchor: usize,
    value: Json,
    /// How many values it is made of.
    size: usize,
}

/// The first document, with every scalar as text; none if it is not valid YAML.
pub fn parse(text: &'static str) -> Option<Json> {
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut anchored: Vec<Anchored> = Vec::new();
    // How many values there are so far, with every alias expanded.
    let mut count = 0;
    for event in Parser::new_from_str(text) {
        let (event, _) = event.ok()?;
        let mut count_at_start = count;
        let (anchor, value) = match event {
            Event::Scalar(text, style, anchor, _) => (anchor, scalar(text.into_owned(), style)),
            Event::Alias(anchor) => {
                let target = anchored.iter().rfind(|known| known.anchor == anchor)?;
                count += target.size;
                (NO_ANCHOR, target.value)
            }
            Event::SequenceStart(_, anchor, _) | Event::MappingStart(_, anchor, _) => {
                open.push(OpenCollection {
                    anchor,
                    items: Vec::new(),
                    count_at_start,
                });
                continue;
            }
            Event::SequenceEnd => {
                let sequence = open.pop()?;
                count_at_start = sequence.count_at_start;
                (sequence.anchor, Json::List(sequence.items.leak()))
            }
            Event::MappingEnd => {
                let mapping = open.pop()?;
                count_at_start = mapping.count_at_start;
                (mapping.anchor, to_map(&mapping.items))
            }
            _ => continue,
        };
        count += 1;
        if count > MAX_VALUES {
            return None;
        }
        if anchor != NO_ANCHOR {
            let size = count - count_at_start;
            anchored.push(Anchored {
                anchor,
                value,
                size,
            });
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(value),
            None => return Some(value),
        }
    }
    Some(Json::Null)
}

fn scalar(text: String, style: ScalarStyle) -> Json {
    match (style, text.as_str()) {
        (ScalarStyle::Plain, "" | "~" | "null") => Json::Null,
        _ => Json::Text(text.leak()),
    }
}

/// From keys and values in turn. Entries that `<<` merges in give way to those that are written out.
fn to_map(items: &[Json]) -> Json {
    let mut entries = Vec::new();
    let mut to_merge = Vec::new();
    for pair in items.chunks_exact(2) {
        let key = pair[0].text().unwrap_or_default();
        match (key, pair[1]) {
            ("<<", Json::List(mappings)) => to_merge.extend_from_slice(mappings),
            ("<<", mapping) => to_merge.push(mapping),
            (_, value) => entries.push((key, value)),
        }
    }
    for mapping in to_merge {
        for &(key, value) in mapping.entries() {
            if !entries.iter().any(|(present, _)| *present == key) {
                entries.push((key, value));
            }
        }
    }
    Json::Map(entries.leak())
}

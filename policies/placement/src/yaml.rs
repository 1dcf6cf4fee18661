//! Reads the YAML that the monitoring ConfigMaps hold as text.

use granit_parser::{Event, Parser, ScalarStyle};
use noderoles_sdk::Json;

/// Aliases share their anchor's value, so a small text can stand for a vast tree.
const MOST_VALUES: usize = 100_000;

struct Open {
    anchor: usize,
    items: Vec<Json>,
    values_before: usize,
}

/// The first document, with every scalar as text; none if it is not valid YAML.
pub fn parse(text: &'static str) -> Option<Json> {
    let (mut open, mut anchors, mut values) =
        (Vec::<Open>::new(), Vec::<(usize, Json, usize)>::new(), 0);
    for event in Parser::new_from_str(text) {
        let mut values_before = values;
        let (anchor, value) = match event.ok()?.0 {
            Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                if matches!(&*text, "" | "~" | "null") =>
            {
                (anchor, Json::Null)
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Json::Text(text.into_owned().leak())),
            Event::Alias(anchor) => {
                let &(_, value, size) = anchors.iter().rfind(|(known, ..)| *known == anchor)?;
                values += size;
                (0, value)
            }
            Event::SequenceStart(_, anchor, _) | Event::MappingStart(_, anchor, _) => {
                open.push(Open {
                    anchor,
                    items: Vec::new(),
                    values_before,
                });
                continue;
            }
            end @ (Event::SequenceEnd | Event::MappingEnd) => {
                let closed = open.pop()?;
                values_before = closed.values_before;
                let is_list = matches!(end, Event::SequenceEnd);
                (
                    closed.anchor,
                    if is_list {
                        Json::List(closed.items.leak())
                    } else {
                        mapping(&closed.items)
                    },
                )
            }
            _ => continue,
        };
        values += 1;
        if values > MOST_VALUES {
            return None;
        }
        if anchor != 0 {
            anchors.push((anchor, value, values - values_before));
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(value),
            None => return Some(value),
        }
    }
    Some(Json::Null)
}

/// From keys and values in turn. Entries that `<<` merges in give way to those that are written out.
fn mapping(items: &[Json]) -> Json {
    let pairs = items
        .chunks_exact(2)
        .map(|pair| (pair[0].text().unwrap_or_default(), pair[1]));
    let (merges, mut entries): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| *key == "<<");
    for (_, merged) in merges {
        for entry in merged
            .entries()
            .iter()
            .chain(merged.items().iter().flat_map(|item| item.entries()))
        {
            if entries.iter().all(|(key, _)| *key != entry.0) {
                entries.push(*entry);
            }
        }
    }
    Json::Map(entries.leak())
}

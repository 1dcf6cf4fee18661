//! Hands YAML to a collector. A large list is parsed on every core, by cutting it between items.

use super::document::Document;
use super::fields::Located;
use super::{Collector, SyntaxError, client_output, count_lines, json_cause, pod_logs};
use memchr::memmem;
use noderoles_yaml::Reader;
use rayon::prelude::*;
use serde_json::Value;
use std::ops::Range;

const PIECE_BYTES: usize = 1 << 20;

/// The first document of a small text, as a tree.
pub fn to_value(text: &str) -> Result<Value, SyntaxError> {
    tree_of(&noderoles_yaml::to_json(text)?)
}

/// The same, without taking the values of labels for text.
pub fn to_value_as_sent(text: &str) -> Result<Value, SyntaxError> {
    let mut reader = Reader::new(text, 1);
    reader.spells_labels = false;
    let document = reader.next_document(None)?;
    document.map_or(Ok(Value::Null), |document| tree_of(&document.json))
}

fn tree_of(json: &str) -> Result<Value, SyntaxError> {
    serde_json::from_str(json).map_err(|error| SyntaxError::at(error.line(), json_cause(&error)))
}

pub fn parse(text: &str, first_line: usize, collector: &mut Collector) -> Result<(), SyntaxError> {
    let text = pod_logs::blanked(text, first_line)?;
    let (text, failure) = client_output::blank_failures(&text, first_line);
    collector.found.client_failure = failure;
    // An alias may reach across pieces, and errors are best placed by one pass, so any failure means starting over.
    let Some(pieces) = parse_in_pieces(&text, first_line, collector) else {
        return parse_in_one_pass(&text, first_line, collector);
    };
    for piece in pieces {
        collector.found.extend(piece.finish());
    }
    Ok(())
}

fn parse_in_one_pass(
    text: &str,
    first_line: usize,
    collector: &mut Collector,
) -> Result<(), SyntaxError> {
    collect(Reader::new(text, first_line), collector)
}

fn collect(mut reader: Reader, collector: &mut Collector) -> Result<(), SyntaxError> {
    reader.spells_labels = !collector.reads_as_sent();
    loop {
        let mut document = Document::new(collector);
        let mut add_item = |json: &str, line| add_item(&mut document, json, line);
        let Some(rest) = reader.next_document(Some(&mut add_item))? else {
            collector.found.repeated_keys.extend(reader.repeated_keys);
            return Ok(());
        };
        if !rest.json.starts_with('{') {
            document.add_waiting()?;
            collector.found.has_bare_text |= rest.json.starts_with('"');
            continue;
        }
        let fields = Located::of(&rest).fields();
        // The scanner refuses valid text only for its depth.
        if fields.0.is_empty() && rest.json.contains(':') {
            return Err(SyntaxError::too_deep(rest.line));
        }
        for field in fields.0 {
            let line = field.line.unwrap_or(rest.line);
            document.field(field.key.into(), field.json.into(), line);
        }
        document.finish(rest.line)?;
    }
}

fn add_item(document: &mut Document, json: &str, line: usize) -> Result<(), SyntaxError> {
    // Only a mapping can be an object.
    let has_fields = json.starts_with('{') && json.contains(':');
    if has_fields && document.item_at(json, line)?.is_none() {
        return Err(SyntaxError::too_deep(line));
    }
    Ok(())
}

/// Handles what `oc get -o yaml` writes: one `List`, whose items start at the left edge and name their own kinds.
fn parse_in_pieces<'a>(
    text: &str,
    first_line: usize,
    collector: &Collector<'a>,
) -> Option<Vec<Collector<'a>>> {
    if text.len() < 2 * PIECE_BYTES {
        return None;
    }
    let items = find_items(text.as_bytes())?;
    let before_items = &text[..items.start];
    let envelope = [before_items, &text[items.end..]].concat();
    let is_one_list = before_items.trim_end().ends_with("\nitems:") && !envelope.contains("\n---");
    if !is_one_list || to_value(&envelope).ok()?["kind"] != "List" {
        return None;
    }

    let mut pieces = vec![(envelope.as_str(), first_line)];
    let mut line = first_line + count_lines(before_items.as_bytes());
    let mut rest = &text[items];
    while !rest.is_empty() {
        let (piece, after_piece) = rest.split_at(piece_length(rest.as_bytes()));
        pieces.push((piece, line));
        line += count_lines(piece.as_bytes());
        rest = after_piece;
    }
    let read = |reader| {
        let mut collector = collector.fork();
        collect(reader, &mut collector).ok()?;
        Some(collector)
    };
    let parse_piece = |(piece, line)| {
        read(Reader::of_printed(piece, line)).or_else(|| read(Reader::new(piece, line)))
    };
    pieces.into_par_iter().map(parse_piece).collect()
}

/// From the first item at the left edge to the first line that belongs to no item.
fn find_items(text: &[u8]) -> Option<Range<usize>> {
    let start = memmem::find(text, b"\n- ")? + 1;
    let mut line_starts =
        memchr::memchr_iter(b'\n', &text[start..]).map(|offset| start + offset + 1);
    let end = line_starts.find(|line_start| !continues_items(&text[*line_start..]))?;
    Some(start..end)
}

fn continues_items(line: &[u8]) -> bool {
    matches!(line.first(), Some(b' ' | b'\r' | b'\n' | b'#')) || line.starts_with(b"- ")
}

/// A piece ends where the first item starts after `PIECE_BYTES`.
fn piece_length(items: &[u8]) -> usize {
    let beyond = items.get(PIECE_BYTES..).unwrap_or_default();
    match memmem::find(beyond, b"\n- ") {
        Some(offset) => PIECE_BYTES + offset + 1,
        None => items.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noderoles_engine::snapshot::{Demand, Query, Resource};

    #[test]
    fn pieces_give_what_one_pass_gives() {
        let mut demand = Demand::default();
        demand.add(&Query::all(Resource::nodes()), []);
        let padding = "x".repeat(PIECE_BYTES / 4);
        let list = |labels: fn(usize) -> &'static str| {
            let item = |n| {
                format!(
                    "- kind: Node\n  metadata:\n    name: n{n}\n    labels: {}\n  text: |\n    - {padding}\n",
                    labels(n)
                )
            };
            format!(
                "apiVersion: v1\nitems:\n{}kind: List\n",
                (0..12).map(item).collect::<String>()
            )
        };
        let read = |parse: fn(&str, usize, &mut Collector) -> Result<(), SyntaxError>,
                    text: &str| {
            let mut collector = Collector::new(&demand, Some("file"));
            parse(text, 1, &mut collector).unwrap();
            collector
                .finish()
                .entries
                .into_iter()
                .map(|entry| (entry.object.json, entry.object.origin.unwrap().line))
                .collect::<Vec<_>>()
        };
        let plain = list(|_| "{a: b}");
        let aliased = list(|n| if n == 0 { "&all {a: b}" } else { "*all" });
        assert!(
            parse_in_pieces(&plain, 1, &Collector::new(&demand, None))
                .is_some_and(|pieces| pieces.len() > 2)
        );
        assert_eq!(read(parse, &plain).len(), 12);
        assert_eq!(read(parse, &plain), read(parse_in_one_pass, &plain));
        assert_eq!(read(parse, &aliased), read(parse_in_one_pass, &plain));
    }
}

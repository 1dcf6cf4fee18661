//! Parses a large YAML list on every core, by cutting it between items.

use super::{Collector, SyntaxError, count_lines, yaml};
use memchr::memmem;
use rayon::prelude::*;
use std::ops::Range;

const PART_BYTES: usize = 1 << 20;

pub fn parse(text: &str, first_line: usize, collector: &mut Collector) -> Result<(), SyntaxError> {
    // An alias may reach across parts, and errors are best placed by one pass, so any failure means starting over.
    let Some(parts) = parse_in_parts(text, first_line, collector) else {
        return yaml::parse(text, first_line, collector);
    };
    for part in parts {
        collector.join(part);
    }
    Ok(())
}

/// Handles what `oc get -o yaml` writes: one `List`, whose items start at the left edge and name their own kinds.
fn parse_in_parts<'a>(
    text: &str,
    first_line: usize,
    collector: &Collector<'a>,
) -> Option<Vec<Collector<'a>>> {
    if text.len() < 2 * PART_BYTES {
        return None;
    }
    let items = find_items(text.as_bytes())?;
    let before_items = &text[..items.start];
    let envelope = [before_items, &text[items.end..]].concat();
    let is_one_list = before_items.trim_end().ends_with("\nitems:") && !envelope.contains("\n---");
    if !is_one_list || yaml::to_value(&envelope).ok()?["kind"] != "List" {
        return None;
    }

    let mut parts = vec![(envelope.as_str(), first_line)];
    let mut line = first_line + count_lines(before_items);
    let mut rest = &text[items];
    while !rest.is_empty() {
        let (part, after_part) = rest.split_at(part_length(rest.as_bytes()));
        parts.push((part, line));
        line += count_lines(part);
        rest = after_part;
    }
    let parse_part = |(part, line)| {
        let mut collector = collector.fork();
        yaml::parse(part, line, &mut collector).ok()?;
        Some(collector)
    };
    parts.into_par_iter().map(parse_part).collect()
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

/// A part ends where the first item starts after `PART_BYTES`.
fn part_length(items: &[u8]) -> usize {
    let beyond = items.get(PART_BYTES..).unwrap_or_default();
    match memmem::find(beyond, b"\n- ") {
        Some(offset) => PART_BYTES + offset + 1,
        None => items.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noderoles_engine::snapshot::{Demand, Query, Resource};

    #[test]
    fn parts_give_what_one_pass_gives() {
        let mut demand = Demand::default();
        demand.add(&Query::all(Resource::nodes()), []);
        let padding = "x".repeat(PART_BYTES / 4);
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
                .objects
                .into_iter()
                .map(|node| (node.json, node.origin.unwrap().line))
                .collect::<Vec<_>>()
        };
        let plain = list(|_| "{a: b}");
        let aliased = list(|n| if n == 0 { "&all {a: b}" } else { "*all" });
        assert!(
            parse_in_parts(&plain, 1, &Collector::new(&demand, None))
                .is_some_and(|parts| parts.len() > 2)
        );
        assert_eq!(read(parse, &plain).len(), 12);
        assert_eq!(read(parse, &plain), read(yaml::parse, &plain));
        assert_eq!(read(parse, &aliased), read(yaml::parse, &plain));
    }
}

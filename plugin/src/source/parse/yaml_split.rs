//! Parses a large YAML list on every core, by cutting it between items.

use super::{Collector, SyntaxError, count_lines, yaml};
use memchr::memmem;
use rayon::prelude::*;

const PART_BYTES: usize = 1 << 20;

pub fn parse(text: &str, first_line: usize, collector: &mut Collector) -> Result<(), SyntaxError> {
    // An alias may reach across parts, and errors are best placed by one pass, so any failure means starting over.
    match parse_in_parts(text, first_line, collector) {
        Some(parts) => {
            parts.into_iter().for_each(|part| collector.join(part));
            Ok(())
        }
        None => yaml::parse(text, first_line, collector),
    }
}

/// Handles what `oc get -o yaml` writes: one `List`, whose items start at the left edge and name their own kinds.
fn parse_in_parts<'a>(
    text: &str,
    first_line: usize,
    collector: &Collector<'a>,
) -> Option<Vec<Collector<'a>>> {
    let bytes = text.as_bytes();
    if bytes.len() < 2 * PART_BYTES {
        return None;
    }
    let start = memmem::find(bytes, b"\n- ")? + 1;
    let is_outside_items = |at: &usize| {
        !matches!(bytes.get(*at), Some(b' ' | b'\r' | b'\n' | b'#'))
            && !bytes[*at..].starts_with(b"- ")
    };
    let end = memchr::memchr_iter(b'\n', &bytes[start..])
        .map(|at| start + at + 1)
        .find(is_outside_items)?;
    let envelope = [&text[..start], &text[end..]].concat();
    let is_one_list = text[..start].trim_end().ends_with("\nitems:") && !envelope.contains("\n---");
    if !is_one_list || yaml::to_value(&envelope).ok()?["kind"] != "List" {
        return None;
    }

    let (mut parts, mut at, mut line) = (
        vec![(envelope.as_str(), first_line)],
        start,
        first_line + count_lines(&text[..start]),
    );
    while at < end {
        let boundary = bytes
            .get(at + PART_BYTES..end)
            .and_then(|rest| memmem::find(rest, b"\n- "));
        let part = &text[at..boundary.map_or(end, |offset| at + PART_BYTES + offset + 1)];
        parts.push((part, line));
        (at, line) = (at + part.len(), line + count_lines(part));
    }
    let parse_part = |(part, line)| {
        let mut collector = collector.fork();
        yaml::parse(part, line, &mut collector)
            .ok()
            .map(|()| collector)
    };
    parts.into_par_iter().map(parse_part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::{Demand, Query, Resource};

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
        let (plain, aliased) = (
            list(|_| "{a: b}"),
            list(|n| if n == 0 { "&all {a: b}" } else { "*all" }),
        );
        assert!(
            parse_in_parts(&plain, 1, &Collector::new(&demand, None))
                .is_some_and(|parts| parts.len() > 2)
        );
        assert_eq!(read(parse, &plain).len(), 12);
        assert_eq!(read(parse, &plain), read(yaml::parse, &plain));
        assert_eq!(read(parse, &aliased), read(yaml::parse, &plain));
    }
}

//! Reads one file, and decides what a failure to read it means.

use super::decode::{self, Limited};
use super::layout::{self, Expectation};
use crate::source::parse::{self, Collector, Found, SyntaxError};
use anyhow::{Result, anyhow, bail};
use jiff::Timestamp;
use noderoles_engine::snapshot::Demand;
use std::io::{self, BufRead, Read};

/// YAML is held in memory while it is parsed; JSON is streamed.
const MAX_YAML_BYTES: u64 = 1 << 30;
const MAX_JSON_BYTES: u64 = 8 << 30;
const HEAD_BYTES: u64 = 64 << 10;

/// A file, and what came of reading it.
pub struct InputFile {
    pub name: String,
    pub outcome: FileOutcome,
}

pub enum FileOutcome {
    Read(Found),
    PassedOver(String),
    /// It is named like YAML or JSON and is neither, as a template is. It shows no sign of a needed kind.
    Unparsable(String),
    /// It cannot be read, and should hold these needed kinds.
    Broken {
        error: String,
        kinds: Vec<String>,
    },
    /// It says when a dump was taken.
    Time(Timestamp),
}

impl InputFile {
    pub fn passed_over(name: &str, reason: &str) -> Self {
        Self {
            name: name.into(),
            outcome: FileOutcome::PassedOver(reason.into()),
        }
    }

    pub fn broken(name: &str, error: String) -> Self {
        Self {
            name: name.into(),
            outcome: FileOutcome::Broken {
                error,
                kinds: Vec::new(),
            },
        }
    }
}

/// A file that the user named has to be readable.
pub fn read_named(file: &str, content: impl Read, demand: &Demand) -> Result<InputFile> {
    let text = Text::open(content).map_err(|error| anyhow!("cannot read {file}: {error}"))?;
    if text.is_table() {
        bail!(
            "{file} is the table that `oc get` prints, which leaves out what is checked. Run it again with `-o yaml`"
        );
    }
    if text.head.contains('\0') {
        bail!("{file} is not YAML, JSON, or a tar or zip archive");
    }
    let found = text
        .parse(file, demand)
        .map_err(|failure| anyhow!("{}", failure.error.in_file(file)))?;
    if found.is_empty() {
        bail!("{file} holds no Kubernetes object and no install-config");
    }
    Ok(InputFile {
        name: file.into(),
        outcome: FileOutcome::Read(found),
    })
}

/// A file in a folder or archive may be anything. `path` is its place there.
pub fn read_member(file: &str, path: &str, content: &mut dyn Read, demand: &Demand) -> InputFile {
    let expectation = layout::expect(path, demand);
    let outcome = match expectation {
        Expectation::Skip(reason) => FileOutcome::PassedOver(reason.into()),
        Expectation::Time => match read_time(content) {
            Some(time) => FileOutcome::Time(time),
            None => FileOutcome::PassedOver("holds no time".into()),
        },
        _ => read_objects(file, &expectation, content, demand),
    };
    InputFile {
        name: file.into(),
        outcome,
    }
}

fn read_objects(
    file: &str,
    expectation: &Expectation,
    content: &mut dyn Read,
    demand: &Demand,
) -> FileOutcome {
    let expected_kinds = match expectation {
        Expectation::Kind(kind) => vec![kind.clone()],
        _ => Vec::new(),
    };
    let text = match Text::open_compressed(content) {
        Ok(text) => text,
        Err(error) if matches!(expectation, Expectation::Unknown) => {
            return FileOutcome::PassedOver(error.to_string());
        }
        Err(error) => {
            return FileOutcome::Broken {
                error: format!("cannot read {file}: {error}"),
                kinds: expected_kinds,
            };
        }
    };
    if text.is_table() {
        return FileOutcome::PassedOver("a table from `oc get`; use `-o yaml`".into());
    }
    let may_hold_objects = match expectation {
        Expectation::Unknown => text.starts_like_an_object(),
        Expectation::Data => !text.is_json() || text.mentions_an_object(),
        _ => true,
    };
    if !may_hold_objects {
        return FileOutcome::PassedOver("holds no Kubernetes object".into());
    }
    match text.parse(file, demand) {
        Ok(found) if found.is_empty() && !expected_kinds.is_empty() => FileOutcome::Broken {
            error: format!("{file} holds no object"),
            kinds: expected_kinds,
        },
        Ok(found) => FileOutcome::Read(found),
        Err(ParseFailure { error, mut kinds }) => {
            kinds.extend(expected_kinds);
            let error = error.in_file(file);
            if !kinds.is_empty() {
                FileOutcome::Broken { error, kinds }
            } else if matches!(expectation, Expectation::Unknown) {
                FileOutcome::PassedOver(error)
            } else {
                FileOutcome::Unparsable(error)
            }
        }
    }
}

/// The latest time in a `timestamp` file, which has one line for the start of a dump and one for its end.
fn read_time(content: &mut dyn Read) -> Option<Timestamp> {
    let text = decode::to_utf8(content.take(4096)).ok()?;
    let lines = io::BufReader::new(text).lines().map_while(Result::ok);
    lines.filter_map(|line| parse_time(&line)).max()
}

/// Takes RFC 3339, or Go's spelling: `2021-08-03 12:14:13.632016778 +0200 CEST m=+138.3`.
fn parse_time(line: &str) -> Option<Timestamp> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [date, time, offset, ..] => format!("{date}T{time}{offset}").parse().ok(),
        _ => line.trim().parse().ok(),
    }
}

struct ParseFailure {
    error: SyntaxError,
    /// The needed kinds that the text seems to hold.
    kinds: Vec<String>,
}

/// Decoded text, past anything that a client printed above it.
struct Text<'a> {
    head: String,
    first_line: usize,
    stream: decode::Stream<'a>,
}

impl<'a> Text<'a> {
    fn open(content: impl Read + 'a) -> io::Result<Self> {
        let utf8 = decode::to_utf8(content)?;
        let (head, mut stream) = decode::peek(utf8, HEAD_BYTES)?;
        let mut first_line = 1;
        let mut skipped_bytes = 0;
        for line in head.split_inclusive(|byte| *byte == b'\n') {
            if !is_client_message(&String::from_utf8_lossy(line)) {
                break;
            }
            first_line += 1;
            skipped_bytes += line.len();
        }
        let mut skipped = stream.by_ref().take(skipped_bytes as u64);
        io::copy(&mut skipped, &mut io::sink())?;
        Ok(Self {
            head: String::from_utf8_lossy(&head[skipped_bytes..]).into_owned(),
            first_line,
            stream,
        })
    }

    /// The same for content that may be compressed.
    fn open_compressed(content: impl Read + 'a) -> io::Result<Self> {
        let (_, content) = decode::decompress(content)?;
        Self::open(content)
    }

    fn is_table(&self) -> bool {
        let header = self.head.lines().next().unwrap_or_default();
        let mut columns = header.split_whitespace();
        matches!(columns.next(), Some("NAME" | "NAMESPACE"))
            && columns.all(|column| column == column.to_uppercase())
    }

    /// Flow-style YAML starts with a bracket too, but does not quote its first key.
    fn is_json(&self) -> bool {
        let start = self.head.trim_start();
        let after_brackets =
            start.trim_start_matches(|c: char| "[{".contains(c) || c.is_whitespace());
        start.starts_with(['{', '[']) && after_brackets.starts_with(['"', '}', ']'])
    }

    fn mentions_an_object(&self) -> bool {
        let head = self.head.to_ascii_lowercase();
        ["apiversion", "metadata", "basedomain"]
            .iter()
            .any(|key| head.contains(key))
    }

    fn starts_like_an_object(&self) -> bool {
        (self.is_json() || self.starts_with_yaml_key()) && self.mentions_an_object()
    }

    fn starts_with_yaml_key(&self) -> bool {
        let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#') && *line != "---";
        let Some(line) = self.head.lines().map(str::trim).find(is_content) else {
            return false;
        };
        let Some((key, _)) = line.split_once(':') else {
            return false;
        };
        key.trim_start_matches("- ")
            .chars()
            .all(|c| c.is_ascii_alphabetic())
    }

    fn parse(self, file: &str, demand: &Demand) -> Result<Found, ParseFailure> {
        let mut collector = Collector::new(demand, Some(file));
        let is_json = self.is_json();
        // As much of the text as is in memory, to tell from it what a broken file held.
        let mut text = self.head;
        let parsed = if is_json {
            let stream = Limited::new(self.stream, MAX_JSON_BYTES);
            parse::json(stream, self.first_line, &mut collector)
        } else {
            let mut bytes = Vec::new();
            match Limited::new(self.stream, MAX_YAML_BYTES).read_to_end(&mut bytes) {
                Ok(_) => {
                    text = parse::lossy_text(bytes);
                    parse::yaml(&text, self.first_line, &mut collector)
                }
                Err(error) => Err(error.into()),
            }
        };
        let found = collector.finish();
        let Err(error) = parsed else {
            return Ok(found);
        };
        let mut kinds = Vec::new();
        if !is_template(&text) {
            kinds.extend(found.kinds);
            kinds.extend(needed_kinds_in(&text, demand));
        }
        Err(ParseFailure { error, kinds })
    }
}

/// Warnings and log lines of `oc`, which `2>&1` or a copy from the terminal puts above the output.
fn is_client_message(line: &str) -> bool {
    let openings = [
        "warning:",
        "error:",
        "error from server",
        "flag --",
        "using project",
        "$ ",
    ];
    let lowercase = line.to_ascii_lowercase();
    is_klog_line(line)
        || line.trim().is_empty()
        || openings
            .iter()
            .any(|opening| lowercase.starts_with(opening))
}

/// klog starts a line with the level, the month and the day: `W0803 12:14:13`.
fn is_klog_line(line: &str) -> bool {
    match line.as_bytes().get(..6) {
        Some([b'I' | b'W' | b'E', date @ .., b' ']) => date.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// Whether this is a Helm or Jinja template. A dump may quote one, but only a dump has uids.
fn is_template(text: &str) -> bool {
    !text.contains("  uid: ") && text.lines().any(has_template_braces)
}

/// Looks only at the start of the line and of its value, where a dump has no such braces.
fn has_template_braces(line: &str) -> bool {
    let starts_with_braces = |text: &str| text.starts_with("{{") || text.starts_with("{%");
    let line = line.trim_start().trim_start_matches("- ");
    let value = line.split_once(": ").map_or("", |(_, value)| value);
    starts_with_braces(line) || starts_with_braces(value) || value.starts_with("\"{{")
}

/// Guesses which needed kinds a text holds that cannot be parsed.
fn needed_kinds_in(text: &str, demand: &Demand) -> Vec<String> {
    let mut names = Vec::new();
    for (start, key) in text.match_indices("kind") {
        let after_key = text[start + key.len()..].trim_start_matches('"');
        let Some(value) = after_key.strip_prefix(':') else {
            continue;
        };
        let mut words = value.split(|c: char| !c.is_ascii_alphanumeric());
        names.extend(words.find(|word| !word.is_empty()));
    }
    let sets_base_domain = |line: &str| {
        let key = line.trim_start_matches([' ', '"']);
        key.to_ascii_lowercase().starts_with("basedomain")
    };
    if text.lines().any(sets_base_domain) {
        names.push("InstallConfig");
    }
    if text.contains("kubeletVersion") {
        names.push("Node");
    }
    names
        .into_iter()
        .filter_map(|name| demand.kind(None, name.trim_end_matches("List")))
        .map(|kind| kind.resource.kind.clone())
        .collect()
}

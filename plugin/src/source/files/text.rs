//! A file's text: what its first bytes show, and parsing it.

use super::decode::{self, Limited};
use crate::source::parse::client_output::{self, Chatter};
use crate::source::parse::{self, Collector, Found, SyntaxError};
use noderoles_engine::snapshot::Demand;
use std::io::{self, Read};

/// YAML is held in memory while it is parsed; JSON is streamed.
const MAX_YAML_BYTES: u64 = 1 << 30;
const MAX_JSON_BYTES: u64 = 8 << 30;
const HEAD_BYTES: u64 = 64 << 10;

pub const NOT_TEXT: &str = "it is no text in UTF-8, or in UTF-16 with a byte-order mark";

pub struct ParseFailure {
    pub error: SyntaxError,
    /// The needed kinds that the text seems to hold.
    pub kinds: Vec<String>,
    pub is_template: bool,
    /// It starts as objects do, and what it would have gone on to hold is unknown.
    pub may_hold_any_kind: bool,
}

/// Decoded text, past anything that a client printed above it.
pub struct Text<'a> {
    /// Only for telling what sort of file this is. Bytes that are not UTF-8 are replaced in it.
    pub head: String,
    /// The line and the cause of the first error that `oc` printed. One that is not above
    /// the text is known only after parsing.
    pub client_failure: Option<(usize, String)>,
    /// `oc` said above the text that there are no objects.
    pub found_no_resources: bool,
    first_line: usize,
    stream: decode::Stream<'a>,
}

impl<'a> Text<'a> {
    pub fn open(content: impl Read + 'a) -> io::Result<Self> {
        let (head, mut stream) = decode::peek(decode::to_utf8(content), HEAD_BYTES)?;
        let mut first_line = 1;
        let mut client_failure = None;
        let mut found_no_resources = false;
        let mut skipped_bytes = 0;
        for line in head.split_inclusive(|byte| *byte == b'\n') {
            match client_output::chatter(&String::from_utf8_lossy(line)) {
                Some(Chatter::Failure(cause)) => {
                    client_failure.get_or_insert((first_line, cause));
                }
                Some(Chatter::NoResources) => found_no_resources = true,
                Some(Chatter::Harmless) => {}
                None => break,
            }
            first_line += 1;
            skipped_bytes += line.len();
        }
        let mut skipped = stream.by_ref().take(skipped_bytes as u64);
        io::copy(&mut skipped, &mut io::sink())?;
        Ok(Self {
            head: String::from_utf8_lossy(&head[skipped_bytes..]).into_owned(),
            client_failure,
            found_no_resources,
            first_line,
            stream,
        })
    }

    pub fn is_binary(&self) -> bool {
        self.head.contains('\0')
    }

    /// Flow-style YAML starts with a bracket too, but does not quote its first key.
    pub fn is_json(&self) -> bool {
        let start = self.head.trim_start();
        let after_brackets =
            start.trim_start_matches(|c: char| "[{".contains(c) || c.is_whitespace());
        start.starts_with(['{', '[']) && after_brackets.starts_with(['"', '}', ']'])
    }

    pub fn mentions_an_object(&self) -> bool {
        let head = self.head.to_ascii_lowercase();
        ["apiversion", "metadata", "basedomain"]
            .iter()
            .any(|key| head.contains(key))
    }

    /// Whether a file that is not named like YAML or JSON is worth parsing.
    pub fn looks_like_objects(&self) -> bool {
        let is_structured = self.is_json() || self.starts_with_yaml_key();
        let is_script = self.head.starts_with("#!");
        !is_script && self.mentions_an_object() && (is_structured || self.has_start_of_an_object())
    }

    pub fn has_start_of_an_object(&self) -> bool {
        let starts_an_object = |line: &str| {
            let key = line.trim_start_matches(['-', '{', '[', ' ', '"']);
            key.starts_with("apiVersion:") || key.starts_with("apiVersion\"")
        };
        self.head.lines().any(starts_an_object)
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

    /// Whether it came from an API server, which no hand-written manifest did.
    pub fn is_from_a_cluster(&self) -> bool {
        ["uid:", "\"uid\"", "resourceVersion", "items: []"]
            .iter()
            .any(|mark| self.head.contains(mark))
    }

    /// Whether the kinds that it names, if it names any, leave open what else it holds.
    fn may_hold_any_kind(&self) -> bool {
        let head = &self.head;
        let is_open_ended = self.is_json()
            || head.contains("\nitems:")
            || !head.contains("kind:")
            || parse::names_a_wrapper(head);
        head.contains("apiVersion") && is_open_ended
    }

    pub fn parse(&mut self, file: &str, demand: &Demand) -> Result<Found, ParseFailure> {
        let mut collector = Collector::new(demand, Some(file));
        let is_json = self.is_json();
        let mut whole_yaml = None;
        let parsed = if is_json {
            let stream = Limited::new(&mut self.stream, MAX_JSON_BYTES);
            parse::json(stream, self.first_line, &mut collector)
        } else {
            read_whole(&mut self.stream, self.first_line).and_then(|whole| {
                let yaml = client_output::without_trailing_chatter(whole_yaml.insert(whole));
                parse::yaml(yaml, self.first_line, &mut collector)
            })
        };
        let mut found = collector.finish();
        if self.client_failure.is_none() {
            self.client_failure = found.client_failure.take();
        }
        let Err(mut error) = parsed else {
            if is_json {
                parse::settle_repeated_keys(&mut found);
            }
            if !found.is_empty() {
                found.gaps.extend(self.client_failure.clone());
            }
            return Ok(found);
        };
        // As much of the text as is in memory, to tell from it what a broken file held.
        let text = whole_yaml.as_ref().unwrap_or(&self.head);
        let mut kinds = parse::kinds_named_in(text, demand);
        kinds.extend(found.kinds);
        // An error with no line comes from reading, and hides the rest of the file.
        let may_hold_any_kind = self.may_hold_any_kind() || error.line.is_none();
        // Advice that follows `oc`'s error breaks the syntax, and the error says more than that.
        if let Some((line, cause)) = &self.client_failure
            && self.mentions_an_object()
        {
            error = SyntaxError::at(*line, cause);
        }
        Err(ParseFailure {
            may_hold_any_kind,
            error,
            kinds,
            is_template: is_template(text),
        })
    }
}

pub fn read_bytes(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Limited::new(stream, MAX_YAML_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_whole(stream: impl Read, first_line: usize) -> Result<String, SyntaxError> {
    let bytes = read_bytes(stream)?;
    String::from_utf8(bytes).map_err(|error| parse::not_utf8(&error, first_line))
}

/// Whether this is a Helm or Jinja template. A dump may quote one, but only a dump has uids.
fn is_template(text: &str) -> bool {
    !text.contains("  uid: ") && text.lines().any(has_template_braces)
}

/// Looks only at the start of the line and of its value. Braces inside quotes are plain YAML.
fn has_template_braces(line: &str) -> bool {
    let starts_with_braces = |text: &str| text.starts_with("{{") || text.starts_with("{%");
    let line = line.trim_start().trim_start_matches("- ");
    let value = line.split_once(": ").map_or("", |(_, value)| value);
    starts_with_braces(line) || starts_with_braces(value)
}

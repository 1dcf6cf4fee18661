//! Reads one file, and decides what a failure to read it means.

use super::decode::{self, Limited};
use super::layout::{self, Expectation};
use crate::snapshot::Demand;
use crate::source::parse::{self, Collector, Found, SyntaxError};
use anyhow::{Result, anyhow, bail};
use jiff::Timestamp;
use std::io::{self, BufRead, Read};

/// YAML is held in memory while it is parsed; JSON is streamed.
const MAX_YAML_BYTES: u64 = 1 << 30;
const MAX_JSON_BYTES: u64 = 8 << 30;
const HEAD_BYTES: u64 = 64 << 10;

pub struct Harvest {
    pub file: String,
    pub fate: Fate,
}

pub enum Fate {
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

impl Harvest {
    pub fn passed_over(file: &str, reason: &str) -> Self {
        Self {
            file: file.into(),
            fate: Fate::PassedOver(reason.into()),
        }
    }

    pub fn broken(file: &str, error: String) -> Self {
        Self {
            file: file.into(),
            fate: Fate::Broken {
                error,
                kinds: Vec::new(),
            },
        }
    }
}

/// A file that the user named has to be readable.
pub fn named(file: &str, content: impl Read, demand: &Demand) -> Result<Harvest> {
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
    Ok(Harvest {
        file: file.into(),
        fate: Fate::Read(found),
    })
}

/// A file in a folder or archive may be anything. `path` is its place there.
pub fn member(file: &str, path: &str, content: &mut dyn Read, demand: &Demand) -> Harvest {
    let expectation = layout::expect(path, demand);
    let fate = match expectation {
        Expectation::Skip(reason) => Fate::PassedOver(reason.into()),
        Expectation::Time => {
            read_time(content).map_or_else(|| Fate::PassedOver("holds no time".into()), Fate::Time)
        }
        _ => read_member(file, &expectation, content, demand),
    };
    Harvest {
        file: file.into(),
        fate,
    }
}

fn read_member(
    file: &str,
    expectation: &Expectation,
    content: &mut dyn Read,
    demand: &Demand,
) -> Fate {
    let shelved = if let Expectation::Kind(kind) = expectation {
        vec![kind.clone()]
    } else {
        Vec::new()
    };
    let text = match decode::decompress(content).and_then(|(_, content)| Text::open(content)) {
        Ok(text) => text,
        Err(error) if matches!(expectation, Expectation::Unknown) => {
            return Fate::PassedOver(error.to_string());
        }
        Err(error) => {
            return Fate::Broken {
                error: format!("cannot read {file}: {error}"),
                kinds: shelved,
            };
        }
    };
    if text.is_table() {
        return Fate::PassedOver("a table from `oc get`; use `-o yaml`".into());
    }
    let promising = match expectation {
        Expectation::Unknown => text.starts_like_an_object(),
        Expectation::Data => !text.is_json() || text.mentions_an_object(),
        _ => true,
    };
    if !promising {
        return Fate::PassedOver("holds no Kubernetes object".into());
    }
    match text.parse(file, demand) {
        Ok(found) if found.is_empty() && !shelved.is_empty() => Fate::Broken {
            error: format!("{file} holds no object"),
            kinds: shelved,
        },
        Ok(found) => Fate::Read(found),
        Err(Failure { error, mut kinds }) => {
            kinds.extend(shelved);
            let error = error.in_file(file);
            match expectation {
                _ if !kinds.is_empty() => Fate::Broken { error, kinds },
                Expectation::Unknown => Fate::PassedOver(error),
                _ => Fate::Unparsable(error),
            }
        }
    }
}

/// Reads lines such as `2021-08-03 12:14:13.632016778 +0200 CEST m=+138.3`, one for the start and one for the end.
fn read_time(content: &mut dyn Read) -> Option<Timestamp> {
    let lines = io::BufReader::new(decode::to_utf8(content.take(4096)).ok()?)
        .lines()
        .map_while(Result::ok);
    let parse = |line: String| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [date, time, offset, ..] => format!("{date}T{time}{offset}").parse().ok(),
        _ => line.trim().parse().ok(),
    };
    lines.filter_map(parse).max()
}

struct Failure {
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
        let (head, mut stream) = decode::peek(decode::to_utf8(content)?, HEAD_BYTES)?;
        let lines = head.split_inclusive(|byte| *byte == b'\n');
        let preamble: Vec<usize> = lines
            .take_while(|line| is_client_chatter(&String::from_utf8_lossy(line)))
            .map(<[u8]>::len)
            .collect();
        let skipped = preamble.iter().sum();
        io::copy(&mut stream.by_ref().take(skipped as u64), &mut io::sink())?;
        Ok(Self {
            head: String::from_utf8_lossy(&head[skipped..]).into_owned(),
            first_line: preamble.len() + 1,
            stream,
        })
    }

    fn is_table(&self) -> bool {
        let mut columns = self
            .head
            .lines()
            .next()
            .unwrap_or_default()
            .split_whitespace();
        matches!(columns.next(), Some("NAME" | "NAMESPACE"))
            && columns.all(|column| column == column.to_uppercase())
    }

    /// Flow-style YAML starts with a bracket too, but does not quote its first key.
    fn is_json(&self) -> bool {
        let start = self.head.trim_start();
        start.starts_with(['{', '['])
            && start
                .trim_start_matches(|c: char| "[{".contains(c) || c.is_whitespace())
                .starts_with(['"', '}', ']'])
    }

    fn mentions_an_object(&self) -> bool {
        let head = self.head.to_ascii_lowercase();
        ["apiversion", "metadata", "basedomain"]
            .iter()
            .any(|key| head.contains(key))
    }

    fn starts_like_an_object(&self) -> bool {
        let first = self
            .head
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#') && *line != "---");
        let key = first
            .and_then(|line| line.split_once(':'))
            .map(|(key, _)| key.trim_start_matches("- "));
        (self.is_json() || key.is_some_and(|key| key.chars().all(|c| c.is_ascii_alphabetic())))
            && self.mentions_an_object()
    }

    fn parse(self, file: &str, demand: &Demand) -> Result<Found, Failure> {
        let mut collector = Collector::new(demand, Some(file));
        let (outcome, text) = if self.is_json() {
            (
                parse::json(
                    Limited::new(self.stream, MAX_JSON_BYTES),
                    self.first_line,
                    &mut collector,
                ),
                self.head,
            )
        } else {
            let mut bytes = Vec::new();
            match Limited::new(self.stream, MAX_YAML_BYTES).read_to_end(&mut bytes) {
                Ok(_) => {
                    let text = parse::lossy_text(bytes);
                    (parse::yaml(&text, self.first_line, &mut collector), text)
                }
                Err(error) => (Err(error.into()), self.head),
            }
        };
        let found = collector.finish();
        match outcome {
            Ok(()) => Ok(found),
            Err(error) if is_template(&text) => Err(Failure {
                error,
                kinds: Vec::new(),
            }),
            Err(error) => Err(Failure {
                error,
                kinds: found
                    .kinds
                    .into_iter()
                    .chain(kinds_named_in(&text, demand))
                    .collect(),
            }),
        }
    }
}

/// Warnings and log lines of `oc`, which `2>&1` or a copy from the terminal puts above the output.
fn is_client_chatter(line: &str) -> bool {
    let klog = matches!(line.as_bytes(), [b'I' | b'W' | b'E', a, b, c, d, b' ', ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_digit()));
    let openings = [
        "warning:",
        "error:",
        "error from server",
        "flag --",
        "using project",
        "$ ",
    ];
    klog || line.trim().is_empty()
        || openings
            .iter()
            .any(|opening| line.to_ascii_lowercase().starts_with(opening))
}

/// Helm and Jinja put their braces where no dump has them: outside quotes, at the start of a line or a value. A dump
/// may quote such text, but it has uids.
fn is_template(text: &str) -> bool {
    let opens_action = |line: &str| {
        let line = line.trim_start().trim_start_matches("- ");
        let value = line.split_once(": ").map_or("", |(_, value)| value);
        [line, value]
            .iter()
            .any(|part| part.starts_with("{{") || part.starts_with("{%"))
            || value.starts_with("\"{{")
    };
    !text.contains("  uid: ") && text.lines().any(opens_action)
}

fn kinds_named_in(text: &str, demand: &Demand) -> Vec<String> {
    let word = |c: char| !c.is_ascii_alphanumeric();
    let after_keys = text
        .match_indices("kind")
        .filter_map(|(at, _)| text[at + 4..].trim_start_matches('"').strip_prefix(':'));
    let mut kinds: Vec<&str> = after_keys
        .filter_map(|rest| rest.split(word).find(|part| !part.is_empty()))
        .collect();
    if text.lines().any(|line| {
        line.trim_start_matches([' ', '"'])
            .to_ascii_lowercase()
            .starts_with("basedomain")
    }) {
        kinds.push("InstallConfig");
    }
    if text.contains("kubeletVersion") {
        kinds.push("Node");
    }
    let needed = kinds
        .into_iter()
        .filter_map(|kind| demand.kind(None, kind.trim_end_matches("List")));
    needed.map(|kind| kind.resource.kind.clone()).collect()
}

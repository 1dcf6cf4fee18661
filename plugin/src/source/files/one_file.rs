//! Reads one file, and decides what a failure to read it means.

use super::client_output::{self, SUMMARY};
use super::input_file::{FileOutcome, InputFile};
use super::layout::{self, Expectation, FileName};
use super::text::{ParseFailure, Text};
use super::{decode, timestamp};
use crate::source::parse;
use anyhow::{Result, anyhow, bail};
use noderoles_engine::snapshot::Demand;
use std::io::{self, Read};

const NO_OBJECT: &str = "holds no Kubernetes object";

/// A file that the user named has to be readable.
pub fn read_named(file: &str, content: impl Read, demand: &Demand) -> Result<InputFile> {
    let text = Text::open(content).map_err(|error| anyhow!("cannot read {file}: {error}"))?;
    if client_output::is_summary(&text.head) {
        bail!("{file}: {SUMMARY}");
    }
    if text.is_binary() {
        bail!(
            "{file} is no tar or zip archive, and no text in UTF-8 or in UTF-16 with a byte-order mark"
        );
    }
    let client_failure = text.client_failure.clone();
    let found = text
        .parse(file, demand)
        .map_err(|failure| anyhow!("{}", failure.error.in_file(file)))?;
    if !found.is_empty() {
        return Ok(InputFile::new(file, FileOutcome::Read(found.into())));
    }
    match client_failure {
        Some((line, cause)) => bail!("{file}:{line}: {cause}"),
        None => bail!("{file} holds no Kubernetes object and no install-config"),
    }
}

/// A file in a folder or archive may be anything. `inner_path` is its place there.
pub fn read_member(
    file: &str,
    inner_path: &str,
    content: &mut dyn Read,
    demand: &Demand,
) -> InputFile {
    let outcome = match layout::expect(file, inner_path, demand) {
        Expectation::Skip(reason) => FileOutcome::NotOpened(reason),
        Expectation::Time => match timestamp::read_time(content) {
            Some(time) => FileOutcome::Time(time),
            None => FileOutcome::PassedOver("holds no time".into()),
        },
        expectation => {
            let member = Member {
                file,
                expectation,
                demand,
            };
            member
                .read(content)
                .unwrap_or_else(|error| member.lacks_objects(format!("it cannot be read: {error}")))
        }
    };
    InputFile::new(file, outcome)
}

/// A link whose target is not there. It may have led to a folder.
pub fn dead_link(file: &str, inner_path: &str, demand: &Demand) -> InputFile {
    match layout::expect(file, inner_path, demand) {
        Expectation::Skip(reason) => InputFile::not_opened(file, reason),
        _ => {
            let reason = "it is a link to something that the input lacks".into();
            InputFile::new(file, FileOutcome::unexamined(reason))
        }
    }
}

struct Member<'a> {
    file: &'a str,
    expectation: Expectation,
    demand: &'a Demand,
}

impl Member<'_> {
    fn read(&self, content: &mut dyn Read) -> io::Result<FileOutcome> {
        let (_, content) = decode::decompress(content)?;
        let (head, content) = decode::peek(content, 512)?;
        if self.is_archive(&head) {
            return Ok(FileOutcome::Archive);
        }
        let text = Text::open(content)?;
        if let Some(outcome) = self.judge_by_head(&text) {
            return Ok(outcome);
        }
        Ok(match text.parse(self.file, self.demand) {
            Ok(found) if !found.is_empty() => FileOutcome::Read(found.into()),
            Ok(_) if self.is_in_a_dump() => self.lacks_objects("it holds no object".into()),
            Ok(_) => FileOutcome::PassedOver(NO_OBJECT.into()),
            Err(failure) => self.judge_failure(failure),
        })
    }

    fn is_archive(&self, head: &[u8]) -> bool {
        match FileName::of(self.file).extension.as_str() {
            "7z" | "rar" | "tar" | "tgz" | "zip" => true,
            // Documents and libraries are zip files too.
            "" => decode::is_tar(head) || decode::is_zip(head),
            _ => decode::is_tar(head) || (decode::is_zip(head) && self.is_named_as_data()),
        }
    }

    /// None if the text has to be parsed.
    fn judge_by_head(&self, text: &Text) -> Option<FileOutcome> {
        let passed_over = |reason: &str| Some(FileOutcome::PassedOver(reason.into()));
        if self.expectation == Expectation::OtherKind && text.is_from_a_cluster() {
            return Some(FileOutcome::NotOpened(layout::NO_NEEDED_KIND));
        }
        if text.is_binary() {
            let letters = text.head.replace('\0', "");
            if self.is_named_as_data()
                || letters.starts_with(['a', '{']) && letters.contains("apiVersion")
            {
                let reason = "it is no text in UTF-8, or in UTF-16 with a byte-order mark";
                return Some(self.lacks_objects(reason.into()));
            }
            return passed_over("not text");
        }
        if client_output::is_summary(&text.head) {
            return match self.promised_kind() {
                _ if self.is_named_as_data() => Some(self.lacks_objects(SUMMARY.into())),
                Some(kind) => Some(FileOutcome::Summary(kind)),
                None => passed_over(SUMMARY),
            };
        }
        if text.head.is_empty() {
            let is_promised =
                self.promised_kind().is_some() || FileName::of(self.file).is_of_an_export();
            return match &text.client_failure {
                Some((_, cause)) if is_promised || self.is_named_as_data() => {
                    Some(self.lacks_objects(cause.clone()))
                }
                None if is_promised && self.is_named_as_data() => {
                    let reason = "it is empty, so the command that wrote it may have failed";
                    Some(self.lacks_objects(reason.into()))
                }
                _ => passed_over("empty"),
            };
        }
        let may_hold_objects = match self.expectation {
            Expectation::Unknown => text.looks_like_objects(),
            Expectation::Data if text.is_json() => {
                text.mentions_an_object()
                    || self.promised_kind().is_some()
                    || parse::config_map_of(self.file).is_some()
            }
            _ => true,
        };
        if may_hold_objects {
            None
        } else {
            passed_over(NO_OBJECT)
        }
    }

    fn judge_failure(&self, failure: ParseFailure) -> FileOutcome {
        let ParseFailure { mut kinds, .. } = failure;
        let line = failure.error.line;
        if failure.is_template
            && let Some(kind) = kinds.first()
        {
            let reason =
                format!("it is a template of a {kind}. Render it, and pipe the result into `-f -`");
            return FileOutcome::Unexamined { reason, line };
        }
        if self.is_named_as_data() && !failure.is_template {
            kinds.extend(self.promised_kind());
        }
        let is_packaging = parse::KUSTOMIZATION_NAMES
            .iter()
            .any(|name| self.file.ends_with(name));
        let error = failure.error.in_file(self.file);
        if !kinds.is_empty() {
            FileOutcome::Broken { error, kinds }
        } else if failure.may_hold_any_kind || is_packaging {
            let reason = failure.error.message;
            FileOutcome::Unexamined { reason, line }
        } else if self.is_named_as_data() {
            FileOutcome::Unparsable(error)
        } else {
            FileOutcome::PassedOver(format!("{NO_OBJECT} ({})", failure.error))
        }
    }

    /// For a file that should have objects and has none.
    fn lacks_objects(&self, reason: String) -> FileOutcome {
        match &self.expectation {
            Expectation::Kind(kind) => FileOutcome::Broken {
                error: format!("{}: {reason}", self.file),
                kinds: vec![kind.clone()],
            },
            _ => FileOutcome::unexamined(reason),
        }
    }

    /// The needed kind that the file should hold, going by its place or its name.
    fn promised_kind(&self) -> Option<String> {
        match &self.expectation {
            Expectation::Kind(kind) => Some(kind.clone()),
            _ => FileName::of(self.file).kind(self.demand),
        }
    }

    fn is_in_a_dump(&self) -> bool {
        matches!(self.expectation, Expectation::Kind(_))
    }

    fn is_named_as_data(&self) -> bool {
        self.expectation != Expectation::Unknown
    }
}

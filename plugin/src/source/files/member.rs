//! Judges a file in a folder or archive, which may be anything.

use super::decode;
use super::input_file::FileOutcome;
use super::layout::{self, Expectation, FileName};
use super::text::{NOT_TEXT, ParseFailure, Text};
use crate::source::parse::client_output::{self, SUMMARY};
use crate::source::parse::{self, Found};
use crate::source::paths;
use noderoles_engine::snapshot::Demand;
use std::io::{self, Read};

const NO_OBJECT: &str = "holds no Kubernetes object";

pub struct Member<'a> {
    file: &'a str,
    name: FileName,
    expectation: Expectation,
    /// Editors and other tools keep settings in hidden files, under any name.
    is_hidden: bool,
    demand: &'a Demand,
}

impl<'a> Member<'a> {
    pub fn new(
        file: &'a str,
        inner_path: &str,
        expectation: Expectation,
        demand: &'a Demand,
    ) -> Self {
        Self {
            file,
            name: FileName::of(file),
            expectation,
            is_hidden: inner_path.split('/').any(|name| name.starts_with('.')),
            demand,
        }
    }

    pub fn read(&self, content: &mut dyn Read) -> FileOutcome {
        self.try_read(content)
            .unwrap_or_else(|error| self.lacks_objects(&format!("it cannot be read: {error}")))
    }

    fn try_read(&self, content: &mut dyn Read) -> io::Result<FileOutcome> {
        if matches!(self.name.extension.as_str(), "7z" | "rar") {
            return Ok(self.lacks_objects("this sort of archive is not opened. Unpack it"));
        }
        let (_, content) = decode::decompress(content)?;
        let (head, content) = decode::peek(content, 512)?;
        if self.is_archive(&head) {
            return Ok(FileOutcome::Archive);
        }
        let mut text = Text::open(content)?;
        if let Some(outcome) = self.judge_by_head(&text) {
            return Ok(outcome);
        }
        Ok(match text.parse(self.file, self.demand) {
            Ok(found) if found.is_empty() => self.judge_without_objects(&found, &text),
            Ok(found) => FileOutcome::Read(found.into()),
            Err(failure) => match &text.client_failure {
                Some((_, cause)) if self.promises_objects() => self.lacks_objects(cause),
                _ => self.judge_failure(failure),
            },
        })
    }

    fn is_archive(&self, head: &[u8]) -> bool {
        let extension = self.name.extension.as_str();
        // Documents and libraries are zip files too.
        let may_be_zip = extension.is_empty() || self.is_named_as_data();
        matches!(extension, "tar" | "tgz" | "zip")
            || decode::is_tar(head)
            || (may_be_zip && decode::is_zip(head))
    }

    /// None if the text has to be parsed.
    fn judge_by_head(&self, text: &Text) -> Option<FileOutcome> {
        if self.expectation == Expectation::OtherKind && text.is_from_a_cluster() {
            return Some(FileOutcome::NotOpened(layout::NO_NEEDED_KIND));
        }
        if text.is_binary() {
            return Some(self.judge_binary(text));
        }
        if client_output::is_summary(&text.head) {
            return Some(self.judge_summary(text));
        }
        if text.head.is_empty() {
            return Some(self.judge_empty(text));
        }
        let may_hold_objects = match self.expectation {
            Expectation::Unknown => text.looks_like_objects() || text.client_failure.is_some(),
            Expectation::Data if text.is_json() => {
                text.mentions_an_object()
                    || self.promises_objects()
                    || parse::config_map_of(self.file).is_some()
            }
            _ => true,
        };
        (!may_hold_objects).then(|| passed_over(NO_OBJECT))
    }

    fn judge_binary(&self, text: &Text) -> FileOutcome {
        // UTF-16 without its mark has a zero beside each letter, and a program has many more.
        let letters = text.head.replace('\0', "");
        let has_objects = letters.len() * 3 > text.head.len()
            && letters
                .lines()
                .take(20)
                .any(|line| line.len() < 200 && line.contains("apiVersion"));
        if has_objects || self.is_named_as_data() {
            self.lacks_objects(NOT_TEXT)
        } else {
            passed_over("not text")
        }
    }

    fn judge_summary(&self, text: &Text) -> FileOutcome {
        if text.has_start_of_an_object() {
            return self.lacks_objects(client_output::SUMMARY_AND_OBJECTS);
        }
        match self.promised_kind() {
            _ if self.is_named_as_data() => self.lacks_objects(SUMMARY),
            Some(kind) => FileOutcome::Summary(kind),
            None => passed_over(SUMMARY),
        }
    }

    fn judge_empty(&self, text: &Text) -> FileOutcome {
        match &text.client_failure {
            Some((_, cause)) if self.promises_objects() || self.is_named_as_data() => {
                self.lacks_objects(cause)
            }
            None if text.found_no_resources => passed_over("`oc` found no objects"),
            None if self.promises_objects() && self.is_named_as_data() => {
                self.lacks_objects("it is empty, so the command that wrote it may have failed")
            }
            _ => passed_over("empty"),
        }
    }

    /// For valid YAML or JSON.
    fn judge_without_objects(&self, found: &Found, text: &Text) -> FileOutcome {
        let is_prose = found.has_bare_text && self.is_named_as_data();
        if let Some((_, cause)) = &text.client_failure
            && (is_prose || self.promises_objects())
        {
            return self.lacks_objects(cause);
        }
        let is_in_a_dump = matches!(self.expectation, Expectation::Kind(_));
        if is_in_a_dump || (is_prose && self.promises_objects()) {
            return self.lacks_objects("it holds no object");
        }
        // Something before each line, such as a log's times, makes other YAML of a manifest.
        let lines = text.head.lines();
        let content: Vec<_> = lines
            .filter(|line| !line.trim_start().starts_with('#'))
            .collect();
        let content = content.join("\n");
        if self.is_named_as_data()
            && content.contains(" apiVersion: ")
            && content.contains(" metadata:")
            && let Some(kind) = parse::kinds_named_in(&content, self.demand).first()
        {
            return self.lacks_objects(&format!(
                "it names a {kind}, and holds none that can be read"
            ));
        }
        passed_over(NO_OBJECT)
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
        let is_kustomization = parse::KUSTOMIZATION_NAMES.contains(&paths::file_name(self.file));
        let error = failure.error.in_file(self.file);
        if !kinds.is_empty() {
            FileOutcome::Broken { error, kinds }
        } else if failure.may_hold_any_kind || is_kustomization {
            let reason = failure.error.message;
            FileOutcome::Unexamined { reason, line }
        } else if self.is_named_as_data() {
            FileOutcome::Unparsable(error)
        } else {
            passed_over(&format!("{NO_OBJECT} ({})", failure.error))
        }
    }

    /// For a file that should have objects and has none.
    fn lacks_objects(&self, reason: &str) -> FileOutcome {
        match self.kind_of_its_place() {
            Some(kind) => FileOutcome::Broken {
                error: format!("{}: {reason}", self.file),
                kinds: vec![kind],
            },
            None => FileOutcome::unexamined(reason.into()),
        }
    }

    /// The needed kind that a dump keeps here.
    fn kind_of_its_place(&self) -> Option<String> {
        match &self.expectation {
            Expectation::Kind(kind) => Some(kind.clone()),
            _ => layout::insights_kind(self.file, self.demand),
        }
    }

    /// The needed kind that the file should hold, going by its place or its name.
    fn promised_kind(&self) -> Option<String> {
        let of_its_name = || self.name.kind(self.demand).filter(|_| !self.is_hidden);
        self.kind_of_its_place().or_else(of_its_name)
    }

    fn promises_objects(&self) -> bool {
        self.promised_kind().is_some() || (self.name.is_of_an_export() && !self.is_hidden)
    }

    fn is_named_as_data(&self) -> bool {
        self.expectation != Expectation::Unknown
    }
}

fn passed_over(reason: &str) -> FileOutcome {
    FileOutcome::PassedOver(reason.into())
}

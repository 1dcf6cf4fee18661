//! Reads one file: one that the user named, or one that lies in a folder or archive.

use super::input_file::{FileOutcome, InputFile};
use super::layout::{self, Expectation};
use super::member::Member;
use super::text::{NOT_TEXT, Text};
use super::timestamp;
use crate::source::parse::client_output::{self, SUMMARY, SUMMARY_AND_OBJECTS};
use anyhow::{Result, anyhow, bail};
use noderoles_engine::snapshot::Demand;
use std::io::Read;

/// A file that the user named has to be readable.
pub fn read_named(file: &str, content: impl Read, demand: &Demand) -> Result<InputFile> {
    let mut text = Text::open(content).map_err(|error| anyhow!("cannot read {file}: {error}"))?;
    if client_output::is_summary(&text.head) {
        if text.has_start_of_an_object() {
            bail!("{file}: {SUMMARY_AND_OBJECTS}");
        }
        bail!("{file}: {SUMMARY}");
    }
    if text.is_binary() {
        bail!("{file}: {NOT_TEXT}, and no tar or zip archive");
    }
    let found = text
        .parse(file, demand)
        .map_err(|failure| anyhow!("{}", failure.error.in_file(file)))?;
    if !found.is_empty() {
        return Ok(InputFile::new(file, FileOutcome::Read(found.into())));
    }
    match text.client_failure {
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
        expectation => Member::new(file, inner_path, expectation, demand).read(content),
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

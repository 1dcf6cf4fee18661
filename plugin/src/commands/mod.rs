//! One file for each command: its flags, and the stages that it runs.

pub mod check;
mod consent;
pub mod diff;
pub mod explain;
pub mod fix;
mod fleet;
pub mod map;
pub mod policy;
pub mod rbac;
mod runbook;
mod session;
mod session_flags;
mod store_report;
pub mod undo;
mod verdict;
pub mod what_if;
mod with;

use crate::report::data;
use crate::report::document::{Document, html, markdown};
use crate::terminal;
use anyhow::{Result, bail};
use clap::builder::{EnumValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, ValueEnum};
use noderoles_engine::model::{Finding, Severity};
use noderoles_engine::problem::Problem;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    Findings = 1,
    /// It could not run, or the run was incomplete.
    Trouble = 2,
}

impl Exit {
    fn of_problems(problems: &[Problem], allow_incomplete: bool) -> Self {
        let is_allowed = |problem: &Problem| allow_incomplete && problem.is_allowable();
        if problems.iter().all(is_allowed) {
            Self::Clean
        } else {
            Self::Trouble
        }
    }

    fn findings_if(has_findings: bool) -> Self {
        if has_findings {
            Self::Findings
        } else {
            Self::Clean
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Yaml,
    Markdown,
    Html,
}

impl Format {
    /// For a command that has no document to set.
    fn without_pages() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(["text", "json", "yaml"])
            .try_map(|name| Self::from_str(&name, false))
    }

    fn allow_pages(flag: Arg) -> Arg {
        flag.value_parser(EnumValueParser::<Self>::new())
    }

    fn is_page(self) -> bool {
        matches!(self, Self::Markdown | Self::Html)
    }

    fn draws_nodes(self) -> bool {
        self == Self::Html
    }

    fn print_page(
        self,
        kind: &'static str,
        body: &impl Serialize,
        text: impl FnOnce() -> String,
        document: impl FnOnce() -> Document,
    ) -> Result<()> {
        match self {
            Self::Markdown => terminal::print(&markdown::render(&document())),
            Self::Html => terminal::print(&html::render(&document())),
            _ => self.print(kind, body, text),
        }
    }

    fn print(
        self,
        kind: &'static str,
        body: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        terminal::print(&match self {
            Self::Text => text(),
            Self::Json => data::json(&data::document(kind, body))?,
            Self::Yaml => data::yaml(&data::document(kind, body))?,
            Self::Markdown | Self::Html => bail!("a {kind} cannot be set as a page"),
        })
    }
}

#[derive(Args, Clone, Copy)]
pub struct Output {
    /// The format of stdout
    #[arg(
        short = 'o',
        long = "output",
        value_name = "FORMAT",
        default_value = "text",
        value_parser = Format::without_pages()
    )]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

/// What makes the exit code.
#[derive(Args, Clone, Copy)]
pub struct Gate {
    /// Exit 1 for findings of this severity or above
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
    /// Do not exit 2 for a refused read, a broken file or a failed policy
    #[arg(long)]
    allow_incomplete: bool,
}

impl Gate {
    fn threshold(self) -> Option<Severity> {
        match self.fail_on {
            FailOn::Error => Some(Severity::Error),
            FailOn::Warning => Some(Severity::Warning),
            FailOn::Note => Some(Severity::Note),
            FailOn::Never => None,
        }
    }

    fn exit(self, findings: &[Finding], problems: &[Problem]) -> Exit {
        let fails = |finding: &Finding| {
            self.threshold()
                .is_some_and(|threshold| finding.severity >= threshold)
        };
        let of_findings = Exit::findings_if(findings.iter().any(fails));
        of_findings.max(Exit::of_problems(problems, self.allow_incomplete))
    }
}

/// In a data format the problems are in the data, where a person watching would miss them.
fn warn_of(problems: &[Problem]) {
    for problem in problems {
        terminal::warn(format_args!("incomplete: {}", problem.message));
    }
}

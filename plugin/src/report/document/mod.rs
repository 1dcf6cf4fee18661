//! A report to hand on, as blocks that `markdown` and `html` set. All text in it is plain.

mod check;
mod entries;
mod forecast;
pub mod html;
pub mod markdown;
mod nodes;
mod plan;
mod words;

pub use check::of_check;
pub use forecast::of_forecast;
pub use plan::of_plan;

use jiff::Timestamp;
use nodes::{Series, Sheet};

pub struct Document {
    /// The kind of report.
    title: &'static str,
    verdict: String,
    tone: Tone,
    /// What matters most comes first, as a long document may be cut.
    blocks: Vec<Block>,
    /// What was looked at.
    scope: String,
    /// When that was as it is shown.
    time: Option<Timestamp>,
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Tone {
    #[default]
    Fine,
    Note,
    Unknown,
    Warning,
    Disruptive,
    Error,
}

enum Block {
    /// Above headings: a cluster of several, or a step.
    Part(String),
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    /// The first row has the titles.
    Table(Vec<Vec<String>>),
    Entry(Entry),
    Command(String),
    Diff(String),
    Grid(Sheet),
    Timeline(Vec<Series>),
}

/// A finding, an effect or a fix, with the objects that share it.
struct Entry {
    tone: Tone,
    label: String,
    /// A rule or a code, if it has one.
    id: Option<String>,
    objects: Vec<Mention>,
    /// Lines of prose, among which those that start with `$ ` are commands.
    prose: String,
}

struct Mention {
    object: String,
    /// Its file and line.
    place: Option<String>,
}

enum Line<'a> {
    Prose(&'a str),
    Command(&'a str),
}

impl Entry {
    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = self.prose.lines().filter(|line| !line.trim().is_empty());
        lines.map(|line| {
            line.strip_prefix("$ ")
                .map_or(Line::Prose(line), Line::Command)
        })
    }
}

/// Nothing, if there is nothing to put under the heading.
fn section(heading: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(heading.into()));
    }
    blocks
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> Vec<Block> {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    Vec::from_iter((!items.is_empty()).then_some(Block::List(items)))
}

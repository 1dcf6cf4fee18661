//! Lays out text for a terminal. Control characters are escaped, so that no text can drive the terminal.

use crate::terminal::{self, BLUE, BOLD, CYAN, GREEN, RED, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::model::{Disruption, Severity};
use noderoles_engine::problem::Problem;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use textwrap::core::display_width;

const WIDEST: usize = 110;
const NARROWEST: usize = 40;
const PADDING: usize = 3;
const PROBLEMS_SHOWN: usize = 30;

pub struct Page {
    text: String,
    /// Output that goes to a file or a pipe is not wrapped, so that it can be searched.
    width: usize,
    /// A table may use all of the terminal, however wide.
    table_width: usize,
}

impl Page {
    pub fn new() -> Self {
        let columns = terminal_columns();
        let width = match columns {
            Some(columns) => columns.clamp(NARROWEST, WIDEST),
            None => usize::MAX,
        };
        Self {
            text: String::new(),
            width,
            table_width: columns.unwrap_or(usize::MAX),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Ends a paragraph.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A line whose parts have all been through `paint` or `plain`.
    pub fn painted(&mut self, indent: usize, line: impl Display) {
        self.text += &format!("{:indent$}{line}\n", "");
    }

    pub fn heading(&mut self, text: impl Display) {
        self.gap();
        self.wrapped(0, BOLD, text);
    }

    pub fn wrapped(&mut self, indent: usize, style: Style, text: impl Display) {
        let text = plain(text);
        // The later lines of a list item start under its text.
        let bullet_width = text.len() - text.trim_start_matches([' ', '-']).len();
        let hanging = " ".repeat(bullet_width);
        let options = textwrap::Options::new(self.width - indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&text, options.subsequent_indent(&hanging)) {
            self.painted(indent, paint(style, line));
        }
    }

    /// Lines of prose, among which those that start with `$ ` are commands.
    pub fn prose(&mut self, indent: usize, text: impl Display) {
        for line in text.to_string().lines() {
            if line.trim().is_empty() {
                continue;
            }
            match line.strip_prefix("$ ") {
                Some(command) => self.command(indent + 2, command),
                None => self.wrapped(indent, Style::new(), line),
            }
        }
    }

    pub fn command(&mut self, indent: usize, command: &str) {
        self.painted(indent, paint(CYAN, format_args!("$ {command}")));
    }

    /// The cells must have been through `paint` or `plain`.
    pub fn table(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>) {
        for line in aligned(rows).lines() {
            self.painted(indent, line.trim_end());
        }
    }

    /// A table whose first row has the titles. If the terminal is too narrow for it, each row
    /// becomes a paragraph under its first cell.
    pub fn records(&mut self, rows: Vec<Vec<String>>) {
        let fits = |line: &str| display_width(line.trim_end()) <= self.table_width;
        if self.table_width == usize::MAX || aligned(rows.clone()).lines().all(fits) {
            return self.table(0, rows);
        }
        let titles = &rows[0];
        for row in &rows[1..] {
            self.gap();
            self.painted(0, &row[0]);
            let fields = titles.iter().zip(row).skip(1);
            let stated = fields.filter(|(_, cell)| !cell.is_empty());
            self.flow(stated.map(|(title, cell)| format!("{title} {cell}")));
        }
    }

    /// Puts as many fields on each line as fit, and breaks only one that fits on no line.
    fn flow(&mut self, fields: impl Iterator<Item = String>) {
        const INDENT: usize = 2;
        let room = self.width - INDENT;
        let mut lines: Vec<String> = Vec::new();
        for field in fields {
            match lines.last_mut() {
                Some(line) if display_width(line) + PADDING + display_width(&field) <= room => {
                    *line += &format!("{:PADDING$}{field}", "");
                }
                _ => lines.push(field),
            }
        }
        let options = textwrap::Options::new(room)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .subsequent_indent("  ");
        for line in lines.iter().flat_map(|line| textwrap::wrap(line, &options)) {
            self.painted(INDENT, line);
        }
    }

    pub fn problems(&mut self, problems: &[Problem]) {
        if problems.is_empty() {
            return;
        }
        self.gap();
        self.painted(0, paint(RED, "This run is incomplete:"));
        let (shown, hidden) = problems.split_at(problems.len().min(PROBLEMS_SHOWN));
        for problem in shown {
            let text = terminal::plain_lines(&problem.message);
            let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
            self.wrapped(2, Style::new(), format_args!("- {first}"));
            for line in rest.lines() {
                self.painted(4, line);
            }
        }
        if !hidden.is_empty() {
            let line = format!("- and {} more (-o json has them all)", hidden.len());
            self.wrapped(2, Style::new(), line);
        }
    }
}

fn aligned(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = tabwriter::TabWriter::new(Vec::new())
        .padding(PADDING)
        .minwidth(0)
        .ansi(true);
    for row in rows {
        // Writing to memory cannot fail.
        let _ = writeln!(table, "{}", row.join("\t"));
    }
    let aligned = table.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&aligned).into_owned()
}

fn terminal_columns() -> Option<usize> {
    if let Ok(text) = std::env::var("COLUMNS")
        && let Ok(columns) = text.parse()
    {
        return Some(columns);
    }
    let (width, _) = terminal_size::terminal_size_of(std::io::stdout())?;
    Some(width.0.into())
}

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Note => BLUE,
    }
}

pub fn disruption_word(disruption: Disruption) -> &'static str {
    match disruption {
        Disruption::Yes => "disruptive",
        Disruption::Unknown => "cannot be known yet",
        Disruption::No => "not disruptive",
    }
}

pub fn disruption_label(disruption: Disruption) -> String {
    let style = match disruption {
        Disruption::Yes => RED,
        Disruption::Unknown => YELLOW,
        Disruption::No => GREEN,
    };
    paint(style, disruption_word(disruption))
}

pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with(['s', 'x']) => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Joins the first few and counts the rest.
pub fn some_of(items: impl ExactSizeIterator<Item = impl Display>, shown: usize) -> String {
    let hidden = items.len().saturating_sub(shown);
    let list = items
        .take(shown)
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    if hidden == 0 {
        list
    } else {
        format!("{list} and {hidden} more")
    }
}

/// Groups items by a key, in the order in which each key first appears.
pub fn group_by<T, Key: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Key,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = HashMap::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

//! Mistakes in a definition, each with its line.

use serde_saphyr::Spanned;
use std::fmt;

/// A text of the definition, which knows where it stands.
pub type Text = Spanned<String>;

/// Text that is pasted from a page often has one, and it cannot be seen.
pub const NO_BREAK_SPACE: char = '\u{a0}';

pub struct Mistake {
    pub line: u32,
    pub message: String,
}

impl Mistake {
    pub fn on_line(line: u32, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }

    pub fn at<T>(place: &Spanned<T>, message: impl Into<String>) -> Self {
        Self::on_line(line_of(place), message)
    }
}

/// As the interface asks for it.
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

pub fn line_of<T>(place: &Spanned<T>) -> u32 {
    place.defined.line() as u32
}

/// A text or a piece of one, with what it takes to find the line of any position in it.
#[derive(Clone, Copy)]
pub struct Passage {
    pub text: &'static str,
    /// The definition from where the text starts.
    written: &'static str,
    line: u32,
}

impl Passage {
    pub fn of(text: &'static Text, definition: &'static str) -> Self {
        let start = text.defined.span().byte_offset().unwrap_or_default();
        let written = definition.get(start as usize..).unwrap_or_default();
        let opening = if text.value.starts_with(['"', '\'']) {
            None
        } else {
            written.strip_prefix(['"', '\''])
        };
        Self {
            text: &text.value,
            written: opening.unwrap_or(written),
            line: line_of(text),
        }
    }

    /// The piece from this byte of the text up to that one.
    pub fn piece(self, start: usize, end: usize) -> Self {
        let (passed, written) = self.written.split_at(self.written_offset(start));
        Self {
            text: &self.text[start..end],
            written,
            line: self.line + passed.matches('\n').count() as u32,
        }
    }

    /// The line on which this byte of the text is written.
    pub fn line_at(self, offset: usize) -> u32 {
        let last = self.text.trim_end().len().saturating_sub(1);
        let offset = self.text.floor_char_boundary(offset.min(last));
        self.piece(offset, offset).line
    }

    /// YAML folds and indents a text, which changes only its white space.
    fn written_offset(self, offset: usize) -> usize {
        let is_visible = |c: &char| !c.is_whitespace();
        let passed = self.text[..offset].chars().filter(is_visible).count();
        let mut visible = self.written.char_indices().filter(|(_, c)| is_visible(c));
        visible.nth(passed).map_or(0, |(position, _)| position)
    }
}

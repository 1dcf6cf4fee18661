//! Events for YAML as programs print it, read line by line. The general parser takes five times as long on a large dump.
//!
//! Only block mappings, block sequences and simple text on one line are read here. Any other scalar is handed to the general
//! parser by itself. At anything else, such as a comment or an anchor, this gives up and does not guess.

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use std::borrow::Cow;
use std::collections::VecDeque;

/// YAML allows no more in a key, counted in characters.
const MAX_KEY_BYTES: usize = 1000;
/// With one of these first, a word may be something other than plain text.
const INDICATORS: &[u8] = b" -?:,[]{}#&*!|>'\"%@`";

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Mapping,
    Sequence,
}

#[derive(Clone, Copy, PartialEq)]
struct Block {
    shape: Shape,
    column: usize,
}

/// Each method gives `None` for text that is left to the general parser.
pub(crate) struct Printed<'a> {
    /// The lines that have not been read.
    rest: &'a str,
    /// Of the first of them, from 1.
    next_line: usize,
    /// The innermost is last.
    open: Vec<Block>,
    /// The next line starts a block: it is the first, or follows a key with nothing after it.
    awaits_block: bool,
    /// The line that is being read.
    line: usize,
    /// Each with its line.
    ready: VecDeque<(Event<'a>, usize)>,
}

impl<'a> Printed<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            next_line: 1,
            line: 1,
            open: Vec::new(),
            awaits_block: true,
            ready: VecDeque::new(),
        }
    }

    /// With its line.
    #[inline]
    pub fn next_event(&mut self) -> Option<(Event<'a>, usize)> {
        if self.ready.is_empty() {
            self.line = self.next_line;
            if self.rest.is_empty() {
                self.finish()?;
            } else {
                self.read_line()?;
            }
        }
        self.ready.pop_front()
    }

    fn emit(&mut self, event: Event<'a>) {
        self.ready.push_back((event, self.line));
    }

    fn finish(&mut self) -> Option<()> {
        if self.awaits_block {
            return None;
        }
        while !self.open.is_empty() {
            self.close_block();
        }
        self.emit(Event::DocumentEnd);
        self.emit(Event::StreamEnd);
        Some(())
    }

    fn take_line(&mut self) -> Option<&'a str> {
        let length = memchr::memchr(b'\n', self.rest.as_bytes())?;
        let line = &self.rest[..length];
        self.rest = &self.rest[length + 1..];
        self.next_line += 1;
        Some(line)
    }

    fn read_line(&mut self) -> Option<()> {
        let line = self.take_line()?;
        let mut column = indentation(line);
        let mut content = &line[column..];
        let shape = if content.starts_with("- ") {
            Shape::Sequence
        } else {
            Shape::Mapping
        };
        self.enter(Block { shape, column })?;
        if shape == Shape::Mapping {
            let (key, value) = split_entry(content)?;
            return self.entry(key, value);
        }
        content = &content[2..];
        column += 2;
        let Some((key, value)) = split_entry(content) else {
            return self.value(content);
        };
        self.open_block(Block {
            shape: Shape::Mapping,
            column,
        });
        self.entry(key, value)
    }

    /// Makes this the innermost block, by opening it or by closing those inside it.
    fn enter(&mut self, block: Block) -> Option<()> {
        if !self.awaits_block {
            while *self.open.last()? != block {
                self.close_block();
            }
            return Some(());
        }
        // The items of a sequence may stand right below its key.
        let is_inside = |outer: &Block| match block.shape {
            Shape::Mapping => block.column > outer.column,
            Shape::Sequence => block.column >= outer.column,
        };
        if !self.open.last().is_none_or(is_inside) {
            return None;
        }
        self.awaits_block = false;
        self.open_block(block);
        Some(())
    }

    fn open_block(&mut self, block: Block) {
        self.emit(start_of(block.shape));
        self.open.push(block);
    }

    fn close_block(&mut self) {
        if let Some(block) = self.open.pop() {
            self.emit(end_of(block.shape));
        }
    }

    fn entry(&mut self, key: Event<'a>, value: Option<&'a str>) -> Option<()> {
        self.emit(key);
        self.awaits_block = value.is_none();
        value.map_or(Some(()), |text| self.value(text))
    }

    /// `text` is what the line has after its key or its dash.
    fn value(&mut self, text: &'a str) -> Option<()> {
        let parent = *self.open.last()?;
        let further_lines = self.take_further_lines(parent)?;
        if further_lines.is_empty() {
            if let Some(shape) = empty_collection(text) {
                self.emit(start_of(shape));
                self.emit(end_of(shape));
                return Some(());
            }
            if let Some(word) = simple_scalar(text) {
                self.emit(word);
                return Some(());
            }
        }
        let (scalar, lines_below) = match folded_line(text, further_lines) {
            Some(scalar) => (scalar, 1),
            None => parse_scalar(parent, text, further_lines)?,
        };
        self.ready.push_back((scalar, self.line + lines_below));
        Some(())
    }

    /// Those that go on with a value: they are blank, or indented more than its block.
    fn take_further_lines(&mut self, parent: Block) -> Option<&'a str> {
        let before = self.rest;
        loop {
            let column = indentation(self.rest);
            let is_blank = self.rest.as_bytes().get(column) == Some(&b'\n');
            if column <= parent.column && !is_blank {
                return Some(&before[..before.len() - self.rest.len()]);
            }
            self.take_line()?;
        }
    }
}

fn start_of(shape: Shape) -> Event<'static> {
    match shape {
        Shape::Mapping => Event::MappingStart(StructureStyle::Block, 0, None),
        Shape::Sequence => Event::SequenceStart(StructureStyle::Block, 0, None),
    }
}

fn end_of(shape: Shape) -> Event<'static> {
    match shape {
        Shape::Mapping => Event::MappingEnd,
        Shape::Sequence => Event::SequenceEnd,
    }
}

fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

fn empty_collection(text: &str) -> Option<Shape> {
    match text {
        "{}" => Some(Shape::Mapping),
        "[]" => Some(Shape::Sequence),
        _ => None,
    }
}

/// The key, and what follows it on its line.
fn split_entry(content: &str) -> Option<(Event<'_>, Option<&str>)> {
    let colon = separating_colon(content)?;
    let key = &content[..colon];
    // Three dots end a document.
    if key.len() > MAX_KEY_BYTES || key.starts_with("...") {
        return None;
    }
    Some((simple_scalar(key)?, content.get(colon + 2..)))
}

/// The first that has a space or nothing after it.
fn separating_colon(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let separates = |colon: &usize| matches!(bytes.get(colon + 1), None | Some(b' '));
    memchr::memchr_iter(b':', bytes).find(separates)
}

fn is_printable(text: &str) -> bool {
    // With no early exit, the compiler can check many bytes at once.
    let mut is_printable = true;
    for byte in text.bytes() {
        is_printable &= byte.wrapping_sub(b' ') <= b'~' - b' ';
    }
    is_printable
}

/// A word in printable ASCII that means just what it says, between its quotes if it has any.
fn simple_scalar(text: &str) -> Option<Event<'_>> {
    if !is_printable(text) {
        return None;
    }
    let has_space = memchr::memchr(b' ', text.as_bytes()).is_some();
    let (word, style) = match text.as_bytes() {
        [b'"', inside @ .., b'"'] if memchr::memchr2(b'"', b'\\', inside).is_none() => {
            (&text[1..text.len() - 1], ScalarStyle::DoubleQuoted)
        }
        [b'\'', inside @ .., b'\''] if memchr::memchr(b'\'', inside).is_none() => {
            (&text[1..text.len() - 1], ScalarStyle::SingleQuoted)
        }
        [] | [.., b':' | b' '] => return None,
        [first, ..] if INDICATORS.contains(first) => return None,
        _ if has_space && (text.contains(": ") || text.contains(" #")) => return None,
        _ => (text, ScalarStyle::Plain),
    };
    Some(Event::Scalar(word.into(), style, 0, None))
}

/// Some printers put a long word, such as an image's name, on a line of its own below `>-`.
fn folded_line<'a>(header: &str, further_lines: &'a str) -> Option<Event<'a>> {
    if header != ">-" {
        return None;
    }
    let line = further_lines.strip_suffix('\n')?;
    let text = &line[indentation(line)..];
    let is_simple = !text.is_empty() && is_printable(text);
    is_simple.then(|| Event::Scalar(text.into(), ScalarStyle::Folded, 0, None))
}

/// Has the general parser read one scalar, in a block that is like its own. Also gives how many lines further
/// down its text starts.
fn parse_scalar(
    parent: Block,
    start: &str,
    further_lines: &str,
) -> Option<(Event<'static>, usize)> {
    // The scalar has to start on this line, and no other may end before its line break.
    let is_put_off = start.trim_start().is_empty() || start.trim_start().starts_with('#');
    if is_put_off || start.contains('\r') || further_lines.contains('\r') {
        return None;
    }
    let (opening, events_before) = match parent.shape {
        Shape::Mapping => ("key: ", 4),
        Shape::Sequence => ("- ", 3),
    };
    let margin = " ".repeat(parent.column);
    let text = [&margin, opening, start, "\n", further_lines].concat();
    let events: Result<Vec<_>, _> = Parser::new_from_str(&text).collect();
    let events = events.ok()?;
    // After it the block, the document and the stream end.
    let [(Event::Scalar(value, style, 0, None), span), _, _, _] = events.get(events_before..)?
    else {
        return None;
    };
    // An empty block of text counts as starting with whatever follows it.
    if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) && value.trim().is_empty() {
        return None;
    }
    let scalar = Event::Scalar(Cow::Owned(value.to_string()), *style, 0, None);
    Some((scalar, span.start.line() - 1))
}

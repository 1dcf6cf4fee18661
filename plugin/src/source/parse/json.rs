//! Streams JSON: documents one after another, and the items of a list one at a time.
//!
//! Only the punctuation of the outermost value is read here. serde_json reads each item from a window of the text,
//! several times faster than it could read the stream itself.

use super::document::{Document, Fields};
use super::{Collector, SyntaxError, json_cause};
use serde_json::value::RawValue;
use std::io::Read;

const CHUNK_BYTES: usize = 256 << 10;
const MAX_OBJECT_BYTES: usize = 64 << 20;

pub fn parse(stream: impl Read, first_line: usize, collector: &mut Collector) -> Result<(), SyntaxError> {
    let mut window =
        Window { stream, text: String::new(), undecoded: Vec::new(), at: 0, line: first_line, ended: false };
    while let Some(opening) = window.peek()? {
        let mut document = Document::new(collector, window.line);
        match opening {
            b'[' => window.items(&mut document)?,
            b'{' => window.each(b'}', |window| window.field(&mut document))?,
            _ => return Err(window.unexpected("an object or a list")),
        }
        document.finish()?;
    }
    Ok(())
}

struct Window<R> {
    stream: R,
    text: String,
    /// The start of a character that the last chunk cut in two.
    undecoded: Vec<u8>,
    at: usize,
    line: usize,
    ended: bool,
}

/// Parses the next value as the given type, widening the window until it is all there. A macro, as the value borrows
/// from the window.
macro_rules! next_value {
    ($window:ident, $value:ident: $type:ty => $use:expr) => {
        loop {
            let rest = &$window.text[$window.at..];
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<$type>();
            let (value, length) = (values.next(), values.byte_offset());
            // A number that touches the edge may go on beyond it.
            let is_cut = |error: &serde_json::Error| error.is_eof() || error.line() > rest.matches('\n').count();
            match value {
                Some(Ok($value)) if length < rest.len() || $window.ended => {
                    let used = $use;
                    $window.advance(length);
                    break used;
                }
                Some(Err(error)) if $window.ended || !is_cut(&error) => return Err($window.invalid(&error)),
                None if $window.ended => return Err($window.unexpected("a value")),
                _ => $window.widen()?,
            }
        }
    };
}

impl<R: Read> Window<R> {
    fn field(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        if self.peek()? != Some(b'"') {
            return Err(self.unexpected("a key"));
        }
        let key = next_value!(self, key: String => key);
        if !self.take(b':')? {
            return Err(self.unexpected("`:`"));
        }
        if self.peek()? == Some(b'[') && key == "items" {
            return self.items(document);
        }
        next_value!(self, json: &RawValue => document.field(key, json.get().into(), self.line))
    }

    fn items(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        document.start_items();
        self.each(b']', |window| {
            window.peek()?;
            next_value!(window, item: Fields => document.item(item, window.line))
        })
    }

    /// Steps through the comma-separated members of the bracket that comes next.
    fn each(
        &mut self,
        closing: u8,
        mut member: impl FnMut(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.advance(1);
        if self.take(closing)? {
            return Ok(());
        }
        loop {
            member(self)?;
            if self.take(closing)? {
                return Ok(());
            }
            if !self.take(b',')? {
                return Err(self.unexpected(&format!("`,` or `{}`", closing as char)));
            }
        }
    }

    fn take(&mut self, byte: u8) -> Result<bool, SyntaxError> {
        let found = self.peek()? == Some(byte);
        self.advance(found.into());
        Ok(found)
    }

    /// Skips white space and returns the byte after it.
    fn peek(&mut self) -> Result<Option<u8>, SyntaxError> {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.advance(rest.len() - rest.trim_ascii_start().len());
            if self.at < self.text.len() || self.ended {
                return Ok(self.text.as_bytes().get(self.at).copied());
            }
            self.widen()?;
        }
    }

    fn advance(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.at..self.at + length]).count();
        self.at += length;
    }

    /// Drops what has been used and reads on. The window doubles for a large value, so that it is not parsed often.
    fn widen(&mut self) -> Result<(), SyntaxError> {
        self.text.drain(..self.at);
        self.at = 0;
        if self.text.len() >= MAX_OBJECT_BYTES {
            return Err(SyntaxError::at(
                self.line,
                format!("an object is larger than the limit of {} MiB", MAX_OBJECT_BYTES >> 20),
            ));
        }
        let wanted = CHUNK_BYTES.max(self.text.len());
        self.undecoded.reserve(wanted);
        self.ended = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.undecoded)? < wanted;
        let tail = self.undecoded.iter().rev().take(4).position(|byte| *byte >= 0xc0).filter(|_| !self.ended);
        let complete = self.undecoded.len() - tail.map_or(0, |position| position + 1);
        match str::from_utf8(&self.undecoded[..complete]) {
            Ok(text) => self.text.push_str(text),
            Err(_) => self.text.push_str(&String::from_utf8_lossy(&self.undecoded[..complete])),
        }
        self.undecoded.drain(..complete);
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let cut_short = if self.at == self.text.len() { "the text is cut short: " } else { "" };
        SyntaxError::at(self.line, format!("{cut_short}expected {wanted}"))
    }

    fn invalid(&self, error: &serde_json::Error) -> SyntaxError {
        let message = if error.is_eof() { "the text is cut short".into() } else { json_cause(error) };
        SyntaxError {
            line: Some(self.line + error.line().saturating_sub(1)),
            column: (error.line() > 1).then(|| error.column()),
            message,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::{Demand, Query, Resource};

    #[test]
    fn a_window_may_end_anywhere() {
        let mut demand = Demand::default();
        demand.add(&Query::all(Resource::nodes()), [&"spec".parse().unwrap()]);
        let spec = r#"{"n":-12.5e3,"t":"é€😀\"\u00e9","b":false}"#;
        let list = format!(
            r#"{{"n":1234,"items":[{{"kind":"Node","metadata":{{"name":"a"}},"spec":{spec}}}],"kind":"List"}}"#
        );
        for inside in 0..=list.len() {
            let text = "\n".repeat(CHUNK_BYTES - inside) + &list;
            let mut collector = Collector::new(&demand, Some("file"));
            parse(text.as_bytes(), 1, &mut collector).unwrap();
            let [node] = &collector.finish().objects[..] else { panic!("not one object when cut at {inside}") };
            assert!(node.json.contains(spec), "{}", node.json);
            assert_eq!(node.origin.as_ref().unwrap().line, CHUNK_BYTES - inside + 1);
        }
        for length in 1..list.len() {
            assert!(parse(&list.as_bytes()[..length], 1, &mut Collector::new(&demand, None)).is_err(), "{length}");
        }
    }
}

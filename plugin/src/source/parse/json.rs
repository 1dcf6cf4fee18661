//! Streams JSON: documents one after another, and the items of a list one at a time.
//!
//! Only the punctuation of the outermost value is read here. Each item is read from a window of the text, several times
//! faster than it could be read from the stream itself.

use super::chunks::{self, Chunks};
use super::document::Document;
use super::{Collector, SyntaxError, count_lines, json_cause};
use crate::snapshot::Scanner;
use serde::de::IgnoredAny;
use std::io::Read;

const MAX_OBJECT_BYTES: usize = 64 << 20;

/// Few objects are larger. One that the window cuts has to be read twice.
const USUAL_OBJECT_BYTES: usize = 48 << 10;

pub fn parse(
    stream: impl Read,
    first_line: usize,
    collector: &mut Collector,
) -> Result<(), SyntaxError> {
    chunks::feed(stream, |chunks| {
        Window {
            chunks,
            text: String::new(),
            at: 0,
            line: first_line,
            ended: false,
        }
        .documents(collector)
    })
}

struct Window<'a> {
    chunks: Chunks<'a>,
    text: String,
    at: usize,
    line: usize,
    ended: bool,
}

impl Window<'_> {
    fn documents(mut self, collector: &mut Collector) -> Result<(), SyntaxError> {
        while let Some(opening) = self.peek()? {
            let mut document = Document::new(collector, self.line);
            match opening {
                b'[' => self.items(&mut document)?,
                b'{' => self.each(b'}', |window| window.field(&mut document))?,
                _ => return Err(self.unexpected("an object or a list")),
            }
            document.finish()?;
        }
        Ok(())
    }

    fn field(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        if self.peek()? != Some(b'"') {
            return Err(self.unexpected("a key"));
        }
        let key = Scanner::new(&self.value()?)
            .string()
            .unwrap_or_default()
            .into_owned();
        if !self.take(b':')? {
            return Err(self.unexpected("`:`"));
        }
        if self.peek()? == Some(b'[') && key == "items" {
            return self.items(document);
        }
        let line = self.line;
        document.field(key, self.value()?, line)
    }

    fn items(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        document.start_items();
        self.each(b']', |window| {
            window.next(|text, line| document.item_at(text, line))
        })
    }

    fn value(&mut self) -> Result<String, SyntaxError> {
        let mut value = String::new();
        self.next(|text, _| {
            let json = Scanner::new(text)
                .value()
                .filter(|json| json.len() < text.len());
            Ok(json.inspect(|json| value.push_str(json)).map(str::len))
        })?;
        Ok(value)
    }

    /// Widens the window until `take` finds the next value all there. It is given text and a line, and gives a length.
    fn next(
        &mut self,
        mut take: impl FnMut(&str, usize) -> Result<Option<usize>, SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.peek()?;
        if self.text.len() - self.at < USUAL_OBJECT_BYTES && !self.ended {
            self.widen()?;
        }
        loop {
            let rest = &self.text[self.at..];
            if let Some(length) = take(rest, self.line)? {
                self.advance(length);
                return Ok(());
            }
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            // A number that touches the edge may go on beyond it.
            let is_cut =
                |error: &serde_json::Error| error.is_eof() || error.line() > count_lines(rest);
            match values.next() {
                Some(Ok(_)) if values.byte_offset() < rest.len() => {
                    return Err(SyntaxError::too_deep(self.line));
                }
                Some(Err(error)) if self.ended || !is_cut(&error) => {
                    return Err(self.invalid(&error));
                }
                _ if self.ended => return Err(SyntaxError::at(self.line, "the text is cut short")),
                _ => self.widen()?,
            }
        }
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
        self.line += count_lines(&self.text[self.at..self.at + length]);
        self.at += length;
    }

    /// Drops what has been used and reads on. The window doubles for a large value, so that it is not parsed often.
    fn widen(&mut self) -> Result<(), SyntaxError> {
        self.text.drain(..self.at);
        self.at = 0;
        if self.text.len() >= MAX_OBJECT_BYTES {
            return Err(SyntaxError::at(
                self.line,
                format!(
                    "an object is larger than the limit of {} MiB",
                    MAX_OBJECT_BYTES >> 20
                ),
            ));
        }
        let wanted = 2 * self.text.len();
        while self.text.len() <= wanted && !self.ended {
            match self.chunks.next().transpose()? {
                Some(chunk) => self.text.push_str(&chunk),
                None => self.ended = true,
            }
        }
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let cut_short = if self.at == self.text.len() {
            "the text is cut short: "
        } else {
            ""
        };
        SyntaxError::at(self.line, format!("{cut_short}expected {wanted}"))
    }

    fn invalid(&self, error: &serde_json::Error) -> SyntaxError {
        let message = if error.is_eof() {
            "the text is cut short".into()
        } else {
            json_cause(error)
        };
        SyntaxError {
            line: Some(self.line + error.line().saturating_sub(1)),
            column: (error.line() > 1).then(|| error.column()),
            message,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::chunks::CHUNK_BYTES;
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
        // With padding inside the item, the edge lies beyond what is read in advance.
        for (inside, padded) in
            (0..=list.len()).flat_map(|inside| [0, 20].map(|padded| (inside, padded)))
        {
            let padding = "\n".repeat(CHUNK_BYTES - inside);
            let text = [&list[..padded], &padding, &list[padded..]].concat();
            let mut collector = Collector::new(&demand, Some("file"));
            parse(text.as_bytes(), 1, &mut collector).unwrap();
            let [node] = &collector.finish().objects[..] else {
                panic!("not one object when cut at {inside}")
            };
            assert!(node.json.contains(spec), "{}", node.json);
            assert_eq!(
                node.origin.as_ref().unwrap().line,
                if padded == 20 { 1 } else { padding.len() + 1 }
            );
        }
        for length in 1..list.len() {
            assert!(
                parse(
                    &list.as_bytes()[..length],
                    1,
                    &mut Collector::new(&demand, None)
                )
                .is_err(),
                "{length}"
            );
        }
    }
}

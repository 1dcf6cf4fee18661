//! Streams JSON: documents one after another, and the items of a list one at a time.
//!
//! Only the punctuation of the outermost value is read here. Each item is read from a window of the text, several times
//! faster than it could be read from the stream itself.

use super::chunks::{self, Chunks};
use super::document::Document;
use super::fields::Fields;
use super::{Collector, SyntaxError, client_output, count_lines, json_cause, pod_logs};
use noderoles_engine::snapshot::Scanner;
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
        let window = Window {
            chunks,
            text: String::new(),
            at: 0,
            line: first_line,
            ended: false,
        };
        window.documents(collector)
    })
}

/// That of a list from an API server. As a rule it comes before the items, which are then not looked at.
pub fn continue_token(list: &[u8]) -> Option<String> {
    let mut metadata = None;
    Scanner::new(str::from_utf8(list).ok()?).entries(|scanner, key| {
        if key != "metadata" {
            return scanner.skip();
        }
        metadata = scanner.value();
        // Failing ends the scan.
        None
    });
    Fields::of(metadata?).text("continue").map(Into::into)
}

/// The part of the stream that is in memory, and the place in it that has been reached.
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
            let line = self.line;
            let mut document = Document::new(collector);
            match opening {
                b'[' => {
                    document.is_array = true;
                    self.items(&mut document)?;
                }
                b'{' => {
                    self.members(b'}', |window| window.field(&mut document))?;
                    document.finish(line)?;
                }
                b'=' if self.rest_of_line()?.starts_with(pod_logs::START) => self.skip_log()?,
                _ => self.take_client_failure(collector)?,
            }
        }
        Ok(())
    }

    /// With `2>&1`, a file has `oc`'s errors between its documents.
    fn take_client_failure(&mut self, collector: &mut Collector) -> Result<(), SyntaxError> {
        let line = self.rest_of_line()?;
        let length = line.len();
        let cause = client_output::failure(line).filter(|_| collector.reads_a_file());
        let Some(cause) = cause else {
            return Err(self.unexpected("an object or a list"));
        };
        let first_failure = &mut collector.found.client_failure;
        first_failure.get_or_insert((self.line, cause));
        self.advance(length);
        Ok(())
    }

    fn skip_log(&mut self) -> Result<(), SyntaxError> {
        let first_line = self.line;
        loop {
            let line = self.rest_of_line()?;
            let length = line.len();
            let is_last = line.contains(pod_logs::END);
            self.advance(length);
            if is_last {
                return Ok(());
            }
            if length == 0 {
                return Err(pod_logs::cut_short(first_line));
            }
        }
    }

    /// With its line break. It is empty only at the end of the text.
    fn rest_of_line(&mut self) -> Result<&str, SyntaxError> {
        while !self.text[self.at..].contains('\n') && !self.ended {
            self.widen()?;
        }
        let mut lines = self.text[self.at..].split_inclusive('\n');
        Ok(lines.next().unwrap_or_default())
    }

    fn field(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        if self.peek()? != Some(b'"') {
            return Err(self.unexpected("a key"));
        }
        let quoted_key = self.value()?;
        let key = Scanner::new(&quoted_key).string().unwrap_or_default();
        if !self.take(b':')? {
            return Err(self.unexpected("`:`"));
        }
        let is_list = self.peek()? == Some(b'[') && key == "items";
        let line = self.line;
        let json = if is_list {
            self.items(document)?;
            "[]".into()
        } else {
            self.value()?
        };
        document.field(key.into_owned(), json, line);
        Ok(())
    }

    fn items(&mut self, document: &mut Document) -> Result<(), SyntaxError> {
        self.members(b']', |window| {
            window.read_next(|text, line| document.item_at(text, line))
        })
    }

    fn value(&mut self) -> Result<String, SyntaxError> {
        let mut value = String::new();
        self.read_next(|text, _| match Scanner::new(text).value() {
            // A number that ends with the window may go on beyond it.
            Some(json) if json.len() < text.len() => {
                value.push_str(json);
                Ok(Some(json.len()))
            }
            _ => Ok(None),
        })?;
        Ok(value)
    }

    /// Widens the window until `read` accepts the next value. `read` is given the rest of the window and its line, and
    /// returns the length of the value, or none if it finds no whole value there.
    fn read_next(
        &mut self,
        mut read: impl FnMut(&str, usize) -> Result<Option<usize>, SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.peek()?;
        if self.text.len() - self.at < USUAL_OBJECT_BYTES && !self.ended {
            self.widen()?;
        }
        loop {
            let rest = &self.text[self.at..];
            if let Some(length) = read(rest, self.line)? {
                self.advance(length);
                return Ok(());
            }
            self.explain_refusal()?;
            self.widen()?;
        }
    }

    /// Asks serde_json why the scanner refused the next value. Fails with that reason, unless more text may help.
    fn explain_refusal(&self) -> Result<(), SyntaxError> {
        let rest = &self.text[self.at..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        // An error on the window's last line may come from a value that its edge has cut.
        let may_be_cut = |error: &serde_json::Error| {
            error.is_eof() || error.line() > count_lines(rest.as_bytes())
        };
        match values.next() {
            // The scanner refuses valid text only for its depth.
            Some(Ok(_)) if values.byte_offset() < rest.len() => {
                Err(SyntaxError::too_deep(self.line))
            }
            Some(Err(error)) if self.ended || !may_be_cut(&error) => Err(self.invalid(&error)),
            _ if self.ended => Err(SyntaxError::at(self.line, "the text is cut short")),
            _ => Ok(()),
        }
    }

    /// Steps through the comma-separated members of the bracket that comes next.
    fn members(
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
        if found {
            self.advance(1);
        }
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
        self.line += count_lines(&self.text.as_bytes()[self.at..self.at + length]);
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
                Some(Ok(chunk)) => self.text.push_str(&chunk),
                Some(Err(error)) => {
                    let line = self.line + count_lines(self.text.as_bytes());
                    return Err(chunks::not_utf8(&error, line));
                }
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
        // On its first line, serde_json counts columns from the start of the value and not of the line.
        let column = (error.line() > 1).then(|| error.column());
        SyntaxError {
            line: Some(self.line + error.line().saturating_sub(1)),
            column,
            message,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::chunks::CHUNK_BYTES;
    use super::*;
    use crate::source::entry::Entry;
    use noderoles_engine::snapshot::{Demand, Query, Resource};

    #[test]
    fn a_window_may_end_anywhere() {
        let mut demand = Demand::default();
        demand.add(&Query::all(Resource::nodes()), [&"spec".parse().unwrap()]);
        let spec = r#"{"n":-12.5e3,"t":"é€😀\"\u00e9","b":false}"#;
        let list = format!(
            r#"{{"n":1234,"items":[{{"kind":"Node","metadata":{{"name":"a"}},"spec":{spec}}}],"kind":"List"}}"#
        );
        // With padding inside the item, the edge lies beyond what is read in advance.
        for padding_at in [0, 20] {
            for inside in 0..=list.len() {
                let padding = "\n".repeat(CHUNK_BYTES - inside);
                let text = [&list[..padding_at], &padding, &list[padding_at..]].concat();
                let mut collector = Collector::new(&demand, Some("file"));
                parse(text.as_bytes(), 1, &mut collector).unwrap();
                let [Entry { object: node, .. }] = &collector.finish().entries[..] else {
                    panic!("not one object when cut at {inside}")
                };
                assert!(node.json.contains(spec), "{}", node.json);
                let line = if padding_at == 0 {
                    padding.len() + 1
                } else {
                    1
                };
                assert_eq!(node.origin.as_ref().unwrap().line, line);
            }
        }
        for length in 1..list.len() {
            let mut collector = Collector::new(&demand, None);
            let parsed = parse(&list.as_bytes()[..length], 1, &mut collector);
            assert!(parsed.is_err(), "{length}");
        }
    }
}

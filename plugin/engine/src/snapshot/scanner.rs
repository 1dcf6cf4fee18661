//! Steps through JSON text and checks it, without decoding what is passed over.
//!
//! Most of a large run is spent here. serde_json is much slower at skipping, so it is asked only to say what is wrong
//! with text that this refuses.

use noderoles_yaml::MAX_DEPTH;
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// A word with this byte in each of its eight places.
#[inline(always)]
const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Marks, by its top bit, the first byte of a word that is a quote, a backslash or a control character. Later bytes
/// may be marked wrongly.
#[inline(always)]
fn mark_special_bytes(word: u64) -> u64 {
    // Subtracting sets the top bit of a byte that was less than what is subtracted. XOR makes an equal byte zero.
    let quotes = (word ^ repeated(b'"')).wrapping_sub(repeated(1));
    let backslashes = (word ^ repeated(b'\\')).wrapping_sub(repeated(1));
    let controls = word.wrapping_sub(repeated(0x20));
    let ascii = !word & repeated(0x80);
    (quotes | backslashes | controls) & ascii
}

/// Each method gives `None` for text that is invalid, cut short, or nested too deeply.
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// Whether the latest string had an escape.
    was_escaped: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            was_escaped: false,
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// Skips white space and returns the byte after it.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                // Nearly every byte is above the space, so that is tested first.
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                other => return Some(other),
            }
            // Indentation is skipped eight bytes at a time.
            while let Some(word) = self.word() {
                let spaces_zeroed = word ^ repeated(b' ');
                let spaces = spaces_zeroed.trailing_zeros() / 8;
                self.at += spaces as usize;
                if spaces < 8 {
                    break;
                }
            }
        }
    }

    /// The text of the next value.
    pub fn value(&mut self) -> Option<&'a str> {
        self.peek()?;
        let start = self.at;
        self.skip()?;
        self.text.get(start..self.at)
    }

    /// Calls `entry` with each key of the object that comes next. It has to take the value.
    #[inline(always)]
    pub fn entries(
        &mut self,
        mut entry: impl FnMut(&mut Self, Cow<'a, str>) -> Option<()>,
    ) -> Option<()> {
        self.members(b'{', b'}', |scanner| {
            let key = scanner.string()?;
            scanner.take(b':')?;
            entry(scanner, key)
        })
    }

    /// Calls `item` to take each item of the array that comes next.
    #[inline(always)]
    pub fn items(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.members(b'[', b']', item)
    }

    /// The string that comes next, decoded.
    #[inline(always)]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        self.take(b'"')?;
        let start = self.at;
        self.rest_of_string()?;
        if self.was_escaped {
            let quoted = &self.text[start - 1..self.at];
            let decoded: String = serde_json::from_str(quoted).unwrap_or_default();
            return Some(Cow::Owned(decoded));
        }
        self.text.get(start..self.at - 1).map(Cow::Borrowed)
    }

    #[inline(always)]
    pub fn skip(&mut self) -> Option<()> {
        if self.take(b'"').is_some() {
            self.rest_of_string()
        } else {
            self.skip_other()
        }
    }

    fn skip_other(&mut self) -> Option<()> {
        match self.peek()? {
            b'[' => self.items(Self::skip),
            b'{' => self.members(b'{', b'}', |scanner| {
                scanner.take(b'"')?;
                scanner.rest_of_string()?;
                scanner.take(b':')?;
                scanner.skip()
            }),
            _ => self.skip_literal(),
        }
    }

    /// Skips a number, `true`, `false` or `null`.
    #[inline(always)]
    fn skip_literal(&mut self) -> Option<()> {
        let rest = &self.text.as_bytes()[self.at..];
        let is_inside =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let length = rest.iter().take_while(is_inside).count();
        let literal = &rest[..length];
        self.at += length;
        match literal {
            b"true" | b"false" | b"null" => {}
            [b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {}
            // Other numbers are rare enough to leave to serde_json.
            _ => {
                serde_json::from_slice::<IgnoredAny>(literal).ok()?;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn members(
        &mut self,
        opening: u8,
        closing: u8,
        mut member: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.take(opening)?;
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        if self.peek()? != closing {
            loop {
                member(self)?;
                if self.take(b',').is_none() {
                    break;
                }
            }
        }
        self.depth -= 1;
        self.take(closing)
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> Option<()> {
        if self.peek()? != byte {
            return None;
        }
        self.at += 1;
        Some(())
    }

    /// From just after the opening quote.
    #[inline(always)]
    fn rest_of_string(&mut self) -> Option<()> {
        self.was_escaped = false;
        loop {
            while let Some(word) = self.word() {
                let special = mark_special_bytes(word);
                if special != 0 {
                    self.at += special.trailing_zeros() as usize / 8;
                    break;
                }
                self.at += 8;
            }
            self.at += 1;
            match *self.text.as_bytes().get(self.at - 1)? {
                b'"' => return Some(()),
                b'\\' => self.escape()?,
                0..0x20 => return None,
                _ => {}
            }
        }
    }

    fn escape(&mut self) -> Option<()> {
        self.was_escaped = true;
        let length = match self.text.as_bytes().get(self.at..)? {
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 1,
            [b'u', rest @ ..] if rest.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 5,
            _ => return None,
        };
        self.at += length;
        Some(())
    }

    /// The next eight bytes, to be looked at all at once.
    #[inline(always)]
    fn word(&self) -> Option<u64> {
        let rest = self.text.as_bytes().get(self.at..)?;
        let bytes = rest.first_chunk()?;
        Some(u64::from_le_bytes(*bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_accepts_just_what_serde_json_accepts() {
        let valid = "{\"a\": [10, -0.5e+3, 0, true, false, null, {}, []],\r\n\t          \"long \\\"é€😀\\u00e9\\\\\": \"\"} ";
        let pieces = [
            "", " ", "\n", "\u{1}", "\u{c}", "\"", "\\", ",", ":", "0", "e", "é", "-", ".", "{",
            "}", "[", "]",
        ];
        let mut accepted = 0;
        let mut refused = 0;
        for (at, old) in valid.char_indices() {
            let head = &valid[..at];
            // Each piece is inserted, replaces a character, and ends the text.
            let tails = [&valid[at..], &valid[at + old.len_utf8()..], ""];
            let texts = pieces
                .iter()
                .flat_map(|piece| tails.map(|tail| [head, piece, tail].concat()));
            for text in texts {
                let mut scanner = Scanner::new(&text);
                let value = scanner.value();
                let is_at_end = scanner.peek().is_none();
                let ours = if is_at_end { value } else { None };
                let theirs = serde_json::from_str::<&serde_json::value::RawValue>(&text).ok();
                assert_eq!(ours, theirs.map(|json| json.get()), "{text:?}");
                if ours.is_some() {
                    accepted += 1;
                } else {
                    refused += 1;
                }
            }
        }
        assert!(accepted > 500 && refused > 500);
    }
}

//! Steps through JSON text and checks it, without decoding what is passed over.
//!
//! Most of a large run is spent here. serde_json is much slower at skipping, so it is asked only to say what is wrong
//! with text that this refuses.

use std::borrow::Cow;

/// The deepest nesting that is read. JSON parsers in policies commonly stop at 128.
pub const MAX_DEPTH: usize = 100;

/// A one in each byte of a word. Multiplied by a byte, it repeats that byte.
const ONES: u64 = u64::MAX / 0xff;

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
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                other => return Some(other),
            }
            while let Some(word) = self.word() {
                let spaces = (word ^ (ONES * u64::from(b' '))).trailing_zeros() / 8;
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
        Some(match self.was_escaped {
            false => self.text.get(start..self.at - 1)?.into(),
            true => serde_json::from_str::<String>(&self.text[start - 1..self.at])
                .unwrap_or_default()
                .into(),
        })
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
            _ => {
                let rest = &self.text.as_bytes()[self.at..];
                let is_inside =
                    |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
                let literal = &rest[..rest.iter().take_while(is_inside).count()];
                self.at += literal.len();
                let is_plain = matches!(literal, b"true" | b"false" | b"null")
                    || matches!(literal, [b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit));
                (is_plain || serde_json::from_slice::<serde::de::IgnoredAny>(literal).is_ok())
                    .then_some(())
            }
        }
    }

    #[inline(always)]
    fn members(
        &mut self,
        opening: u8,
        closing: u8,
        mut member: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.take(opening).filter(|()| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        if self.peek()? != closing {
            while member(self).map(|()| self.take(b','))?.is_some() {}
        }
        self.depth -= 1;
        self.take(closing)
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then(|| self.at += 1)
    }

    /// From just after the opening quote.
    #[inline(always)]
    fn rest_of_string(&mut self) -> Option<()> {
        self.was_escaped = false;
        loop {
            while let Some(word) = self.word() {
                // Subtracting sets the top bit of each byte that was less than what is subtracted.
                let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
                let special = (equal(b'"') | equal(b'\\') | word.wrapping_sub(ONES * 0x20))
                    & !word
                    & (ONES << 7);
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
        self.at += match self.text.as_bytes().get(self.at..)? {
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 1,
            [b'u', rest @ ..] if rest.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 5,
            _ => return None,
        };
        Some(())
    }

    /// The next eight bytes, to be looked at all at once.
    #[inline(always)]
    fn word(&self) -> Option<u64> {
        self.text
            .as_bytes()
            .get(self.at..)?
            .first_chunk()
            .copied()
            .map(u64::from_le_bytes)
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
        let (mut accepted, mut refused) = (0, 0);
        for (at, old) in valid.char_indices() {
            let (head, tails) = (
                &valid[..at],
                [&valid[at..], &valid[at + old.len_utf8()..], ""],
            );
            for text in pieces
                .iter()
                .flat_map(|piece| tails.map(|tail| [head, piece, tail].concat()))
            {
                let mut scanner = Scanner::new(&text);
                let ours = scanner.value().filter(|_| scanner.peek().is_none());
                let theirs = serde_json::from_str::<&serde_json::value::RawValue>(&text).ok();
                assert_eq!(ours, theirs.map(|json| json.get()), "{text:?}");
                *(if ours.is_some() {
                    &mut accepted
                } else {
                    &mut refused
                }) += 1;
            }
        }
        assert!(accepted > 500 && refused > 500);
    }
}

//! Turns JSON text into a [`Json`] tree.
//!
//! Parsing is most of a policy's time. Since nothing is ever freed, strings point into the text and containers are cut
//! from large blocks, which is much faster than a general deserializer.

use crate::Json;

const MOST_DEPTH: usize = 128;
const BLOCK_LENGTH: usize = 1024;

pub fn parse(text: &'static str) -> Result<Json, String> {
    let mut parser = Parser {
        text,
        at: 0,
        items: Arena::default(),
        entries: Arena::default(),
    };
    let value = parser.value(0).filter(|_| parser.peek().is_none());
    value.ok_or_else(|| format!("invalid JSON near byte {}", parser.at))
}

/// Collects the members of the containers that are open, and gives each closed one a lasting home.
#[derive(Default)]
struct Arena<T: 'static> {
    open: Vec<T>,
    free: &'static mut [T],
}

impl<T: Copy + Default> Arena<T> {
    fn close(&mut self, start: usize) -> &'static [T] {
        let members = &self.open[start..];
        if self.free.len() < members.len() {
            self.free = vec![T::default(); members.len().max(BLOCK_LENGTH)].leak();
        }
        let (home, rest) = std::mem::take(&mut self.free).split_at_mut(members.len());
        home.copy_from_slice(members);
        self.free = rest;
        self.open.truncate(start);
        home
    }
}

struct Parser {
    text: &'static str,
    at: usize,
    items: Arena<Json>,
    entries: Arena<(&'static str, Json)>,
}

impl Parser {
    fn value(&mut self, depth: usize) -> Option<Json> {
        if self.take(b'"') {
            self.string().map(Json::Text)
        } else if depth == MOST_DEPTH {
            None
        } else if self.take(b'{') {
            let start = self.entries.open.len();
            while !self.take(b'}') {
                ((self.entries.open.len() == start || self.take(b',')) && self.take(b'"'))
                    .then_some(())?;
                let key = self.string().filter(|_| self.take(b':'))?;
                let value = self.value(depth + 1)?;
                self.entries.open.push((key, value));
            }
            Some(Json::Map(self.entries.close(start)))
        } else if self.take(b'[') {
            let start = self.items.open.len();
            while !self.take(b']') {
                (self.items.open.len() == start || self.take(b',')).then_some(())?;
                let item = self.value(depth + 1)?;
                self.items.open.push(item);
            }
            Some(Json::List(self.items.close(start)))
        } else {
            self.word()
        }
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                byte @ b'!'.. => return Some(byte),
                _ => self.at += 1,
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn word(&mut self) -> Option<Json> {
        let rest = self.text.get(self.at..)?;
        let word = &rest[..rest
            .bytes()
            .take_while(|byte| !matches!(byte, 0..=b' ' | b',' | b']' | b'}'))
            .count()];
        self.at += word.len();
        match word {
            "null" => Some(Json::Null),
            "true" | "false" => Some(Json::Bool(word == "true")),
            _ => word
                .parse()
                .map(Json::Int)
                .or_else(|_| word.parse().map(Json::Float))
                .ok(),
        }
    }

    /// From just after the opening quote.
    #[inline(always)]
    fn string(&mut self) -> Option<&'static str> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let end = next_quote_or_backslash(bytes, start)?;
        if bytes[end] == b'\\' {
            return self.escaped_string();
        }
        self.at = end + 1;
        self.text.get(start..end)
    }

    #[cold]
    fn escaped_string(&mut self) -> Option<&'static str> {
        let mut units = Vec::new();
        let mut rest = self.text.get(self.at..)?.chars();
        loop {
            let character = match rest.next()? {
                '"' => break,
                '\\' => match rest.next()? {
                    'u' => {
                        units.push((0..4).try_fold(0, |unit, _| {
                            Some(unit << 4 | rest.next()?.to_digit(16)? as u16)
                        })?);
                        continue;
                    }
                    'b' => '\u{8}',
                    'f' => '\u{c}',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    itself => itself,
                },
                plain => plain,
            };
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
        self.at = self.text.len() - rest.as_str().len();
        Some(String::from_utf16_lossy(&units).leak())
    }
}

/// Looks at eight bytes at a time.
#[inline(always)]
fn next_quote_or_backslash(bytes: &[u8], mut at: usize) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    while let Some(chunk) = bytes.get(at..)?.first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let (quotes, backslashes) = (
            word ^ (ONES * u64::from(b'"')),
            word ^ (ONES * u64::from(b'\\')),
        );
        // Subtracting one sets the top bit of a byte that was zero.
        let hits =
            (quotes.wrapping_sub(ONES) | backslashes.wrapping_sub(ONES)) & !word & (ONES << 7);
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    bytes[at..]
        .iter()
        .position(|byte| matches!(byte, b'"' | b'\\'))
        .map(|offset| at + offset)
}

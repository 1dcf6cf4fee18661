//! Turns JSON text into a [`Json`] tree.
//!
//! Parsing is most of a policy's time. Since nothing is ever freed, strings point into the text and containers are cut
//! from large blocks, which is much faster than a general deserializer.

use crate::Json;
use std::str::Chars;

const MAX_DEPTH: usize = 128;
const BLOCK_LENGTH: usize = 1024;

pub fn parse(text: &'static str) -> Result<Json, String> {
    let mut parser = Parser {
        text,
        at: 0,
        items: Arena::default(),
        entries: Arena::default(),
    };
    match parser.value(0) {
        Some(value) if parser.peek().is_none() => Ok(value),
        _ => Err(format!("invalid JSON near byte {}", parser.at)),
    }
}

/// Storage for the members of arrays, or for those of objects.
#[derive(Default)]
struct Arena<T: 'static> {
    /// The members of every container that is still being parsed, innermost last.
    open: Vec<T>,
    /// The unused end of the current block.
    free: &'static mut [T],
}

impl<T: Copy + Default> Arena<T> {
    /// Moves the members from `start` on, which are those of the innermost container, into a block.
    fn close(&mut self, start: usize) -> &'static [T] {
        let members = &self.open[start..];
        if self.free.len() < members.len() {
            let length = members.len().max(BLOCK_LENGTH);
            self.free = vec![T::default(); length].leak();
        }
        let free = std::mem::take(&mut self.free);
        let (stored, rest) = free.split_at_mut(members.len());
        stored.copy_from_slice(members);
        self.free = rest;
        self.open.truncate(start);
        stored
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
        } else if depth == MAX_DEPTH {
            None
        } else if self.take(b'{') {
            self.object(depth)
        } else if self.take(b'[') {
            self.array(depth)
        } else {
            self.literal()
        }
    }

    /// From just after the opening brace.
    #[inline(always)]
    fn object(&mut self, depth: usize) -> Option<Json> {
        let start = self.entries.open.len();
        while !self.take(b'}') {
            if self.entries.open.len() > start {
                self.require(b',')?;
            }
            self.require(b'"')?;
            let key = self.string()?;
            self.require(b':')?;
            let value = self.value(depth + 1)?;
            self.entries.open.push((key, value));
        }
        Some(Json::Map(self.entries.close(start)))
    }

    /// From just after the opening bracket.
    #[inline(always)]
    fn array(&mut self, depth: usize) -> Option<Json> {
        let start = self.items.open.len();
        while !self.take(b']') {
            if self.items.open.len() > start {
                self.require(b',')?;
            }
            let item = self.value(depth + 1)?;
            self.items.open.push(item);
        }
        Some(Json::List(self.items.close(start)))
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if byte > b' ' {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    /// Steps over this byte if it comes next.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// Steps over this byte, and fails if another comes next.
    #[inline(always)]
    fn require(&mut self, byte: u8) -> Option<()> {
        if self.take(byte) { Some(()) } else { None }
    }

    /// A number, `true`, `false` or `null`.
    fn literal(&mut self) -> Option<Json> {
        let rest = self.text.get(self.at..)?;
        let is_delimiter = |byte| matches!(byte, 0..=b' ' | b',' | b']' | b'}');
        let length = rest.bytes().position(is_delimiter).unwrap_or(rest.len());
        self.at += length;
        match &rest[..length] {
            "null" => Some(Json::Null),
            "true" => Some(Json::Bool(true)),
            "false" => Some(Json::Bool(false)),
            number => match number.parse() {
                Ok(integer) => Some(Json::Int(integer)),
                Err(_) => number.parse().ok().map(Json::Float),
            },
        }
    }

    /// From just after the opening quote.
    #[inline(always)]
    fn string(&mut self) -> Option<&'static str> {
        let start = self.at;
        let bytes = self.text.as_bytes();
        let end = next_quote_or_backslash(bytes, start)?;
        if bytes[end] == b'\\' {
            return self.escaped_string();
        }
        self.at = end + 1;
        self.text.get(start..end)
    }

    /// Goes by way of UTF-16, so that two `\u` escapes can make up one character.
    #[cold]
    fn escaped_string(&mut self) -> Option<&'static str> {
        let mut units = Vec::new();
        let mut rest = self.text.get(self.at..)?.chars();
        loop {
            let character = match rest.next()? {
                '"' => break,
                '\\' => match rest.next()? {
                    'u' => {
                        units.push(four_hex_digits(&mut rest)?);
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

fn four_hex_digits(characters: &mut Chars) -> Option<u16> {
    let mut number = 0;
    for _ in 0..4 {
        let digit = characters.next()?.to_digit(16)?;
        number = number * 16 + digit as u16;
    }
    Some(number)
}

/// Looks at eight bytes at a time.
#[inline(always)]
fn next_quote_or_backslash(bytes: &[u8], mut at: usize) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    const TOP_BITS: u64 = u64::from_le_bytes([0x80; 8]);
    const QUOTES: u64 = u64::from_le_bytes([b'"'; 8]);
    const BACKSLASHES: u64 = u64::from_le_bytes([b'\\'; 8]);
    while let Some(chunk) = bytes.get(at..)?.first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        // The XOR turns a matching byte into zero, and subtracting one then sets its top bit.
        let quotes = (word ^ QUOTES).wrapping_sub(ONES);
        let backslashes = (word ^ BACKSLASHES).wrapping_sub(ONES);
        // A byte outside ASCII had its top bit set already, and is no match.
        let hits = (quotes | backslashes) & !word & TOP_BITS;
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    let offset = bytes[at..]
        .iter()
        .position(|byte| matches!(byte, b'"' | b'\\'))?;
    Some(at + offset)
}

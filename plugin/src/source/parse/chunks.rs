//! A stream as pieces of text.

use super::{SyntaxError, count_lines};
use std::io::{self, Read};
use std::string::FromUtf8Error;
use std::sync::mpsc;

pub const CHUNK_BYTES: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 4;

type Chunk = Result<String, FromUtf8Error>;
pub type Chunks<'a> = &'a mut dyn Iterator<Item = io::Result<Chunk>>;

/// Hands the text to `consume`. If there is much, that runs on another thread while this one reads and decompresses.
pub fn feed<T: Send>(mut stream: impl Read, consume: impl FnOnce(Chunks) -> T + Send) -> T {
    let mut cut_character = Vec::new();
    let read_next = || read_chunk(&mut stream, &mut cut_character).transpose();
    let mut chunks = std::iter::from_fn(read_next).fuse();
    let head: Vec<_> = chunks.by_ref().take(2).collect();
    if head.len() < 2 {
        return consume(&mut head.into_iter());
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(CHUNKS_AHEAD);
        let consumer = scope.spawn(|| consume(&mut head.into_iter().chain(receiver)));
        for chunk in chunks {
            // The consumer drops the receiver when it meets an error.
            if sender.send(chunk).is_err() {
                break;
            }
        }
        drop(sender);
        consumer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// `cut_character` carries the start of a UTF-8 character from the end of one chunk to the next.
fn read_chunk(stream: impl Read, cut_character: &mut Vec<u8>) -> io::Result<Option<Chunk>> {
    let mut bytes = Vec::with_capacity(cut_character.len() + CHUNK_BYTES);
    bytes.append(cut_character);
    let length = stream.take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
    let more_may_follow = length == CHUNK_BYTES;
    let starts_multibyte_character = |byte: &u8| *byte >= 0xc0;
    if more_may_follow
        && let Some(from_end) = bytes
            .iter()
            .rev()
            .take(4)
            .position(starts_multibyte_character)
    {
        *cut_character = bytes.split_off(bytes.len() - from_end - 1);
    }
    if bytes.is_empty() {
        return Ok(None);
    }
    Ok(Some(String::from_utf8(bytes)))
}

/// `first_line` is that of the bytes that could not be decoded.
pub fn not_utf8(error: &FromUtf8Error, first_line: usize) -> SyntaxError {
    let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
    let line = first_line + count_lines(valid);
    SyntaxError::at(line, "this is not UTF-8. Save the file as UTF-8")
}

//! Turns bytes, however they were saved, into UTF-8.

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use liblzma::read::XzDecoder;
use liblzma::stream as xz;
use std::io::{self, Cursor, Read};

const MAX_XZ_MEMORY: u64 = 256 << 20;

pub type Stream<'a> = Box<dyn Read + 'a>;

/// The first bytes of a stream, and the stream with those bytes still in it.
pub fn peek<'a>(mut stream: impl Read + 'a, length: u64) -> io::Result<(Vec<u8>, Stream<'a>)> {
    let mut head = Vec::new();
    stream.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// Takes off gzip or xz, and says whether there was any.
pub fn decompress<'a>(stream: impl Read + 'a) -> io::Result<(bool, Stream<'a>)> {
    let (head, stream) = peek(stream, 6)?;
    match head[..] {
        [0x1f, 0x8b, ..] => Ok((true, Box::new(MultiGzDecoder::new(stream)))),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            let decoder = xz::Stream::new_stream_decoder(MAX_XZ_MEMORY, xz::CONCATENATED)?;
            Ok((true, Box::new(XzDecoder::new_stream(stream, decoder))))
        }
        _ => Ok((false, stream)),
    }
}

/// Drops a byte-order mark and converts UTF-16, which PowerShell's `>` writes.
pub fn to_utf8<'a>(stream: impl Read + 'a) -> io::Result<Stream<'a>> {
    let (head, stream) = peek(stream, 4)?;
    let missing_mark: &[u8] = match head[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => b"",
        // Two ASCII characters in UTF-16. The decoder needs a mark to know the byte order.
        [1..0x80, 0, 1..0x80, 0] => b"\xff\xfe",
        [0, 1..0x80, 0, 1..0x80] => b"\xfe\xff",
        _ => return Ok(stream),
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(missing_mark.chain(stream));
    Ok(Box::new(decoder))
}

/// Fails, rather than ends, at its limit, so that a part is never taken for the whole.
pub struct Limited<R> {
    stream: R,
    limit: u64,
    read: u64,
}

impl<R> Limited<R> {
    pub fn new(stream: R, limit: u64) -> Self {
        Self {
            stream,
            limit,
            read: 0,
        }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        self.read += length as u64;
        if self.read > self.limit {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {} GiB",
                self.limit >> 30
            )));
        }
        Ok(length)
    }
}

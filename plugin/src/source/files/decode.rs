//! Turns bytes, however they were saved, into UTF-8.

use bzip2::read::MultiBzDecoder;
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

/// Takes off gzip, xz, zstd or bzip2, and says whether there was any.
pub fn decompress<'a>(stream: impl Read + 'a) -> io::Result<(bool, Stream<'a>)> {
    let (head, stream) = peek(stream, 6)?;
    match head[..] {
        [0x1f, 0x8b, ..] => Ok((true, Box::new(MultiGzDecoder::new(stream)))),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            let decoder = xz::Stream::new_stream_decoder(MAX_XZ_MEMORY, xz::CONCATENATED)?;
            Ok((true, Box::new(XzDecoder::new_stream(stream, decoder))))
        }
        // pzstd starts with a frame that decoders skip.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Ok((true, Box::new(zstd::Decoder::new(stream)?)))
        }
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Ok((true, Box::new(MultiBzDecoder::new(stream)))),
        _ => Ok((false, stream)),
    }
}

pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}

/// Drops a byte-order mark, and converts the UTF-16 that one announces. Other bytes pass as they are.
pub fn to_utf8(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(stream)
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

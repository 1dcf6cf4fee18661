//! SHA-256.

use ring::digest::{Context, Digest, SHA256, digest};
use std::io;

/// In hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex(digest(&SHA256, bytes))
}

/// As OCI writes it.
pub fn of_module(bytes: &[u8]) -> String {
    format!("sha256:{}", sha256(bytes))
}

/// The same for a module that is written to it piece by piece.
pub struct OfModule(Context);

impl Default for OfModule {
    fn default() -> Self {
        Self(Context::new(&SHA256))
    }
}

impl OfModule {
    pub fn finish(self) -> String {
        format!("sha256:{}", hex(self.0.finish()))
    }
}

impl io::Write for OfModule {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn hex(digest: Digest) -> String {
    digest
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

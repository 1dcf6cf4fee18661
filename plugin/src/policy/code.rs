//! A module's bytes, known by their digest.

use crate::digest;
use crate::sandbox::MAX_MODULE_BYTES;
use anyhow::{Context, Result, ensure};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

pub struct Code {
    pub digest: String,
    place: Place,
}

enum Place {
    Memory(Cow<'static, [u8]>),
    /// Read again only if the module is not in the cache. Keeping a large one in memory would slow every start.
    File(PathBuf),
}

impl Code {
    pub fn of(bytes: Vec<u8>) -> Self {
        Self {
            digest: digest::of_module(&bytes),
            place: Place::Memory(bytes.into()),
        }
    }

    pub fn embedded(digest: &str, bytes: &'static [u8]) -> Self {
        Self {
            digest: digest.into(),
            place: Place::Memory(bytes.into()),
        }
    }

    pub fn in_file(path: &Path) -> Result<Self> {
        // A pipe can be read only once.
        if !path.is_file() {
            return Ok(Self::of(read(path)?));
        }
        let mut digest = digest::OfModule::default();
        copy(path, &mut digest).with_context(|| unreadable(path))?;
        Ok(Self {
            digest: digest.finish(),
            place: Place::File(path.into()),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.place {
            Place::Memory(bytes) => Ok(bytes.as_ref().into()),
            Place::File(path) => {
                let bytes = read(path)?;
                ensure!(
                    digest::of_module(&bytes) == self.digest,
                    "{} changed while it was read",
                    path.display()
                );
                Ok(bytes.into())
            }
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    copy(path, &mut bytes).with_context(|| unreadable(path))?;
    Ok(bytes)
}

fn copy(path: &Path, sink: &mut impl Write) -> Result<()> {
    let limited = File::open(path)?.take(MAX_MODULE_BYTES + 1);
    let mut reader = BufReader::with_capacity(1 << 17, limited);
    let length = io::copy(&mut reader, sink)?;
    ensure!(
        length <= MAX_MODULE_BYTES,
        "it is larger than the limit of {} MiB",
        MAX_MODULE_BYTES >> 20
    );
    Ok(())
}

fn unreadable(path: &Path) -> String {
    format!("cannot read the policy {}", path.display())
}

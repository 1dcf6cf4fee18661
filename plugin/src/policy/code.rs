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
    /// A module in the cache is never needed again, and holding a large one would cost more than all the rest of start-up.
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
            return copy(path, Vec::new()).map(Self::of);
        }
        Ok(Self {
            digest: copy(path, digest::OfModule::default())?.finish(),
            place: Place::File(path.into()),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.place {
            Place::Memory(bytes) => Ok(bytes.as_ref().into()),
            Place::File(path) => {
                let bytes = copy(path, Vec::new())?;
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

fn copy<W: Write>(path: &Path, mut sink: W) -> Result<W> {
    let mut read = || {
        let length = io::copy(
            &mut BufReader::with_capacity(1 << 17, File::open(path)?.take(MAX_MODULE_BYTES + 1)),
            &mut sink,
        )?;
        ensure!(
            length <= MAX_MODULE_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_MODULE_BYTES >> 20
        );
        Ok(())
    };
    read()
        .with_context(|| format!("cannot read the policy {}", path.display()))
        .map(|()| sink)
}

//! Lets one `fix` or `undo` of a user write to a cluster at a time.

use crate::source::live::Connection;
use crate::{digest, home, terminal};
use anyhow::{Context, Result, bail};
use std::fs::{File, TryLockError};

/// The system releases it when it is dropped, or however the process ends.
pub struct Lock {
    _files: Vec<File>,
}

impl Lock {
    pub fn take(cluster: &Connection) -> Result<Self> {
        let folder = home::state()?.join("locks");
        home::create_private(&folder)?;
        let info = cluster.info();
        let mut files = Vec::new();
        // A cluster may have several addresses, and not every user may see its identity.
        for name in [cluster.identity(), info.server.clone()].iter().flatten() {
            let path = folder.join(digest::sha256(name.as_bytes()));
            let file = File::create(&path);
            let file = file.with_context(|| format!("cannot create {}", path.display()))?;
            match file.try_lock() {
                Ok(()) => files.push(file),
                Err(TryLockError::WouldBlock) => {
                    bail!(
                        "another `fix` or `undo` is at work on {info}. Try again when it has ended"
                    )
                }
                // Some network file systems have no locks. Each write is still guarded.
                Err(TryLockError::Error(error)) => terminal::warn(format_args!(
                    "cannot lock {}, so a second run is not kept out: {error}",
                    path.display()
                )),
            }
        }
        Ok(Self { _files: files })
    }
}

//! Native code for modules that were compiled before.
//!
//! An entry runs with the plugin's own rights, so it is read only from a folder that nobody else can write to, and
//! only if the seal at its end still fits its name and content. Any trouble just means compiling again.

use crate::home;
use crate::terminal;
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use wasmtime::Engine;
use wasmtime::component::Component;

const EXTENSION: &str = "cwasm";
const SEAL_BYTES: u64 = 4;
const KEPT_FOR: Duration = Duration::from_secs(60 * 24 * 60 * 60);

pub struct Cache {
    folder: PathBuf,
    engine: Engine,
    engine_id: u64,
}

impl Cache {
    pub fn open(engine: &Engine) -> Option<Self> {
        let folder = home::cache().map(|home| home.join("compiled"));
        let folder = folder.and_then(|folder| home::create_private(&folder).map(|()| folder));
        let folder = folder
            .inspect_err(|error| terminal::trace(format_args!("no cache: {error:#}")))
            .ok()?;
        if !is_private(&folder) {
            terminal::warn(format_args!(
                "others can write to {}, so compiled policies are not cached",
                folder.display()
            ));
            return None;
        }
        let mut engine_id = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut engine_id);
        Some(Self {
            folder,
            engine: engine.clone(),
            engine_id: engine_id.finish(),
        })
    }

    fn name(&self, digest: &str) -> String {
        format!(
            "{}-{:016x}.{EXTENSION}",
            digest.trim_start_matches("sha256:"),
            self.engine_id
        )
    }

    pub fn load(&self, digest: &str) -> Result<Component> {
        let name = self.name(digest);
        let file = File::open(self.folder.join(&name))?;
        let mut seal = crc32fast::Hasher::new();
        seal.update(name.as_bytes());
        let mut content = BufReader::with_capacity(
            1 << 17,
            (&file).take(file.metadata()?.len().saturating_sub(SEAL_BYTES)),
        );
        while let chunk @ [_, ..] = content.fill_buf()? {
            let length = chunk.len();
            seal.update(chunk);
            content.consume(length);
        }
        let mut stored = [0; SEAL_BYTES as usize];
        (&file).read_exact(&mut stored)?;
        ensure!(
            seal.finalize().to_le_bytes() == stored,
            "the cache entry {name} is damaged"
        );
        // SAFETY: only `store` writes here, it replaces files and never changes one, and this one is intact.
        #[allow(unsafe_code)]
        Ok(unsafe { Component::deserialize_file(&self.engine, self.folder.join(name)) }?)
    }

    pub fn store(&self, digest: &str, component: &Component) -> Result<()> {
        let (name, mut bytes) = (self.name(digest), component.serialize()?);
        let mut seal = crc32fast::Hasher::new();
        seal.update(name.as_bytes());
        seal.update(&bytes);
        bytes.extend(seal.finalize().to_le_bytes());
        home::write_atomically(&self.folder.join(name), &bytes)?;
        for entry in home::files_in(&self.folder, EXTENSION)? {
            if entry
                .metadata()?
                .modified()?
                .elapsed()
                .is_ok_and(|age| age > KEPT_FOR)
            {
                fs::remove_file(entry)?;
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: geteuid takes no argument and cannot fail.
    #[allow(unsafe_code)]
    let user = unsafe { libc::geteuid() };
    // Whoever can write to the folder above can put another in this one's place.
    let is_ours = |path: &Path| {
        path.metadata()
            .is_ok_and(|metadata| metadata.uid() == user && metadata.mode() & 0o022 == 0)
    };
    folder.ancestors().take(2).all(is_ours)
}

/// A Windows profile is private to its user.
#[cfg(not(unix))]
fn is_private(_: &Path) -> bool {
    true
}

//! Native code for modules that were compiled before.
//!
//! An entry runs with the plugin's own rights, so it is read only from a folder that nobody else can write to, and
//! only if the checksum at its end still fits its name and content. Any trouble just means compiling again.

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
const CHECKSUM_BYTES: u64 = 4;
const KEPT_FOR: Duration = Duration::from_secs(60 * 24 * 60 * 60);

pub struct Cache {
    folder: PathBuf,
    engine: Engine,
    engine_id: u64,
}

impl Cache {
    pub fn open(engine: &Engine) -> Option<Self> {
        let folder = match create_folder() {
            Ok(folder) => folder,
            Err(error) => {
                terminal::trace(format_args!("no cache: {error:#}"));
                return None;
            }
        };
        if !is_private(&folder) {
            terminal::warn(format_args!(
                "others can write to {}, so compiled policies are not cached",
                folder.display()
            ));
            return None;
        }
        if is_mounted_noexec(&folder) {
            terminal::warn(format_args!(
                "{} is mounted noexec, so the policies are compiled again at every start, which is slow. Set XDG_CACHE_HOME to a folder that allows execution",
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
        ensure!(
            is_intact(&file, &name)?,
            "the cache entry {name} is damaged"
        );
        // SAFETY: only `store` writes here, it replaces files and never changes one, and this one is intact.
        #[allow(unsafe_code)]
        Ok(unsafe { Component::deserialize_file(&self.engine, self.folder.join(name)) }?)
    }

    pub fn store(&self, digest: &str, component: &Component) -> Result<()> {
        let name = self.name(digest);
        let mut bytes = component.serialize()?;
        let mut checksum = start_checksum(&name);
        checksum.update(&bytes);
        bytes.extend(checksum.finalize().to_le_bytes());
        home::write_atomically(&self.folder.join(name), &bytes)?;
        self.remove_old_entries()
    }

    fn remove_old_entries(&self) -> Result<()> {
        for entry in home::files_in(&self.folder, EXTENSION)? {
            let modified = entry.metadata()?.modified()?;
            if modified.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                fs::remove_file(entry)?;
            }
        }
        Ok(())
    }
}

fn create_folder() -> Result<PathBuf> {
    let folder = home::cache()?.join("compiled");
    home::create_private(&folder)?;
    Ok(folder)
}

/// The checksum covers an entry's name too, so that one entry cannot pass for another.
fn start_checksum(name: &str) -> crc32fast::Hasher {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(name.as_bytes());
    checksum
}

fn is_intact(mut file: &File, name: &str) -> Result<bool> {
    let content_bytes = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let mut content = BufReader::with_capacity(1 << 17, file.take(content_bytes));
    let mut checksum = start_checksum(name);
    loop {
        let chunk = content.fill_buf()?;
        if chunk.is_empty() {
            break;
        }
        checksum.update(chunk);
        let length = chunk.len();
        content.consume(length);
    }
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored)?;
    Ok(checksum.finalize().to_le_bytes() == stored)
}

#[cfg(target_os = "linux")]
fn is_mounted_noexec(folder: &Path) -> bool {
    use rustix::fs::{StatVfsMountFlags, statvfs};
    statvfs(folder).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

#[cfg(not(target_os = "linux"))]
fn is_mounted_noexec(_: &Path) -> bool {
    false
}

#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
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

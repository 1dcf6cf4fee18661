//! Where the user's files live, by the XDG rules, and writing them safely.

use anyhow::{Context, Result};
use std::env;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn config() -> Result<PathBuf> {
    folder("XDG_CONFIG_HOME", ".config")
}

pub fn data() -> Result<PathBuf> {
    folder("XDG_DATA_HOME", ".local/share")
}

pub fn state() -> Result<PathBuf> {
    folder("XDG_STATE_HOME", ".local/state")
}

pub fn cache() -> Result<PathBuf> {
    folder("XDG_CACHE_HOME", ".cache")
}

/// A relative path is ignored, as the rules ask: it would let the working directory decide.
fn folder(variable: &str, fallback: &str) -> Result<PathBuf> {
    let candidates = [
        env::var_os(variable).map(PathBuf::from),
        env::home_dir().map(|home| home.join(fallback)),
    ];
    let base = candidates
        .into_iter()
        .flatten()
        .find(|path| path.is_absolute())
        .with_context(|| format!("there is no home directory; set {variable}"))?;
    Ok(base.join("oc-noderoles"))
}

pub fn create_private(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .with_context(|| format!("cannot create {}", folder.display()))
}

/// A reader sees the old file or the new one, never a part. Whatever has that name is replaced.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_and_rename(path, bytes, None).with_context(|| format!("cannot write {}", path.display()))
}

/// The same for a file that the user names: links are followed, and the file keeps its permissions.
pub fn write_through_links(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match fs::metadata(path) {
        // A pipe or a device, such as /dev/stdout.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(existing) => write_and_rename(&link_target(path), bytes, Some(existing.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            write_and_rename(&link_target(path), bytes, None)
        }
        Err(error) => Err(error),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Unlike `fs::canonicalize`, it also follows a link to a file that is yet to be made.
fn link_target(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        path.pop();
        path.push(target);
    }
    path
}

fn write_and_rename(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // As for any new file, the umask decides. What is private lies in a private folder.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // Only the error's kind is kept, as its message names the temporary file.
    let mut file = builder
        .tempfile_in(folder)
        .map_err(|error| io::Error::from(error.kind()))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.persist(path).map_err(|error| error.error)?;
    Ok(())
}

/// The files of a folder with one extension, sorted. A folder that does not exist has none.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let unreadable = || format!("cannot read {}", folder.display());
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(_) if !folder.exists() => return Ok(Vec::new()),
        Err(error) => return Err(error).with_context(unreadable),
    };
    let mut paths = Vec::new();
    for entry in entries {
        let path = entry.with_context(unreadable)?.path();
        if path
            .extension()
            .is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
        {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
